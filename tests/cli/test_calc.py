import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from app.cli import main
from tests.documents import Document


def calc(*arguments, **options):
    return CliRunner().invoke(main, ["calc", *map(str, arguments)], **options)


def test_a_russian_file_with_a_comma_in_a_name(tmp_path):
    file = tmp_path / "t.csv"
    file.write_bytes("Спрос;Цена, руб;Доход\n7,5;1;2\n4,5;2;1\n8,5;3;7\n3,5;4;4\n".encode("cp1251"))

    printed = calc("ols", file, "y=Спрос", "x=Цена, руб,Доход", "--json")

    assert json.loads(printed.output)["values"]["coefficients"] == pytest.approx([7.5, -2, 1])


def test_the_report_shows_the_working_for_standard_input():
    printed = calc("describe", "-", "--lang", "ru", input="2\n4\n6\n8\n")

    assert printed.exit_code == 0
    assert "=20/4=5" in printed.output
    assert "6,667" in printed.output


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (("ols", "-", "y=y", "x=a,b"), "a, b"),
        (("ols", "no/such.csv"), "no/such.csv"),
        (("abacus",), "describe"),
    ],
)
def test_a_question_with_no_answer_exits_with_its_reason(arguments, named):
    printed = calc(*arguments, input="y,a,b\n1,1,2\n3,2,4\n2,3,6\n5,4,8\n")

    assert printed.exit_code == 1
    assert named in printed.output


def test_docx_holds_the_calculation_in_the_chosen_language(tmp_path):
    file = tmp_path / "work.docx"

    printed = calc("ols", "-", "y=y", "x=a", "--lang", "ru", "--docx", file, input="y,a\n1,0\n4,1\n4,2\n7,3\n")

    document = Document(file.read_bytes())
    assert (printed.exit_code, printed.output) == (0, "")
    assert document.paragraphs("Title") == ["Линейная регрессия"]
    assert any(row[:2] == ["a", "1,8"] for table in document.tables for row in table)
    assert sum("Строк в таблице: 4" in line for line in document.paragraphs()) == 1
    assert document.file.inline_shapes


def test_without_docx_the_word_writer_is_not_loaded():
    script = "import sys; from app.cli import main; main(['calc', 'ols'], standalone_mode=False); print(*sys.modules)"

    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()

    assert "app.calculators.output.terminal" in loaded
    assert {"app.calculators.output.word", "resvg_py"}.isdisjoint(loaded)


def test_the_report_says_what_a_step_means():
    printed = calc("diagnostics", "--lang", "en")

    assert "The verdict rests on this form" in printed.output


def test_equations_may_be_given_one_by_one():
    printed = calc("system", "equations=y1 ~ y2 + x1", "equations=y2 ~ y1 + x2 + x3", "--json")

    assert [each["status"] for each in json.loads(printed.output)["values"]["identification"]] == ["over", "exact"]


def test_a_bracket_in_a_name_does_not_cut_the_equation():
    answers = ["1) yes-always", "2) no-never"]
    rows = [f"{at * at % 7};{at};{answers[at % 2]}" for at in range(12)]
    printed = calc("ols", "-", "y=y", "x=1) net-pay,g", input="\n".join(["y;1) net-pay;g", *rows]))

    assert "⋅[g=2)\xa0no-never]" in printed.output
    assert "\\" not in printed.output
