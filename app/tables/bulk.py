"""A long table of plain numbers, gaps and a few categories is converted in one pass, once its first lines are read."""

import io
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from app.problems import Problem
from app.tables import limits
from app.tables.delimited import SIGNS
from app.tables.numbers import MARKS
from app.tables.table import Column, Floats, Table

FIRST_LINES = 60
FEWEST_LINES = 200
GAP = "nan"


def is_long(text: str) -> bool:
    return text.count("\n", 0, 1000 * FEWEST_LINES) >= FEWEST_LINES


def read_in_bulk(text: str, read: Callable[[str], Table]) -> Table | None:
    """What `read` would give for the whole text, or None if anything in it needs a closer look."""
    if not is_long(text):
        return None
    *first, _ = text.split("\n", FIRST_LINES)
    try:
        head = read("\n".join(first))
    except Problem:
        return None
    reading, columns = head.reading, head.columns.values()
    regular = reading.separator != "space" and len(reading.decimals) < 2
    if head.lines is None or not regular or any(column.kind == "date" or column.fault for column in columns):
        return None
    sign = SIGNS[reading.separator or "none"]
    marks = "".join(MARKS[decimal] for decimal in reading.decimals)
    body = text.split("\n", int(head.lines[0]) - 1)[-1].rstrip("\n").encode()
    rows = body.count(b"\n") + 1
    if sign in marks or rows * len(columns) > limits.CELLS.most:
        return None
    numbers = converted(body, list(columns), sign, marks)
    if numbers is None or numbers.shape[1] != rows or (np.abs(numbers) > limits.LARGEST).any():
        return None
    # A row of gaps is a blank line, and a last row with gaps may be a footnote or a total.
    gaps = np.isnan(numbers)
    if gaps.all(axis=0).any() or gaps[:, -1].any():
        return None
    if not np.array_equal(numbers[:, : len(head)], [column.values for column in columns], equal_nan=True):
        return None
    filled = {}
    for column, values in zip(columns, numbers, strict=True):
        filled[column.name] = replace(column, values=values.copy())
    return replace(head, columns=filled, lines=head.lines[0] + np.arange(rows))


def converted(body: bytes, columns: list[Column], sign: str, marks: str) -> Floats | None:
    """A row for each column, provided that every cell is empty, a plain number, or a category met already."""
    plain = f"0123456789+-eE\n{sign}{marks}".encode()
    letters = len(body.translate(None, plain))
    keys = {at: column.keys for at, column in enumerate(columns) if column.kind == "text"}
    if letters and not keys:
        return None
    codes: dict[int | str, Callable[[str], float]] = {}
    for at, known in keys.items():
        code_of = {key: float(code) for code, key in enumerate(known)} | {GAP: np.nan}
        codes[at] = code_of.__getitem__
    lines = io.BytesIO(with_named_gaps(body.replace(b",", b".") if marks == "," else body, sign))
    try:
        numbers = np.loadtxt(lines, delimiter=sign, comments=None, converters=codes, encoding="utf-8", ndmin=2).T
    except ValueError:
        return None
    if len(numbers) != len(columns):
        return None
    # numpy also takes `inf` or a second decimal mark, so the categories must account for every other character.
    for at, known in keys.items():
        lengths = np.array([len(key.encode().translate(None, plain)) for key in known])
        letters -= lengths[numbers[at, ~np.isnan(numbers[at])].astype(int)].sum()
    return None if letters else numbers


def with_named_gaps(body: bytes, sign: str) -> bytes:
    codes = np.frombuffer(b"\n" + body + b"\n", np.uint8)
    ends = (codes == ord(sign)) | (codes == ord("\n"))
    cuts = np.flatnonzero(ends[:-1] & ends[1:]).tolist()
    return GAP.encode().join(body[start:end] for start, end in pairwise([0, *cuts, len(body)]))
