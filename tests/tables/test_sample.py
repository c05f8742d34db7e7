import io

import numpy as np
import pandas as pd
import patsy
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from app.problems import OverLimit, Problem
from app.tables.reader import read_table
from app.tables.sample import Sample
from app.tables.table import Table
from app.text import authored

WORKERS = "y,x,region,code\n1,2,north,3\n2,3,south,1\n4,5,east,3\n8,7,south,2\n9,1,east,1\n"


def test_gaps_drop_whole_rows_and_unused_columns_do_not_matter():
    sample = Sample(read_table("y;x;z\n1;10;\n2;;\n3;30;\n;40;\n5;50;1"), numbers=["y"], terms=["x"])

    assert (sample.vector("y").tolist(), sample.vector("x").tolist()) == ([1, 3, 5], [10, 30, 50])
    assert "2, 4. Rows used: 3 of 5" in sample.notes[0].say("en")


def test_a_gap_stays_a_gap_under_a_power():
    assert Sample(read_table("x\n2\nNA\n3"), numbers=["x^0"]).rows.tolist() == [0, 2]


@pytest.mark.parametrize(
    ("terms", "intercept", "formula"),
    [
        (["region", "log(x)"], True, "region + np.log(x)"),
        (["region", "x", "region*x"], True, "region + x + x:region"),
        (["factor(code)"], True, "C(code)"),
        (["region", "x"], False, "0 + region + x"),
    ],
)
def test_design_agrees_with_patsy(terms, intercept, formula):
    expected = np.asarray(patsy.dmatrix(formula, pd.read_csv(io.StringIO(WORKERS))))[:, int(intercept) :]
    assert_allclose(Sample(read_table(WORKERS), terms=terms).design(terms, intercept).matrix, expected)


def test_a_new_row_is_built_like_the_old_ones():
    table = read_table(WORKERS).described({}, {"south": authored({"en": "South", "ru": "Юг"})})
    terms = ["region", "(x+1)*region", "x^2"]
    design = Sample(table, terms=terms).design(terms)

    assert design.names == ("region=north", "region=south", "region=north*(x+1)", "region=south*(x+1)", "x^2")
    assert design.titles[1].say("ru") == "region=Юг"
    assert design.row_at({"region": "Юг", "x": "1,5"}).tolist() == [0, 1, 0, 2.5, 2.25]
    with pytest.raises(Problem, match="no category “west”"):
        design.row_at({"region": "west", "x": 1})
    with pytest.raises(Problem, match="Give a value for “x”"):
        design.row_at({"region": "east"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("log(x-1)", "row 5 .*“x-1” is 0"),
        ("y/(x-3)", "row 2 .*division by zero: “x-3”"),
        ("sqrt(3-x)", "row 3 .*root of a negative"),
        ("1/exp(1000*x)", "too large"),
        ("log(region)", "“region” holds text"),
    ],
)
def test_undefined_values_name_row_and_column(text, cause):
    with pytest.raises(Problem, match=cause):
        Sample(read_table(WORKERS), numbers=[text])


def test_rounding_noise_is_not_passed_off_as_variation():
    sample = Sample(read_table("y\n0.3\n1.4\n2.5\n3.6\n4.7"), numbers=["diff(y)", "diff(diff(y))"])
    assert np.ptp(sample.vector("diff(y)")) == 0
    assert_allclose(sample.vector("diff(y)"), 1.1)
    assert not sample.vector("diff(diff(y))").any()


def test_too_many_dummies_are_refused():
    table = Table.from_arrays({"name": [f"n{row}" for row in range(400)]})
    with pytest.raises(OverLimit, match="399"):
        Sample(table, terms=["name"]).design(["name"])


def test_groups_are_in_natural_order():
    groups = Sample(Table.from_arrays({"g": ["g10", "g2", "g10"]}), groups=["g"]).groups("g")
    assert (groups.labels, groups.codes.tolist()) == (("g2", "g10"), [1, 0, 1])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("y\n1\n2\n\n5", "“y”, row 3"),
        ("y;x\n1;1\n2;1\n;\n5;1", "after row 2"),
        ("t;y\n2020Q1;1\n2020Q2;2\n2020Q4;5", "2020Q4 follows 2020Q2"),
        ("Год;y\n2001;1\n2002;2\n2004;5", "2004 follows 2002"),
    ],
)
def test_the_ends_of_a_broken_series_are_never_joined(source, cause):
    with pytest.raises(Problem, match=cause):
        Sample(read_table(source), numbers=["y"], ordered=True)


def test_a_series_may_have_ragged_ends_and_come_newest_first():
    table = read_table("t;y\n2021-05;\n2021-04;9\n2021-03;4\n2021-02;1\n2021-01;0")
    sample = Sample(table, numbers=["diff(y)"], ordered=True)
    assert (sample.vector("diff(y)").tolist(), sample.rows.tolist()) == ([1, 3, 5], [3, 2, 1])


def test_panel_lags_agree_with_pandas():
    frame = pd.DataFrame({"firm": list("ababaab"), "t": [2, 1, 1, 2, 3, 4, 4], "y": [1.0, 2, 3, 4, 5, 6, 7]})
    expected = frame.merge(frame.assign(t=frame.t + 1), on=["firm", "t"], how="left").y_y.dropna()

    sample = Sample(Table.from_arrays(dict(frame.items())), numbers=["lag(y)"])

    assert_array_equal(sample.rows, expected.index)
    assert_array_equal(sample.vector("lag(y)"), expected)
