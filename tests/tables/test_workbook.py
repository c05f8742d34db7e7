import io
import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
import xlsxwriter
from numpy.testing import assert_array_equal

from app.problems import OverLimit, Problem
from app.tables.reader import ReadOptions, read_rows, read_table
from tests.tables.files import notes, ods, read, saved, xls, xlsx


def repacked(content, name, change):
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return output.getvalue()


@pytest.fixture(scope="module")
def homework():
    book = openpyxl.Workbook()
    book.active.title = "Задание"
    book.active["A1"], book.active["A2"] = "Оцените модель.", "Проверьте её."
    sheet = book.create_sheet("Данные")
    sheet["B2"] = "Вариант 7"
    sheet.merge_cells("B2:D2")
    for row in [
        ["Месяц", "Цена", "Доход"],
        [date(2020, 1, 1), 1.234, "12 500,5"],
        [date(2020, 2, 1), 0.1 + 0.7, "#N/A"],
        [date(2020, 3, 1), 3, 7.125],
    ]:
        sheet.append([None, *row])
    other = book.create_sheet("Ещё")
    for row in [["y", "z"], [1, "1,234"], [2.5, 3.5]]:
        other.append(row)
    return saved(book)


def test_the_first_sheet_with_a_table_is_read(homework):
    table = read_table(homework)

    assert table.names == ("Месяц", "Цена", "Доход")
    assert_array_equal(table["Цена"].values, [1.234, 0.1 + 0.7, 3])
    assert_array_equal(table["Доход"].values, [12500.5, float("nan"), 7.125])
    assert table.structure.clock.per_year == 12
    assert table.lines.tolist() == [4, 5, 6]
    assert (table.reading.sheet, table.reading.sheets) == ("Данные", ("Задание", "Данные", "Ещё"))


def test_a_sheet_can_be_chosen(homework):
    table = read_table(homework, ReadOptions(sheet="Ещё"))
    assert table["y"].values.tolist() == [1, 2.5]
    assert table.columns["z"].fault.field == "decimal"
    with pytest.raises(Problem, match="no sheet “Нет”") as raised:
        read_table(homework, ReadOptions(sheet="Нет"))
    assert raised.value.field == "sheet"


def test_broken_workbooks_are_refused(homework):
    spoiled = repacked(homework, "xl/worksheets/sheet2.xml", lambda xml: xml[:700])
    for content in (homework[:900], spoiled, b"\xd0\xcf\x11\xe0" + bytes(600)):
        with pytest.raises(Problem, match="Save it as XLSX or CSV"):
            read_table(content)


def test_a_small_file_that_unpacks_to_a_huge_one_is_refused(homework):
    with pytest.raises(OverLimit, match="when unpacked"):
        read_table(repacked(homework, "xl/worksheets/sheet2.xml", lambda xml: xml + b" " * 151 * 2**20))


@pytest.mark.parametrize("corner", ["XFD1048576", "A1048576", "SF199999"])
def test_a_far_cell_is_refused_before_the_sheet_is_laid_out(corner):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[corner] = 1
    with pytest.raises(OverLimit):
        read_table(saved(book))


def test_far_cells_that_are_only_formatted_do_not_count():
    book = openpyxl.Workbook()
    for row in (["y"], [1], [2]):
        book.active.append(row)
    book.active["XFD1048576"].number_format = "0.00"
    assert len(read_table(saved(book))) == 2


def test_one_long_string_in_many_cells_is_refused():
    output = io.BytesIO()
    with xlsxwriter.Workbook(output) as book:
        book.add_worksheet().write_column(0, 0, ["я" * 30_000] * 3000)
    with pytest.raises(OverLimit, match="when unpacked"):
        read_table(output.getvalue())


@pytest.mark.parametrize("save", [xlsx, xls, ods])
def test_every_format_gives_the_same_table(save):
    rows = [
        ["Отчёт", None, None, None],
        ["Фирма", "Город", "Месяц", "Цена"],
        ["Луч", "Тверь", date(2020, 1, 1), 1.234],
        [None, "Омск", date(2020, 2, 1), None],
        ["Заря", None, date(2020, 3, 1), "7,5"],
    ]
    content = save(rows, merges=[(0, 0, 0, 3), (2, 3, 0, 0)])

    assert read(content) == {
        "Фирма": ["Луч", "Луч", "Заря"],
        "Город": ["Тверь", "Омск", None],
        "Месяц": ["2020-01-01", "2020-02-01", "2020-03-01"],
        "Цена": [1.234, None, 7.5],
    }
    assert "each cell that it covers: A3." in notes(content)


def test_a_merge_is_copied_sideways_in_the_data_and_not_in_the_header():
    rows = [["Край", "Город", "Ввоз", None], [None, None, "план", "факт"], ["Юг", "Сочи", 1, 2], ["Москва", None, 3, 5]]
    content = xlsx(rows, merges=[(0, 1, 0, 0), (0, 1, 1, 1), (0, 0, 2, 3), (3, 3, 0, 1)])
    assert read(content) == {"Край": ["Юг", "Москва"], "Город": ["Сочи", "Москва"], "план": [1, 3], "факт": [2, 5]}


@pytest.mark.parametrize("save", [xlsx, ods])
def test_hidden_rows_are_read_with_a_remark(save):
    content = save([["y"], [1], [2], [4], [9]], hidden=[3, 4])
    assert read(content) == {"y": [1, 2, 4, 9]}
    assert "were read too: 3, 4." in notes(content)


def with_formulas(*results):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["x", "y"])
        for line, result in enumerate(results, 1):
            sheet.write(line, 0, line)
            sheet.write_formula(line, 1, f"=A{line + 1}-1", None, result)
    return output.getvalue()


@pytest.mark.parametrize("content", [xlsx([["x", "y"], [1, "=A2-1"], [2, "=A3-1"]]), with_formulas(0, 0)], ids="no")
def test_formulas_that_were_never_calculated_are_gaps_with_a_remark(content):
    assert read(content)["y"] == [None, None]
    assert "without their values count as gaps: B2, B3." in notes(content)


def test_a_calculated_zero_is_a_value():
    assert (read(with_formulas(0, 1))["y"], notes(with_formulas(0, 1))) == ([0, 1], "")


def test_times_are_rounded_to_the_second():
    short = timedelta(milliseconds=1)
    moments = [datetime(2023, 5, 1, 22), datetime(2023, 5, 1, 23) - short, datetime(2023, 5, 2) - short]
    spans = [time(1, 30), timedelta(hours=26, minutes=15), time(0, 44, 59, 999_000)]
    table = read_table(xlsx([["t", "span"], *zip(moments, spans, strict=True)]))

    assert table["t"].keys == ("2023-05-01 22:00:00", "2023-05-01 23:00:00", "2023-05-02")
    assert table["span"].values.tolist() == [1.5, 26.25, 0.75]


def test_rows_come_with_no_added_digits():
    rows, _ = read_rows(xlsx([["π, roughly", 3.142], ["two\nlines", "```"]]))
    assert list(rows) == [["π, roughly", "3.142"], ["two\nlines", "```"]]


def test_one_column_is_parted_only_if_it_holds_a_csv_file():
    assert read(xlsx([["y,x"], ["1.5,2"], ["3,4.5"]])) == {"y": [1.5, 3], "x": [2, 4.5]}
    assert read(xlsx([["flat no"], ["Oak 12"], ["Elm 7"]])) == {"flat no": ["Oak 12", "Elm 7"]}


def test_an_archive_whose_two_lists_disagree_on_a_time_is_read():
    content = bytearray(xlsx([["y"], [1], [2]]))
    for member in zipfile.ZipFile(io.BytesIO(content)).infolist():
        content[member.header_offset + 10] ^= 1
    assert read(bytes(content)) == {"y": [1, 2]}


def test_repeated_rows_count_only_if_they_are_filled():
    assert read(ods([["y"], [1], [2]], last_row_repeats=2)) == {"y": [1, 2, 2]}
    assert read(ods([["y"], [1], [2], [None]], last_row_repeats=10**6)) == {"y": [1, 2]}
    with pytest.raises(Problem, match="Rows in the table"):
        read_table(ods([["y"], [1]], last_row_repeats=10**9))


def test_an_ods_file_that_unpacks_to_a_huge_one_is_refused():
    with pytest.raises(Problem, match="when unpacked"):
        read_table(repacked(ods([["y"], [1]]), "content.xml", lambda xml: xml + b" " * 151 * 2**20))


def test_an_xls_sheet_with_a_far_cell_is_refused():
    with pytest.raises(Problem, match="Cells in the table"):
        read_table(xls([[1], *[[]] * 60_000, [None] * 99 + [1]]))


def test_a_false_count_of_strings_is_refused():
    content = repacked(with_formulas(1, 2), "xl/sharedStrings.xml", lambda xml: xml.replace(b'"2"', b'"99999999999"'))
    with pytest.raises(Problem, match="may be damaged"):
        read_table(content)
