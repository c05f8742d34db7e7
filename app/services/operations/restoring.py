"""Replacing the database: with a backup, or with another database. Neither happens beside a running server."""

import secrets
import sys
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO

from sqlalchemy import Connection, inspect, select
from sqlalchemy.exc import DatabaseError

from app.db import schema
from app.db.accounts import User
from app.db.database import Database, InUse
from app.db.dump import Summary, load_dump, verify_dump
from app.problems import Refusal
from app.services.operations.backup import back_up_before, unused_path
from app.services.operations.installation import backups_folder
from app.services.operations.restored_access import limit_access, present_access
from app.services.operations.restored_course import bring_back_course
from app.settings import RESTORED_COURSE, Settings
from app.text import Text

# Ids given after the backup are unknown on a new machine, yet a browser's outbox may hold them. So new ones start far
# above, and at a random distance, since the same backup may be restored on yet another machine.
SKIPPED_IDS = range(100_000, 2_000_000)


@dataclass(frozen=True, slots=True)
class Restored:
    rows: int
    kept: list[Path]  # what was replaced
    course: Path | None  # unless it is the bundled one


def restore(db: Database, path: Path, settings: Settings, now: datetime) -> Restored:
    with path.open("rb") as file:
        summary = verify_dump(file)
        try:
            return _replace(db, file, summary, settings, now, None)
        except DatabaseError as error:
            cause = getattr(error.orig, "sqlite_errorname", "")
            if not db.file or not cause.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                raise
        return _replace(db, file, summary, settings, now, _set_aside(db.file, now))


def move(source: Database, target: Database, settings: Settings, now: datetime) -> int:
    """Copies a whole installation into a database that has no accounts. Returns the number of rows."""
    folder = backups_folder(settings)
    with source.alone() as origin, target.alone() as connection:
        if inspect(connection).has_table(User.__tablename__) and connection.scalar(select(User.id).limit(1)):
            reason = Text("That database has accounts already. To replace them, use `statcards restore`.")
            raise Refusal(reason)
        with back_up_before(origin, folder, "move", now).open("rb") as file:
            summary = verify_dump(file)
            _keep_present_data(connection, folder, now)
            load_dump(connection, file, summary, skipped_ids=0)
    return summary.total


def _replace(
    db: Database, file: IO[bytes], summary: Summary, settings: Settings, now: datetime, damaged: Path | None
) -> Restored:
    backups, course = backups_folder(settings), settings.data_dir / RESTORED_COURSE
    earlier_course = unused_path(backups, "course-before-restore", now)
    with db.alone() as connection:
        kept = _keep_present_data(connection, backups, now)
        access = present_access(connection)
        load_dump(connection, file, summary, secrets.choice(SKIPPED_IDS))
        limit_access(connection, access)
        bring_back_course(connection, course, earlier_course)
    replaced = [path for path in (damaged, kept, earlier_course) if path and path.exists()]
    return Restored(summary.total, replaced, course if course.exists() else None)


def _keep_present_data(connection: Connection, folder: Path, now: datetime) -> Path | None:
    if schema.version_of(connection):
        return back_up_before(connection, folder, "restore", now)
    if inspect(connection).get_table_names():
        raise Refusal(Text("The database holds another program's tables. Give Statcards an empty one."))
    return None


def _set_aside(damaged: Path, now: datetime) -> Path:
    """A damaged SQLite file cannot be dumped, so it is kept as it is."""
    _require_closed(damaged)
    kept = unused_path(damaged.parent, "damaged", now, ".db")
    for ending in ("-wal", "-shm", ""):  # a log left behind by a kill would be taken for the new file's
        if (part := Path(f"{damaged}{ending}")).exists():
            part.rename(f"{kept}{ending}")
    damaged.touch(mode=0o600)
    return kept


def _require_closed(damaged: Path) -> None:
    """SQLite gives up on a ruined header before it would notice a server's lock. Windows renames no open file."""
    if sys.platform != "win32":
        import fcntl

        with damaged.open("r+b") as file:
            try:
                fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError):
                raise InUse from None
