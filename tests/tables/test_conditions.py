import numpy as np
import pytest

from app.problems import Problem
from app.tables.binding import bound_term
from app.tables.expression import parse
from app.tables.formulas import compute
from app.tables.reader import read_table
from app.tables.sample import Sample

GAP = np.nan
TABLE = read_table(
    "date;x;y;region;home;south;Цена, руб;share\n"
    "2019-12-31;-1;4;South;South;0;12 500;5%\n"
    "2020-01-01;0;;North West;Юг;1;9 000;7%\n"
    "2020-03-31;0,5;2;Юг;South;1;100;7,5%\n"
    "2020-04-01;4;6;;Юг;0;20 000;9%"
)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["x = 0", "x == 0", "not x != 0", "НЕ (x ≠ 0)", "not x <> 0", "x ≥ 0 и x ≤ 0", "-1 < x < 0,5"], [0, 1, 0, 0]),
        (["y > 3", "y>3 and x<9", "y > 3 или x > 9", "y >= mean(y)", "y >= median(y)"], [1, GAP, 0, 1]),
        (["y > 3 or x = 0", "not (y <= 3 & x != 0)", "x = 0 or y > 3 and x != 0"], [1, 1, 0, 1]),
        (["x > 0 and log(x) > 0", "x = max(x)", "row = 4", "Цена, руб > 12 500", "share > 7,5%"], [0, 0, 0, 1]),
        (['region = "South"', "region=south", "region = 'SOUTH'", "“South” = region", "region = home"], [1, 0, 0, GAP]),
        (["region = «Юг» or region = North West and x = 0", "region != South"], [0, 1, 1, GAP]),
        (["date >= 2020-01-01", "date > 2019", "date >= 01.01.20", "date > 2019Q4", "date != дек.19"], [0, 1, 1, 1]),
        (["date = 2020Q1", "2020-01 <= date <= 2020-03", "date = «I кв. 2020»", "south and x < 1"], [0, 1, 1, 0]),
        (["if(x>0,1,0)", "if(x > 0,25, 1, 0)", "ЕСЛИ(x>0,25;1;0)", "if(Цена, руб = 100 or x = 4, 1, 0)"], [0, 0, 1, 1]),
        (["if(x > 0, log2(x), 9)", "if(x <= 0, 9, log2(x) + 1 - 1)"], [9, 9, -1, 2]),
        (["if(x = 0, 7, y)"], [4, 7, 2, 6]),
        (["if(y > 3, 1, 2)"], [1, GAP, 2, 1]),
        (["max(x-1,0)", "max(x, 1) - 1", "max(x - 1; 0,0)", "-min(1 - x, 0)"], [0, 0, 0, 3]),
        (["(y - sum(y)/3)/sd(y)"], [0, GAP, -(1.5**0.5), 1.5**0.5]),
        (["x - min(x) + sum(x > 0)"], [2, 3, 3.5, 7]),
    ],
)
def test_values(texts, expected):
    for text in texts:
        np.testing.assert_allclose(compute(bound_term(text, TABLE), TABLE), expected, err_msg=text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = 4 or 1", "write each comparison in full"),
        ("x and y > 1", "“x” is not a condition: it is −1"),
        ("region = Suoth", "no category “Suoth”. It has: North West, South, Юг"),
        ("region > South", "have no order"),
        ('x = "South"', "holds numbers"),
        ("x > yy", "no column “yy”"),
        ("x > 2y", "a product is written with"),
        ("x >= 2020-01-01", "holds no dates"),
        ("date >= 01/02/2020", "not clearly one"),
        ("date >= 2020-1", "not clearly one"),
        ("x > 10,000", "part thousands"),
        ("if(x>0,5,1,0)", "three parts"),
        ("max(x*0,5)", "may be a decimal mark"),
        ('x + "a"', "can only be compared"),
        ("if(x >= 0, log(x), 0)", "row 2"),
        ("region + 1 > 0", "holds text"),
    ],
)
def test_faults_are_named(text, cause):
    with pytest.raises(Problem, match=cause):
        Sample(TABLE, numbers=[text])


def test_a_column_wins_over_a_word_of_the_language():
    values = {"row": 5.0, "mean": 2.0, "not": 3.0, "or": 1.0}
    assert parse("row + mean + not + mean(mean) + (or or or)", values).evaluate(values) == 13
    table = read_table("row,x\n7,1\n9,2")
    assert Sample(table, numbers=["row + 1"]).vector("row + 1").tolist() == [8, 10]


def test_calls_within_calls_are_read_once():
    assert parse("max(" * 28 + "x" + ",0)" * 28, ["x"]).evaluate({"x": 2.0}) == 2
    with pytest.raises(Problem, match="missing at the end"):
        bound_term("if(x>" * 28, TABLE)


def test_a_new_point_is_centred_on_the_table_s_mean():
    terms = ["y - mean(y)", "y > median(y)", "if(region = Юг, y, 0)", "region = South"]
    design = Sample(TABLE, terms=terms).design(terms)
    assert design.row_at({"y": 10, "region": "юг"}).tolist() == [6, 1, 10, 0]
    with pytest.raises(Problem, match="no category “Север”"):
        design.row_at({"y": 10, "region": "Север"})
