import subprocess
import sys

import pytest

from app import paths
from app.services.content.course_folder import read_folder
from tests.cli.authored import cards_in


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
    assert statcards("check", blank).exit_code == 0
    files = [statcards("new", blank / "01-atoms", "Что такое моль: $N_A$?").stdout.strip() for _ in range(2)]
    assert statcards("check", blank).stdout.count("no answer") == 2

    for file in files:
        (blank / file).write_bytes((blank / file).read_bytes() + b"An amount.")

    assert statcards("check", blank).exit_code == 0
    assert cards_in(blank) == [("Atoms", None, "Что такое моль: $N_A$?", "An amount.")] * 2
    assert (blank / "01-atoms/index.md").read_text().startswith("---\nid: atoms-")
    assert "001-chto-takoe-mol-n" in files[0] and "002-" in files[1]
    assert "not a course" in statcards("new", blank, "Q?").output


@pytest.mark.parametrize("slip", ["1-skye", "01-sky", "sky", "2-planets"])
def test_new_does_not_make_a_chapter_of_a_slip(statcards, content, slip):
    result = statcards("new", content / slip, "Q?")

    assert (result.exit_code, "Did you mean" in result.output, (content / slip).exists()) == (1, True, False)
    assert statcards("new", content / "3-galaxies", "Q?").exit_code == 0
