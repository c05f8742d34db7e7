"""Everything that the server holds about one person, for them to take away."""

import json
from base64 import b64encode
from datetime import date

from sqlalchemy import select

from app.db.accounts import User
from app.db.database import Database
from app.db.models import metadata

CREDENTIALS = {"password_hash", "sign_in_token", "reset_digest", "reset_expires_at"}


def export(db: Database, user: User) -> str:
    """JSON with the person's rows from every table that refers to an account, so a new table is never forgotten."""
    account = metadata.tables[User.__tablename__].c.id
    found = {}
    with db.snapshot() as connection:
        for table in metadata.sorted_tables:
            for owner in (column for column in table.columns if column is account or column.references(account)):
                shown = [column for column in table.columns if column.name not in CREDENTIALS]
                rows = connection.execute(select(*shown).where(owner == user.id)).mappings()
                found[table.name] = [dict(row) for row in rows]
    return json.dumps(found, default=_encoded, ensure_ascii=False, indent=1)


def _encoded(value: date | bytes) -> str:
    return value.isoformat() if isinstance(value, date) else b64encode(value).decode()
