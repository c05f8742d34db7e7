"""A long column is converted with arrays. Python's own conversions, cell by cell, say what it should hold."""

import math
import re
from decimal import Decimal

import numpy as np
import pytest

from app.tables import shapes
from app.tables.columns import Cells
from app.tables.grid import Grid
from app.tables.natural_order import in_natural_order
from app.tables.reader import read_table
from app.tables.table import Column


def beside_halfway(numbers, digits):
    """The decimals nearest to the middle between two floats, where a second rounding goes wrong."""
    return [f"{(Decimal(x) + Decimal(math.nextafter(x, math.inf))) / 2:.{digits}g}" for x in numbers.tolist()]


DRAWS = {
    "as Python writes them": lambda random: [repr(x) for x in random.lognormal(0, 2, 3000).tolist()],
    "negative, with leading zeros": lambda random: [f"{-x:.22f}" for x in random.uniform(0, 2e-3, 3000)],
    "nearly halfway": lambda random: beside_halfway(random.uniform(1, 9, 3000), 19),
    "too long for any float": lambda random: beside_halfway(random.uniform(1, 9, 3000), 23),
    "whole": lambda random: [str(2**53 + at) for at in range(3000)],
}


@pytest.mark.parametrize("has_wide_floats", {shapes.HAS_WIDE_FLOATS, False})
@pytest.mark.parametrize("kind", DRAWS)
def test_numbers_of_many_digits_are_rounded_correctly(kind, has_wide_floats, monkeypatch):
    monkeypatch.setattr(shapes, "HAS_WIDE_FLOATS", has_wide_floats)
    cells = DRAWS[kind](np.random.default_rng(0))
    table = read_table("a;b\n" + "\n".join(f"{cell.replace('.', ',')};0,5" for cell in cells))
    assert table["a"].values.tolist() == [float(cell) for cell in cells]


def test_names_are_in_natural_order():
    def rank(word):
        folded = word.replace("\n", " ").casefold().replace("ё", "е")
        return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), folded), word

    random = np.random.default_rng(0)
    words = {"".join(random.choice(list("aAёЕя 0019-№\n"), random.integers(1, 7))) for _ in range(2000)}
    assert list(in_natural_order(words)) == sorted(words, key=rank)
    assert in_natural_order([]) == ()


def test_a_cell_may_be_read_as_a_word_that_no_cell_holds():
    column = Column.of_categories("c", ["b", "", "z", "NA", "B", "z"], {"z": "a", "NA": "", "B": "b", "q": "r"})
    assert column.keys == ("a", "b")
    assert column.cells() == ["b", None, "a", None, "b", "a"]


@pytest.mark.parametrize("width", [0, 1, 99, 100, 101, 400])
def test_the_first_and_last_rows_are_whole_however_long_their_cells(width):
    rows = [["я" * width, str(at)] for at in range(5)]
    grid = Grid.of(rows)
    for count in (1, 3, 5, 8):
        assert (grid.head(count), grid.tail(count)) == (rows[:count], rows[-count:])


@pytest.mark.parametrize("row", [0, 1000, -1])
@pytest.mark.parametrize("written", [" Чай 1", "Чай 1 ", "Чай  1", "Чай\u00a01", "Чаи\u0306 1", "Ча\x07й 1"])
@pytest.mark.parametrize("others", ["Мак {}", "Мак {:x}"], ids=["few shapes", "many shapes"])
def test_one_untidy_name_among_many_is_tidied(others, written, row):
    names = [others.format(at * 7919) for at in range(shapes.FEWEST_CELLS)]
    names[row] = written
    assert Cells("firm", "\n".join(names), np.arange(len(names))).tidied[row] == "Чай 1"
