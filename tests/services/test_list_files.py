"""Lists as people save them."""

import io
import zipfile

import pytest
from openpyxl import Workbook

from app.calculators.output.word import pandoc
from app.course.lists.reading import read_list
from app.problems import Problem
from app.services.content.list_files import list_text

EXPECTED = [("3", "Фазы Луны, их причина"), ("4", "Законы Кеплера")]


def read(content, name):
    return [(question.number, question.text) for question in read_list(list_text(content, name)).questions]


def document(markdown, kind="docx"):
    return pandoc.run("--from=markdown", "--to=" + kind, "--output=-", given=markdown.encode())


def workbook(*rows):
    book, saved = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


def test_automatic_numbers_of_word_are_the_lists():
    content = document("# Вопросы\n\n3. Фазы **Луны**, их причина\n4. Законы Кеплера\n")

    assert "3." not in zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml").decode().partition("<w:body>")[2]
    assert read(content, "list.docx") == EXPECTED


def test_levels_and_formulas_of_word():
    content = document("1. Sky\n    1. Tides\n    2. Say:\n        a. why\n2. Fit\n    1. R^2^ and $x_1$\n")

    assert read(content, "list.docx") == [("1.1", "Tides"), ("1.2", "Say: - why"), ("2.1", "R^2 and $x_{1}$")]


def test_an_opendocument_text():
    content = document("# Вопросы\n\n3. Фазы **Луны**, их причина\n4. Законы Кеплера\n", "odt")

    assert read(content, "list.odt") == EXPECTED


def test_a_table_in_word():
    content = document("|№|Вопрос|Баллы|\n|-|-|-|\n|3|Фазы Луны, их причина|5|\n|4|Законы Кеплера|5|\n")

    assert read(content, "list.docx") == EXPECTED


@pytest.mark.parametrize(
    "rows",
    [
        [(3, EXPECTED[0][1]), (4, EXPECTED[1][1])],
        [("3.0", EXPECTED[0][1]), (None, EXPECTED[1][1])],
        [("3. " + EXPECTED[0][1],), ("4) " + EXPECTED[1][1],)],
        [("Астрономия",), (), ("№ вопроса", "Тема", "Текст вопроса", "Ответ")]
        + [(number, "Небо", text, "Долгий ответ " * 9) for number, text in EXPECTED],
        [("Вопрос " + number, text, "Ответ " + number) for number, text in EXPECTED],
    ],
)
def test_spreadsheets(rows):
    assert read(workbook(*rows), "list.xlsx") == EXPECTED


def test_commas_part_columns_only_where_they_are_not_a_sentences():
    assert read(b"Exported today\nNo,Question\n1,Tides\n2,Comets", "list.csv") == [("1", "Tides"), ("2", "Comets")]
    assert read(b"1. Tides, high\n2. Stars, far", "list.csv") == [("1", "Tides, high"), ("2", "Stars, far")]


def test_a_spreadsheet_of_tickets():
    content = workbook(("Билет", "Вопрос 1", "Вопрос 2"), (1, "Луна", "Марс"), (2, "Звёзды", "Кометы"))

    assert read(content, "list.xlsx") == [("1.1", "Луна"), ("1.2", "Марс"), ("2.1", "Звёзды"), ("2.2", "Кометы")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
@pytest.mark.parametrize(("name", "sign"), [("list.txt", ". "), ("list.csv", ". "), ("list.csv", ";")])
def test_text_files(encoding, name, sign):
    assert read("\r\n".join(map(sign.join, EXPECTED)).encode(encoding), name) == EXPECTED


@pytest.mark.parametrize(
    ("content", "name", "reason"),
    [
        (b"%PDF-1.7", "list.pdf", "Save it as DOCX"),
        (b"\xd0\xcf\x11\xe0", "list.doc", "Save it as DOCX"),
        (b"PK\x03\x04 cut short", "list.docx", "Save it as DOCX"),
        (b"1. Why\n" * 10**6, "list.txt", "Size of the file"),
    ],
    ids=["pdf", "doc", "damaged", "large"],
)
def test_refusals(content, name, reason):
    with pytest.raises(Problem, match=reason) as refused:
        list_text(content, name)
    assert refused.value.field == "file"


@pytest.mark.parametrize(
    ("text", "reason"), [("<w:", "cannot be read"), (" " * 21 * 2**20, "unpacked")], ids=["cut", "big"]
)
def test_a_document_that_is_damaged_or_swells(text, reason):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", text)

    with pytest.raises(Problem, match=reason):
        list_text(packed.getvalue(), "list.docx")
