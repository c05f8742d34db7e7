"""Shuffling, reversing or respelling time never changes a result. pandas works on the clean table."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from app.problems import Problem

ROMAN = np.array(["I", "II", "III", "IV"])
RUSSIAN = np.array(
    ["январь", "февраль", "март", "апрель", "май", "июнь", "июль", "август", "сентябрь", "октябрь", "ноябрь", "декабрь"]
)


def formatted(*patterns):
    return [lambda when, pattern=pattern: {"date": when.strftime(pattern)} for pattern in patterns]


def zoned(when):
    return {"Date": when.tz_localize("UTC").tz_convert("America/New_York").astype(str)}


DAYS = [
    *formatted("%Y-%m-%d", "%d.%m.%Y", "%d.%m.%y", "%m/%d/%Y", "%d/%m/%Y", "%Y%m%d", "%d%b%Y", "%b %d, %Y"),
    lambda when: {"Date": when.tz_localize("America/New_York").astype(str)},
    lambda when: {"date": (when - pd.Timestamp("1899-12-30")).days},
    lambda when: {"year": when.year, "month": when.month, "day": when.day},
]
SPELLINGS = {
    "YS": [*DAYS, lambda when: {"Год": when.year}, *formatted("%Y г.", "FY%Y")],
    "QS": [
        *DAYS,
        lambda when: {"quarter": when.to_period("Q").astype(str)},
        lambda when: {"period": [f"{each.quarter}Q{each:%y}" for each in when]},
        lambda when: {"Период": [f"{each.year} г. {ROMAN[each.quarter - 1]} кв." for each in when]},
        lambda when: {"Год": when.year, "Квартал": ROMAN[when.quarter - 1]},
        lambda when: {"year": when.year, "qtr": when.quarter},
        lambda when: {"time": when.year + (when.quarter - 1) / 4},
    ],
    "ME": [
        *DAYS,
        *formatted("%b-%y", "%YM%m", "%Y%m", "%B %Y"),
        lambda when: {"Год": when.year, "Месяц": RUSSIAN[when.month - 1]},
        lambda when: {"time": np.round(when.year + (when.month - 1) / 12, 3)},
    ],
    "W-FRI": [*DAYS, *formatted("%G-W%V")],
    "D": DAYS,
    "h": [zoned, *formatted("%Y-%m-%dT%H:%M:%SZ", "%d.%m.%Y %H:%M", "%b %d, %Y %I:%M %p")],
}
STARTS = ["1949-03-01", "1998-10-24", "2007-03-10"]
ARRANGEMENTS = {
    "as it is": lambda frame, seed: frame,
    "reversed": lambda frame, seed: frame[::-1],
    "shuffled": lambda frame, seed: frame.sample(frac=1, random_state=seed),
}


@st.composite
def tables(draw, firms, lost):
    """The clean table, whose `step` counts the periods, and the same as someone might have saved it."""
    frequency, seed = draw(st.sampled_from(list(SPELLINGS))), draw(st.integers(0, 1000))
    rng, when = np.random.default_rng(seed), pd.date_range(draw(st.sampled_from(STARTS)), periods=30, freq=frequency)
    clean = pd.MultiIndex.from_product([firms, range(30)], names=["firm", "step"]).to_frame(index=False)
    clean["y"] = rng.normal(size=len(clean)).cumsum().round(3)
    clean = clean[~clean.step.isin(rng.integers(30, size=lost))]
    clean = clean.drop(rng.choice(clean.index, lost)).reset_index(drop=True)
    saved = pd.DataFrame(draw(st.sampled_from(SPELLINGS[frequency]))(when[clean.step])).assign(y=clean.y)
    if len(firms) > 1:
        saved["firm"] = clean.firm
    return clean, ARRANGEMENTS[draw(st.sampled_from(list(ARRANGEMENTS)))](saved, seed)


def answered(calculate, name, saved, **inputs):
    """Only the order of day and month may be asked, and the table itself tells the answer."""
    data = saved.to_csv(sep="\t", index=False)
    try:
        return calculate(name, data=data, y="y", **inputs)
    except Problem as problem:
        if problem.field != "day_first":
            raise
    return calculate(name, data=data, y="y", day_first=saved.date.str.startswith("01/").all(), **inputs)


@settings(max_examples=120)
@given(st.one_of(tables(["a"], 0), tables(["a"], 2), tables(["a", "b", "c"], 3)), st.integers(1, 2))
def test_a_lag_is_the_same_entitys_earlier_period(calculate, pair, lag):
    clean, saved = pair
    pairs = clean.merge(clean.assign(step=clean.step + lag), on=["firm", "step"], suffixes=("", "_before"))

    values = answered(calculate, "influence", saved, x=[f"lag(y, {lag})"])

    hat = np.linalg.qr(np.vander(pairs.y_before, 2))[0]
    assert_allclose(np.sort(values["leverage"]), np.sort((hat**2).sum(axis=1)))


@given(tables(["a"], 0))
def test_a_series_runs_from_its_earliest_level(calculate, pair):
    clean, saved = pair

    values = answered(calculate, "trend", saved, curves=["linear"])

    assert_allclose(values["linear"]["coefficients"], np.polyfit(clean.step + 1, clean.y, 1)[::-1])


@given(tables(["a"], 0), st.integers(1, 28), st.booleans())
def test_a_row_lost_or_repeated_is_named(calculate, pair, row, repeated):
    saved = pair[1]
    spoiled = pd.concat([saved, saved.loc[[row]]]) if repeated else saved.drop(row)

    with pytest.raises(Problem, match="more than once" if repeated else "has a gap"):
        answered(calculate, "trend", spoiled, curves=["linear"])
