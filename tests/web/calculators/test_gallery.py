"""The gallery's pictures."""

import re
from xml.etree import ElementTree

import pytest

from app.calculators.run import registry
from app.charts import Chart, Labels, Points
from app.charts.thumbnail import thumbnail
from scripts import gallery

NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
REDRAW = "run `python -m scripts.gallery`"


def test_every_calculator_has_its_picture(client):
    pictures = re.findall(r'<img src="([^"]+)"', client.get("/calc").text)

    assert len(pictures) == len(registry.names())
    for address in pictures:
        assert client.get(address).mimetype == "image/svg+xml", REDRAW


def test_a_picture_is_light_and_has_no_words():
    many = range(5000)
    picture = thumbnail(Chart("Title", "x", "y", Points(many, many, label="Legend"), Labels([1], [1], ["Caption"])))

    assert "".join(ElementTree.fromstring(picture).itertext()) == ""
    assert 100 < picture.count("<circle") < 200


def test_the_chosen_sections_exist():
    assert all(section in registry.find(name).sections for name, section in gallery.MORE_TELLING.items())


@pytest.mark.parametrize("name", registry.names())
def test_a_picture_is_its_calculators_chart_of_today(name):
    kept, drawn = (gallery.FOLDER / f"{name}.svg").read_text(encoding="utf-8"), gallery.picture_of(name)
    kept_numbers, drawn_numbers = (list(map(float, NUMBER.findall(picture))) for picture in (kept, drawn))

    assert len(ElementTree.fromstring(drawn)) > 0, "the example has no chart"
    assert NUMBER.sub("", kept) == NUMBER.sub("", drawn), REDRAW
    assert kept_numbers == pytest.approx(drawn_numbers, abs=1), REDRAW  # another machine may round the other way
