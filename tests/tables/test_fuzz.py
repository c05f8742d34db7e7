"""Whatever arrives gives a result or a worded Problem, and a table written in any style reads back the same."""

import csv
import io
import os
from contextlib import contextmanager

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from app.locale import LANGUAGES
from app.problems import Problem
from app.tables.reader import ReadOptions, read_table
from app.tables.sample import Sample
from app.tables.writer import write_xlsx

thorough = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 200)))
CELLS = [
    *["1", "25", "0", "1,5", "1,234", "1.234", "12 500", "(3)", "5%", "7 руб.", "$", "1e5", "е", "-", "−", ".", "NA"],
    *["y", "Цена", "Итого", "среднее", "2019", "2020", "01.02.2020", "1/2/20", "янв.20", "2020Q1", "true", "руб"],
    *['"', " ", "\u00a0", "\x00", "\ud800", "\r", "\x0b", "\u2028", "sep=", "```", "---", "@"],
]
SOUP = st.lists(st.sampled_from(CELLS) | st.sampled_from([";", ",", "\t", "|", "\n", "\n"]), max_size=40).map("".join)
CELL = st.lists(st.sampled_from(CELLS), max_size=2).map("".join) | st.sampled_from(CELLS[:8])
ROWS = st.lists(st.lists(CELL, min_size=1, max_size=3).map(";".join), max_size=8).map("\n".join)
TOKENS = ["y", "x", "g", "Цена, руб", "log(", "lag(", "diff(", "factor(", "sqrt(", "exp(", "(", ")", ")", "`", "²"]
TOKENS += ["+", "-", "*", "/", "^", "**", ",", "0", "2", "1e99", "0,5", "pi", " ", "@"]
SMALL = read_table("y;x;g;Цена, руб\n1;0;a;2\n-2;3;b;\n4;5;a;7")
WORKBOOK = write_xlsx({"a": [["y", "x"], [1, "b"], [2, "c"]]}, "en")


@contextmanager
def result_or_problem():
    try:
        yield
    except Problem as problem:
        assert all(problem.message.say(language).encode() for language in LANGUAGES)


def use(source, options=None):
    with result_or_problem():
        table = read_table(source, options)
        assert {len(column.values) for column in table.columns.values()} == {len(table.lines)}
        assert all(note.say("ru") for note in table.notes)
        for name in table.names:
            with result_or_problem():
                assert np.isfinite(Sample(table, terms=[name], ordered=True).design([name]).matrix).all()


@thorough
@given(
    SOUP | ROWS | st.text() | st.binary(),
    st.just(None) | st.builds(ReadOptions, header=..., separator=..., skip_lines=st.none() | st.integers(0, 3)),
)
def test_any_source(source, options):
    use(source, options)


@given(st.integers(0, len(WORKBOOK) - 1), st.integers(0, 255))
def test_any_damage_to_a_workbook(position, byte):
    use(WORKBOOK[:position] + bytes([byte]) + WORKBOOK[position + 1 :])


@thorough
@given(st.lists(st.sampled_from(TOKENS), max_size=8).map("".join) | st.text(max_size=10))
def test_any_expression(text):
    with result_or_problem():
        design = Sample(SMALL, terms=[text]).design([text])
        assert np.isfinite(design.matrix).all()
        assert len(design.row_at({"y": 1, "x": 2, "g": "a", "Цена, руб": 3})) == len(design.names)


@thorough
@given(
    cents=st.lists(st.lists(st.integers(-(10**9), 10**9), min_size=3, max_size=3), min_size=2, max_size=3),
    width=st.integers(1, 3),
    separator=st.sampled_from(";\t,"),
    marks=st.sampled_from([(",", ""), (",", " "), (",", "\u00a0"), (",", "."), (".", ""), (".", ",")]),
    title=st.sampled_from([[], [["Таблица 1. Данные"]], [["Вариант 2"], []]]),
    encoding=st.sampled_from([None, "utf-8-sig", "utf-16", "cp1251"]),
)
def test_a_table_reads_back_in_any_style(cents, width, separator, marks, title, encoding):
    names = ["Цена, руб", "Доход семьи", "Спрос"][:width]
    numbers = np.array(cents)[:, :width] / 100
    style = str.maketrans({".": marks[0], ",": marks[1]})
    output = io.StringIO()
    rows = [[f"{number:,.2f}".translate(style) for number in row] for row in numbers]
    csv.writer(output, delimiter=separator).writerows([*title, names, *rows])

    table = read_table(output.getvalue().encode(encoding) if encoding else output.getvalue())

    assert {name: table[name].values.tolist() for name in table.names} == dict(
        zip(names, numbers.T.tolist(), strict=True)
    )
