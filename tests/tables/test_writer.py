import csv
import io
from datetime import date, datetime

import numpy as np
import openpyxl

from app.tables.writer import Share, write_csv, write_xlsx
from app.text import authored

FORMULAS = ["=1+1", "+7", "-x", "@A1", " =A1", "{=A1}"]
ROWS = [
    [authored({"en": "Term", "ru": "Член"}), "β; оценка"],
    *([text, np.float64(-1.5)] for text in FORMULAS),
    ["нет", float("nan")],
]


def test_russian_csv_has_semicolons_decimal_commas_and_no_formulas():
    content = write_csv(ROWS, "ru")
    header, *rows, last = csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=";")

    assert content.startswith(b"\xef\xbb\xbf")
    assert (header, last) == (["Член", "β; оценка"], ["нет", ""])
    assert rows[:5] == [["'" + text, "-1,5"] for text in FORMULAS[:5]]


def test_english_csv_keeps_every_digit():
    assert write_csv([[0.1 + 0.2, np.int64(3), None]], "en").decode("utf-8-sig") == "0.30000000000000004,3,\r\n"


def test_xlsx_holds_text_as_text_and_numbers_as_numbers():
    book = openpyxl.load_workbook(io.BytesIO(write_xlsx({"a/b" * 20: ROWS, "A/B" * 20: [["x"]]}, "ru")))
    sheet = book.worksheets[0]

    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:-1]] == [(text, "s") for text in FORMULAS]
    assert (sheet["B2"].value, sheet["B8"].value) == (-1.5, None)
    assert len(book.worksheets) == 2


def test_xlsx_holds_a_share_and_a_date_as_values_with_a_format():
    book = openpyxl.load_workbook(io.BytesIO(write_xlsx({"a": [["x", "y"], [Share(0.125), date(2030, 3, 4)]]}, "ru")))
    share, day = book["a"][2]

    assert (share.value, share.number_format) == (0.125, "0.0%")
    assert day.value == datetime(2030, 3, 4)
