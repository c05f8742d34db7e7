"""A table is named columns of equal length. Every kind of column is an array of floats, with NaN for a gap."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from app.locale import Language
from app.problems import Problem, Refusal
from app.tables.natural_order import natural_order
from app.tables.options import Reading, Roles
from app.tables.problems import UnknownColumn
from app.text import Text, derived, say

if TYPE_CHECKING:
    from app.tables.steps import Effect
    from app.tables.structure.selection import Selection
    from app.tables.structure.structure import Structure

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]
Kind = Literal["number", "text", "date"]
Label = str | Text


@dataclass(frozen=True, eq=False)
class Slips:
    """A column's mistyped cells, which are no fault once their rows are gone.

    `rows` hold a mistyped cell's row as it was read, and -1 for any other. `otherwise` is what is wrong besides.
    """

    rows: Rows
    fault_in: Callable[[int], Problem]
    otherwise: Problem | None = None

    @classmethod
    def at(cls, mistyped: Iterable[bool], fault_in: Callable[[int], Problem], otherwise: Problem | None) -> "Slips":
        marks = mistyped if isinstance(mistyped, np.ndarray) else np.fromiter(mistyped, bool)
        return cls(np.where(marks, np.arange(len(marks)), -1), fault_in, otherwise)

    @property
    def fault(self) -> Problem | None:
        found = self.rows[self.rows >= 0]
        return self.fault_in(int(found[0])) if found.size else self.otherwise


@dataclass(frozen=True, eq=False)
class Words:
    """The row where each distinct cell is first met, and that row for every cell."""

    first_rows: dict[str, int]
    firsts: Rows

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Words":
        first_rows: dict[str, int] = {}
        return cls(first_rows, np.fromiter(map(first_rows.setdefault, cells, count()), np.intp, len(cells)))


@dataclass(frozen=True, eq=False)
class Column:
    """`values` are numbers, category codes, or a period index that rises by 1 per natural step.

    `labels` name categories by code and dates by row; `keys` are the same, untranslated. A `fault`, such as a
    mistyped cell, is raised only when the column is used. A date's `moments` are seconds since 1970.
    """

    name: str
    kind: Kind
    values: Floats
    labels: tuple[Label, ...] = ()
    title: Label = ""
    keys: tuple[str, ...] = ()
    fault: Problem | None = None
    moments: Floats | None = None
    numbers: tuple[float, ...] = ()
    """The number that each category stands for, if the file gave it one."""
    is_computed: bool = False
    """Made by a step, so it has no cells of its own to change."""
    slips: Slips | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "title", self.title or self.name)
        object.__setattr__(self, "keys", self.keys or tuple(say(label, "en") for label in self.labels))

    @classmethod
    def of_categories(cls, name: str, cells: Sequence[str], read_as: Mapping[str, str] = {}) -> "Column":
        """Categories in natural order, where “g2” precedes “g10”. An empty cell is a gap."""
        return cls.of_words(name, Words.of(cells), read_as)

    @classmethod
    def of_words(cls, name: str, found: "Words", read_as: Mapping[str, str]) -> "Column":
        first_rows, firsts = found.first_rows.copy(), found.firsts
        meanings = {first_rows.pop(cell): word for cell, word in {"": "", **read_as}.items() if cell in first_rows}
        for row, word in meanings.items():
            if word:
                first_rows.setdefault(word, row)
        words, codes = list(first_rows), np.full(len(firsts), np.nan)
        order = natural_order(words)
        codes[np.fromiter(first_rows.values(), np.intp, len(words))[order]] = np.arange(len(words))
        codes[list(meanings)] = [codes[first_rows[word]] if word else np.nan for word in meanings.values()]
        keys = tuple(np.fromiter(words, object, len(words))[order].tolist())
        return cls(name, "text", codes[firsts], keys, keys=keys)

    def as_numbers(self) -> Floats:
        if not self.numbers:
            return self.values
        places = np.nan_to_num(self.values, nan=-1).astype(np.intp)
        return np.array([*self.numbers, np.nan])[places]

    def cell(self, row: int) -> float | Label | None:
        """What a reader sees in a row: a number, a caption, or None for a gap."""
        value = float(self.values[row])
        if np.isnan(value):
            return None
        return value if self.kind == "number" else self.labels[int(value) if self.kind == "text" else row]

    def cells(self, translated: bool = True) -> list[float | Label | None]:
        """`cell` for every row."""
        values, captions = self.values.tolist(), self.labels if translated else self.keys
        places = self.values if self.kind == "text" else range(len(values))
        return [
            None if math.isnan(value) else value if self.kind == "number" else captions[int(at)]
            for value, at in zip(values, places, strict=True)
        ]

    def with_slips(self, slips: Slips) -> "Column":
        fault = slips.fault
        return replace(self, fault=fault, slips=slips if fault is not slips.otherwise else None)

    def take(self, rows: Rows) -> "Column":
        column = self.with_slips(replace(self.slips, rows=self.slips.rows[rows])) if self.slips else self
        if self.moments is None:
            return replace(column, values=self.values[rows])
        captions = tuple(map(self.keys.__getitem__, rows.tolist()))
        return replace(column, values=self.values[rows], labels=captions, keys=captions, moments=self.moments[rows])


@dataclass(frozen=True, eq=False)
class Table:
    """`notes` say how the table was read; `lines` give each row's line in the source, counted from 1.

    After `steps`, `selection` leads back to the table as it was read, and `taken` are the rows' places in that.
    """

    columns: dict[str, Column]
    notes: tuple[Text, ...] = ()
    lines: Rows | None = None
    reading: Reading = field(default_factory=Reading)
    roles: Roles = field(default_factory=Roles)
    taken: Rows | None = None
    selection: "Selection | None" = None
    steps: tuple["Effect", ...] = ()

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, ArrayLike], titles: Mapping[str, Label] | None = None) -> "Table":
        columns = {}
        for name, cells in arrays.items():
            array = np.asarray(cells)
            if array.dtype.kind in "OUT":
                columns[name] = Column.of_categories(name, [str(cell) for cell in array.tolist()])
            else:
                columns[name] = Column(name, "number", array.astype(float))
        return cls(columns).described(titles or {})

    def __len__(self) -> int:
        return next((len(column.values) for column in self.columns.values()), 0)

    def __contains__(self, name: object) -> bool:
        return name in self.columns

    def __getitem__(self, name: str) -> Column:
        """A column that is fit for use. `columns` gives it whatever its faults."""
        if name not in self.columns:
            raise UnknownColumn.among(name, self.columns)
        column = self.columns[name]
        if column.fault:
            raise Refusal(column.fault.message, column.fault.field)
        return column

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.columns)

    @property
    def before_steps(self) -> "Table":
        return self.selection.whole if self.selection else self

    @property
    def source_rows(self) -> Rows:
        """Each row's place in the student's own table, from 0. Rows are shown under these numbers, plus 1."""
        return np.arange(len(self)) if self.taken is None else self.taken

    @cached_property
    def structure(self) -> "Structure":
        """Decided when it is first needed. Raises a question if it is in doubt."""
        from app.tables.structure.decision import decide  # It is built on this module.

        # A copy, because a table that its own structure pointed back to would outlive its request.
        return self.selection.structure_of(replace(self)) if self.selection else decide(replace(self))

    def worded(self, term: str) -> Label:
        """In English a term stays as it is typed, and as the API names it. Other languages get the captions."""
        titles = ((name, column.title) for name, column in self.columns.items() if name in term)
        described = tuple((name, title) for name, title in titles if isinstance(title, Text))
        return derived(_with_captions, term, described) if described else term

    def described(self, titles: Mapping[str, Label], categories: Mapping[str, Label] | None = None) -> "Table":
        """The same table with captions for its columns and categories."""
        columns = {}
        for name, column in self.columns.items():
            labels = tuple(categories.get(key, key) for key in column.keys) if categories else column.labels
            columns[name] = replace(column, title=titles.get(name, column.title), labels=labels)
        return replace(self, columns=columns)

    def take(self, rows: Iterable[int]) -> "Table":
        chosen = rows if isinstance(rows, np.ndarray) else np.fromiter(rows, np.intp)
        columns = {name: column.take(chosen) for name, column in self.columns.items()}
        lines = None if self.lines is None else self.lines[chosen]
        return replace(self, columns=columns, lines=lines, taken=self.source_rows[chosen], selection=None)

    def head(self, rows: int) -> "Table":
        return self.take(range(min(rows, len(self))))

    def with_cell(self, row: int, name: str, value: float) -> "Table":
        values = self[name].values.copy()
        values[row] = value
        return replace(self, columns=self.columns | {name: replace(self[name], values=values)})

    def place(self, row: int) -> Text:
        return place(row, self.lines, int(self.source_rows[row]) + 1)


def place(row: int, lines: Rows | None, number: int | None = None) -> Text:
    """A row as the preview counts it and, where that differs, as the student's spreadsheet does."""
    number = number or int(row) + 1
    if lines is None or lines[row] == number:
        return Text("row @row")(row=number)
    return Text("row @row (line @line of the source)")(row=number, line=int(lines[row]))


def short_name(title: Label) -> Label:
    """A caption without the unit that follows its comma."""
    return derived(_before_comma, title) if isinstance(title, Text) else title.split(", ")[0]


def _before_comma(title: Text, language: Language) -> str:
    return title.say(language).split(", ")[0]


def _with_captions(term: str, described: tuple[tuple[str, Text], ...], language: Language) -> str:
    if language == "en":
        return term
    captions = {name: _before_comma(title, language).partition(" (")[0] for name, title in described}
    names = "|".join(map(re.escape, sorted(captions, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{names})(?![^\W²³]|\()", lambda name: captions[name[0]], term)
