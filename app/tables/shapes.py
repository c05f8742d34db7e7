"""A cell's shape is its text with every digit as a 9. A long column has few, and is converted shape by shape."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from app.tables.bulk import NEWLINE, Bytes, starts_before, windows
from app.tables.table import Floats, Rows

TO_SHAPE = bytes.maketrans(b"012345678", b"9" * 9)
ZERO, NINE = b"09"
WORD = 8
LONGEST_SHAPE = 4 * WORD
MOST_SHAPES = 100
SAMPLE_CHARACTERS, MOST_SHAPES_IN_SAMPLE = 2000, 25
FEWEST_CELLS = 2000
# A whole number of so many digits is a float exactly, and so one division rounds as `float` does.
EXACT_DIGITS = 15
# Where the processor has floats of 64 binary digits, they hold 19 decimal ones, and powers of ten up to the 27th.
HAS_WIDE_FLOATS = np.finfo(np.longdouble).nmant in (63, 112)
WIDE_DIGITS, LOW_DIGITS = 19, 9


def shapes_of(text: str) -> list[bytes]:
    return text.encode().translate(TO_SHAPE).split(b"\n")


class Shaped:
    """The cells of a text, one to a line, grouped by shape."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def _codes(self) -> Bytes:
        return np.frombuffer(self.text.encode() + b"\n" + bytes(LONGEST_SHAPE), np.uint8)

    @cached_property
    def _ends(self) -> Rows:
        return np.flatnonzero(self._codes == NEWLINE)

    @cached_property
    def _starts(self) -> Rows:
        return starts_before(self._ends)

    def cells(self, rows: Rows, width: int) -> Bytes:
        return windows(self._codes, self._starts[rows], width)

    def let_go(self) -> None:
        """Of all but the starts, which are slow to find again. A wide table has too many columns to keep more."""
        vars(self).pop("_codes", None)
        vars(self).pop("_ends", None)

    def groups(self) -> dict[bytes, Rows] | None:
        """Each shape's rows. None if the cells are long or of many shapes, as words are."""
        if len(set(shapes_of(self.text[:SAMPLE_CHARACTERS]))) > MOST_SHAPES_IN_SAMPLE:
            return None
        codes, starts, lengths = self._codes, self._starts, self._ends - self._starts
        self.let_go()
        width = WORD * (int(lengths.max()) // WORD + 1)
        if width > LONGEST_SHAPE:
            return None
        # Digits become nines and whatever follows a cell becomes zeros, so that shapes compare eight bytes at a time.
        cells = windows(codes, starts, width)
        np.maximum(cells, (cells - ZERO < 10).view(np.uint8) * NINE, out=cells)
        cells *= np.tri(width, k=-1, dtype=np.uint8).take(lengths, axis=0)
        words, rows = list(cells.view(np.uint64).T.copy()), np.arange(len(cells))
        groups: dict[bytes, Rows] = {}
        while rows.size and len(groups) < MOST_SHAPES:
            is_same = np.logical_and.reduce([word == word[0] for word in words])
            groups[cells[rows[0], : lengths[rows[0]]].tobytes()] = rows[np.flatnonzero(is_same)]
            others = np.flatnonzero(~is_same)
            rows, words = rows[others], [word[others] for word in words]
        return None if rows.size else groups


def digits_at(shape: bytes) -> Iterator[int]:
    return (at for at, code in enumerate(shape) if code == NINE)


def whole_numbers(cells: Bytes, places: list[int]) -> Floats:
    """What the digits at these places spell, in each row."""
    weights = np.zeros(cells.shape[1])
    weights[places] = 10 ** np.arange(len(places))[::-1]
    return (cells - ZERO).astype(float) @ weights


def decimal_numbers(cells: Bytes, places: list[int], decimals: int) -> Floats:
    """The same with a decimal point, rounded as `float` rounds. NaN where that is not sure."""
    if len(places) <= EXACT_DIGITS:
        return whole_numbers(cells, places) / 10**decimals
    if not HAS_WIDE_FLOATS or len(places) > EXACT_DIGITS + LOW_DIGITS:
        return np.full(len(cells), np.nan)
    cut = places[-LOW_DIGITS]
    high = whole_numbers(cells[:, :cut], places[:-LOW_DIGITS])
    low = whole_numbers(cells[:, cut:], [place - cut for place in places[-LOW_DIGITS:]])
    wide = (high.astype(np.longdouble) * 10**LOW_DIGITS + low) / np.full(decimals, 10, np.longdouble).prod()
    numbers = wide.astype(float)
    # Rounding twice can go wrong only if the first leaves it just halfway between two floats.
    across = 2 * (wide - numbers).astype(float)
    is_halfway = (across != 0) & (numbers + across - numbers == across)
    return np.where(is_halfway | (high >= 10 ** (WIDE_DIGITS - LOW_DIGITS)), np.nan, numbers)
