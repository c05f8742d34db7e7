from tests import checked_card, own_exercise
from tests import moodle_file as moodle


def test_the_command_writes_the_whole_course_and_names_what_it_left_out(statcards, content, tmp_path):
    listed = checked_card.CARD.replace("sum((x - xbar)*(y - ybar))/sum((x - xbar)^2)", "x - xbar")
    checked_card.add_card(own_exercise.add_exercise(content), listed)

    result = statcards("export", "moodle", tmp_path / "bank.xml", "--variants", 2, "--lang", "en")

    found = moodle.categories((tmp_path / "bank.xml").read_bytes())
    assert {path[-1].rpartition(" ")[2]: len(questions) for path, questions in found.items()} == {
        "[fit:adjusted]": 2,
        "[fit:noise]": 1,
        "[fit:steps]": 1,
        "[fit:sign]": 2,
        "[shares]": 2,
    }
    assert "8 questions" in result.output and "fit:slope: left out" in result.output
