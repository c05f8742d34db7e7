from datetime import datetime, time

import openpyxl
import pytest
import xlsxwriter
from odf.opendocument import OpenDocumentSpreadsheet
from odf.style import Style, TextProperties
from odf.table import Table, TableCell, TableRow
from odf.text import P, Span

from tests.cli.authored import cards_in
from tests.tables.files import ods, xls, xlsx


def test_import_reads_a_russian_excel_csv_and_a_second_run_adds_nothing(statcards, blank, tmp_path):
    table = tmp_path / "list.csv"
    rows = '№;Тема;Вопрос;Ответ\r\n1;Атомы;Что такое ион?;"Заряд: \\(q\\);\r\nне ноль, всегда"\r\n'
    rows += "2;;Что такое изотоп?;Другая масса\r\n3;;Без ответа?;\r\n"
    table.write_bytes(("Вопросы к экзамену;;;\r\n" + rows).encode("cp1251"))

    first, second = statcards("import", table, blank), statcards("import", table, blank)

    assert cards_in(blank) == [
        ("Атомы", 1, "Что такое ион?", "Заряд: $q$;\n\nне ноль, всегда"),
        ("Атомы", 2, "Что такое изотоп?", "Другая масса"),
    ]
    assert (first.exit_code, "row 5: no question or no answer" in first.output) == (0, True)
    assert (blank / "01-atomy/index.md").read_text().startswith("---\nid: atomy-")
    assert "Cards written: 0" in second.output


def test_import_adds_two_bare_columns_of_a_workbook_to_an_existing_chapter(statcards, content, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["How many planets?", 8])
    book.active.append(["What is a comet?", "Ice and dust"])
    book.save(tmp_path / "more.xlsx")

    statcards("import", tmp_path / "more.xlsx", content, "--chapter", "The sky")

    assert cards_in(content)[2:4] == [
        ("The sky", None, "How many planets?", "8"),
        ("The sky", None, "What is a comet?", "Ice and dust"),
    ]


def test_import_reads_ankis_text_export(statcards, blank, tmp_path):
    (tmp_path / "deck.txt").write_text(
        "#separator:tab\n#html:true\n#tags column:3\nEnergy, at rest?\t\\[E=mc^2\\]\tphysics\n"
    )

    statcards("import", tmp_path / "deck.txt", blank)

    assert cards_in(blank) == [("deck", None, "Energy, at rest?", "$$E=mc^2$$")]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("Question,Answer\na,\n", "No row has both"),
        ("a,b,c\nd,e,f\n", "head them Question and Answer"),
        ("Number,Question,Answer\n1,a,b\n2a,c,d\n", "Row 3: “2a”"),
    ],
)
def test_an_unclear_table_writes_nothing(statcards, blank, tmp_path, table, cause):
    (tmp_path / "t.csv").write_text(table)

    result = statcards("import", tmp_path / "t.csv", blank)

    assert (result.exit_code, cause in result.output, cards_in(blank)) == (1, True, [])


@pytest.fixture
def run_import(statcards, blank, tmp_path):
    """Imports a text, or a workbook given as its sheets' rows. A pair is a cell's value and its format."""

    def run(table, *options):
        file = tmp_path / "table"
        if isinstance(table, str):
            file.write_text(table, newline="")
        else:
            book = openpyxl.Workbook()
            for name, rows in table.items():
                sheet = book.create_sheet(name)
                for line, row in enumerate(rows, 1):
                    for column, cell in enumerate(row, 1):
                        value, code = cell if isinstance(cell, tuple) else (cell, "General")
                        sheet.cell(line, column, value).number_format = code
            book.save(file)
        return statcards("import", file, blank, *options)

    return run


def pairs_in(folder):
    return [card[2:] for card in cards_in(folder)]


MARKS = [["Who", "Test 1"], ["Ann", 5], ["Bob", 4], ["Cy", 3]]
BARE = [["Mole?", "An amount"], ["Ion?", "A charged atom"]]


def test_import_takes_the_headed_sheet_and_says_what_it_took(run_import, blank):
    questions = [["Week 3"], ["Source", "Answer", "Question"], ["p. 4", "2*a*b", "Area?"]]

    output = run_import({"Marks": MARKS, "Exam": questions}).output

    assert pairs_in(blank) == [("Area?", r"2\*a\*b")]
    for said in ("Sheet: Exam", "left out: Marks", "column C (Question)", "column B (Answer)", "left out: A (Source)"):
        assert said in output
    assert "Row 3: Area?\n    2*a*b" in output


@pytest.mark.parametrize(
    ("table", "asked", "options", "first"),
    [
        ({"Marks": MARKS, "Exam": BARE}, "--sheet", ["--sheet", "Exam"], ("Mole?", "An amount")),
        ({"Marks": MARKS}, "--question", ["--question", "Who", "--answer", "Test 1"], ("Ann", "5")),
        ("Student;Grade\nAnn;good\n", "--question", ["--question", "A", "--answer", "B"], ("Ann", "good")),
        ("№;Вопрос\n1;Моль?\n2;Ион?\n", "--question", ["--answer", "№"], ("Моль?", "1")),
        ("1,Mole?\n2,Ion?\n", "--question", ["--question", "2", "--answer", "1"], ("Mole?", "1")),
        ("a,b,c\nd,e,f\n", "--answer", ["--question", "a", "--answer", "c", "--answer", "b"], ("a", "c\n\nb")),
        ("Question,Answer,Answer\nQ?,a,b\n", "--answer", ["--answer", "C"], ("Q?", "b")),
        ("Ion?\tOne<br>two\n", "--markup", ["--markup", "html"], ("Ion?", "One\n\ntwo")),
    ],
)
def test_import_asks_when_in_doubt_and_takes_the_answer(run_import, blank, table, asked, options, first):
    result = run_import(table)
    assert (result.exit_code, asked in result.output, cards_in(blank)) == (1, True, [])

    assert run_import(table, *options).exit_code == 0
    assert pairs_in(blank)[0] == first


def test_a_dry_run_shows_the_cards_and_writes_nothing(run_import, blank):
    assert "Row 1: Mole?" in run_import({"Exam": BARE}, "--dry-run").output
    assert [path.name for path in blank.iterdir()] == ["course.yml"]


def test_a_workbooks_cells_come_as_the_sheet_shows_them(run_import, blank):
    cells = {
        "2.718": 2.718,
        "0.3": 0.1 + 0.2,
        "1%": (0.01, "0%"),
        "7.25%": (0.0725, "0.00%"),
        "2.68": (2.675, "0.00"),
        "0.13": (0.125, "0.00"),
        "007": (7, "000"),
        "12,500 kg": (12500, '#,##0" kg"'),
        "(3.0)": (-3, r"0.0_);[Red]\(0.0\)"),
        "-€4.50": (-4.5, "[$€-407]#,##0.00"),
        "6.02E+23": (6.02e23, "0.00E+00"),
        "06.03.1869": (datetime(1969, 3, 6), 'dd\\.mm\\."18"yy'),
        "March 6, 1969": (datetime(1969, 3, 6), "mm-dd-yy"),
        "9:05": (time(9, 5), "h:mm"),
        "TRUE": True,
    }
    rows = [[f"Is it {shown}?", cell] for shown, cell in cells.items()]

    output = run_import({"Exam": [*rows, ["Half?", (0.5, "# ?/?")]]}).output

    assert [answer for _, answer in pairs_in(blank)] == [*cells, "0.5"]
    assert output.count("may show in another form") == 1 and "row 16: “0.5”" in output


@pytest.mark.parametrize(("saved", "doubts"), [(xlsx, 0), (ods, 1)])
def test_each_kind_of_workbook_is_read_and_a_number_of_unknown_format_is_named(
    statcards, blank, tmp_path, saved, doubts
):
    rows = [["Week 3", None], ["Is e small?", 2.718], ["Fence?", "```\n- 1"]]
    (tmp_path / "book").write_bytes(saved(rows, merges=[(0, 0, 0, 1)]))

    output = statcards("import", tmp_path / "book", blank).output

    assert pairs_in(blank) == [("Is e small?", "2.718"), ("Fence?", "\\`\\`\\`\n\n\\- 1")]
    assert output.count("row 2: “2.718”") == doubts


def test_a_russian_sheets_numbers_have_a_decimal_comma(run_import, blank):
    run_import({"Лист": [["Число e?", 2.718], ["Доля?", (0.125, "0.0%")]]})

    assert [answer for _, answer in pairs_in(blank)] == ["2,718", "12,5%"]


def test_a_cells_powers_and_indices_are_kept(statcards, blank, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "table.xlsx") as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        above, below = (book.add_format({"font_script": script}) for script in (1, 2))
        slanted = book.add_format({"font_script": 1, "italic": True})
        sheet.write_row(0, 0, ["Question", "Answer"])
        sheet.write_rich_string(1, 0, "Is 10", above, "2 ", bold, "large", " ", bold, "here?")
        sheet.write_rich_string(1, 1, "Not beside x", below, "i", " or e", above, "2a", slanted, "x", "\r\nat all")

    statcards("import", tmp_path / "table.xlsx", blank)

    assert pairs_in(blank) == [("Is 10² large here?", "Not beside xᵢ or e^(2ax)\n\nat all")]


def test_an_ods_cell_keeps_them_too(statcards, blank, tmp_path):
    book, sheet = OpenDocumentSpreadsheet(), Table(name="Cards")
    for name, position in (("above", "super 58%"), ("below", "-33% 58%"), ("level", "0% 100%")):
        book.automaticstyles.addElement(style := Style(name=name, family="text"))
        style.addElement(TextProperties(textposition=position))
    sheet.addElement(row := TableRow())
    for paragraphs in ([("Is 10", "2", "above"), ("large", "?", "level")], [("Not beside x", "i", "below")]):
        row.addElement(cell := TableCell(valuetype="string"))
        for text, run, style in paragraphs:
            cell.addElement(paragraph := P(text=text))
            paragraph.addElement(span := Span(text=run, stylename=style))
    span.addElement(Span(text="j"))
    book.spreadsheet.addElement(sheet)
    book.save(tmp_path / "table.ods")

    statcards("import", tmp_path / "table.ods", blank)

    assert pairs_in(blank) == [("Is 10² <br>large?", "Not beside xᵢⱼ")]


def test_questions_that_differ_in_letter_case_are_both_imported(run_import, blank):
    run_import("What is T?,Time\nWhat is t?,A ratio\nWhat  is T?,Time again\n")

    assert pairs_in(blank) == [("What is T?", "Time"), ("What is t?", "A ratio")]


def test_cells_may_be_declared_markdown(run_import, blank):
    run_import('Question,Answer\nSteps?,"- **one**\n- two"\n', "--markup", "markdown")

    assert pairs_in(blank) == [("Steps?", "- **one**\n- two")]


@pytest.mark.parametrize(
    ("table", "answers", "remark"),
    [
        ("acid,gives H\nbase,takes H, as 1,5 mol do\n", ["gives H", "takes H, as 1,5 mol do"], "row 2: all that"),
        ("Salt\tis?,white\nIce?,cold\nAir?,thin\n", ["white", "cold", "thin"], "Separator: comma"),
        ("Question,Answer\nSalt?,white, cubic\n", ["white, cubic"], "row 2: all that"),
        (
            'states\tsolid,\nliquid, gas\n"Dry" ice\tCO2\n',
            ["solid,\n\nliquid, gas", "CO2"],
            "row 1: the lines down to 2",
        ),
        ("acid\tgives H\nWhat of bases?\n\nPage 4\n", ["gives H"], "row 2: no question or no answer"),
        ("Question,Answer,Topic\nSalt?,white, cubic,Ions\nIce?,cold,Ions\n", ["cold"], "row 2: left out"),
    ],
)
def test_an_answer_is_never_cut_at_a_comma_or_a_line_break(run_import, blank, table, answers, remark):
    assert remark in run_import(table).output
    assert [answer for _, answer in pairs_in(blank)] == answers


def test_ankis_header_lines_say_how_its_export_is_read(run_import, blank):
    header = "\ufeff#html:true\r\n#separator:Pipe\r\n#guid column:1\r\n#deck column:2\r\n#tags column:6\r\n"

    output = run_import(header + "g1|Chemistry::Acids|pH<br>of <i>water</i>?|7&nbsp;&amp; stable|y|easy\r\n").output

    assert cards_in(blank) == [("Acids", None, "pH <br>of *water*?", "7 & stable")]
    assert "Columns left out: E." in output


def test_a_cloze_gives_a_card_for_each_number(run_import, blank):
    run_import("#separator:tab\n#html:true\n{{c1::Ice}} melts at \\({{c2::273::kelvins}}\\)\tAt 1 atm\n")

    assert pairs_in(blank) == [
        ("[...] melts at $273$", "**Ice** melts at $273$\n\nAt 1 atm"),
        ("Ice melts at $[kelvins]$", "Ice melts at $273$\n\nAt 1 atm"),
    ]


def test_ankis_pictures_are_copied_and_what_is_lost_is_named(run_import, blank, tmp_path):
    (tmp_path / "media").mkdir()
    (tmp_path / "media/my flask.png").write_bytes(b"picture")
    notes = "#html:true\nFlask?\t<img src='my%20flask.png'>\nBell?\tLoud[sound:ring.ogg]<img src='gone.png'>\n"

    result = run_import(notes, "--media", tmp_path / "media")

    (copy,) = blank.glob("*/*.png")
    assert (copy.read_bytes(), pairs_in(blank)[0][1]) == (b"picture", f"![]({copy.name})")
    assert "row 3: the sound ring.ogg" in result.output and "row 3: the picture gone.png" in result.output
    assert (result.exit_code, result.output.count("no image")) == (1, 1)


def test_ods_numbers_are_taken_as_shown(statcards, blank, tmp_path):
    (tmp_path / "t.ods").write_bytes(ods([["Question", "Answer"], ["All?", (1, "100%")], ["Half?", (0.5, "1/2")]]))

    assert "another form" not in statcards("import", tmp_path / "t.ods", blank).output
    assert [answer for _, answer in pairs_in(blank)] == ["100%", "1/2"]


def test_a_workbook_whose_powers_cannot_be_seen_is_refused(statcards, blank, tmp_path):
    (tmp_path / "t.xls").write_bytes(xls([["Question", "Answer"], ["Whole?", "Yes"]]))

    result = statcards("import", tmp_path / "t.xls", blank)

    assert (result.exit_code, "Save the file as XLSX" in result.output, pairs_in(blank)) == (1, True, [])
