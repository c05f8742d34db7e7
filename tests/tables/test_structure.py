"""What is decided about a table, what is asked, and what its line says."""

import numpy as np
import pandas as pd
import pytest

from app.problems import Problem
from app.tables.options import Roles
from app.tables.reader import read_table
from app.tables.sample import Sample
from app.tables.structure.questions import StructureInDoubt
from app.tables.table import Table
from app.text import say


def table_of(columns, **roles):
    """`columns` are lists or words between bars, and `y` is added: 1, 4, 9..."""
    frame = pd.DataFrame(
        {name: cells.split("|") if isinstance(cells, str) else cells for name, cells in columns.items()}
    )
    table = read_table(frame.assign(y=(frame.index + 1) ** 2 + 0.5).to_csv(sep="\t", index=False))
    return Table(table.columns, lines=table.lines, roles=Roles(**roles))


def line(columns, **roles):
    return table_of(columns, **roles).structure.summary.say("en").replace("\xa0", " ")


def dates(start, periods, freq, without=()):
    return [
        str(date).removesuffix(" 00:00:00")
        for date in pd.date_range(start, periods=periods, freq=freq).delete(list(without))
    ]


MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
TWO_FIRMS = {"firm": "a|a|a|b|b|b"}


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"when": "2021 г. I кв.|2020 г. IV кв.|2020 г. III кв."}, "Quarterly, 2020 Q3 to 2021 Q1, was newest first"),
        ({"when": "4Q99|1Q00|2Q00"}, "Quarterly, 1999 Q4 to 2000 Q2"),
        ({"when": "Nov-49|Dec-49|Jan-50"}, "Monthly, Nov 1949 to Jan 1950"),
        ({"when": "2019H2|2020H1|2020H2"}, "Half-yearly, Jul 2019 to Jul 2020"),
        ({"when": "2020-W52|2020-W53|2021-W01"}, "Weekly, 2020-12-21 to 2021-01-04"),
        ({"when": "2020w51|2020w52|2021w1|2021w2"}, "Weekly, 2020-12-16 to 2021-01-08"),
        (
            {"when": "2024-03-15|2024-03-22|2024-03-28|2024-04-05|2024-04-12|2024-04-19"},
            "Weekly, 2024-03-15 to 2024-04-19",
        ),
        (
            {"when": "1/13/2024 11:30 AM|1/13/2024 12:00 PM|1/13/2024 12:30 PM"},
            "At steps of 30 minutes, 2024-01-13 11:30 to 2024-01-13 12:30",
        ),
        (
            {"when": "2024-10-27 02:00+02:00|2024-10-27 02:00+01:00|2024-10-27 03:00+01:00"},
            "Hourly, 2024-10-27 02:00 to 2024-10-27 04:00",
        ),
        (
            {"when": "2024-03-09 00:00-05:00|2024-03-10 00:00-05:00|2024-03-11 00:00-04:00"},
            "Daily, 2024-03-09 to 2024-03-11",
        ),
        (
            {"when": "2024-01-05|2024-01-19|2024-02-11|2024-02-12"},
            "Uneven dates, each taken as one step, 2024-01-05 to 2024-02-12",
        ),
        ({"date": "2020.3|2020.4|2021.1"}, "Quarterly, 2020 Q3 to 2021 Q1"),
        ({"date": "1871.09|1871.1|1871.11"}, "Monthly, Sep 1871 to Nov 1871"),
        ({"time": "1949.833|1949.917|1950"}, "Monthly, Nov 1949 to Jan 1950"),
        ({"timestamp": "1704067200|1704070800|1704074400"}, "Hourly, 2024-01-01 00:00 to 2024-01-01 02:00"),
        ({"Год": "2020||||2021|", "Квартал": "I|II|III|IV|I|II"}, "Quarterly, 2020 Q1 to 2021 Q2"),
        ({"Год": "2020|2020|2020", "Месяц": "март|январь|февраль"}, "Monthly, Jan 2020 to Mar 2020, was out of order"),
        ({"year": [2023, 2023, 2024], "month": [12, 12, 1], "day": [30, 31, 1]}, "Daily, 2023-12-30 to 2024-01-01"),
        (
            {"date": "2024-01-05|2024-01-05|2024-01-06", "time": "22:00|23:00|0:00"},
            "Hourly, 2024-01-05 22:00 to 2024-01-06 00:00",
        ),
        ({"year": [1990, 1995, 2005]}, "At steps of 5 years, 1990 to 2005, with gaps"),
        ({"year": [2021, 2020, 2020], "week": [1, 53, 52]}, "Weekly, 2020-12-21 to 2021-01-04, was newest first"),
        ({"year": [2020, 2021], "quarter": [4, 1]}, "Quarterly, 2020 Q4 to 2021 Q1"),
        (
            {"<DATE>": [20240102] * 2 + [20240103], "<TIME>": [220000, 230000, 0]},
            "Hourly, 2024-01-02 22:00 to 2024-01-03 00:00",
        ),
        ({"when": "Sun, 03 Mar 2024|Mon, 04 Mar 2024"}, "Daily, 2024-03-03 to 2024-03-04"),
        ({"Reported": [202311, 202312, 202401, 202402, 202403]}, "Monthly, Nov 2023 to Mar 2024"),
        ({"year": [98, 99, 0, 1]}, "Yearly, 1998 to 2001"),
        ({"year": "2017/18|2018/19|2019/20"}, "In order of “year”, 2017/18 to 2019/20"),
        ({"x1": [2004, 2003, 2002, 2001]}, "Yearly, 2001 to 2004, was newest first"),
        ({"t": [3, 1, 5, 4, 2]}, "In order of “t”, 1 to 5, was out of order"),
        ({"month": MONTHS[6:] + MONTHS[:6]}, "Monthly, Jul to Jun"),
        ({"month": MONTHS * 2}, "Monthly, Jan to Dec"),
        (
            {**TWO_FIRMS, "month": "Nov|Dec|Jan|Jan|Dec|Nov"},
            "Panel of 2 entities in “firm”, monthly, Nov to Jan, was out of order",
        ),
        (
            {"nr": [7, 7, 9, 9], "educ": [12, 12, 14, 14], "year": [1980, 1981] * 2},
            "Panel of 2 entities in “nr”, yearly, 1980 to 1981",
        ),
        (
            {"name": "Alba|Alba|Bor|Bor", "iso": "A|A|B|B", "year": [1980, 1981] * 2},
            "Panel of 2 entities in “name”, yearly, 1980 to 1981",
        ),
        ({"time": [12.5, 3.1, 44, 8.25]}, "No time column: the rows are taken as they stand"),
        ({"month": [5, 1, 5, 11, 2, 1, 7]}, "No time column: the rows are taken as they stand"),
        (
            {"year": "2015|2009|2015|2012|2019|2009|2012"},
            "No time column: the rows are taken as they stand",
        ),
        ({"built": [1971, 2004, 1988, 1950]}, "No time column: the rows are taken as they stand"),
    ],
)
def test_the_line_says_what_was_decided(columns, expected):
    assert line(columns) == expected


@pytest.mark.parametrize(
    ("columns", "field", "choices"),
    [
        ({"year": [2001, 2002, 2002, 2003]}, "time", "time=none"),
        ({"year": [2001, 2002, 2002, 2003, 2004], "sky": "wet|dry|wet|dry|wet"}, "entity", "entity=sky; time=none"),
        ({"k": [7, 7, 9, 9], "year": [1980, 1981] * 2}, "entity", "entity=k; time=none"),
        ({"year": [2001, 2001, 2002, 2002], "season": "winter|summer|winter|summer"}, "time", "time=season; time=none"),
        ({"born": "2001-05|2001-02|2001-03", "hired": "2020-01|2020-02|2020-03"}, "time", "time=born; time=hired"),
        (TWO_FIRMS, "entity", "entity=firm; entity=none"),
        ({"hour": [22, 23, 24, 19, 20, 21]}, "time", "time=hour; time=none"),
        ({"t": [14, 11, 17, 12, 16]}, "time", "time=t; time=none"),
        ({"t": [1, 2, 2, 3]}, "time", "time=none"),
        ({"date": "30 janv|31 janv|1 févr"}, "time", "time=none"),
        ({"mois": "mars 2020|février 2020|janvier 2020"}, "time", "time=none"),
        ({**TWO_FIRMS, "year": [2004, 2005, 2006, 2001, 2002, 2003]}, "entity", "entity=firm; entity=none"),
    ],
)
def test_a_doubt_is_asked_about_only_when_the_answer_depends_on_it(columns, field, choices):
    table = table_of(columns)
    assert len(Sample(table, numbers=["y"])) == len(table)
    with pytest.raises(StructureInDoubt) as raised:
        Sample(table, numbers=["lag(y)"])
    assert (raised.value.field, str(raised.value).partition("Choices: ")[2]) == (field, choices + ".")
    for answer in raised.value.answers:
        if answer.value != "season":
            assert len(Sample(table_of(columns, **{answer.field: answer.value}), numbers=["lag(y)"]))


MONTH_STARTS, TRADING_DAYS = pd.date_range("2019-01", periods=30, freq="MS"), pd.bdate_range("2024-01-02", periods=50)
QUARTERS = pd.period_range("2018Q1", periods=14, freq="Q")


@pytest.mark.parametrize(
    ("name", "periods", "layouts"),
    [
        ("Date", TRADING_DAYS, "%y%m%d|%d%m%y|%d%m%Y|%m%d%Y|%y-%m-%d|%y.%m.%d|%Y%m%d1600|%Y-%m-%d 16:00 EST"),
        ("Период", MONTH_STARTS, "%y%m%d|%m%Y|%m.%Y|%Y_%m|%B, %Y"),
        ("obs", MONTH_STARTS, "%Y.%m|%Y:%m"),
        ("Период", QUARTERS, "%Y:0%q|%Y0%q|%Y-%q|%q.%Y|%yQ%q|FY%y Q%q"),
        ("obs", QUARTERS, "%Y.%q|%Y/%q"),
    ],
)
def test_a_column_of_dates_is_read_in_the_way_that_makes_it_a_series(name, periods, layouts):
    for layout in layouts.split("|"):
        table = table_of({name: list(periods.strftime(layout))[::-1]})
        assert table.structure.clock.steps.tolist() == list(range(len(periods)))[::-1], layout


def test_days_with_no_year_are_not_taken_for_years():
    with pytest.raises(Problem, match="a day with no year"):
        line({"when": list(TRADING_DAYS.strftime("%b %d"))})
    assert line({"when": list(MONTH_STARTS.strftime("%b %y"))}) == "Monthly, Jan 2019 to Jun 2021"


def test_numbers_called_dates_that_cannot_be_read_are_asked_about():
    with pytest.raises(StructureInDoubt, match="Which column tells the time"):
        line({"date": list(TRADING_DAYS.strftime("%d.%m"))})


def test_codes_and_counts_are_not_dates():
    assert table_of({"id": range(202101, 202110)})["id"].kind == "number"
    assert table_of({"period": range(10101, 10110)})["period"].kind == "number"


@pytest.mark.parametrize(("freq", "stray"), [("MS", "2021-06-18"), ("7D", "2019-07-25")])
def test_a_stray_date_does_not_hide_a_missing_period(freq, stray):
    assert len(Sample(table_of({"date": [*dates("2019-01-01", 30, freq), stray]}), ["y"], ordered=True)) == 31
    with pytest.raises(Problem, match="has a gap"):
        Sample(table_of({"date": [*dates("2019-01-01", 30, freq, [11]), stray]}), ["y"], ordered=True)


def test_hours_that_drift_by_seconds_are_hours():
    drifting = [f"{45292 + hour / 24:.4f}" for hour in range(6)]
    for cells in (drifting, "2024-01-01 00:00:00|2024-01-01 00:59:59|2024-01-01 01:59:58"):
        assert table_of({"date": cells})["date"].values[:3].tolist() == [1, 2, 3]


def test_a_name_given_once_counts_for_its_block_but_a_remark_does_not():
    years = [2001, 2002, 2003] * 2
    assert line({"maker": "a|||b||", "year": years}) == "Panel of 2 entities in “maker”, yearly, 2001 to 2003"
    assert table_of({"remark": "a|||b||", "year": range(2001, 2007)})["remark"].cells()[1] is None


def test_blocks_with_a_count_that_starts_again_are_asked_about():
    with pytest.raises(StructureInDoubt, match="grouped by “team”"):
        line({"team": "a|a|a|a|b|b|b|b", "round": [1, 2, 3, 4] * 2})
    assert line({"team": "a|a|a|a|b|b|b|b"}).startswith("No time column")


def test_the_header_that_pandas_writes_over_several_rows():
    table = read_table("Price,Close,High\nTicker,AB,AB\nDate,,\n2024-01-04,1,2\n2024-01-03,3,5\n2024-01-02,4,7")
    assert table.names == ("Date", "Close", "High")
    assert Sample(table, ["Close"], ordered=True).vector("Close").tolist() == [4, 3, 1]


def test_what_the_student_says_stands():
    columns = {"year": [2021, 2021, 2020, 2020], "quarter": [2, 1, 2, 1]}
    assert line(columns, time="none") == "No time column: the rows are taken as they stand"
    assert line(columns, time="YEAR", entity="quarter").startswith("Panel of 2 entities in “quarter”, yearly")
    assert line(columns, time="year, quarter") == "Quarterly, 2020 Q1 to 2021 Q2, with gaps, was newest first"
    with pytest.raises(StructureInDoubt, match="time=year,quarter"):
        line(columns, time="year")
    with pytest.raises(Problem, match="do not make a date"):
        line(columns, time="year,y")


@pytest.mark.parametrize("holidays", [[7], [7, 18], [7, 8, 9, 10, 11, 12]])
def test_any_number_of_holidays_is_skipped_whether_absent_or_blank(holidays):
    frame = pd.DataFrame({"date": dates("2024-01-01", 30, "B"), "y": np.arange(30.0) ** 2})
    traded = frame.drop(holidays)
    for given in (traded, frame.assign(y=traded.y)):
        sample = Sample(read_table(given.to_csv(index=False, na_rep=".")), numbers=["diff(y)"], ordered=True)
        assert sample.vector("diff(y)").tolist() == traded.y.diff().dropna().tolist()


@pytest.mark.parametrize(
    "cells",
    [
        dates("2024-01-01", 60, "B", range(20, 35)),
        dates("2024-01-01", 40, "D", [9]),
        dates("2024-01-01", 40, "D", [9, 20]),
        dates("2024-01-01", 20, "W", [5, 9]),
        dates("2024-01-01", 60, "h", [23, 24]),
    ],
    ids=["three weeks of trading", "a day", "two days", "two weeks", "hours at midnight"],
)
def test_what_is_no_holiday_is_a_gap(cells):
    with pytest.raises(Problem, match="has a gap"):
        Sample(table_of({"date": cells}), numbers=["y"], ordered=True)


def test_a_worked_saturday_and_the_nights_of_an_exchange_are_no_gaps():
    days = sorted([*dates("2024-04-01", 30, "B"), "2024-04-27"])
    for cells in (days, dates("2024-01-01 09:00", 40, "bh")):
        assert len(Sample(table_of({"date": cells}), numbers=["lag(y)"], ordered=True)) == len(cells) - 1


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("2024-01-03|2024-02-11|2024-02-14|2024-01-09|2024-01-10|2024-03-20", "its own dates"),
        ("2020-06|2021-06|2022-06|2020-12|2021-12|2022-12", "one step apart"),
    ],
)
def test_entities_with_no_common_periods_have_no_lags(cells, cause):
    with pytest.raises(StructureInDoubt, match=cause):
        Sample(table_of({**TWO_FIRMS, "date": cells}, entity="firm"), numbers=["lag(y)"])


def test_a_row_repeated_in_a_panel_is_found():
    with pytest.raises(StructureInDoubt, match=r"“b” occurs more than once in period 2002 \(rows 5, 6\)"):
        line({**TWO_FIRMS, "year": [2001, 2002, 2003, 2001, 2002, 2002]})


def test_a_panel_is_not_one_series():
    with pytest.raises(StructureInDoubt, match="a series for each “firm”"):
        Sample(table_of({**TWO_FIRMS, "year": [2001, 2002, 2003] * 2}), numbers=["y"], ordered=True)


def test_a_row_without_a_date_is_left_out_and_named():
    sample = Sample(table_of({"year": "2003||2002|2001"}), numbers=["y"], ordered=True)
    assert sample.rows.tolist() == [3, 2, 0]
    assert "(year): 2." in sample.notes[0].say("en")


@pytest.mark.parametrize(
    ("cells", "english", "russian"),
    [
        ("2023-09-30|2023-12-31", "2024 Q1", "I кв. 2024"),
        ("2023-11|2023-12", "Jan 2024", "янв 2024"),
        (dates("2024-01-01", 10, "B"), "2024-01-15", "15.01.2024"),
        (dates("2024-02-15", 2, "7D"), "2024-02-29", "29.02.2024"),
        ("wave 8|wave 9", "wave 9 +1", "wave 9 +1"),
        ([10, 20, 30], "40", "40"),
    ],
)
def test_the_period_after_the_last_has_a_name(cells, english, russian):
    clock = table_of({"t": cells}).structure.clock
    name = clock.name(clock.periods[-1] + 1)
    assert (say(name, "en"), say(name, "ru")) == (english, russian)
