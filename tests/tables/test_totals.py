import numpy as np
import pytest

from tests.tables.files import notes, read

NORTH = {"Ash": [12.5, 140, 7.1], "Birch": [31.2, 95, 8.4], "Cedar": [8.9, 210, 3.3]}
SOUTH = {"Date": [44.1, 61, 9.7], "Elm": [17.6, 188, 5.2]}
NORTH_SUM, SOUTH_SUM, ALL = {"North": [52.6, 445, 18.8]}, {"South": [61.7, 249, 14.9]}, {"Land": [114.3, 694, 33.7]}


def text_of(rows):
    lines = [";".join([name, *map(str, numbers)]) for name, numbers in rows.items()]
    names = "abcd"[: len(next(iter(rows.values())))]
    return "\n".join([";".join(["place", *names]), *lines])


@pytest.mark.parametrize(
    "rows",
    [
        ALL | NORTH_SUM | NORTH | SOUTH_SUM | SOUTH,
        NORTH | NORTH_SUM | SOUTH | SOUTH_SUM | ALL,
        NORTH_SUM | NORTH | SOUTH_SUM | SOUTH | ALL,
        ALL | NORTH | SOUTH,
        NORTH_SUM | NORTH | SOUTH,
        {"North": [52.7, 445, 18.7]} | NORTH | SOUTH_SUM | SOUTH,
    ],
    ids=["above", "below", "both", "whole", "one", "rounded"],
)
def test_rows_that_sum_others_are_left_out(rows):
    assert read(text_of(rows))["place"] == [*NORTH, *SOUTH]
    assert "Left out as totals" in notes(text_of(rows))
    assert read(text_of(rows), keep_totals=True)["place"] == [*rows]


def test_one_column_is_enough_if_its_groups_cover_the_table():
    rows = ALL | NORTH_SUM | NORTH | SOUTH_SUM | SOUTH
    assert read(text_of({name: numbers[1:2] for name, numbers in rows.items()}))["place"] == [*NORTH, *SOUTH]


def test_a_column_of_rates_does_not_hide_the_totals():
    rows = ALL | NORTH_SUM | NORTH | SOUTH_SUM | SOUTH
    with_rates = {name: [*numbers, round(numbers[0] / numbers[2], 2)] for name, numbers in rows.items()}
    assert read(text_of(with_rates))["place"] == [*NORTH, *SOUTH]


def test_averages_of_wider_territories_are_known_by_name():
    regions = {"Тверская область": [41], "г. Москва": [90], "Пермский край": [44]}
    districts = {"Центральный федеральный округ": [70], "Приволжский федеральный округ": [43]}
    country = {"Российская Федерация": [57]}

    assert read(text_of(country | districts | regions))["place"] == [*regions]
    assert read(text_of(country | districts))["place"] == [*districts]
    assert len(read(text_of(country | {"Китай": [50], "Индия": [20]}))["place"]) == 3


@pytest.mark.parametrize("columns", [1, 2, 4])
@pytest.mark.parametrize("spread", [0.7, 2])
def test_sums_that_arise_by_chance_are_data(columns, spread):
    random = np.random.default_rng(columns)
    for size in [8, 15, 40, 200] * 10:
        scale = random.lognormal(1, spread, (size, 1))
        numbers = np.ceil(scale * random.lognormal(0, 0.3, (size, columns))).astype(int)
        assert "of other rows" not in notes(text_of({f"firm {at}": row for at, row in enumerate(numbers.tolist())}))
