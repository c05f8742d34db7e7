"""Cuts a long text into columns with array operations, making no object for a row or a cell."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from app.tables import limits
from app.tables.grid import Grid
from app.tables.table import Rows

Bytes = NDArray[np.uint8]

FEWEST_LINES = 200
NEWLINE, SPACE, QUOTE = b'\n "'
# In UTF-8 every kind of space begins with one of these.
MAY_OPEN_SPACE = np.isin(np.arange(256), [*range(SPACE + 1), 0xC2, 0xE1, 0xE2, 0xE3])
# A text is cut a block at a time, so that the work stays in the processor's cache.
BLOCK = 500_000
LONGEST_BLOCK = 10 * BLOCK


def is_long(text: str) -> bool:
    return text.count("\n", 0, 1000 * FEWEST_LINES) >= FEWEST_LINES


@dataclass(frozen=True, eq=False)
class Block:
    """Whole lines. Cells have `starts` and `ends` among the `codes`; rows have `first_cells` and `widths`."""

    codes: Bytes
    starts: Rows
    ends: Rows
    first_cells: Rows
    widths: Rows
    is_quoted: bool

    @classmethod
    def of(cls, text: str, sign: str, is_strict: bool) -> "Block | None":
        """None if a line is huge or, when `is_strict`, if the `csv` module might read it otherwise."""
        if len(text) > LONGEST_BLOCK:
            return None
        codes = np.frombuffer(bytearray(text.encode() + b"\n\0"), np.uint8)
        is_border = (codes == ord(sign)) | (codes == NEWLINE)
        ends = np.flatnonzero(is_border)
        if is_quoted := is_strict and bool((codes[cell_starts(ends, codes)] == QUOTE).any()):
            quotes = np.flatnonzero(codes == QUOTE)
            if not are_paired(quotes, codes, is_border):
                return None
            ends = outside_quotes(ends, quotes, codes)
        starts, last_cells = cell_starts(ends, codes), np.flatnonzero(codes[ends] == NEWLINE)
        if is_strict:
            openings = codes[starts]
            if (ends - starts).max() > csv.field_size_limit():
                return None
            starts += openings == QUOTE
            ends -= openings == QUOTE
        first_cells = starts_before(last_cells)
        return cls(codes, starts, ends, first_cells, last_cells - first_cells + 1, is_quoted)

    def filled_rows(self) -> Rows:
        has_text = self.ends > self.starts
        is_filled = np.logical_or.reduceat(has_text & ~MAY_OPEN_SPACE.take(self.codes[self.starts]), self.first_cells)
        for row in np.flatnonzero(np.logical_or.reduceat(has_text, self.first_cells) & ~is_filled).tolist():
            cells = range(self.first_cells[row], self.first_cells[row] + self.widths[row])
            is_filled[row] = any(self.codes[self.starts[at] : self.ends[at]].tobytes().decode().strip() for at in cells)
        return np.flatnonzero(is_filled)

    def columns(self, rows: Rows) -> Iterator[bytes]:
        """A line for each of the rows. One that is too short gets empty cells."""
        if not rows.size:
            return
        widths = self.widths[rows]
        places = np.arange(widths.max())[:, None]
        cells = self.first_cells[rows] + places
        starts = self.starts.take(cells, mode="clip")
        lengths = (self.ends.take(cells, mode="clip") - starts) * (places < widths)
        lines = as_lines(self.codes, starts.ravel(), lengths.ravel())
        for start, end in pairwise([0, *np.cumsum(lengths.sum(axis=1) + len(rows)).tolist()]):
            column = lines[start:end].tobytes()
            yield column.replace(b'""', b'"') if self.is_quoted and QUOTE in column else column


def grid_in_bulk(text: str, sign: str, skip_lines: int) -> Grid | None:
    """None if the text is short, or if its quotation marks need the `csv` module's closer look."""
    if not is_long(text):
        return None
    has_quotes = '"' in text
    pieces: list[list[bytes]] = []
    lines, widths = [], []
    seen = kept = width = separators = 0
    for block in blocks_of(text, sign, has_quotes):
        if block is None:
            return None
        separators += len(block.ends) - len(block.widths)
        if has_quotes and separators > limits.MOST_SEPARATORS:
            return None
        rows = block.filled_rows()
        rows = rows[rows >= skip_lines - seen]
        lines.append(seen + rows + 1)
        widths.append(block.widths[rows])
        width = max(width, int(widths[-1].max(initial=0)))
        # A table that is too large is only counted, for its refusal.
        if width <= limits.COLUMNS.most and kept + len(rows) <= limits.most_lines(width):
            pieces += ([b"\n" * kept] for _ in range(width - len(pieces)))
            columns = block.columns(rows)
            for piece in pieces:
                piece.append(next(columns, b"\n" * len(rows)))
        seen, kept = seen + len(block.widths), kept + len(rows)
    limits.check_extent(kept, width)
    return Grid([b"".join(piece)[:-1].decode() for piece in pieces], np.concatenate(lines), np.concatenate(widths))


def blocks_of(text: str, sign: str, is_strict: bool) -> Iterator[Block | None]:
    start = 0
    while start < len(text):
        end = line_end(text, start + BLOCK)
        block = Block.of(text[start:end], sign, is_strict)
        if block is None and (closing := text.find('"', end)) > 0:
            # It may have ended inside a cell of several lines.
            end = line_end(text, closing)
            block = Block.of(text[start:end], sign, is_strict)
        yield block
        start = end + 1


def line_end(text: str, start: int) -> int:
    end = text.find("\n", start)
    return len(text) if end < 0 else end


def starts_before(ends: Rows) -> Rows:
    starts = np.empty_like(ends)
    starts[:1] = 0
    np.add(ends[:-1], 1, out=starts[1:])
    return starts


def cell_starts(ends: Rows, codes: Bytes) -> Rows:
    """After any spaces, which the `csv` module skips too."""
    starts = starts_before(ends)
    if (padded := np.flatnonzero(codes[starts] == SPACE)).size:
        last_spaces = np.flatnonzero((codes[:-1] == SPACE) & (codes[1:] != SPACE))
        starts[padded] = last_spaces[np.searchsorted(last_spaces, starts[padded])] + 1
    return starts


def are_paired(quotes: Rows, codes: Bytes, is_border: NDArray[np.bool_]) -> bool:
    """Whether each mark opens a cell, closes one, or is doubled inside one."""
    neighbours = np.concatenate([quotes[::2][quotes[::2] > 0] - 1, quotes[1::2] + 1])
    return len(quotes) % 2 == 0 and bool((is_border[neighbours] | (codes[neighbours] == QUOTE)).all())


def outside_quotes(ends: Rows, quotes: Rows, codes: Bytes) -> Rows:
    """Also turns each line break inside a cell into a space."""
    if (ends[np.searchsorted(ends, quotes[::2])] > quotes[1::2]).all():
        return ends
    is_inside = np.bincount(np.searchsorted(ends, quotes), minlength=len(ends)).cumsum() % 2 == 1
    inside = ends[is_inside]
    codes[inside[codes[inside] == NEWLINE]] = SPACE
    return ends[~is_inside]


def as_lines(codes: Bytes, starts: Rows, lengths: Rows) -> Bytes:
    """Cells of one length are moved together, each with the byte after it, which then becomes a newline."""
    ends = np.cumsum(lengths + 1)
    lines = np.empty(ends[-1], np.uint8)
    # The narrower the numbers, the quicker they are sorted.
    order = np.argsort(lengths.astype(np.min_scalar_type(lengths.max())), kind="stable")
    counts = np.bincount(lengths)
    met = np.flatnonzero(counts)
    for width, cells in zip((met + 1).tolist(), np.split(order, counts[met].cumsum()[:-1]), strict=True):
        items(lines, width)[ends[cells] - width] = items(codes, width)[starts[cells]]
    lines[ends - 1] = NEWLINE
    return lines


def items(codes: Bytes, width: int) -> NDArray[np.void]:
    """The `width` bytes from each place as one item, which is far quicker to move than byte by byte."""
    return np.ndarray(len(codes) - width + 1, f"V{width}", codes, strides=(1,))


def windows(codes: Bytes, starts: Rows, width: int) -> Bytes:
    """A row of `width` bytes from each start."""
    return items(codes, width)[starts].view(np.uint8).reshape(-1, width)
