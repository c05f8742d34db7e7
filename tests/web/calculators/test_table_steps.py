"""Steps reach every way into a calculator, and every way out."""

import io
import json

import pandas as pd
import pytest
import yaml
from click.testing import CliRunner

from app.calculators.page.renaming import renamed_step
from app.calculators.page.step_list import edited
from app.calculators.run import datasets
from app.calculators.run.presets import preset_values
from app.cli.calc import command
from tests.calculations import bench_of

TABLE = "a;b\n1;3\n2;5\n3;8\n4;9\n6;9\n7;14"
STEPS = ["keep a != 3", "d = if(a > 2, 1, 0)"]
FIELDS = {"y": "b", "x": "d", "steps": STEPS}
COEFFICIENTS = pytest.approx([4, 32 / 3 - 4])


def test_the_api_the_command_and_a_preset_agree(client):
    url = "/api/v1/calculators/ols"
    assert client.post(url, json={"data": TABLE, **FIELDS}).json["values"]["coefficients"] == COEFFICIENTS
    upload = client.post(url, data={"data": (io.BytesIO(TABLE.encode()), "t.csv"), **FIELDS})
    assert upload.json["values"]["coefficients"] == COEFFICIENTS
    assert client.post(url, json={"data": TABLE, **FIELDS, "steps": ["keep c"]}).json["error"]["field"] == "steps"
    described = client.get("/api/v1/openapi.json").json["paths"][url]["post"]["requestBody"]["content"]
    assert described["application/json"]["schema"]["properties"]["steps"]["type"] == "array"

    arguments = ["ols", "-", "y=b", "x=d", *(f"steps={step}" for step in STEPS), "--json"]
    printed = CliRunner().invoke(command, arguments, input=TABLE).output
    assert json.loads(printed)["values"]["coefficients"] == COEFFICIENTS

    block = bench_of("ols", {"data": TABLE, **FIELDS}, opened=["try-block"]).more[-1].blocks[-1].text
    assert preset_values(yaml.safe_load(block)["try"], datasets.bundled())["coefficients"] == COEFFICIENTS


def test_files_and_the_printed_report_hold_the_steps(client):
    def fetched(path):
        return client.post(f"/calc/ols/{path}?lang=en", data={"table": TABLE, "moved": '[[4, "b", 10]]', **FIELDS})

    data = pd.read_csv(io.BytesIO(fetched("download/table.csv").data))
    assert data[["b", "d", "Row in the whole table"]].T.to_numpy().tolist() == [
        [3, 5, 9, 10, 14],
        [0, 0, 1, 1, 1],
        [1, 2, 4, 5, 6],
    ]
    assert data["b before the point was moved"].dropna().to_dict() == {3: 9}
    workbook = io.BytesIO(fetched("download/results.xlsx").data)
    sheet = pd.read_excel(workbook, "Steps on the table", header=None, engine="openpyxl")
    assert [step in line for step, line in zip(STEPS, sheet[0], strict=True)] == [True, True]
    assert "Step 1: keep a != 3" in fetched("report").text


def test_a_faulty_step_costs_neither_text_nor_the_model():
    bench = bench_of("ols", {"data": TABLE, **FIELDS, "steps": ["keep a >", STEPS[1]]}, was="|")
    assert [(line.text, bool(line.fault)) for line in bench.steps.lines] == [("keep a >", True), (STEPS[1], False)]
    assert next(field.values for field in bench.fields if field.name == "x") == ["d"]


def test_a_question_on_the_structure_is_asked_for_a_step_too():
    table = "year;y\n2001;1\n2002;4\n2002;2\n2003;7\n2004;5"
    line = bench_of("describe", {"data": table, "y": "y", "steps": "l = lag(y)"}).structure_line
    assert ("time", "none") in [answer[:2] for answer in line.question.answers]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('keep a > 1 and g = "a"', 'keep price, $ > 1 and g = "a"'),
        ("e = resid(b ~ a + log(a))", "e = resid(b ~ price, $ + log(price, $))"),
        ("a = a/2", "`price, $` = price, $/2"),
        ("keep b > 1", "keep b > 1"),
    ],
)
def test_steps_follow_a_retyped_name(before, after):
    assert renamed_step(before, {"a": "price, $"}, ["a", "b", "g"], ["price, $", "b", "g"]) == after


@pytest.mark.parametrize("action", ["up 0", "down 1", "remove 2", "remove x", "restore {", "restore 5", ""])
def test_a_button_that_no_longer_fits_changes_nothing(action):
    assert edited(STEPS, action) == STEPS


def test_the_residuals_on_offer_are_those_of_the_selected_model():
    table = "y;a;b\n1;1;5\n2.1;2;1\n2.9;3;1\n4;4;5\n5.1;5;5\n5.9;6;1\n7.1;7;1\n7.9;8;5"
    offers = bench_of("selection", {"data": table, "y": "y", "x": ["b", "a"]}).step_offers
    assert [offer.step for offer in offers] == ["e = resid(y ~ a)", "y_hat = fitted(y ~ a)"]
