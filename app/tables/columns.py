"""Turns a column's text into numbers, dates or categories.

Cells are judged by shape, with every digit as a 9. A long column has only a few shapes, so the patterns run
a few times and the conversion runs over the whole column at once.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from app.problems import Problem, Refusal
from app.tables.cells import LONGEST_GAP, MISSING, MISSING_NUMBER, are_tidy, is_gap, is_slip, tidy
from app.tables.date_readings import DateReading
from app.tables.dates import is_date, lack_years
from app.tables.grid import first_cells
from app.tables.limits import LARGEST
from app.tables.numbers import MARKS, Spelling, plain, spelling
from app.tables.options import Decimal
from app.tables.problems import DoubtfulMark, MistypedCell, quote
from app.tables.shapes import FEWEST_CELLS, NINE, Shaped, decimal_numbers, digits_at, shapes_of
from app.tables.structure.frequency import period_numbers
from app.tables.table import Column, Floats, Rows, Slips, Words, place
from app.text import Text

TRUTH = {"true": 1.0, "false": 0.0, "истина": 1.0, "ложь": 0.0}
CODE = re.compile(r"[A-Z][A-Z&-]{1,5}")
DATE_SAMPLE = 20
TWO_WAYS = re.compile(r"[0-9]{1,2}[-/][0-9]")
PLAIN_NUMBER = re.compile(r"(-?)9*(?:\.(9*))?")


@dataclass(frozen=True, eq=False)
class Places:
    """Points a message at a cell. A column with a mistyped cell keeps this, so it holds nothing for each row."""

    name: str
    text: str
    lines: Rows

    def slots(self, row: int) -> dict[str, object]:
        cell = self.text.split("\n", row + 1)[row]
        return {"column": self.name, "place": place(row, self.lines), "cell": quote(tidy(cell))}

    def not_a_number(self, row: int) -> Problem:
        return MistypedCell(field=None, **self.slots(row))

    def not_a_date(self, row: int) -> Problem:
        message = Text("Column “@column”, @place: “@cell” is not a date. Correct the cell or clear it.")
        return Refusal(message(**self.slots(row)))


class Cells:
    """One column as written."""

    def __init__(self, name: str, text: str, lines: Rows) -> None:
        self.name, self.text, self.lines = name, text, lines
        self.places = Places(name, text, lines)
        self.shaped = Shaped(text)
        self.groups = self.shaped.groups() if len(lines) >= FEWEST_CELLS else None
        self.distinct = set(self.groups or self.shapes())
        with_digits = (shape for shape in self.distinct if NINE in shape)
        self.spellings = dict(sorted((shape, found) for shape in with_digits if (found := spelling(shape.decode()))))

    def shapes(self) -> list[bytes]:
        return shapes_of(self.text)

    @cached_property
    def counts(self) -> Counter[bytes]:
        return Counter({shape: len(rows) for shape, rows in self.groups.items()} if self.groups else self.shapes())

    @cached_property
    def tidied(self) -> list[str]:
        cells = self.text.split("\n")
        if are_tidy(b"\n".join(self.groups).decode() if self.groups else self.text):
            return cells
        return list(map({cell: tidy(cell) for cell in set(cells)}.__getitem__, cells))

    @cached_property
    def words(self) -> Words:
        return Words.of(self.tidied)

    @cached_property
    def respelled(self) -> dict[str, str]:
        """For each word that also comes in another case or width, or with a final point, its commonest spelling."""
        folded = unicodedata.normalize("NFKC", "\n".join(self.words.first_rows)).casefold() + "\n"
        words = folded.replace(".\n", "\n").split("\n")[:-1]
        if len(set(words)) == len(words):
            return {}
        word_of = dict(zip(self.words.first_rows, words, strict=True))
        usual: dict[str, str] = {}
        respelled = {}
        for cell, _ in Counter(self.tidied).most_common():
            commonest = cell if is_gap(cell) else usual.setdefault(word_of[cell], cell)
            if commonest != cell:
                respelled[cell] = commonest
        return respelled

    @cached_property
    def strays(self) -> set[bytes]:
        return set(self.each_stray())

    def each_stray(self) -> Iterator[bytes]:
        """The shapes that are neither numbers nor gaps. Among names, the first one settles most questions."""
        return (shape for shape in self.distinct if shape not in self.spellings and not is_gap(tidy(shape.decode())))

    @cached_property
    def holds_dates(self) -> bool:
        sample = []
        for cell in map(tidy, first_cells(self.text.lstrip(), DATE_SAMPLE)):
            # 03.2020 is a month only if no neighbour is a plain number.
            if spelling(cell) and not is_date(cell):
                return False
            sample += [] if is_gap(cell) else [cell]
        return 2 * sum(map(is_date, sample)) > len(sample)

    @cached_property
    def holds_numbers(self) -> bool:
        if self.holds_dates:
            return False
        if not self.spellings or not self.strays:
            return not any(self.each_stray())
        numbers = sum(self.counts[shape] for shape in self.spellings)
        slips = sum(self.counts[shape] for shape in self.strays if is_slip(shape.decode().strip()))
        return 2 * slips + numbers >= sum(self.counts[shape] for shape in self.strays)

    @property
    def has_na(self) -> bool:
        if self.groups is None and "NA" not in self.text:
            return False
        return any(tidy(shape.decode()) == "NA" for shape in self.distinct if b"NA" in shape)

    @property
    def holds_codes(self) -> bool:
        """Abbreviations such as EU and APAC."""
        return all(CODE.fullmatch(shape.decode().strip()) for shape in self.each_stray())

    @cached_property
    def decimals(self) -> set[Decimal]:
        """The decimal marks that the column proves: by `1,5` or `0,125`, but not by `1,234`."""
        proved = {written.decimal for written in self.spellings.values() if written.decimal and not written.doubtful}
        for mark in self.doubts - proved:
            if re.search(rf"(?<![0-9])0[{MARKS[mark]}]", self.text):
                proved.add(mark)
        return proved

    @cached_property
    def doubts(self) -> set[Decimal]:
        return {written.decimal for written in self.spellings.values() if written.decimal and written.doubtful}

    @property
    def units(self) -> set[str]:
        return {written.unit for written in self.spellings.values()}

    def count_in_unit(self, unit: str) -> int:
        return sum(self.counts[shape] for shape, written in self.spellings.items() if written.unit == unit)

    def first(self, chosen: Callable[[bytes], object]) -> dict[str, object]:
        """The slots that point a message at the first cell of a chosen shape."""
        return self.places.slots(next(row for row, shape in enumerate(self.shapes()) if chosen(shape)))

    def first_spelled(self, chosen: Callable[[Spelling], object]) -> dict[str, object]:
        return self.first(lambda shape: shape in self.spellings and chosen(self.spellings[shape]))


def number_column(cells: Cells, meanings: dict[Decimal, Decimal | None]) -> Column:
    """`meanings` give, for the mark in a doubtful number, the decimal mark to read it with; None if unknown."""
    marks: dict[bytes, Decimal] = {}
    for shape, written in cells.spellings.items():
        if written.decimal:
            marks[shape] = (meanings[written.decimal] if written.doubtful else None) or written.decimal
    usual: Decimal = next(iter(marks.values()), "point")
    by_shape = dict.fromkeys(cells.spellings, usual) | marks
    symbols = {written.symbol for written in cells.spellings.values()}
    if cells.groups:
        values = grouped_numbers(cells, cells.groups, by_shape, symbols)
    else:
        values = ungrouped_numbers(cells, by_shape, symbols)
    column = Column(cells.name, "number", values, fault=number_fault(cells, values, meanings))
    if not cells.strays:
        return column
    is_stray = map(cells.strays.__contains__, cells.shapes())
    return column.with_slips(Slips.at(is_stray, cells.places.not_a_number, column.fault))


def ungrouped_numbers(cells: Cells, marks: dict[bytes, Decimal], symbols: set[str]) -> Floats:
    values = np.full(len(cells.lines), np.nan)
    for decimal in set(marks.values()):
        text = plain(cells.text, decimal, symbols)
        wanted = {shape for shape, mark in marks.items() if mark == decimal}
        if len(wanted) == len(cells.distinct):
            return np.fromstring(text, sep="\n")
        chosen = list(map(wanted.__contains__, cells.shapes()))
        values[chosen] = list(map(float, compress(text.split("\n"), chosen)))
    return values


def grouped_numbers(cells: Cells, groups: dict[bytes, Rows], marks: dict[bytes, Decimal], symbols: set[str]) -> Floats:
    """The same for a long column. A shape tells what each of its digits is worth."""
    values, shaped = np.full(len(cells.lines), np.nan), cells.shaped
    for shape, decimal in marks.items():
        rows, places = groups[shape], list(digits_at(shape))
        if found := PLAIN_NUMBER.fullmatch(plain(shape.decode(), decimal, symbols)):
            numbers = decimal_numbers(shaped.cells(rows, len(shape)), places, len(found[2] or ""))
            values[rows] = -numbers if found[1] else numbers
            rows = rows[np.isnan(numbers)]
        if rows.size:
            text = shaped.cells(rows, len(shape) + 1).tobytes().decode()
            values[rows] = np.fromstring(plain(text, decimal, symbols), sep="\n")
    shaped.let_go()
    return values


def number_fault(cells: Cells, values: Floats, meanings: dict[Decimal, Decimal | None]) -> Problem | None:
    if unsettled := {mark for mark in cells.doubts if meanings[mark] is None}:
        slots = cells.first_spelled(lambda written: written.doubtful and written.decimal in unsettled)
        return DoubtfulMark(field="decimal", **slots)
    units = cells.units
    if len(units - {""}) > 1 or units == {"", "%"}:
        message = Text(
            "Column “@column”, @place: “@cell” has another unit than the rest. Write all the numbers in one way."
        )
        rarest = min(sorted(units), key=cells.count_in_unit)
        return Refusal(message(**cells.first_spelled(lambda written: written.unit == rarest)))
    if (huge := np.flatnonzero(np.abs(values) > LARGEST)).size:
        message = Text("Column “@column”, @place: “@cell” is too large; the limit is @limit.")
        values[huge] = np.nan
        return Refusal(message(limit=LARGEST, **cells.places.slots(int(huge[0]))))
    return None


def date_column(cells: Cells, day_first: bool | None) -> Column:
    captions = cells.tidied
    two_ways = day_first is None and any(TWO_WAYS.match(tidy(shape.decode())) for shape in cells.distinct)
    readings = [DateReading.of(captions, order) for order in ((True, False) if two_ways else (day_first is not False,))]
    reading, fault = readings[0], None
    if two_ways:
        day_wins = len(readings[0].dates_among(captions)) - len(readings[1].dates_among(captions))
        differs = reading.is_date & (reading.written != readings[1].written)
        reading = readings[day_wins < 0]
        if not day_wins and differs.any():
            question = Text(
                "Column “@column”, @place: does “@cell” start with the day or with the month? Choose the order."
            )
            fault = Refusal(question(**cells.places.slots(int(differs.argmax()))), field="day_first")
    is_read, first = reading.is_date, int(reading.is_date.argmax())
    if not fault and is_read[first] and captions[first][0].isalpha() and lack_years(reading.dates_among(captions)):
        message = Text("Column “@column”, @place: “@cell” seems to be a day with no year. Add the year.")
        fault = Refusal(message(**cells.places.slots(first)))
    is_stray = ~is_read
    is_stray[~is_read] = [not is_gap(captions[row]) for row in np.flatnonzero(~is_read).tolist()]
    seconds, labels = reading.seconds, tuple(captions)
    column = Column(cells.name, "date", period_numbers(seconds), labels, keys=labels, moments=seconds)
    return column.with_slips(Slips.at(is_stray, cells.places.not_a_date, fault))


def text_column(cells: Cells, keeps_na: bool) -> Column:
    """`NA` may be North America, and is a category if the column `keeps_na`. `Na` is always sodium."""
    distinct = cells.words.first_rows
    short = [cell for cell in distinct if len(cell) <= LONGEST_GAP]
    gaps = set(filter(MISSING.fullmatch, short))
    if "+" not in distinct:
        gaps |= {cell for cell in filter(MISSING_NUMBER.fullmatch, short) if not cell.isalpha()}
    if all(cell in gaps or cell.lower() in TRUTH for cell in distinct):
        return Column(cells.name, "number", np.array([TRUTH.get(cell.lower(), np.nan) for cell in cells.tidied]))
    if not cells.spellings:
        gaps -= {"Na", "Nan", "NA"} if keeps_na else {"Na", "Nan"}
    read_as = cells.respelled | dict.fromkeys(gaps, "")
    return Column.of_words(cells.name, cells.words, read_as)
