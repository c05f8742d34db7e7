"""How much room the database takes, and how much is left for it."""

import math
import shutil
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection

_ON_POSTGRESQL = """
    SELECT sum(pg_total_relation_size(oid)) FROM pg_class
    WHERE relkind = 'r' AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
"""
_ON_SQLITE = """
    SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""


@dataclass(frozen=True, slots=True)
class Space:
    """In bytes. PostgreSQL does not tell what is free on its disk, so there `free` is infinite."""

    used: int
    free: float


def space_of(connection: Connection) -> Space:
    if connection.dialect.name == "postgresql":
        return Space(int(connection.exec_driver_sql(_ON_POSTGRESQL).scalar() or 0), math.inf)
    free = shutil.disk_usage(Path(connection.engine.url.database or "").parent).free
    return Space(connection.exec_driver_sql(_ON_SQLITE).scalar_one(), free)
