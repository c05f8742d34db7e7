"""Reading a dump a row at a time. One line of a dump by release 0.1 can hold gigabytes."""

import gzip
import zlib
from collections.abc import Iterator
from typing import IO, Any

import ijson

from app.problems import Problem
from app.text import Text

CHUNK_BYTES = 1_000_000  # the parser scans an unfinished value again after each chunk, so they must not be small

Events = Iterator[tuple[str, Any]]


class DamagedDump(Problem):
    wording = Text("This is not a complete Statcards backup. Nothing was changed.")


def entries(file: IO[bytes]) -> Iterator[tuple[str, Any]]:
    """The keys of every line with their values, in order. The key `rows` comes once for each of its rows."""
    file.seek(0)
    try:
        with gzip.open(file, "rb") as text:
            events = ijson.basic_parse(text, CHUNK_BYTES, multiple_values=True, use_float=True)
            for event, key in events:
                if event == "map_key" and key == "rows":
                    next(events)
                    yield from ((key, row) for row in _items(events))
                elif event == "map_key":
                    event, value = next(events)
                    yield key, _value(event, value, events)
    except (gzip.BadGzipFile, zlib.error, EOFError, UnicodeError, RecursionError, ijson.JSONError):
        raise DamagedDump from None


def _items(events: Events) -> Iterator[Any]:
    """Up to the end of the array or object that has just been opened; an object gives keys and values in turn."""
    for event, value in events:
        if event in ("end_array", "end_map"):
            return
        yield value if value is not None else _value(event, value, events)


def _value(event: str, value: Any, events: Events) -> Any:
    if event == "start_array":
        return list(_items(events))
    if event == "start_map":
        items = _items(events)
        return dict(zip(items, items, strict=True))
    return value
