"""The last id that each table has given out, which is higher than any it holds if the newest rows were deleted."""

from collections.abc import Iterable

from sqlalchemy import Connection, Table, column, func, select, table
from sqlalchemy.dialects.postgresql import REGCLASS

_SQLITE_COUNTERS = table("sqlite_sequence", column("name"), column("seq"))


def last_ids(connection: Connection, tables: Iterable[Table]) -> dict[str, int]:
    found = {}
    for each in tables:
        if (key := each.autoincrement_column) is not None:
            if connection.dialect.name == "sqlite":
                counter = select(_SQLITE_COUNTERS.c.seq).filter_by(name=each.name)
            else:
                sequence = func.pg_get_serial_sequence(each.name, key.name)
                counter = select(func.pg_sequence_last_value(sequence.cast(REGCLASS)))
            found[each.name] = max(connection.scalar(query) or 0 for query in (counter, select(func.max(key))))
    return found


def set_last_id(connection: Connection, numbered: Table, last: int) -> None:
    if connection.dialect.name == "sqlite":
        connection.execute(_SQLITE_COUNTERS.delete().filter_by(name=numbered.name))
        connection.execute(_SQLITE_COUNTERS.insert().values(name=numbered.name, seq=last))
    elif last:
        (key,) = numbered.primary_key
        connection.execute(select(func.setval(func.pg_get_serial_sequence(numbered.name, key.name), last)))
