"""Everything that the server holds about one person, for them to take away."""

import json
from typing import Any

from sqlalchemy import RowMapping, select

from app.db.accounts import User
from app.db.database import Database
from app.db.dump import cell_as_text
from app.db.models import metadata
from app.services.calculations.saved import unpacked

CREDENTIALS = {"password_hash", "sign_in_token", "reset_digest", "reset_expires_at"}


def export(db: Database, user: User) -> str:
    """JSON with the person's rows from every table that refers to an account, so a new table is never forgotten."""
    account = metadata.tables[User.__tablename__].c.id
    found = {}
    with db.snapshot() as connection:
        for table in metadata.sorted_tables:
            owners = [column for column in table.columns if column is account or column.references(account)]
            shown = [column for column in table.columns if column.name not in CREDENTIALS]
            for owner in owners:
                rows = connection.execute(select(*shown).where(owner == user.id)).mappings()
                found[table.name] = list(map(_readable, rows))
    return json.dumps(found, default=cell_as_text, ensure_ascii=False, indent=1)


def _readable(row: RowMapping) -> dict[str, Any]:
    """A saved calculation is stored compressed. Here it is its form's fields, with the table as text."""
    cells = dict(row)
    if packed := cells.pop("packed_fields", None):
        cells["fields"] = unpacked(packed)
    return cells
