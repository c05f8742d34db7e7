"""Spreadsheets hold numbers as numbers."""

import csv
import io
import re
from io import BytesIO

import numpy as np
import openpyxl
import pytest
import statsmodels.api as sm
from PIL import Image

from app.calculators.framework import Col, Grid
from app.calculators.output.downloads import Downloads
from app.calculators.output.markup import Writer
from app.calculators.run import registry
from app.course.mathml import Typesetter
from app.tables.table import Table
from tests.documents import Document

DATE = re.compile(r"\d{4}-\d\d(-\d\d)?")
pytestmark = pytest.mark.bundled_course


def is_numbers_as_text(cell):
    if not isinstance(cell, str) or DATE.fullmatch(cell):
        return False
    return any(map(str.isdigit, cell)) and not any(map(str.isalpha, cell.replace(" of ", " ")))


def download(client, name, file, language="en", **fields):
    fields = {"open": list(registry.find(name).sections), **fields}
    reply = client.post(f"/calc/{name}/download/{file}?lang={language}", data=fields)
    assert reply.status_code == 200
    return reply.data


def sheets(client, name, **fields):
    book = openpyxl.load_workbook(io.BytesIO(download(client, name, "results.xlsx", **fields)))
    return {sheet.title: list(sheet.values) for sheet in book}


def test_the_search_knows_numbers_in_text_from_words():
    assert all(map(is_numbers_as_text, ["<0.001", "1.462 (0.42)", "95%", "3 of 6", "±1.98", "[−1, 2]", "1935"]))
    assert not any(map(is_numbers_as_text, ["b1", "2020-01", "5 nearest neighbours", "***", 0.5]))


@pytest.mark.parametrize("name", registry.names())
def test_no_number_is_written_as_text_for_the_example_or_any_card(name, client, course):
    starts = [{}, *({"card": card.id} for card in course.cards.values() if card.calculator == name)]
    cells = [
        cell for start in starts for rows in sheets(client, name, **start).values() for row in rows[1:] for cell in row
    ]

    assert any(isinstance(cell, float) for cell in cells)
    assert [cell for cell in cells if is_numbers_as_text(cell)] == []


def test_a_tiny_p_value_is_kept_whole_in_a_russian_csv(client, csv_of):
    x, y = np.arange(12), np.arange(12) + np.tile([0.5, -0.25, 0], 4)
    fields = {"table": csv_of(x=x, y=y), "data": "", "y": "y", "x": "x", "open": ["coefficients", "share"]}
    page = client.post("/calc/ols?lang=ru", data=fields).text
    file = re.findall(r"download/(coefficients-\d+\.csv)", page)[0]

    content = download(client, "ols", file, "ru", **fields).decode("utf-8-sig")
    *_, slope = csv.DictReader(io.StringIO(content), delimiter=";")

    assert "&lt;0,001" in page
    expected = sm.OLS(y, sm.add_constant(x)).fit().pvalues[1]
    assert float(slope["p"].replace(",", ".")) == pytest.approx(expected, rel=1e-8, abs=0)


def test_an_estimate_and_its_error_have_a_column_each(client, calculate):
    header, *rows = next(rows for title, rows in sheets(client, "iv").items() if "Estimates" in title)
    found, columns = calculate("iv"), dict(zip(header, zip(*rows, strict=True), strict=True))

    assert columns["2SLS"] == pytest.approx(found["coefficients"], rel=1e-12)
    assert columns["2SLS, standard error"] == pytest.approx(found["standard_errors"], rel=1e-12)


@pytest.mark.parametrize(("labels", "written"), [(["1935", "0"], [1935, 0]), (["007", "12"], ["007", "12"])])
def test_labels_become_numbers_only_if_nothing_is_lost(labels, written):
    downloads = Downloads(Table.from_arrays({}), [], Writer(Typesetter({}), "en"))
    assert [cell for (cell,) in downloads.grid_rows(Grid(Col("a", labels)))] == ["a", *written]


def test_every_file_says_that_points_were_moved(client):
    fields = {"table": "y,x\n3,1\n5,2\n8,3\n9,4", "data": "", "y": "y", "x": "x", "moved": '[[1, "y", 7]]'}
    fields["open"] = ["coefficients", "share", "python"]
    page = client.post("/calc/ols?lang=en", data=fields).text
    files = set(re.findall(r"download/([\w-]+-\d+\.\w+)", page))

    assert {file[-3:] for file in files} == {"csv", "svg", "png"}
    pictures = {file for file in files if file.endswith("png")}
    files -= pictures
    with_line, without = (
        download(client, "ols", min(pictures), **fields | {"moved": m}) for m in (fields["moved"], "")
    )
    assert Image.open(BytesIO(with_line)).height > Image.open(BytesIO(without)).height
    assert "Points were moved" in Document(download(client, "ols", "results.docx", **fields)).xml
    assert all(b"Points were moved" in download(client, "ols", file, **fields) for file in files)
    assert "# Points were moved" in page
    book = sheets(client, "ols", **fields)
    assert book.pop("Data")[:3] == [("y", "x", "y before the point was moved"), (3, 1, None), (7, 2, 5)]
    assert all(rows[-1][0].startswith("Points were moved") for rows in book.values())
    assert b"moved" not in download(client, "ols", min(files), **fields | {"moved": ""})


def test_files_and_reports_are_asked_for_in_the_language_of_the_page(client):
    page = client.get("/calc/ols?lang=ru&open=share", headers={"Accept-Language": "en"}).text
    addresses = re.findall(r'"(/calc/[^"]*/(?:download|report|update|cells)[^"]*)"', page)

    assert len(addresses) > 4
    assert [address for address in addresses if "lang=ru" not in address] == []
