"""The text that the page holds after an upload reads exactly as the file does, also once the grid has rewritten it."""

import csv
import io
from datetime import date, time

from hypothesis import example, given
from hypothesis import strategies as st

from app.problems import Problem
from app.tables.as_text import as_text
from app.tables.reader import ReadOptions, read_for_grid, read_table
from tests.tables.files import read, xlsx

TYPED = [
    "1,105",
    "1,234",
    "2.345",
    "0,5",
    "1 200",
    "1,234.5",
    "NA",
    "EU",
    "Омск",
    'a "b"',
    "a;b",
    "x\ny",
    "Итого",
    "=1+1",
]
CELL = st.sampled_from([*TYPED, None, True, 7, 2020, 968.1, 1.234, date(2020, 1, 31), time(1, 30)])
ROWS = st.integers(1, 3).flatmap(lambda width: st.lists(st.lists(CELL, min_size=width, max_size=width), max_size=5))


def outcome(source):
    try:
        table = read_table(source)
    except Problem as problem:
        return str(problem)
    columns = [(each.name, each.kind, each.cells(), str(each.fault)) for each in table.columns.values()]
    return columns, table.lines.tolist(), [note.say("en") for note in table.notes]


def uploaded(content):
    """A browser sends a text box's lines back with CRLF."""
    return as_text(content, ReadOptions())[0].replace("\n", "\r\n")


def edited(text, line, column, cell):
    preamble, lazy_rows = read_for_grid(text, ReadOptions())
    rows = list(lazy_rows)
    width = max(map(len, rows))
    rows = [row + [""] * (width - len(row)) for row in rows]
    rows[line][column] = cell
    output = io.StringIO()
    csv.writer(output, delimiter="\t").writerows(rows)
    return preamble + output.getvalue()


@given(ROWS, st.sets(st.integers(2, 4)), st.sampled_from(["968,125", "2.5", "Уфа", "12о"]))
@example([["1,105", 2.5], ["1,234", 3.5]], set(), "968,125")
def test_page_and_file_agree_before_and_after_an_edit(rows, hidden, typed):
    width = len(rows[0]) if rows else 1
    above, last = [["y", "x", "z"][:width], *rows], [968.1] * width
    content = xlsx([*above, last], hidden=hidden)
    retyped = xlsx([*above, [typed, *last[1:]]], hidden=hidden)

    assert outcome(uploaded(content)) == outcome(content)
    assert outcome(edited(uploaded(content), len(above), 0, typed)) == outcome(retyped)


def test_a_workbooks_own_points_do_not_settle_a_typed_comma():
    text = uploaded(xlsx([["y", "x"], [955, 0.5], [968.1, 1.5]]))
    assert read_table(edited(text, 2, 0, "968,125")).columns["y"].fault.field == "decimal"
    assert read(edited(text, 2, 0, "968,125"), decimal="comma")["y"] == [955, 968.125]


def test_the_grid_keeps_the_doubts_and_the_row_names_of_text():
    assert read_table(edited("y;x\n1.234;1\n2.345;2", 1, 1, "5")).columns["y"].fault.field == "decimal"
    assert read(edited("pay,age\n1,90,25\n2,140,31\n3,120,28", 1, 2, "26"))["age"] == [26, 31, 28]


def test_a_spoiled_first_line_is_a_title():
    assert read('#source {"kind":\ny;x\n1;2\n3;5') == {"y": [1, 3], "x": [2, 5]}
