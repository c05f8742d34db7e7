"""Backups: on request, before anything that could lose data, and daily."""

import errno
import logging
import shutil
from datetime import date, datetime
from pathlib import Path

from sqlalchemy import Connection

from app.atomic_file import atomic_file, remove_abandoned_drafts
from app.db import schema
from app.db.database import Database
from app.db.dump import write_dump
from app.db.space import space_of
from app.problems import Refusal
from app.text import Text

SUFFIX = ".jsonl.gz"
KEPT = {"%Y-%m-%d": 7, "%G-%V": 4, "%Y-%m": 12}  # the latest daily backup of so many days, weeks and months
# A daily backup leaves grades this much of the disk: some bytes, and a share of the database's size.
LEFT_BYTES, LEFT_SHARE = 5_000_000, 0.25
FIRST_RELEASE_DRAFTS = ".writing-"

log = logging.getLogger(__name__)


def back_up(db: Database, path: Path) -> int:
    """Safe while students are grading. Returns the number of rows."""
    with db.snapshot() as connection:
        return _write(connection, path)


def back_up_before(connection: Connection, folder: Path, event: str, now: datetime) -> Path:
    """These are never thinned."""
    path = unused_path(folder, f"before-{event}", now, SUFFIX)
    _write(connection, path)
    return path


def back_up_daily(db: Database, folder: Path, now: datetime) -> None:
    """Writes today's backup unless it is there, and finishes whatever a killed run left undone."""
    remove_abandoned_drafts(folder)
    remove_abandoned_drafts(folder, FIRST_RELEASE_DRAFTS)
    if not (path := folder / f"daily-{now:%Y-%m-%d}{SUFFIX}").exists():
        with db.snapshot() as connection:
            _write(connection, path, leave_free=LEFT_BYTES + LEFT_SHARE * space_of(connection).used)
    _thin(folder, now.date())


def unused_path(folder: Path, name: str, now: datetime, suffix: str = "") -> Path:
    stem = f"{name}-{now:%Y-%m-%d-%H%M%S}"
    while (path := folder / f"{stem}{suffix}").exists():
        stem += "-next"
    return path


def _write(connection: Connection, path: Path, leave_free: float = 0) -> int:
    def check_room() -> None:
        if shutil.disk_usage(path.parent).free < leave_free:
            raise OSError(errno.ENOSPC, "The backup would leave too little of the disk for grades", str(path))

    if not schema.version_of(connection):
        reason = Text("The database is empty. Are STATCARDS_DATA_DIR and STATCARDS_DATABASE_URL set as for the server?")
        raise Refusal(reason)
    with atomic_file(path) as file:
        rows = write_dump(connection, file, check_room)
    log.info("backup: %d rows in %s", rows, path)
    return rows


def _thin(folder: Path, today: date) -> None:
    dailies = sorted(folder.glob(f"daily-????-??-??{SUFFIX}"))
    dated = ((file, datetime.strptime(file.name, f"daily-%Y-%m-%d{SUFFIX}").date()) for file in dailies)
    # Files that a wrong clock dated ahead must not take the places of real days.
    days = {file: day for file, day in dated if day <= today}
    kept: set[Path] = set()
    for period, count in KEPT.items():
        latest = {day.strftime(period): file for file, day in days.items()}
        kept.update(list(latest.values())[-count:])
    for file in days.keys() - kept:
        file.unlink(missing_ok=True)
