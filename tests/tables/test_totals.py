import numpy as np
import pytest

from app.tables.reader import read_table
from app.tables.steps import stepping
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


@pytest.mark.parametrize(("size", "with_sums"), [(100, True), (5000, True), (100, False)])
def test_a_long_list_loses_its_sums_as_a_short_one_does(size, with_sums):
    rows = {}
    for area, towns in enumerate(np.random.default_rng(0).integers(100, 90_000, (5000 // size, size, 3))):
        rows |= {f"area{area}": towns.sum(axis=0)} if with_sums else {}
        rows |= {f"town{area}of{town}": numbers for town, numbers in enumerate(towns)}

    assert read(text_of(rows))["place"] == [name for name in rows if name.startswith("town")]
    assert ("Left out as totals" in notes(text_of(rows))) == with_sums
    assert read(text_of(rows), keep_totals=True)["place"] == [*rows]


def test_one_column_is_enough_if_its_groups_cover_the_table():
    rows = ALL | NORTH_SUM | NORTH | SOUTH_SUM | SOUTH
    assert read(text_of({name: numbers[1:2] for name, numbers in rows.items()}))["place"] == [*NORTH, *SOUTH]


def test_a_grand_total_vouches_for_groups_of_small_round_numbers():
    rows = {"Land": [140], "North": [30], "Ash": [10], "Birch": [20], "South": [110], "Cedar": [70], "Elm": [40]}
    assert read(text_of(rows))["a"] == [10, 20, 70, 40]
    # 50 is also 20 + 30, across the end of its group.
    crossed = dict(zip("ABCDEFGH", np.c_[[110, 80, 10, 50, 20, 30, 10, 20]].tolist(), strict=True))
    assert read(text_of(crossed))["a"] == [10, 50, 20, 10, 20]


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


@pytest.mark.parametrize(
    "draw",
    [
        lambda random: [[*(random.integers(3, 30, 24) * 100_000), 1_234_567]],
        lambda random: np.outer([100, 25, 13, 112], random.integers(150, 1200, 25)),
        lambda random: random.choice([0, 12.57, 31.44, 7.25], 30) ** np.array([[1], [2]]),
    ],
    ids=["round prices", "columns that follow from a wage", "repeats among zeros"],
)
def test_digits_that_agree_of_necessity_prove_no_total(draw):
    random = np.random.default_rng(1)
    for _ in range(30):
        rows = np.transpose(draw(random)).tolist()
        assert "of other rows" not in notes(text_of({f"firm {at}": row for at, row in enumerate(rows)}))


def test_groups_of_countries_are_left_out_of_a_list_of_countries():
    def kept(heading, names):
        return read("\n".join([f"{heading};rate", *(f"{name};{at % 7}.5" for at, name in enumerate(names))]))[heading]

    countries = ["South Africa", "Central African Republic", "American Samoa", *(f"Land {at}" for at in range(20))]
    groups = ["Euro area", "High income", "South Asia", "Latin America & Caribbean", "IDA only", "World"]
    assert kept("Country Name", groups + countries) == countries
    assert kept("Country", ["World", "Euro area", "Japan", "China"]) == ["Euro area", "Japan", "China"]
    assert "World" in kept("Section", ["World", "Sports", "Business", "Science"])


def test_an_oblast_is_not_counted_both_with_and_without_its_okrug():
    parts = {"Ненецкий автономный округ": [90], "Архангельская область без округа": [50], "Пермский край": [44]}
    assert read(text_of({"Российская Федерация": [57], "Архангельская область": [53]} | parts))["place"] == [*parts]


@pytest.mark.parametrize("total", ["{} Total", "{} Итог", "Total {}"])
def test_a_spreadsheets_own_subtotals_are_left_out(total):
    text = f"shop;pay\nA;1\nA;2\n{total.format('A')};3\nB;4\nB;4\n{total.format('B')};8\n{total.format('C')};7"
    assert read(text)["pay"] == [1, 2, 4, 4, 7]


def test_the_year_among_its_quarters_is_left_out():
    rows = [f"{year};{part};{at}" for year in (2020, 2021) for at, part in enumerate(["I", "II", "III", "IV", "год"])]
    assert read("\n".join(["Год;Квартал;v", *rows]))["v"] == [0, 1, 2, 3] * 2


def test_a_block_of_statistics_under_the_data_is_left_out():
    data = "name;age\nAnn;30\nBob;41\nCy;52\n"
    assert read(data + "\nN;3\nMean;41\nSt. dev.;11\nMax;52")["age"] == [30, 41, 52]
    assert read(data + "Max;52")["age"] == [30, 41, 52, 52]


def test_numbers_after_a_word_for_the_rows_name_their_columns():
    assert read("subject,5,10\nA,6,12\nB,4,9\nC,7,11")["10"] == [12, 9, 11]


def report(sizes, lowest=100, area="area{area}", town="town{area}of{town}"):
    """Groups of the given sizes, each under its sum."""
    random, rows = np.random.default_rng(0), []
    for at, size in enumerate(sizes):
        towns = random.integers(lowest, 90_000, (size, 3))
        rows.append((area.format(area=at), towns.sum(axis=0)))
        rows += [(town.format(area=at, town=place), numbers) for place, numbers in enumerate(towns)]
    return rows


def listed(rows):
    lines = [";".join([name, *map(str, numbers)]) for name, numbers in rows]
    return "\n".join([";".join(["place", *"abcde"[: len(rows[0][1])]]), *lines])


def under_their_sum(rows):
    return [("all", sum(numbers for name, numbers in rows if name.startswith("town"))), *rows]


def nested(depth, name=""):
    if not depth:
        return [(f"town{name}", np.random.default_rng(int(name)).integers(100, 90_000, 3))]
    return under_their_sum([row for part in "123" for row in nested(depth - 1, name + part)])


REPORTS = {
    "long groups": lambda: report([3500, 3500]),
    "long groups, sums below": lambda: report([3500, 3500])[::-1],
    "sums only at the end": lambda: report([3500, 10, 10])[1:],
    "names that recur in each group": lambda: report([20] * 5, town="town{town}"),
    "a total in each year of a panel": lambda: report([6] * 5, area="all", town="town{town}"),
    "losses among profits": lambda: report([10] * 4, lowest=-60_000),
    "long codes beside the numbers": lambda: [
        (name, [10**9 + 7 * at, 10**12 + 13 * at, *numbers]) for at, (name, numbers) in enumerate(report([10] * 4))
    ],
    "regions under the country's average": lambda: [
        ("Российская Федерация", [7, 7, 7]),
        *report([10] * 4, area="Энская область {area}"),
    ],
    "a district's average among many names": lambda: [
        *report([3100], town="town{town} область")[1:],
        ("Южный федеральный округ", [7, 7, 7]),
    ],
    "four levels": lambda: nested(4),
    "a group of one": lambda: under_their_sum(report([5, 1, 6, 4])),
}


@pytest.mark.parametrize("kind", REPORTS)
def test_only_the_towns_of_a_report_are_kept(kind):
    rows = REPORTS[kind]()
    assert read(listed(rows))["place"] == [name for name, _ in rows if name.startswith("town")]


def test_the_first_row_may_sum_a_long_list_of_gains_and_losses():
    numbers = np.random.default_rng(0).integers(-50, 54, (4000, 3))
    rows = under_their_sum([(f"town{at}", row) for at, row in enumerate(numbers)])
    assert "all" not in read(listed(rows))["place"]


def test_a_client_who_once_pays_two_bills_together_is_no_total():
    rows = report([2, 30], area="Ash", town="Ash")
    del rows[3]
    assert len(read(listed(rows))["place"]) == len(rows)


@pytest.mark.parametrize(
    "names",
    [
        ["ООО Инфо", "Россия-Авто", "РФ Строй", "Родной край", "Тверская область", "Пермский край"],
        ["Россия", "Родной край", "Хлебный край", "Заря"],
        ["Россия, Тверская область", "Россия, Тульская область", "Россия, Москва"],
        ["Южный федеральный округ, Ростовская область", "Южный федеральный округ, Краснодарский край"],
    ],
)
def test_firms_and_addresses_that_mention_an_area_are_data(names):
    assert read(listed([(name, [at + 10]) for at, name in enumerate(names)]))["place"] == names


def test_a_lag_after_a_filter_counts_the_rows_without_the_totals():
    rows = under_their_sum(report([11]))
    towns = [numbers[0] for name, numbers in rows if name.startswith("town")]
    *_, (_, table) = stepping(read_table(listed(rows)), ["keep a > 0", "before = lag(a)"], None)
    assert table.source_rows.tolist() == list(range(11))
    assert table["before"].values[1:].tolist() == towns[:-1]


def sales(random):
    counts, products = random.integers(1, 6, 200), random.integers(3, size=200)
    return counts[:, None] * np.array([[1, 1234.56, 834.16], [1, 789.13, 589.77], [1, 45.99, 31.07]])[products]


@pytest.mark.parametrize(
    "draw",
    [
        lambda random: sales(random).round(2),
        lambda random: sales(random)[:12].round(2),
        lambda random: random.integers(3, 16, (12, 2)) / 3,
        lambda random: (random.integers(1, 12, (12, 1)) / 6).round(6),
        lambda random: np.log(random.integers(1, 13, (200, 1))),
    ],
    ids=["sales at fixed prices", "a few sales", "means of three marks", "hours", "logarithms of counts"],
)
def test_many_digits_prove_no_total_among_a_few_possible_values(draw):
    random = np.random.default_rng(0)
    for _ in range(10):
        rows = [(f"client {at}", numbers) for at, numbers in enumerate(draw(random).tolist())]
        assert len(read(listed(rows))["place"]) == len(rows)


def test_a_first_row_too_short_to_be_proved_a_total_is_pointed_out():
    text = "place;a\nLand;{}\nAsh;12\nBirch;31\nCedar;8\nElm;17"
    assert "The first row equals the sum" in notes(text.format(68))
    assert "The first row" not in notes(text.format(69))


def test_logarithms_of_small_counts_are_data_though_ln_2_and_ln_3_make_ln_6():
    random = np.random.default_rng(0)
    for size in range(5, 31):
        rows = [(f"firm {at}", row) for at, row in enumerate(np.log(random.geometric(0.25, (size, 2))).tolist())]
        assert len(read(listed(rows))["place"]) == size


@pytest.mark.parametrize("size", [6, 7, 20])
@pytest.mark.parametrize("order", [1, -1])
def test_numbers_that_each_sum_the_two_before_are_data(size, order):
    numbers = [np.array([13, 47]), np.array([21, 76])]
    while len(numbers) < size:
        numbers.append(numbers[-1] + numbers[-2])
    text = listed([(f"step {at}", row) for at, row in enumerate(numbers[::order])])
    assert len(read(text)["place"]) == size
    assert "total" not in notes(text)


def test_subtotals_among_ungrouped_rows_of_one_column_are_kept_and_pointed_out():
    amounts = {"North": 526, "Ash": 125, "Birch": 312, "Cedar": 89, "Isle": 977, "Cape": 203}
    amounts |= {"South": 617, "Date": 441, "Elm": 176, "Port": 859}
    text = listed([(name, [amount]) for name, amount in amounts.items()])
    assert read(text)["place"] == [*amounts]
    assert "neighbours: North, South." in notes(text)


def test_a_first_row_that_may_be_a_total_is_pointed_out_once():
    assert notes("place;a\nLand;60768\nAsh;12345\nBirch;31212\nCedar;17211").count("delete") == 1
