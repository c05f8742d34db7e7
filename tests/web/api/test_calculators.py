import io
import re

import pytest

from app.calculators.run import registry

OLS = "/api/v1/calculators/ols?lang=en"
LINE = "y,x,z\n3,1,0\n5,2,1\n7,3,0\n9,4,1\n11,5,1\n"


def test_json_and_multipart_give_the_same_unrounded_numbers_without_an_account(client):
    as_json = client.post(OLS, json={"data": LINE, "y": "y", "x": ["x", "z"]})
    upload = client.post(OLS, data={"data": (io.BytesIO(LINE.encode()), "t.csv"), "y": "y", "x": ["x", "z"]})

    assert as_json.json["values"]["coefficients"] == pytest.approx([1, 2, 0], abs=1e-12)
    assert upload.json == as_json.json
    assert "NaN" not in as_json.text


@pytest.mark.parametrize(
    ("change", "field", "named"),
    [
        ({"x": ["w"]}, "x", "w"),
        ({"y": "log(z)"}, "y", "row 1"),
        ({"y": None}, "y", "y, x, z"),
        ({"alpha": 7}, "alpha", "at most 0.5"),
        ({"alpha": "five"}, "alpha", "five"),
        ({"errors": "hc9"}, "errors", "hc3"),
        ({"colour": "red"}, "colour", "colour"),
        ({"at": "x ="}, "at", "a = 1"),
        ({"at": "x"}, "at", "needs a number"),
        ({"data": "../course.yml"}, "data", "no data set"),
        ({"data": "/etc/passwd"}, "data", "no data set"),
        ({"data": [1, 2]}, "data", "as text"),
        ({"skip_lines": 10**30}, "skip_lines", "at most"),
        ({"moved": [[99, "y", 1]]}, "moved", "do not fit"),
    ],
)
def test_bad_input_names_its_field_and_cause(client, change, field, named):
    reply = client.post(OLS, json={"data": LINE, "y": "y", "x": ["x"]} | change)

    assert reply.status_code == 422
    assert reply.json["error"]["field"] == field
    assert named in reply.json["error"]["message"]


@pytest.mark.parametrize("body", ["[1]", "{", "[" * 100_000, b"\xff\xfe"])
def test_a_body_that_is_no_json_object_is_refused(client, body):
    assert client.post(OLS, data=body, content_type="application/json").status_code == 422


def test_megabytes_of_json_may_be_a_table_but_not_brackets(client):
    table = "y,x\n" + "".join(f"{row}.0000001,{row % 9}.0000001\n" for row in range(60_000))

    assert client.post(OLS, json={"data": table, "y": "y", "x": ["x"]}).status_code == 200
    assert "Over the limit" in client.post(OLS, json={"x": [[]] * 400_000}).json["error"]["message"]


def test_an_unknown_calculator_is_not_found(client):
    assert client.post("/api/v1/calculators/abacus", json={}).status_code == 404
    assert client.get("/calc/abacus").status_code == 404


def test_calculators_keep_their_examples_in_a_course_with_no_data_sets(client):
    statuses = {name: client.post(f"/api/v1/calculators/{name}").status_code for name in registry.names()}

    assert statuses == dict.fromkeys(statuses, 200)
    assert re.search(r'<option value="wages.csv"\s+selected', client.get("/calc/describe").text)
    assert client.post("/api/v1/calculators/describe", json={"data": "grunfeld.csv"}).status_code == 422
