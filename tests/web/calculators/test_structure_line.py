"""The line on the page and in the API, and the two fields that change it."""

import io
import json
import re

import pytest
from click.testing import CliRunner

from app.calculators.run import registry
from app.cli import main
from tests.calculations import bench_of

QUARTERS = "Год;Квартал;Оборот\n2021;2;19\n2021;1;14\n2020;4;13\n2020;3;9\n2020;2;8\n2020;1;2\n"
WAGES = "k,educ,year,wage\n" + "".join(
    f"{k},{10 + k % 2},{year},{k * year % 17}.5\n" for k in range(1, 5) for year in (2001, 2002, 2003)
)
LINE = "Quarterly, 2020 Q1 to 2021 Q2, was newest first"


def page(client, name, table, **fields):
    return client.post(f"/calc/{name}?lang=en", data={"table": table, "was": "|", **fields}).text


def test_the_page_shows_the_line_and_starts_from_a_measured_column(client):
    shown = page(client, "series", QUARTERS)

    assert re.search(f"<summary><span>{LINE}</span>", shown)
    assert '<option value="Оборот" selected>' in shown
    assert "the rows are taken as they stand" in page(client, "series", QUARTERS, time="none")


def test_the_page_asks_for_an_entity_instead_of_guessing_one(client):
    asked = page(client, "panel", WAGES)

    assert re.findall(r'name="(\w+)" value="(\w+)" data-answer', asked) == [("entity", "k")]
    assert '<option value="k" selected>' not in asked
    assert 'class="values' not in asked
    assert 'class="values' in page(client, "panel", WAGES, y="wage", x="year", entity=["", "k"])


def test_a_choice_is_kept_in_the_address_and_dropped_with_its_data():
    start = bench_of("series", {})

    assert ("time", "none") in bench_of("series", {"time": "none"}).changes
    moved_on = bench_of("series", {"data": "heating.csv", "time": "none"}, was=start.data_stamp)
    assert moved_on.source.table.structure.kind == "series"


def test_the_api_and_the_command_take_two_columns_and_note_the_line(client):
    fields = {"y": "Оборот", "time": ["Год", "Квартал"]}
    as_json = client.post("/api/v1/calculators/series?lang=en", json={"data": QUARTERS, **fields}).json
    file = (io.BytesIO(QUARTERS.encode()), "q.csv")
    as_form = client.post("/api/v1/calculators/series?lang=en", data={"data": file, **fields}).json
    printed = CliRunner().invoke(main, ["calc", "series", "-", "y=Оборот", "time=Год,Квартал", "--json"], QUARTERS)

    assert (as_json["values"]["first"], as_json["notes"][0]) == (2, LINE + ".")
    assert as_json == as_form == json.loads(printed.output)


def test_the_api_names_the_field_and_the_choices(client):
    reply = client.post("/api/v1/calculators/ols?lang=en", json={"data": WAGES, "y": "wage", "x": ["lag(wage)"]})

    assert (reply.status_code, reply.json["error"]["field"]) == (422, "entity")
    assert reply.json["error"]["message"].endswith("Choices: entity=k; time=none.")


@pytest.mark.parametrize("field", ["time", "entity"])
def test_every_table_calculator_takes_the_field(client, field):
    for kind in registry.everything():
        if kind.takes_data():
            error = client.post(f"/api/v1/calculators/{kind.name}?lang=en", json={field: "nowhere"}).json["error"]
            assert (error["field"], error["message"][:28]) == (field, "There is no column “nowhere”"), kind.name
