import math
from datetime import datetime, timedelta

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from app.problems import OverLimit, Problem
from app.tables import bulk, columns, date_readings
from app.tables.as_text import as_text
from app.tables.reader import ReadOptions, read_rows, read_table
from tests.tables.files import notes, read


def refusal(source, **options):
    with pytest.raises(Problem) as raised:
        read(source, **options)
    assert raised.value.message.say("ru")
    return raised.value


PRICES = {"Цена": [1.5, 2.25, 3], "Доход": [10, 20, 45]}


@pytest.mark.parametrize(
    "source",
    [
        "Цена;Доход\n1,5;10\n2,25;20\n3;45",
        "Цена\tДоход\r\n1,5\t10\r\n2,25\t20\r\n3\t45\r\n",
        "Цена,Доход\r1.5,10\r2.25,20\r3,45",
        "Цена, Доход\n1.5, 10\n2.25, 20\n3, 45",
        'Цена,Доход\n"1,5",10\n"2,25",20\n3,45',
        "Цена   Доход\n 1,5  10\n2,25  20\n   3  45",
        "sep=;\nЦена;Доход\n1,5;10\n2,25;20\n3;45",
        "```\n| Цена | Доход |\n|---|--:|\n| 1,5 | 10 |\n| 2,25 | 20 |\n| 3 | 45 |\n```",
        "\ufeffЦена;Доход;;\r\r\n1,5;10;;\r\r\n2,25;20;;\r\r\n3;45;;\r\r\n;;;\r\r\n",
        "Цена;Доход\r\r\nруб.;тыс. руб.\r\r\n1,5;10\r\r\n2,25;20\r\r\n3;45\r\r\n",
        "Цена;Доход\nЦена за штуку;Доход за месяц\n1,5;10\n2,25;20\n3;45",
        "Цена за штуку;Доход за месяц\nЦена;Доход\n1,5;10\n2,25;20\n3;45",
        "Цена;Доход\n1,5;10\n2,25;20\n3;45\nИсточник:;Росстат",
        "Цена;Доход\n1,5;10\n2,25;20\n3;45\n\nОбновлено;2024-06-28\n;по данным опроса",
        "Цена;Доход\n1,5;10\n2,25;20\n3;45\nОб опросе;\nего вели;весной",
        "\n\n;;\n;Цена;;Доход\n;1,5;;10\n;;;\n;2,25;;20\n;3;;45",
        "Таблица 1. Цены, доходы\nЦена;Доход\n1,5;10\n2,25;20\n3;45",
        "Таблица 1\t\nВариант 7\t\n\t\nЦена\tДоход\n1,5\t10\n2,25\t20\n3\t45",
        "Источник;Росстат\nСтрок;3\n\nЦена;Доход\n1,5;10\n2,25;20\n3;45",
        "Показатели;\nЦена;Доход\nруб.;тыс. руб.\n1,5;10\n2,25;20\n3;45",
        "Цена;Доход\n1,5;10\n2,25;20\n3;45\n\nИсточник: Росстат;",
        "Цена;Доход\n1,5 ₽;10 руб.\n2,25 ₽;20 р.\n3 ₽;45",
        "Цена;Доход\n1.5;1E+01\n2,25;+20\n3,;45,0",
        "№;Цена;Доход\n1;1,5;10\n2;2,25;20\n3;3;45\nИтого;6,75;75\nСреднее;2,25;25",
        "Цена;Доход\n1,5;10\n2,25;20\n3;45\n6,75;75",
        "Цена;Доход\n1,5;10\n2,25;20\n3;45\n6,75;75\n2,25;25",
        "Цена;Доход\n1,5;10\n2,25;20\n3;45\n\n2,25;25",
        "Цена;Доход\n-;-\n1,5;10\n2,25;20\n3;45",
        "№;Цена;Доход\n1;2;3\n1;1,5;10\n2;2,25;20\n3;3;45",
        "Вариант 7\nЦена\t1,5\t2,25\t3\nДоход\t10\t20\t45",
    ],
)
def test_one_table_saved_in_many_ways(source):
    table = read(source)
    table.pop("№", None)
    assert table == PRICES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1251"])
def test_encodings(encoding):
    assert read("Цена;Доход\r\n1,5;10\r\n2,25;20\r\n3;45".encode(encoding)) == PRICES


def test_cyrillic_far_into_a_file_is_read():
    source = "id,city\n" + "1,Tver\n" * 40_000 + "2,Нижний Новгород\n"
    assert read_table(source.encode())["city"].keys == ("Tver", "Нижний Новгород")


@pytest.mark.parametrize("before", [0, 500, 60_000])
@pytest.mark.parametrize(
    ("city", "encoding"),
    [("Нижний Новгород", "cp1251"), ("Казань", "cp1251"), ("Köln", "cp1252"), ("São Paulo", "cp1252")],
)
def test_one_foreign_word_tells_the_code_page_wherever_it_stands(before, city, encoding):
    source = "id,city\n" + "1,London\n" * before + f"2,{city}\n" + "3,London\n" * 500
    assert city in read_table(source.encode(encoding))["city"].keys


def test_plain_text_is_not_taken_for_a_code_page():
    assert as_text(b"wage,schooling\n12.5,10\n20,16\n", ReadOptions())[1].encoding == "ascii"


def test_a_chosen_encoding_is_obeyed_or_refused():
    assert read("Größe\n1\n2".encode("cp1252"), encoding="cp1252") == {"Größe": [1, 2]}
    assert refusal("Цена\n1\n2".encode("cp1251"), encoding="utf-8").field == "encoding"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("1,5\n2,5\n3,5", {"x1": [1.5, 2.5, 3.5]}),
        ("y\n3,4\n5,6", {"y": [3.4, 5.6]}),
        ("Цена, руб\n3,4\n5,6", {"Цена, руб": [3.4, 5.6]}),
        ("Цена,руб\n3,4\n5,6", {"Цена,руб": [3.4, 5.6]}),
        ("a;b;c\n1;2;3\n2;4;9", {"a": [1, 2], "b": [2, 4], "c": [3, 9]}),
        ("Год;2019;2020;2021\nВВП;4;2;7", {"Год": [2019, 2020, 2021], "ВВП": [4, 2, 7]}),
        (
            "Город;ВРП;;Ввоз\n;2019;2020;2019\nТверь;1;2;5\nОмск;3;4;6\nУфа;7;8;9",
            {"Город": ["Тверь", "Омск", "Уфа"], "ВРП 2019": [1, 3, 7], "2020": [2, 4, 8], "Ввоз 2019": [5, 6, 9]},
        ),
        ("y,x\n3,4\n5,6", {"y": [3, 5], "x": [4, 6]}),
        ("y, x\n3,4\n5.5,6.5\n7,8", {"y": [3, 5.5, 7], "x": [4, 6.5, 8]}),
        ("Вариант 3\ny,x\n3,4\n5,6", {"y": [3, 5], "x": [4, 6]}),
        ("Цена, руб;Доход\n1;2\n3;4", {"Цена, руб": [1, 3], "Доход": [2, 4]}),
        ("0,125;2\n1,250;3", {"x1": [0.125, 1.25], "x2": [2, 3]}),
        ("2 4 6 8", {"x1": [2, 4, 6, 8]}),
        ("2,5; 4; 6", {"x1": [2.5, 4, 6]}),
        ("2, 4, 6", {"x1": [2, 4, 6]}),
        ("1 2\n3 4\n5 7", {"x1": [1, 3, 5], "x2": [2, 4, 7]}),
        ("Доход семьи\n12 500,5\n12\u00a0500,5\n12\u202f500,5", {"Доход семьи": [12500.5] * 3}),
        ("y\n−1,5\n(2,5)\n-3 р.", {"y": [-1.5, -2.5, -3]}),
        ("y\n7,1%\n12 %", {"y": [0.071, 0.12]}),
        ('y,x\n"$1,234.50",1\n"-$2,000",2', {"y": [1234.5, -2000], "x": [1, 2]}),
        ("y;x\n1.234,5;1.200\n7;3", {"y": [1234.5, 7], "x": [1200, 3]}),
        ("y\tx\n1,234\t0,5\n2,000\t1", {"y": [1.234, 2], "x": [0.5, 1]}),
        ("y\tx\n1,234\t0.5\n2,000\t1", {"y": [1234, 2000], "x": [0.5, 1]}),
        ("y;x\n\u00a01\t;5\n2 ;6", {"y": [1, 2], "x": [5, 6]}),
        ("y\n1.234\n2.345", {"y": [1.234, 2.345]}),
        ("y\n4\n\n#Н/Д\n8", {"y": [4, None, None, 8]}),
        ("y;x\n#ДЕЛ/0!;1\n—;2\n3;…\n4;NA", {"y": [None, None, 3, 4], "x": [1, 2, None, None]}),
        ("x;x;x_2;\n1;2;3;4\n5;6;7;8", {"x": [1, 5], "x_3": [2, 6], "x_2": [3, 7], "x4": [4, 8]}),
        ("Город;2019;2020\nТверь;1;2\nОмск;3;4", {"Город": ["Тверь", "Омск"], "2019": [1, 3], "2020": [2, 4]}),
        ("Тверь;1\nОмск;3", {"x1": ["Тверь", "Омск"], "x2": [1, 3]}),
        ("пол;ответ\nм;да\nж;нет\nм;нет", {"пол": ["м", "ж", "м"], "ответ": ["да", "нет", "нет"]}),
        ("м;да\nж;нет\nм;нет", {"x1": ["м", "ж", "м"], "x2": ["да", "нет", "нет"]}),
        ("y;z\n1;ИСТИНА\n2;ложь", {"y": [1, 2], "z": [1, 0]}),
        ('"Цена,\nруб";y\n1;2\n3;4', {"Цена, руб": [1, 3], "y": [2, 4]}),
        ('фирма\ty\n"Заря" ООО\t1\nЛуч\t2', {"фирма": ['"Заря" ООО', "Луч"], "y": [1, 2]}),
        ("школа;y\nвысшее;1\nвысшее;2\nсреднее;4", {"школа": ["высшее", "высшее", "среднее"], "y": [1, 2, 4]}),
    ],
)
def test_reads(source, expected):
    assert read(source) == expected


def test_decimals_are_correctly_rounded():
    digits = ["0.1000000000000000055511151231257827", "9007199254740993", "2.2250738585072011e-308", "-6.860120914"]
    assert read("y\n" + "\n".join(digits).replace(".", ","))["y"] == [float(number) for number in digits]


@pytest.mark.parametrize("source", ["y\n1,234\n5,678", "y;x\n1,234;1\n5,678;2", 'y,x\n"1,234",1\n"5,678",2'])
def test_a_doubtful_comma_is_asked_about(source):
    question = refusal(source)
    assert question.field == "decimal"
    assert "1,234" in str(question)
    assert read(source, decimal="comma")["y"] == [1.234, 5.678]
    assert read(source, decimal="point")["y"] == [1234, 5678]


def test_a_doubtful_point_among_decimal_commas_is_asked_about():
    assert refusal("y\n1,5\n2.345\n3,5").field == "decimal"


@pytest.mark.parametrize("cell", ["12о", "01.фев", "около 5", "1_0", "inf", "1 2", "####", "1e999", "5%"])
@pytest.mark.parametrize("row", [1, 2, 4])
def test_a_mistyped_cell_is_refused_only_when_its_column_is_used(cell, row):
    cells = ["1,5", "2", "7"]
    cells.insert(row - 1, cell)
    table = read_table("Заголовок\ny;x\n" + "\n".join(f"{y};{x * x}" for x, y in enumerate(cells)))

    assert_array_equal(table["x"].values, [0, 1, 4, 9])
    with pytest.raises(Problem) as raised:
        table["y"]
    assert f"“y”, row {row} (line {row + 2} of the source): “{cell}”" in str(raised.value)


def test_a_slip_in_a_headerless_first_row_is_not_taken_for_a_name():
    assert "“12о” is not a number" in str(refusal("12о\n13\n14"))


def test_numbers_that_a_spreadsheet_turned_into_dates_do_not_become_categories():
    assert "“01.май” is not a number" in str(refusal("y\n01.май\n02.май\n14\n03.июн"))


def test_a_second_table_below_is_not_merged_or_preferred():
    assert "“b” is not a number" in str(refusal("y;x\n1;2\n3;5\n4;9\n\nb;c\n7;1\n8;2\n9;5"))


def test_options_overrule_guesses():
    assert read("y;k\n1;1\n2;4+\n4;1", as_text=["k"])["k"] == ["1", "4+", "1"]
    assert read("1;2\n3;4\n5;7", header=True) == {"1": [3, 5], "2": [4, 7]}
    assert read("a;b\nc;d", header=False) == {"x1": ["a", "c"], "x2": ["b", "d"]}
    assert read("1,5\n2,5", separator="comma") == {"x1": [1, 2], "x2": [5, 5]}
    assert read("7;7\n8;8\ny;x\n1;2\n3;4", skip_lines=2) == {"y": [1, 3], "x": [2, 4]}
    assert read("firm;y\nBP;1\nTotal;2", keep_totals=True)["firm"] == ["BP", "Total"]


def test_what_is_left_out_is_reported():
    said = notes("Вариант 7\nрегион;y\nСевер;1\nИтого по северу;1\nЮг;2\nюг;5%\n\nИсточник: Росстат")
    assert "line 1 (“Вариант 7”)" in said
    assert "totals rather than observations: line 4" in said
    assert "line 8 (“Источник: Росстат”)" in said
    assert "юг → Юг" in said
    assert "equals the sum" in notes("y\n1\n2\n3\n6")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("y,x\n1,2\n3,5,4\n5,6", "Line 3 has 3 cells, and the header has 2"),
        ("y x z\n1 2 3\n4 5\n6 7 8", "Line 3 has 2 cells"),
        ('y;x\n1;2\n"3;4\n5;6', "Line 3 has an unpaired quotation mark"),
        ("1,100,200\n2,300,400", "one number or several"),
        ("y\n2 млн\n800\n900", "“2 млн” is not a number"),
        ("", "no rows"),
        ("y;x\n", "no rows"),
        ("t,y\n1,2,5\n2,3,5\n3,4,1", "Line 2 has 3 cells"),
        ("city,y\nTver,2,5\nOmsk,3,5\nUfa,4,1", "Line 2 has 3 cells"),
        ("name;y\nA;1\nB;2\nC;3\nD;many", "“many” is not a number"),
        ("y\n1:30\n2:15\n2.5.\n3:00", "“2.5.” is not a number"),
        (b"<html><table><tr><td>1</td></tr></table></html>", "web page"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256)), "not a table"),
    ],
)
def test_refusals_name_their_cause(source, cause):
    assert cause in str(refusal(source))


@pytest.mark.parametrize(
    ("cells", "steps", "period"),
    [
        (["2020-11-30", "2020-12-31", "2021-02-28"], [1, 2, 4], 12),
        (["01.11.2020", "01.12.2020", "01.01.2021"], [1, 2, 3], 12),
        (["ноя.20", "дек.20", "янв.21"], [1, 2, 3], 12),
        (["Ноябрь 2020 г.", "Декабрь 2020 г.", "Январь 2021 г."], [1, 2, 3], 12),
        (["11.2020", "12.2020", "01.2021"], [1, 2, 3], 12),
        (["2020M11", "2020M12", "2021M01"], [1, 2, 3], 12),
        (["2020Q3", "2020Q4", "2021Q1"], [1, 2, 3], 4),
        (["III кв. 2020", "IV кв. 2020", "1 квартал 2021 г."], [1, 2, 3], 4),
        (["2019 г.", "2020 г.", "2021 г."], [1, 2, 3], None),
        (["12/30/2020", "12/31/2020", "1/1/2021"], [1, 2, 3], None),
        (["07.01.2021", "08.01.2021", "11.01.2021"], [1, 2, 3], None),
        (["2 Jan 2021", "9 Jan 2021", "23 Jan 2021"], [1, 2, 4], None),
        (["2021-01-02 10:00", "2021-01-02 11:00", "2021-01-02 12:00"], [1, 2, 3], None),
    ],
)
def test_dates_become_a_period_index(cells, steps, period):
    table = read_table("t;y\n" + "\n".join(f"{cell};1" for cell in cells))
    column = table["t"]
    assert (column.kind, column.values.tolist(), column.labels) == ("date", steps, tuple(cells))
    assert table.structure.clock.per_year == period


def test_the_order_of_day_and_month_is_asked_about():
    source = "t;y\n01/02/2020;1\n01/03/2020;2\n01/04/2020;4"
    assert refusal(source).field == "day_first"
    assert read_table(source, ReadOptions(day_first=True)).structure.clock.per_year == 12
    assert "“31.02.2020” is not a date" in str(refusal("t\n01.01.2020\n31.02.2020\n01.03.2020"))


@pytest.mark.parametrize(
    ("source", "limit"),
    [("1\n" * 200_001, 200_000), ("1;2\n" + ";1" * 501, 500), (";" * 3_100_000 + "1", 3_000_000)],
    ids=["rows", "columns", "cells"],
)
def test_limits_are_named(source, limit):
    problem = refusal(source)
    assert isinstance(problem, OverLimit)
    assert problem.parameters["limit"] == limit


def test_columns_that_start_late_stay_aligned_over_many_rows():
    lines = [f"{row}\t{row / 8}" + ("\t1" if row >= 700 else "") for row in range(1000)]
    table = read_table("\n".join(lines))
    assert_array_equal(table["x2"].values, np.arange(1000) / 8)
    assert_array_equal(table["x3"].values, [math.nan] * 700 + [1] * 300)


def test_rows_of_prose_come_as_written():
    rows, _ = read_rows('Вопрос;Ответ\nЧто такое $R^2$?;"Доля,\n  объяснённая моделью"')
    assert list(rows) == [["Вопрос", "Ответ"], ["Что такое $R^2$?", "Доля,\n  объяснённая моделью"]]


@pytest.mark.parametrize(
    "late",
    [
        "7;8,25",
        "1,234;1e3",
        "7;",
        "",
        "7;2.5",
        "7;1-2",
        "7;1e999",
        "7;8;9",
        "7",
        "Итого;1",
        "7;(8)",
        " ; ",
        " 7; 8",
        ";",
        "7;inf",
        "nan;1",
    ],
)
@pytest.mark.parametrize("city", [None, "Омск", "", "омск", "Итого", "nan", "7"])
def test_a_long_plain_table_reads_as_it_would_cell_by_cell(late, city, monkeypatch):
    rows = ["y;x", *(f"{row % 7 if row % 40 != 9 else ''};{row},5" for row in range(300)), late]
    if city is not None:
        cities = ["город", *(["Омск", "Санкт-Петербург", "", "Уфа 2"] * 75), city]
        rows = [f"{row};{name}" for row, name in zip(rows, cities, strict=True)]
    source = "\n".join(["Вариант 7", *rows, *rows[1:]])
    assert bulk.grid_in_bulk(source, ";", 0) is not None
    assert_read_alike_both_ways(source, monkeypatch)


@pytest.mark.parametrize("form", ["%d.%m.%Y", "%Y-%m-%dT%H:%M:%S", "%m/%d/%Y %H:%M", "%d.%m.%y"])
@pytest.mark.parametrize(
    ("date", "name", "number"),
    [
        ("31.02.2020", '"a;b"', "-0,0"),
        ("", '"two\nlines"', "0,1234567890123456789"),
        ("1 янв 2020", '""', '"1 234,5"'),
        ("01.01.1599", ' "spaced"', "(7)"),
        ("2020-01-01 24:00", '"open', "1,5e3"),
        ("2020-13-01", 'in"side', "9007199254740993"),
        ('"\u00a0"', '" "', '""'),
    ],
)
def test_long_dates_and_quoted_names_read_as_they_would_cell_by_cell(form, date, name, number, monkeypatch):
    moments = (datetime(1999, 12, 1) + timedelta(hours=25 * row) for row in range(300))
    rows = [f'{moment:{form}};"ООО ""Заря-{row % 9}""";{row - 99},{row}' for row, moment in enumerate(moments)]
    rows.insert(250, f"{date};{name};{number}")
    assert_read_alike_both_ways("\n".join(["Дата;Фирма;y", *rows]), monkeypatch)


@pytest.mark.parametrize("row", ["{}; {}; {}", "{} ;{} ;{} ", '"{}";  {};{}', "| {} | {} | {} |"])
def test_spaces_around_cells_change_nothing_in_a_long_table_or_a_short_one(row, monkeypatch):
    cells = [("id", "zone", "y"), *((at, ("EU", "NA")[at % 2], at % 9 or "NA") for at in range(1, 300))]
    source = "\n".join(row.format(*each) for each in cells)
    assert read_table(source)["zone"].keys == ("EU",)  # NA marks gaps in `y`, and so here too
    assert_read_alike_both_ways(source, monkeypatch)


@pytest.mark.parametrize("repeats", [1, 700])
@pytest.mark.parametrize(
    ("name", "days", "kind"), [("date", 2, "date"), ("x", 5, "date"), ("x", 4, "number"), ("id", 5, "number")]
)
def test_packed_dates_depend_on_the_name_and_the_values_but_not_on_the_length(name, days, kind, repeats):
    rows = [f"{20200101 + day};{(day + at) % 7}" for day in range(days) for at in range(repeats)]
    assert read_table("\n".join([f"{name};y", *rows]))[name].kind == kind


def assert_read_alike_both_ways(source, monkeypatch):
    def outcome(fewest):
        monkeypatch.setattr(bulk, "FEWEST_LINES", fewest)
        monkeypatch.setattr(bulk, "BLOCK", 1000)
        monkeypatch.setattr(columns, "FEWEST_CELLS", fewest)
        monkeypatch.setattr(date_readings, "FEWEST_CELLS", fewest)
        try:
            table = read_table(source)
        except Problem as problem:
            return str(problem)
        read = [(each.cells(), each.values.tobytes(), str(each.fault)) for each in table.columns.values()]
        return read, table.lines.tolist(), table.notes

    assert outcome(200) == outcome(10**6)


def test_rows_of_bare_separators_below_the_data_do_not_count_against_the_limit():
    assert read("y;x\n1;2\n3;5" + "\n;" * 250_000) == {"y": [1, 3], "x": [2, 5]}


def test_a_category_typed_in_another_case_is_the_same_category():
    source = "y;город\n1;омск\n2;Омск\n3;Уфа\n4;Омск\n5;ОМСК\n6;Уфа."

    assert read(source)["город"] == ["Омск", "Омск", "Уфа", "Омск", "Омск", "Уфа"]
    assert "омск → Омск" in notes(source)


@pytest.mark.parametrize(("rows", "columns"), [(6000, 500), (200_000, 15)])
def test_the_header_does_not_count_against_the_limit_on_cells(rows, columns):
    header = ",".join(f"v{at}" for at in range(columns))
    row = "\n" + ",".join("7" * columns)
    assert len(read_table(header + row * rows)) == rows


def test_a_row_more_is_over_the_limit_on_cells():
    problem = refusal(("7," * 499 + "7\n") * 6001)
    assert (problem.parameters["found"], problem.parameters["limit"]) == (3_000_500, 3_000_000)


def test_a_comma_among_a_columns_decimal_points_may_be_a_slip():
    assert refusal("y\tx\n955.3\t1\n968,125\t2").field == "decimal"
    assert read("y\tx\n1,955.3\t1\n968,125\t2")["y"] == [1955.3, 968125]


@pytest.mark.parametrize(
    "source",
    [
        "pay,age\n1,90,25\n2,140,31\n3,120,28",
        '"pay" "age"\n"4" 90 25\n"9" 140 31\n"12" 120 28',
        "pay\tage\nAnn\t90\t25\nBob\t140\t31\nEve\t120\t28",
        "pay,age\nAnn,90.0,25\nBob,140.0,31\nEve,120.0,28",
    ],
)
def test_row_names_with_no_name_above_them(source):
    table = read(source)
    assert (table["pay"], table["age"]) == ([90, 140, 120], [25, 31, 28])
    assert "one name short" in notes(source)


@pytest.mark.parametrize(
    ("corner", "names"),
    [
        ("shop", ["2024-01-01", "2024-02-01"]),
        ("shop", ["2023Q4", "2024Q1"]),
        ("shop", ["2010", "2015"]),
        ("shop", ["2021", "2022 1)"]),
        ("shop", ["2021 [YR2021]", "2022 (est.)"]),
        ("", ["5", "10"]),
    ],
)
def test_dates_and_numbers_as_names(corner, names):
    table = read(";".join([corner, *names]) + "\nA;1;2\nB;8;5\nC;4;19")
    assert [table[name] for name in names] == [[1, 8, 4], [2, 5, 19]]


@pytest.mark.parametrize("source", ["plot,5,25\nA,4.5,21.5\nB,6.1,30.2\nC,5.2,24.4", "50,250\n4,7\n6,9\n5,8"])
def test_numbers_that_may_be_names_are_asked_about(source):
    assert refusal(source, separator="comma").field == "header"
    assert len(read_table(source, ReadOptions(separator="comma", header=True))) == 3
    assert len(read_table(source, ReadOptions(separator="comma", header=False))) == 4


def test_a_first_row_that_only_looks_like_years_is_data():
    assert read("a;b\n1950;2010\n1700;2300\n2200;2500")["a"] == [1950, 1700, 2200]


def test_last_rows_with_gaps_are_not_notes():
    assert read("name;y;city\nA;1;Ufa\nB;2;Ufa\nC;4;Omsk\nD;;Omsk")["y"] == [1, 2, 4, None]


@pytest.mark.parametrize(
    ("source", "options", "expected"),
    [
        ("g;y\nEMEA;1\nNA;2\nUS;4", {}, ["EMEA", "NA", "US"]),
        ("g;y\nEurope;1\nNA;2\nAsia;4", {"as_text": ["G"]}, ["Europe", "NA", "Asia"]),
        ("g;y\nK;1\nNa;2\nCa;4", {}, ["K", "Na", "Ca"]),
        ("g;y\nmale;1\nNA;2\nfemale;4", {}, ["male", None, "female"]),
        ("g;y\nTX;1\nNA;2\nNY;NA", {}, ["TX", None, "NY"]),
        ("g;y\n7;1\nNA;2\n8;4", {"as_text": ["g"]}, ["7", None, "8"]),
    ],
)
def test_na_as_a_category_or_a_gap(source, options, expected):
    assert read(source, **options)["g"] == expected


def test_an_unsettled_na_is_remarked_on():
    assert "NA is read as a category" in notes("g;y\nEMEA;1\nNA;2\nUS;4")
    assert "NA is read as a gap" in notes("g;y\nEurope;1\nNA;2\nAsia;4")


def test_clock_times_are_hours():
    source = "t;y\n1:30;1\n26:15:00;2\n;3\n12:45 AM;4\n3:00 PM;5"
    assert read(source)["t"] == [1.5, 26.25, None, 0.75, 15]
    assert "read as hours" in notes(source)


def test_serial_numbers_are_dates_only_under_a_dates_name():
    source = "Дата продажи;sales to date;date\n45292;45292;1\n45323;45323;2\n45352;45352;4"
    assert read(source) == {
        "Дата продажи": ["2024-01-01", "2024-02-01", "2024-03-01"],
        "sales to date": [45292, 45323, 45352],
        "date": [1, 2, 4],
    }
    assert "Excel's dates" in notes(source)
