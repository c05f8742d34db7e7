"""One installation: its data folder, its secret key and its database."""

import logging
import secrets
import sqlite3
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import URL, make_url

from app.atomic_file import atomic_file
from app.db import schema
from app.db.database import WHOLE_DATABASE, Database
from app.problems import Refusal
from app.services.operations.backup import back_up_before
from app.services.operations.spare_space import release_spare_space_if_full
from app.settings import Settings
from app.text import Text

OLDEST_SQLITE = (3, 35)  # the first with RETURNING

log = logging.getLogger(__name__)


def current_time() -> datetime:
    return datetime.now(UTC)


def backups_folder(settings: Settings) -> Path:
    return settings.data_dir / "backups"


def connect(settings: Settings) -> Database:
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    release_spare_space_if_full(settings.data_dir)
    db = Database(_database_address(settings))
    if db.file and not db.file.exists():
        db.file.touch(mode=0o600)  # SQLite would let every user of the machine read it
    return db


def open_database(settings: Settings, now: datetime) -> Database:
    """The database at this release's schema. An older one is backed up first; a newer one is refused."""
    db = connect(settings)
    if db.file and sqlite3.sqlite_version_info < OLDEST_SQLITE:
        reason = Text(
            "This Python has SQLite @found, and Statcards needs @needed or later. Use a newer Python or PostgreSQL."
        )
        raise Refusal(reason(found=sqlite3.sqlite_version, needed=".".join(map(str, OLDEST_SQLITE))))
    with db.snapshot() as connection:
        version = schema.version_of(connection)
        schema.require_known(version)
        if version and version != schema.versions()[-1]:
            back_up_before(connection, backups_folder(settings), "migration", now)
    if version != schema.versions()[-1]:
        with db.transaction(WHOLE_DATABASE) as connection:
            schema.upgrade(connection)
        log.info("database: schema %s -> %s", version or "none", schema.versions()[-1])
    return db


def secret_key(settings: Settings) -> str:
    if settings.secret_key:
        return settings.secret_key.get_secret_value()
    path = settings.data_dir / "secret-key"
    if not path.exists():
        with atomic_file(path) as file:
            file.write(secrets.token_hex(32).encode())
    return path.read_text().strip()


def _database_address(settings: Settings) -> str | URL:
    if settings.database_url:
        return settings.database_url.get_secret_value()
    file = settings.data_dir / "statcards.db"
    # Release 0.1 read the path as a URL, so a `?` or `%` in it led elsewhere. A database there stays in use.
    astray = Path(make_url(f"sqlite:///{file}").database or file)
    was_served = backups_folder(settings).exists() or (settings.data_dir / "secret-key").exists()
    return URL.create("sqlite", database=str(astray if was_served and not file.exists() and astray.is_file() else file))
