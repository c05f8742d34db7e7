"""An error planted in a section is reported as the program's own, wherever the calculator is run."""

from dataclasses import replace

import pytest
from click.testing import CliRunner

from app.calculators.run import registry
from app.cli import main

SECRET = "Ivanova earns 5000"
OURS = "The fault is in the program"
INPUTS = {"data": "y,x\n3,1\n5,2\n8,3\n9,4", "y": "y", "x": ["x"]}


@pytest.fixture(params=[ZeroDivisionError, KeyError])
def break_section(request, monkeypatch):
    def broken(_):
        raise request.param(SECRET)

    sections = registry.find("ols").sections
    return lambda name, part="compute": monkeypatch.setitem(sections, name, replace(sections[name], **{part: broken}))


def test_the_api_answers_500_and_the_log_has_the_place_but_no_data(client, break_section, take_logged_bugs):
    break_section("fit")

    answer = client.post("/api/v1/calculators/ols?lang=en", json=INPUTS)

    assert (answer.status_code, answer.json["error"]["field"]) == (500, None)
    assert OURS in answer.json["error"]["message"]
    (logged,) = take_logged_bugs()
    assert "section fit of Ols" in logged
    assert "in broken" in logged
    assert SECRET not in logged + answer.text


def test_a_lesser_section_costs_only_its_own_numbers(client, break_section, take_logged_bugs):
    break_section("tss")

    answer = client.post("/api/v1/calculators/ols?lang=en", json=INPUTS).json

    assert answer["values"]["coefficients"] == pytest.approx([1, 2.1])
    assert any(OURS in note for note in answer["notes"])
    assert take_logged_bugs()


def test_a_broken_condition_is_logged_too(calculate, break_section, take_logged_bugs):
    break_section("tss", "when")

    assert calculate("ols", **INPUTS)["coefficients"] == pytest.approx([1, 2.1])
    assert "condition of section tss" in take_logged_bugs()[0]


@pytest.mark.bundled_course
def test_the_page_and_the_command_take_the_blame(client, break_section, take_logged_bugs):
    break_section("fit")

    page, printed = client.get("/calc/ols?lang=en"), CliRunner().invoke(main, ["calc", "ols"])

    assert OURS in page.text
    assert OURS in printed.output
    assert printed.exit_code == 1
    assert len(take_logged_bugs()) == 2
