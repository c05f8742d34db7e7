import subprocess
import sys

import openpyxl
import pytest

from app import paths
from app.course.course import build_course
from app.services.content.course_folder import read_folder


def cards_in(folder):
    course = build_course(read_folder(folder)[0])
    return [
        (course.chapters[card.chapter].original.title, card.number, card.original.title, card.original.body)
        for card in course.cards.values()
    ]


@pytest.fixture
def blank(statcards, tmp_path):
    statcards("init", tmp_path / "blank", "--blank", "Химия: курс", "--lang", "ru")
    return tmp_path / "blank"


def test_help_loads_neither_numpy_nor_flask():
    script = "import sys; from app.cli import main; main(['--help'], standalone_mode=False); print(*sys.modules)"
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()

    assert "serve" in output and not {"numpy", "flask", "sqlalchemy"} & set(output)


def test_check_prints_file_line_and_message_and_exits_with_1(statcards, content):
    assert statcards("check").exit_code == 0
    (content / "1-sky/new.md").write_text("---\nid: new\n---\n# Q\n\n$x")

    result = statcards("check", content)

    assert result.exit_code == 1
    assert result.stdout.startswith(f"{content / '1-sky/new.md'}:6: unclosed `$`")


def test_init_copies_the_course_and_overwrites_nothing(statcards, tmp_path, content):
    (tmp_path / "mine/.git").mkdir(parents=True)

    assert statcards("init", tmp_path / "mine").exit_code == 0
    assert read_folder(tmp_path / "mine") == read_folder(paths.CONTENT)
    assert "is not empty" in statcards("init", content).output


def test_new_cards_get_fresh_ids_and_wait_for_an_answer(statcards, blank):
    files = [statcards("new", blank / "01-atoms", "Что такое моль: $N_A$?").stdout.strip() for _ in range(2)]
    assert statcards("check", blank).stdout.count("no answer") == 2

    for file in files:
        (blank / file).write_bytes((blank / file).read_bytes() + b"An amount.")

    assert statcards("check", blank).exit_code == 0
    assert cards_in(blank) == [("Atoms", None, "Что такое моль: $N_A$?", "An amount.")] * 2
    assert "001-chto-takoe-mol-n" in files[0] and "002-" in files[1]
    assert "not a course" in statcards("new", blank, "Q?").output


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
