"""A whole database as gzipped JSON lines: one format for backup, restore and the move to PostgreSQL.

The lines are a header, batches of one table's rows, and the number of rows. Tables are read from the database itself,
not from the models, so a dump of an older schema is complete too.
"""

import gzip
import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime
from itertools import groupby
from operator import itemgetter
from typing import IO, Any

from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import Connection, LargeBinary, MetaData, Table, select

from app.db import schema
from app.db.dump_reader import DamagedDump, entries
from app.db.id_counters import last_ids, set_last_id

FORMAT = "statcards-dump-1"
BATCH_ROWS = 500
BATCH_BYTES = 1_000_000
_DECODERS: dict[type, Callable[[str], object]] = {
    bytes: b64decode,
    datetime: datetime.fromisoformat,
    date: date.fromisoformat,
}

Cells = Sequence[Any]


class Summary(BaseModel):
    """All that a dump says besides its rows."""

    format: str
    version: str = Field(alias="schema")
    last_ids: dict[str, int] = {}  # release 0.1 did not record them
    total: int


def _cell_as_text(value: bytes | date) -> str:
    """For the values of a row that JSON has no type for."""
    return b64encode(value).decode() if isinstance(value, bytes) else value.isoformat()


def write_dump(connection: Connection, file: IO[bytes], after_batch: Callable[[], None] = lambda: None) -> int:
    """Returns the number of rows written."""
    tables, rows = _tables(connection).values(), 0
    header = {"format": FORMAT, "schema": schema.version_of(connection), "last_ids": last_ids(connection, tables)}
    with gzip.open(file, "wt", encoding="utf-8", compresslevel=3) as out:
        print(json.dumps(header), file=out)
        for table in tables:
            holds_files = any(isinstance(column.type, LargeBinary) for column in table.columns)
            query = select(table).execution_options(yield_per=1 if holds_files else BATCH_ROWS)
            with connection.execute(query) as found:
                for batch in _batches(map(tuple, found)):
                    part = {"table": table.name, "columns": table.columns.keys(), "rows": batch}
                    print(json.dumps(part, default=_cell_as_text, ensure_ascii=False), file=out)
                    rows += len(batch)
                    after_batch()
        print(json.dumps({"total": rows}), file=out)
    return rows


def verify_dump(file: IO[bytes]) -> Summary:
    """Reads the dump to its end."""
    stated, rows = {}, 0
    for key, value in entries(file):
        if key == "rows":
            rows += 1
        else:
            stated[key] = value
    try:
        summary = Summary.model_validate(stated)
    except ValidationError:
        raise DamagedDump from None
    if summary.format != FORMAT or rows != summary.total:
        raise DamagedDump
    schema.require_known(summary.version)
    return summary


def load_dump(connection: Connection, file: IO[bytes], summary: Summary, skipped_ids: int) -> None:
    """Replaces everything with a verified dump, then migrates it.

    New ids start above all that this database has given, and `skipped_ids` above the dump's.
    """
    given_here = last_ids(connection, _tables(connection).values())
    old = MetaData()
    old.reflect(connection)
    old.drop_all(connection)
    schema.upgrade(connection, summary.version)
    tables = _tables(connection)
    for (name, columns), rows in groupby(_rows(file), itemgetter(0, 1)):
        for batch in _batches(map(itemgetter(2), rows)):
            values = _decoded(tables, name, columns, batch)
            connection.execute(tables[name].insert(), values)
    schema.upgrade(connection)  # first, since a migration may rebuild a table and its counter
    tables = _tables(connection)
    for name, loaded in last_ids(connection, tables.values()).items():
        dumped = max(loaded, summary.last_ids.get(name, 0))
        set_last_id(connection, tables[name], max(dumped + skipped_ids, given_here.get(name, 0)))


def _tables(connection: Connection) -> dict[str, Table]:
    """Parents before the tables that refer to them."""
    found = MetaData()
    found.reflect(connection)
    return {table.name: table for table in found.sorted_tables if table.name != "alembic_version"}


def _batches(rows: Iterable[Cells]) -> Iterator[list[Cells]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += sum(len(cell) for cell in row if isinstance(cell, str | bytes))
        if len(batch) >= BATCH_ROWS or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _rows(file: IO[bytes]) -> Iterator[tuple[str, list[str], Cells]]:
    """Each row with the names of its table and columns."""
    line: dict[str, Any] = {"table": "", "columns": []}
    for key, value in entries(file):
        if key == "rows":
            yield line["table"], line["columns"], value
        else:
            line[key] = value


def _decoded(tables: dict[str, Table], name: str, columns: list[str], rows: list[Cells]) -> list[dict[str, Any]]:
    def by_column(row: Cells) -> dict[str, Any]:
        cells = zip(columns, decoders, row, strict=True)
        return {column: decode(cell) if decode and cell is not None else cell for column, decode, cell in cells}

    try:
        decoders = [_DECODERS.get(tables[name].columns[column].type.python_type) for column in columns]
        return list(map(by_column, rows))
    except (KeyError, TypeError, ValueError):
        raise DamagedDump from None
