import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.charts import Axis, Band, Bars, Cells, Chart, Drag, Labels, Line, Points, Rule, Segments, histogram, svg
from app.text import authored


def drawn(chart, language="en"):
    return ElementTree.fromstring(svg.figure(chart, language))


def coordinates(figure, kind):
    path = next(element for element in figure.iter("path") if kind in element.get("class").split())
    return np.array(re.findall(r"[ML](-?[\d.]+) (-?[\d.]+)", path.get("d")), float)


def test_a_point_is_drawn_opposite_the_ticks_that_name_its_values():
    figure = drawn(Chart("t", "x", "y", Points([0, 20, 50], [100, 300, 600])))
    captions = {text.text: (float(text.get("x")), float(text.get("y"))) for text in figure.iter("text")}

    x, y = coordinates(figure, "dots")[1]

    assert (x, y) == pytest.approx((captions["20"][0], captions["300"][1] - 4), abs=0.11)


def test_a_large_cloud_is_thinned_keeps_its_outlier_and_says_so():
    x, y = np.random.default_rng(0).normal(size=(2, 50_000))
    y[31_337] = 100

    figure = drawn(Chart("t", "x", "y", Points(x, y)))

    heights = np.sort(coordinates(figure, "dots")[:, 1])
    assert len(heights) < 2000
    assert heights[1] - heights[0] > 100
    assert "of 50\u202f000 points" in figure.find("p").text


def test_a_gap_breaks_a_line():
    figure = drawn(Chart("t", "x", "y", Line([1, 2, 3, 4, 5], [1, 2, np.nan, 2, 1])))
    line = next(path for path in figure.iter("path") if "line" in path.get("class"))
    assert re.sub(r"[^ML]", "", line.get("d")) == "MLML"


def test_users_names_stay_text_in_a_page_and_in_a_file():
    name = '"><script>alert(1)</script>'
    chart = Chart(name, name, name, Points([1], [1], Drag(name, name, [0]), label=name), Labels([1], [1], [name]))
    for markup in (svg.figure(chart, "en"), svg.document(chart, "en")):
        assert not [element for element in ElementTree.fromstring(markup).iter() if "script" in element.tag]


def test_the_text_alternative_names_the_axes_and_the_legend_in_the_readers_language():
    mark = Line([0, 1], [0, 0.5], label=authored({"en": "fit", "ru": "прямая"}))
    chart = Chart(
        authored({"en": "Wages", "ru": "Зарплата"}),
        authored({"en": "Years", "ru": "Годы"}),
        authored({"en": "Pay", "ru": "Оплата"}),
        mark,
    )
    assert drawn(chart, "ru").find("svg").get("aria-label") == "Зарплата. Годы от 0 до 1. Оплата от 0 до 0,5. прямая"


@given(st.lists(st.tuples(st.floats(), st.floats()), min_size=1, max_size=6), st.booleans())
def test_any_numbers_give_a_well_formed_picture(pairs, log):
    x, y = np.array(pairs).T
    with np.errstate(all="ignore"):
        marks = [Points(x, y), Line(x, y), Band(x, 0, y), Bars(x, y), Segments(x, y, y, x), Rule(x=x[0]), Cells([y])]
        marks.append(histogram(np.clip(x, -1e100, 1e100)))
    for mark in marks:
        figure = drawn(Chart("t", Axis("x", log=log), "y", mark))
        assert not any(re.search("nan|inf", path.get("d")) for path in figure.iter("path"))
