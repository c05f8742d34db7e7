import io
import struct
from datetime import date, datetime

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from app.problems import Problem
from app.tables.reader import read_table
from app.tables.sample import Sample
from tests.tables.files import read


def stata(frame, **options):
    output = io.BytesIO()
    frame.to_stata(output, write_index=False, **options)
    return output.getvalue()


@pytest.fixture
def spss(tmp_path):
    def save(frame, **options):
        pyreadstat.write_sav(frame, tmp_path / "survey.sav", **options)
        return (tmp_path / "survey.sav").read_bytes()

    return save


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_numbers_and_words_are_all_data(version):
    frame = pd.DataFrame({"firm": ["Köln", "b\tc", "Total"], "pay": np.float32([3.1, np.nan, 1.234]), "n": [1, 2, 3]})
    assert read(stata(frame, version=version)) == {
        "firm": ["Köln", "b c", "Total"],
        "pay": [3.1, None, 1.234],
        "n": [1, 2, 3],
    }


def test_an_old_stata_file_in_cyrillic():
    cities = ["Москва", "Казань"]
    frame = pd.DataFrame({"city": [city.encode("cp1251").decode("latin1") for city in cities]})
    assert read(stata(frame, version=114)) == {"city": cities}


def test_statas_lettered_missing_values_are_gaps():
    content = stata(pd.DataFrame({"y": np.int8([1, 2, 3])}), version=114)
    dot_a = 102
    assert read(content[:-2] + bytes([dot_a, 3])) == {"y": [1, None, 3]}


def test_stata_dates():
    days = pd.to_datetime(["1959-10-01", "2020-07-01"])
    formats = {"td": "td", "tm": "tm", "tq": "tq", "th": "th", "ty": "ty", "tc": "tc"}
    frame = pd.DataFrame(dict.fromkeys(formats, days) | {"tc": days + pd.Timedelta(hours=9)})
    assert read(stata(frame, convert_dates=formats)) == {
        "td": ["1959-10-01", "2020-07-01"],
        "tm": ["1959-10", "2020-07"],
        "tq": ["1959Q4", "2020Q3"],
        "th": ["1959-07", "2020-07"],
        "ty": [1959, 2020],
        "tc": ["1959-10-01 09:00:00", "2020-07-01 09:00:00"],
    }


def test_labelled_codes_are_categories_in_their_own_order_and_still_numbers():
    frame = pd.DataFrame({"school": [5, 1, 2, 5], "mood": [1, 2, 3, 9]})
    labels = {"school": {1: "none", 2: "basic", 5: "college"}, "mood": {9: "refused"}}
    table = read_table(stata(frame, value_labels=labels))
    sample = Sample(table, numbers=["school"], terms=["school"])

    assert table["school"].keys == ("none", "basic", "college")
    assert sample.design(["school"]).matrix.tolist() == [[0, 1], [0, 0], [1, 0], [0, 1]]
    assert sample.vector("school").tolist() == [5, 1, 2, 5]
    assert table["mood"].cells() == [1, 2, 3, 9]
    assert "(9 = refused)" in table.notes[-1].say("en")


@pytest.mark.parametrize("compress", [False, True])
def test_spss_labels_missing_codes_and_dates(spss, compress):
    days = [date(2020, 1, 1), date(2020, 4, 1), date(2020, 7, 1)]
    frame = pd.DataFrame({"пол": [2, 9, 1], "pay": [10.5, -1, 30], "day": days, "quarter": days})
    frame["at"] = [datetime(2020, 1, 1, hour) for hour in (1, 2, 3)]
    content = spss(
        frame,
        compress=compress,
        variable_value_labels={"пол": {1: "муж", 2: "жен", 9: "нет ответа"}},
        missing_ranges={"пол": [9], "pay": [{"lo": -9, "hi": -1}]},
        variable_format={"quarter": "QYR8"},
    )
    assert read(content) == {
        "пол": ["жен", None, "муж"],
        "pay": [10.5, None, 30],
        "day": ["2020-01-01", "2020-04-01", "2020-07-01"],
        "quarter": ["2020Q1", "2020Q2", "2020Q3"],
        "at": ["2020-01-01 01:00:00", "2020-01-01 02:00:00", "2020-01-01 03:00:00"],
    }


def test_a_huge_declared_length_is_refused():
    content = stata(pd.DataFrame({"y": [1.0, 2.0]}), version=114)
    with pytest.raises(Problem, match="Rows in the table"):
        read_table(content[:6] + struct.pack("<i", 2 * 10**9) + content[10:])


def test_a_file_cut_short_is_refused(spss):
    frame = pd.DataFrame({"y": np.arange(100.0)})
    for content in (stata(frame, version=118), spss(frame)):
        with pytest.raises(Problem, match="may be damaged"):
            read_table(content[:-300])
