"""One installation: its data folder, its secret key and its database."""

import logging
import secrets
from datetime import UTC, datetime
from pathlib import Path

from app.atomic_file import atomic_file
from app.db import schema
from app.db.database import WHOLE_DATABASE, Database
from app.services.operations.backup import back_up_before
from app.settings import Settings

log = logging.getLogger(__name__)


def current_time() -> datetime:
    return datetime.now(UTC)


def backups_folder(settings: Settings) -> Path:
    return settings.data_dir / "backups"


def connect(settings: Settings) -> Database:
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    db = Database(settings.database)
    if db.file and not db.file.exists():
        db.file.touch(mode=0o600)  # SQLite would let every user of the machine read it
    return db


def open_database(settings: Settings, now: datetime) -> Database:
    """The database at this release's schema. An older one is backed up first; a newer one is refused."""
    db = connect(settings)
    with db.snapshot() as connection:
        version = schema.version_of(connection)
    schema.require_known(version)
    if version != schema.versions()[-1]:
        if version:
            back_up_before(db, backups_folder(settings), "migration", now)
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
