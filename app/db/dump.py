"""A whole database as gzipped JSON lines: one format for backup, restore and the move to PostgreSQL.

Tables are read from the database itself, not from the models, so a dump of an older schema is complete too.
"""

import gzip
import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from datetime import date, datetime
from typing import IO, Any

from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import Connection, MetaData, Table, func, select

from app.db import schema
from app.problems import Problem
from app.text import Text

FORMAT = "statcards-dump-1"
BATCH_ROWS = 2000
_DECODERS: dict[type, Callable[[str], object]] = {
    bytes: b64decode,
    datetime: datetime.fromisoformat,
    date: date.fromisoformat,
}


class DamagedDump(Problem):
    wording = Text("This is not a complete Statcards backup. Nothing was changed.")


class _Header(BaseModel):
    format: str
    version: str = Field(alias="schema")


class _Part(BaseModel):
    """A batch of one table's rows or, on the last line, how many rows there were."""

    table: str | None = None
    columns: list[str] = []
    rows: list[list[Any]] = []
    total: int | None = None


def cell_as_text(value: bytes | date) -> str:
    """For the values of a row that JSON has no type for."""
    return b64encode(value).decode() if isinstance(value, bytes) else value.isoformat()


def write_dump(connection: Connection, file: IO[bytes]) -> int:
    """Returns the number of rows written."""
    rows = 0
    with gzip.open(file, "wt", encoding="utf-8", compresslevel=3) as out:
        print(json.dumps({"format": FORMAT, "schema": schema.version_of(connection)}), file=out)
        for table in _tables(connection).values():
            found = connection.execute(select(table).execution_options(yield_per=BATCH_ROWS))
            for batch in found.partitions():
                part = {"table": table.name, "columns": table.columns.keys(), "rows": [tuple(row) for row in batch]}
                print(json.dumps(part, default=cell_as_text, ensure_ascii=False), file=out)
                rows += len(batch)
        print(json.dumps({"total": rows}), file=out)
    return rows


def verify_dump(file: IO[bytes]) -> str:
    """Reads the dump to its end and returns its schema version."""
    try:
        lines = _lines(file)
        header = _Header.model_validate_json(next(lines, b""))
        rows, total = 0, None
        for part in map(_Part.model_validate_json, lines):
            rows += len(part.rows)
            total = part.total
    except (gzip.BadGzipFile, zlib.error, EOFError, ValidationError):
        raise DamagedDump from None
    if header.format != FORMAT or rows != total:
        raise DamagedDump
    schema.require_known(header.version)
    return header.version


def load_dump(connection: Connection, file: IO[bytes], version: str) -> int:
    """Replaces everything with a verified dump, then migrates it. Returns the number of rows."""
    old = MetaData()
    old.reflect(connection)
    old.drop_all(connection)
    schema.upgrade(connection, version)
    tables, rows = _tables(connection), 0
    for part in map(_Part.model_validate_json, _lines(file)):
        if part.table:
            table = tables[part.table]
            connection.execute(table.insert(), list(_decode(table, part.columns, part.rows)))
            rows += len(part.rows)
    if connection.dialect.name == "postgresql":
        for table in tables.values():
            if (key := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, key.name)
                connection.execute(select(func.setval(sequence, func.max(key))))
    schema.upgrade(connection)
    return rows


def _tables(connection: Connection) -> dict[str, Table]:
    """Parents before the tables that refer to them."""
    found = MetaData()
    found.reflect(connection)
    return {table.name: table for table in found.sorted_tables if table.name != "alembic_version"}


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    with gzip.open(file, "rb") as lines:
        yield from lines


def _decode(table: Table, names: list[str], rows: list[list[Any]]) -> Iterator[dict[str, Any]]:
    decoders = [_DECODERS.get(table.columns[name].type.python_type) for name in names]
    for row in rows:
        cells = zip(names, decoders, row, strict=True)
        yield {name: decode(cell) if decode and cell is not None else cell for name, decode, cell in cells}
