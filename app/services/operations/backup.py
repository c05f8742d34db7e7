"""Backups: on request, before anything that could lose data, and daily."""

import logging
import sqlite3
from datetime import datetime
from pathlib import Path

from sqlalchemy import inspect, select
from sqlalchemy.exc import DatabaseError

from app.atomic_file import atomic_file
from app.db import schema
from app.db.accounts import User
from app.db.database import WHOLE_DATABASE, Database
from app.db.dump import load_dump, verify_dump, write_dump
from app.problems import Refusal
from app.text import Text

SUFFIX = ".jsonl.gz"
KEPT = {"%Y-%m-%d": 7, "%G-%V": 4, "%Y-%m": 12}  # the latest daily backup of so many days, weeks and months

log = logging.getLogger(__name__)


def back_up(db: Database, path: Path) -> int:
    """Safe while students are grading. Returns the number of rows."""
    with db.snapshot() as connection, atomic_file(path) as file:
        if not schema.version_of(connection):
            reason = Text(
                "The database is empty. Are STATCARDS_DATA_DIR and STATCARDS_DATABASE_URL set as for the server?"
            )
            raise Refusal(reason)
        rows = write_dump(connection, file)
    log.info("backup: %d rows in %s", rows, path)
    return rows


def back_up_before(db: Database, folder: Path, event: str, now: datetime) -> Path:
    """These are never thinned."""
    path = _unused(folder, f"before-{event}-{now:%Y-%m-%d-%H%M%S}", SUFFIX)
    back_up(db, path)
    return path


def back_up_daily(db: Database, folder: Path, now: datetime) -> None:
    """Does nothing if today's backup is there."""
    path = folder / f"daily-{now:%Y-%m-%d}{SUFFIX}"
    if path.exists():
        return
    back_up(db, path)
    dailies = sorted(folder.glob(f"daily-????-??-??{SUFFIX}"))
    days = {file: datetime.strptime(file.name, f"daily-%Y-%m-%d{SUFFIX}") for file in dailies}
    kept: set[Path] = set()
    for period, count in KEPT.items():
        latest = {day.strftime(period): file for file, day in days.items()}
        kept.update(list(latest.values())[-count:])
    for file in set(dailies) - kept:
        file.unlink()


def restore(db: Database, path: Path, folder: Path, now: datetime) -> tuple[int, Path | None]:
    """Returns the number of rows, and where the data that was replaced is kept."""
    with path.open("rb") as file:
        version = verify_dump(file)
        kept = _keep_present_data(db, folder, now)
        with db.transaction(WHOLE_DATABASE) as connection:
            return load_dump(connection, file, version), kept


def move(source: Database, target: Database, folder: Path, now: datetime) -> int:
    """Copies a whole installation into a database that has no accounts. Returns the number of rows."""
    with target.snapshot() as connection:
        if inspect(connection).has_table(User.__tablename__) and connection.scalar(select(User.id).limit(1)):
            reason = Text("That database has accounts already. To replace them, use `statcards restore`.")
            raise Refusal(reason)
    return restore(target, back_up_before(source, folder, "move", now), folder, now)[0]


def _keep_present_data(db: Database, folder: Path, now: datetime) -> Path | None:
    try:
        with db.snapshot() as connection:
            version, tables = schema.version_of(connection), inspect(connection).get_table_names()
        if tables and not version:
            raise Refusal(Text("The database holds another program's tables. Give Statcards an empty one."))
        return back_up_before(db, folder, "restore", now) if version else None
    except DatabaseError as error:
        if not db.file or getattr(error.orig, "sqlite_errorcode", 0) not in (
            sqlite3.SQLITE_CORRUPT,
            sqlite3.SQLITE_NOTADB,
        ):
            raise
    # A damaged file cannot be dumped, so it is set aside as it is.
    db.close()
    kept = _unused(db.file.parent, f"damaged-{now:%Y-%m-%d-%H%M%S}", ".db")
    for ending in ("", "-wal", "-shm"):
        if (part := Path(f"{db.file}{ending}")).exists():
            part.rename(f"{kept}{ending}")
    return kept


def _unused(folder: Path, stem: str, suffix: str) -> Path:
    while (path := folder / f"{stem}{suffix}").exists():
        stem += "-next"
    return path
