import pytest

from app.calculators.page import carry_over
from app.calculators.run import datasets, registry
from app.calculators.run.parsing import TABLE_FIELDS, amend, parse_request
from app.calculators.run.presets import Preset
from app.calculators.run.request import NamedDataSet, NotATable, TableText, UploadedFile
from app.calculators.run.source import source_of
from app.course.data_files import DataFiles
from app.problems import Problem
from tests.calculations import bench_of

TABLE = "price,sales\n1,3\n2,5\n3,8\n"


@pytest.mark.parametrize(
    ("given", "data"),
    [
        (" wages.csv ", NamedDataSet("wages.csv")),
        ("wages", NamedDataSet("wages")),
        (TableText("wages"), TableText("wages")),
        ("12.5", TableText("12.5")),
        (TABLE, TableText(TABLE)),
        (b"wages", UploadedFile(b"wages")),
        ([1, 2], NotATable()),
    ],
)
def test_the_kind_of_data_is_settled_when_a_request_is_parsed(given, data):
    request = parse_request("describe", {"data": given})

    assert request.data == data
    assert amend(request, {"y": "price"}).data == data


def test_a_request_does_not_follow_its_fields_and_cannot_be_changed():
    fields = {"data": TABLE, "y": "sales"}
    request = parse_request("describe", fields)
    fields["y"] = "price"

    assert request.inputs == {"y": "sales"}
    with pytest.raises(TypeError):
        request.inputs["y"] = "price"


def test_read_options_and_moved_points_are_typed():
    request = parse_request("describe", {"data": TABLE, "skip_lines": "2", "moved": '[[1, "sales", 6]]'})

    assert request.read_options.value.skip_lines == 2
    assert request.moved.value == ((1, "sales", 6.0),)


@pytest.mark.parametrize(("field", "typed"), [("skip_lines", "two"), ("alpha", "five")])
def test_the_page_keeps_a_mistyped_value_and_names_it(field, typed, client):
    page = client.post("/calc/ols", data={"table": TABLE, field: typed}).text

    assert f'data-about="{field}"' in page
    assert f'value="{typed}"' in page


def test_a_new_table_gives_a_new_request_with_its_own_columns():
    preset = Preset.of({"calculator": "ols", "data": "wages.csv", "y": "wage", "x": ["schooling"]})
    changes = {"data": TABLE, "moved": '[[0, "wage", 1]]', "open": ["data"]}
    sent = carry_over.Submission.of(preset, changes, was="wages.csv|0")

    request = carry_over.without_leftovers(sent.request, sent.was)
    fitted = carry_over.fitted_to(request, source_of(request, {}), sent, datasets.bundled())

    assert fitted.inputs == {"y": ["price"], "x": ["sales"]}
    assert fitted.moved.value == ()
    assert sent.request.inputs == {"y": "wage", "x": ["schooling"], "open": ["data"]}


def test_unticking_every_regressor_is_not_undone():
    assert bench_of("collinearity", {"x": [""]}).problem.field == "x"


def test_no_input_has_the_name_of_a_table_field():
    models = [kind.input_model for kind in registry.everything() if kind.takes_data()]
    for model in [*models, *registry.all_generators().values()]:
        assert not model.controls().keys() & set(TABLE_FIELDS), model


def test_a_stored_data_set_is_read_when_first_used_and_then_shared_read_only():
    files = {"broken.csv": b"", "shop.csv": TABLE.encode(), "shop.yml": b"title: A shop"}
    data_sets = datasets.stored(DataFiles.of(files))
    source = data_sets["shop.csv"].source

    assert list(data_sets) == ["broken.csv", "shop.csv"]
    assert source.title.say("en") == "A shop"
    assert datasets.stored(DataFiles.of(dict(files)))["shop.csv"].source is source
    with pytest.raises(ValueError, match="read-only"):
        source.table["sales"].values[0] = 0
    with pytest.raises(Problem):
        source_of(parse_request("describe", {"data": "broken"}), data_sets)


def test_an_edited_data_set_is_read_again():
    before, after = (datasets.stored(DataFiles.of({"a.csv": text})) for text in (b"y\n1\n", b"y\n2\n"))

    assert before["a.csv"].source.table["y"].values.tolist() == [1]
    assert after["a.csv"].source.table["y"].values.tolist() == [2]
