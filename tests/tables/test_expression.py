import cmath
import math

import numpy as np
import pytest

from app.problems import Problem
from app.tables.expression import parse
from app.tables.numbers import parse_number
from app.tables.reader import read_table
from app.tables.sample import Sample

VALUES = {"x": 3.0, "y": 2.0, "M.F": 5.0, "Цена, руб": 7.0, "Цена": 11.0, "a-b": 13.0, "2": 17.0, "log": 19.0}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + x*y - 4/y", 5),
        ("-x^2", -9),
        ("y**-1", 0.5),
        ("y^x^y", 512),
        ("x - y - 1", 0),
        ("x²×y − 0,5", 17.5),
        ("LN(x) + lg(100)", math.log(3) + 2),
        ("sqrt(abs(-x))*exp(y)", math.sqrt(3) * math.exp(2)),
        ("sin(pi/y) + cos(0) + atan(1)", 2 + math.pi / 4),
        ("(1+x)**(-.5)", 0.5),
        ("Цена, руб", 7),
        ("log(Цена, руб)*M.F - Цена", math.log(7) * 5 - 11),
        ("a-b+1", 14),
        ("2", 17),
        ("x^2 + `2`", 26),
        ("log(log)", math.log(19)),
    ],
)
def test_values(text, expected):
    assert parse(text, VALUES).evaluate(VALUES) == pytest.approx(expected, rel=1e-15)


def test_lags_and_differences():
    series = {"y": np.array([1.0, 4, 9, 16])}
    for text, expected in {"lag(y)": [1, 4, 9], "lag(y*1,2)": [1, 4], "diff(y; 3)": [15], "lag(y,9)": []}.items():
        np.testing.assert_array_equal(parse(text, series).evaluate(series), [np.nan] * (4 - len(expected)) + expected)


def test_parameters_and_complex_steps():
    model = parse("b1*exp(-b2*x) + abs(b1)", ["x"], allow_unknown=True)
    assert model.names == ("b1", "b2", "x")
    assert model.evaluate({"b1": -2 + 1e-20j, "b2": 1, "x": 1}).imag == pytest.approx(
        1e-20 * (cmath.exp(-1).real - 1), abs=1e-34
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Доход семьи", "no column “Доход семьи”"),
        ("log(х)", "Did you mean “x”"),
        ("2x", "a product is written with"),
        ("log(x", "bracket is left open"),
        ("x +", "missing at the end"),
        ("lag(x, 0)", "whole number"),
        ("x*1e999", "too large"),
        ("__import__('os')", "no function “__import__”"),
        ("x.real", "unexpected"),
        ("(" * 40 + "x" + ")" * 40, "Levels of nesting"),
        ("x+" * 300 + "x", "Characters in an expression"),
    ],
)
def test_faults_are_named(text, cause):
    with pytest.raises(Problem, match=cause):
        parse(text, VALUES)


@pytest.mark.parametrize(
    ("text", "number"),
    [("0,75", 0.75), (".75", 0.75), ("7,5E-01", 0.75), ("−1,5", -1.5), (" 12 500 ", 12500), ("1,234", 1.234)],
)
def test_typed_numbers(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize("text", ["", "nan", "inf", "1_0", "1 2", "1,2,3", "--1", "1e999", "(5)", ","])
def test_typed_text_that_is_no_number(text):
    with pytest.raises(ValueError, match="not a number"):
        parse_number(text)


YEARS = read_table("Firm;SALES;Цена, руб;a;A;2020\nx;1;2;3;4;5\ny;6;7;8;9;10")


@pytest.mark.parametrize(
    ("text", "expected"),
    [("sales", [1, 6]), ("2*Sales - цена, РУБ", [0, 5]), ("A - a", [1, 1]), ("`2020` - 2020.0", [-2015, -2010])],
)
def test_a_name_is_found_in_any_letter_case_and_an_exact_one_wins(text, expected):
    assert Sample(YEARS, numbers=[text]).vector(text).tolist() == expected


def test_a_parameter_is_not_a_column_of_another_case():
    assert parse("b*X + B", ["B", "X"], allow_unknown=True).names == ("b", "X", "B")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("2014", "no column “2014”"), ("2024-02-01", "no column"), ("log(2020)", "also a column"), ("2020/a", "`2020`")],
)
def test_what_looks_like_a_name_is_not_arithmetic(text, cause):
    with pytest.raises(Problem, match=cause):
        Sample(YEARS, numbers=[text])


def test_the_longest_sum_is_computed():
    text = "a" + "+1" * 249
    assert Sample(YEARS, numbers=[text]).vector(text).tolist() == [252, 257]
