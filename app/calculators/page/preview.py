"""How a student's table was read, and the choices that can change it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from app.problems import Problem
from app.tables.numbers import other
from app.tables.options import Decimal
from app.tables.problems import DoubtfulMark
from app.tables.table import Column, Table
from app.text import Text, counted

SHOWN_ROWS = 4
SHOWN_COLUMNS = 40
SHOWN_FAULTS = 5


@dataclass(frozen=True, slots=True)
class Choice:
    title: Text
    options: Mapping[str, Text | str]


CHOICES = {
    "separator": Choice(
        Text("Between columns"),
        {
            "tab": Text("tab"),
            "semicolon": Text("semicolon"),
            "comma": Text("comma"),
            "space": Text("spaces"),
            "bar": Text("vertical bar"),
            "none": Text("nothing: one column"),
        },
    ),
    "decimal": Choice(
        Text("Decimal mark, where in doubt"),
        {
            "comma": Text("comma: 1,234 is a fraction"),
            "point": Text("point: 1.234 is a fraction"),
        },
    ),
    "header": Choice(
        Text("Column names"),
        {"true": Text("in the first row"), "false": Text("there are none")},
    ),
    "transposed": Choice(
        Text("Variables run"),
        {"false": Text("down columns"), "true": Text("along rows")},
    ),
    "day_first": Choice(
        Text("The date 01/02/2024"),
        {"true": Text("the day comes first"), "false": Text("the month comes first")},
    ),
    "keep_totals": Choice(Text("Rows of totals"), {"true": Text("keep as data")}),
}
ENCODINGS = Choice(
    Text("Encoding"),
    {
        "utf-8": "UTF-8",
        "utf-16": "UTF-16",
        "cp1251": Text("Windows, Cyrillic"),
        "cp1252": Text("Windows, Western"),
        "cp866": "DOS (866)",
        "koi8-r": "KOI8-R",
        "mac-cyrillic": Text("Mac, Cyrillic"),
    },
)
MARKS = {"comma": Text("comma"), "point": Text("point")}


@dataclass(frozen=True, slots=True)
class Preview:
    table: Table

    @property
    def size(self) -> list[Text]:
        rows = counted(len(self.table), "@n row", "@n rows")
        return [rows, counted(len(self.table.names), "@n column", "@n columns")]

    @property
    def manner(self) -> Iterator[Text]:
        reading, line = self.table.reading, Text("@title: @value.")
        if reading.separator and reading.separator != "none":
            yield line(title=CHOICES["separator"].title, value=CHOICES["separator"].options[reading.separator])
        if reading.decimals:
            yield line(title=Text("Decimal mark"), value=[MARKS[mark] for mark in reading.decimals])

    @property
    def columns(self) -> list[Column]:
        return list(self.table.columns.values())[:SHOWN_COLUMNS]

    @property
    def rows(self) -> list[int]:
        """The first few and the last, where a stray total would be."""
        return sorted({*range(min(len(self.table), SHOWN_ROWS)), len(self.table) - 1})

    @property
    def faults(self) -> list[Problem]:
        return [column.fault for column in self.table.columns.values() if column.fault][:SHOWN_FAULTS]

    @staticmethod
    def answers(problem: Problem) -> Mapping[str, Text | str]:
        """The values of the option that settles a doubt, worded for the cell in question."""
        if problem.field == "day_first":
            return CHOICES["day_first"].options
        if not isinstance(problem, DoubtfulMark):
            return {}
        as_written: Decimal = "comma" if "," in str(problem.parameters["cell"]) else "point"
        return {as_written: Text("A fraction"), other(as_written): Text("Thousands")}

    @staticmethod
    def holds(column: Column) -> Text:
        if column.kind == "text":
            return counted(len(column.keys), "@n category", "@n categories")
        return Text("numbers") if column.kind == "number" else Text("dates")

    @classmethod
    def kind(cls, column: Column) -> list[Text]:
        if column.fault:
            return [cls.holds(column), Text("see above")]
        gaps = int(np.isnan(column.values).sum())
        return [cls.holds(column), *([counted(gaps, "@n gap", "@n gaps")] if gaps else [])]
