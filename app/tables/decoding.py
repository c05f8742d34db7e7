"""Bytes as text."""

import io
import re
from functools import partial
from typing import get_args

from app.problems import Refusal
from app.tables.options import Encoding
from app.text import Text

# With ASCII left out, chardet would load all its models, 20 MB, to guess at a code page for plain text.
DETECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1251", "cp1252")
# chardet weighs only the first 16 kB, so it is shown the letters in question without the ASCII between them.
ASCII_RUN = re.compile(rb"([\x01-\x7f]{2})[\x01-\x7f]+([\x01-\x7f]{2})")
MOST_RUNS = 2000
MOST_READ = 2**18
PART = 2**18  # characters; twice as quick as reading all at once
NOT_A_TABLE = Text("This file is not a table. Upload CSV, Excel, ODS, Stata or SPSS.")


def encoding_of(content: bytes) -> str:
    import chardet  # Slow to import, and pasted tables never need it.

    name = chardet.detect(content if content.isascii() else without_ascii_runs(content), include_encodings=DETECTED)[
        "encoding"
    ]
    if name is None:
        raise Refusal(NOT_A_TABLE)
    return name


def without_ascii_runs(content: bytes) -> bytes:
    """Of a long file, only the start if that leaves more than chardet reads."""
    start = ASCII_RUN.sub(rb"\1\2", content[: 4 * MOST_READ], MOST_RUNS)
    return start if len(start) > MOST_READ else ASCII_RUN.sub(rb"\1\2", content, MOST_RUNS)


def decode(content: bytes, encoding: str) -> str:
    """Every kind of line ending becomes a newline."""
    try:
        return "".join(iter(partial(io.TextIOWrapper(io.BytesIO(content), encoding).read, PART), ""))
    except UnicodeError:
        message = Text("The file is not in the @name encoding. Choose another: @known.")
        raise Refusal(message(name=encoding, known=get_args(Encoding)), field="encoding") from None
