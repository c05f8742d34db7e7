"""A student's table through plain forms, as a browser without JavaScript sends them."""

import io
import re
from html import unescape
from xml.etree import ElementTree

import openpyxl
import pytest

from app.calculators.run import registry
from app.services.accounts import users
from app.services.calculations import saved
from app.tables.writer import write_xlsx
from tests.calculations import bench_of

TABLE = "Цена;Спрос\r\n1;3\r\n2;5\r\n3;7,5\r\n4;9"
MODEL = {"table": TABLE, "y": "Спрос", "x": "Цена"}
SLOPE = "2.05"  # 10.25 / 5


@pytest.fixture(autouse=True)
def _in_english(client, student):
    for each in (client, student):
        each.environ_base["HTTP_ACCEPT_LANGUAGE"] = "en"


def box(page):
    return unescape(re.search(r'<textarea name="table"[^>]*>\n(.*?)</textarea>', page.text, re.DOTALL)[1])


def test_a_paste_replaces_the_example_and_columns_are_picked(client):
    numbered = "№;Спрос;Цена\n1;3;10\n2;5;20\n3;7,5;30\n4;9;40"
    page = client.post("/calc/ols", data={"table": numbered, "data": "rents.csv", "was": "rents.csv|1", "y": "rent"})
    assert "4\u00a0rows, 3\u00a0columns" in page.text
    assert '<option value="Спрос" selected>' in page.text
    assert "0.205" in page.text


def test_an_upload_becomes_editable_text_and_offers_its_sheets(client):
    book = write_xlsx({"Задание": [["a"], [1], [2]], "Данные": [["Цена", "Спрос"], [1, 3.25], [2, 5]]}, "ru")
    page = client.post("/calc/describe", data={"file": (io.BytesIO(book), "дз.xlsx"), "sheet": "Данные"})
    assert box(page).partition("\n")[2] == "Цена\tСпрос\n1\t3.25\n2\t5\n"
    assert '<option value="Задание">' in page.text


def test_page_and_api_ask_alike_about_numbers_typed_as_text(client):
    book = write_xlsx({"a": [["y", "x"], ["1,105", 0.5], ["1,234", 1.5]]}, "en")
    page = client.post("/calc/describe", data={"file": (io.BytesIO(book), "a.xlsx"), "y": "y"})
    reply = client.post("/api/v1/calculators/describe", data={"data": (io.BytesIO(book), "a.xlsx"), "y": "y"})

    assert 'name="decimal" value="comma"' in page.text
    assert reply.json["error"]["field"] == "decimal"


def test_columns_are_named_in_any_case(client):
    table = "FIRM;Year;Y;X\na;1;1;1\na;2;3;2\na;3;6;4\nb;1;2;1\nb;2;5;3\nb;3;7;7"
    typed = {"entity": "FIRM", "time": "Year", "y": "Y", "x": "X"}
    replies = [
        client.post("/api/v1/calculators/panel", json={"data": table} | inputs)
        for inputs in (typed, {key: name.lower() for key, name in typed.items()})
    ]
    assert replies[1].status_code == 200
    assert replies[1].json == replies[0].json


def test_an_oversized_request_names_the_limit_on_a_table(client):
    length = {"CONTENT_LENGTH": str(2**30)}
    reply = client.post("/api/v1/calculators/describe", json={}, environ_overrides=length)
    assert (reply.status_code, reply.json["error"]["message"]) == (413, "Too much data: the limit is 50 MB.")


def test_a_bad_upload_or_cell_loses_nothing(client):
    page = client.post("/calc/ols", data=MODEL | {"file": (io.BytesIO(b"PK\x03\x04"), "a.xlsx")})
    assert "This file cannot be read" in page.text
    assert box(page) == TABLE

    spoiled = TABLE.replace("7,5", "7о</textarea><b>")
    page = client.post("/calc/ols", data=MODEL | {"table": spoiled})
    assert "row 3 (line 4 of the source)" in page.text
    assert box(page) == spoiled


def test_a_doubt_is_settled_by_a_button(client):
    fields = {"table": "y\n1,250\n3,750", "y": "y"}
    assert 'name="decimal" value="comma"' in client.post("/calc/describe", data=fields).text
    assert "<dd>2.5</dd>" in client.post("/calc/describe", data=fields | {"decimal": ["comma", ""]}).text
    assert "<dd>2500</dd>" in client.post("/calc/describe", data=fields | {"decimal": ["", "point"]}).text


def test_the_api_takes_reading_options_beside_a_file(client):
    file = (io.BytesIO("Спрос;Код\n1;7\n3;7\n8;9\n10;9".encode("cp1251")), "a.csv")
    reply = client.post("/api/v1/calculators/ols", data={"data": file, "y": "Спрос", "x": "Код", "as_text": "Код"})
    assert reply.json["values"]["coefficients"] == pytest.approx([2, 7])


def test_the_next_calculator_says_what_it_cannot_take_over(client):
    fields = MODEL | {"calculator": "ols", "weights": ""}
    assert "without it: Polynomial degree." in client.post("/calc/influence", data=fields | {"degree": "2"}).text
    assert "without it" not in client.post("/calc/influence", data=fields | {"degree": "1"}).text


@pytest.mark.bundled_course
def test_every_onward_button_leads_to_a_result(client):
    for kind in registry.everything():
        bench = bench_of(kind.name, {})
        fields = {field.name: field.values or [""] for field in bench.fields}
        fields |= {"calculator": kind.name, "data": bench.request.data_name, "was": bench.data_stamp}
        for name in kind.leads_to:
            assert re.findall(r'class="problem".*', client.post(f"/calc/{name}", data=fields).text) == [], kind.name


@pytest.mark.bundled_course
def test_every_offered_file_downloads(client):
    page = client.post("/calc/ols", data=MODEL | {"open": "share"})
    files = {
        path.rpartition("/")[2]: client.post(path, data=MODEL)
        for path in re.findall(r'"(/calc/ols/download/[^?]*)', page.text)
    }

    assert {reply.status_code for reply in files.values()} == {200}
    assert files["table.csv"].data.decode("utf-8-sig") == "Цена,Спрос\r\n1,3\r\n2,5\r\n3,7.5\r\n4,9\r\n"
    chart = next(reply for name, reply in files.items() if name.endswith(".svg"))
    assert ElementTree.fromstring(chart.data).tag == "{http://www.w3.org/2000/svg}svg"
    book = openpyxl.load_workbook(io.BytesIO(files["results.xlsx"].data))
    cells = [cell for sheet in book for row in sheet.values for cell in row]
    assert pytest.approx(float(SLOPE)) in cells
    assert "R²" in cells
    assert not any("\\" in cell for cell in cells if isinstance(cell, str))
    assert client.post("/calc/ols/download/fit-99.svg", data=MODEL).status_code == 422


def test_the_report_states_the_model_and_has_no_controls(client):
    short, whole = (client.post(f"/calc/ols/report{query}", data=MODEL).text for query in ("", "?whole=1"))
    assert "<dd>Спрос</dd>" in short
    assert SLOPE in short
    assert whole.count("<h2>") > short.count("<h2>") > 0
    assert "<select" not in whole


@pytest.mark.bundled_course
def test_a_link_to_bundled_data_reproduces_the_page(client):
    fields = {"data": "wages.csv", "y": "log(wage)", "x": ["schooling", "region"], "errors": "hc1", "open": "share"}
    page = client.post("/calc/ols", data=fields).text
    link = unescape(re.search(r'<div class="link">\s*<code>(.*?)</code>', page)[1])

    def results(html):
        return html[html.index('<div class="results"') : html.index('<div class="side">')]

    assert results(client.get(link).text) == results(page)
    assert "region=" in results(page)


def test_every_address_stays_under_a_sub_path(make_app):
    client = make_app(public_url="https://school.test/econ").test_client()
    page = client.post("/econ/calc/ols", data=MODEL | {"open": ["share", "python"]}).text
    addresses = re.findall(r'(?:href|src|action|data-live|data-cells|data-address)="([^"#]+)', page)
    assert {address[:6] for address in addresses} == {"/econ/"}


def test_a_saved_calculation_is_shared_until_its_owner_deletes_it(student, signed_in, client):
    link = student.submit("/calc/ols/save", title="<i>ДЗ</i>", **MODEL).location

    assert student.submit("/calc/ols/save", title="<i>ДЗ</i>", **MODEL).location == link
    assert len(link.rpartition("/")[2]) >= 22
    shared = client.get(link)
    assert SLOPE in shared.text
    assert box(shared) == TABLE
    assert "<i>" not in shared.text
    assert link in student.get("/saved").text

    stranger = signed_in("stranger")
    assert link not in stranger.get("/saved").text
    assert stranger.submit(f"{link}/delete").status_code == 404
    student.submit(f"{link}/delete")
    assert client.get(link).status_code == 404


def test_nothing_is_stored_unless_a_signed_in_student_asks(student, client, db):
    student.post("/calc/ols", data=MODEL)
    assert student.post("/calc/ols/save", data=MODEL | {"title": "a"}).status_code == 400
    assert "/login" in client.submit("/calc/ols/save", title="a", **MODEL).location
    assert not saved.of_user(db, student.user)


def test_a_full_account_refuses_and_keeps_the_table_on_the_page(student, monkeypatch):
    monkeypatch.setattr(saved, "MOST_ITEMS", 1)
    student.submit("/calc/ols/save", title="first", **MODEL)
    page = student.submit("/calc/ols/save", title="second", **MODEL)
    assert page.status_code == 422
    assert "Delete some first" in page.text
    assert box(page) == TABLE


def test_saved_calculations_go_with_the_account(student, client, db):
    link = student.submit("/calc/ols/save", title="a", **MODEL).location
    users.remove(db, student.user)
    assert client.get(link).status_code == 404
