"""A downloaded chart, as programs other than a browser draw it."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
import resvg_py

from app import charts
from app.charts import Axis, Chart, Drag, Mark, png, svg
from app.charts.paint import NEUTRALS, PALETTE
from tests.fixtures import skip_unless
from tests.pixels import painted, pixels

COLOR = 2
# Each covers the middle of a picture whose axes run from 0 to 10.
MARKS = [
    charts.Points([5], [5], color=COLOR),
    charts.Points([5], [5], Drag("x", "y", [0]), color=COLOR),
    charts.Line([0, 10], [0, 10], color=COLOR),
    charts.Band([0, 10], 3, 7, color=COLOR),
    charts.Segments(2, 8, 8, 2, color=COLOR),
    charts.Boxes(3, 3, 7, 7, color=COLOR),
    charts.Bars([5], [8], color=COLOR),
    charts.Squares([4.5], [3], [7], color=COLOR),
    charts.Rule(y=5, color=COLOR),
    charts.Labels([5], [5], ["WWW"], "center", color=COLOR),
    charts.Cells([[1]], x_edges=[3, 7], y_edges=[3, 7], span=(0, 1), color=COLOR),
    charts.Nodes([5], [5], [["node"]], [-1], color=COLOR),
]
BARE = Axis(limits=(0, 10), hidden=True)


def by_librsvg(document):
    program = skip_unless(shutil.which("rsvg-convert"), "rsvg-convert on PATH (Debian's librsvg2-bin)")
    return subprocess.run([program], input=document.encode(), capture_output=True, check=True).stdout


def by_resvg(document):
    return bytes(resvg_py.svg_to_bytes(svg_string=document))


@pytest.fixture(params=[by_librsvg, by_resvg])
def picture_of(request):
    return lambda chart: pixels(request.param(svg.document(chart, "ru")))


def test_every_kind_of_mark_is_tried():
    exported = [getattr(charts, name) for name in charts.__all__]
    kinds = {kind for kind in exported if isinstance(kind, type) and issubclass(kind, Mark)}
    assert {type(mark) for mark in MARKS} == kinds - {Mark}


@pytest.mark.parametrize("mark", MARKS, ids=lambda mark: type(mark).__name__)
def test_a_mark_is_drawn_in_its_colour_and_place(mark, picture_of):
    found = painted(picture_of(Chart("", BARE, BARE, mark)), PALETTE[COLOR])
    y, x = np.array(found.shape) // 2

    assert found[y - 15 : y + 15, x - 15 : x + 15].sum() > 20
    assert not found[:60, 200:-200].any()


def test_the_title_the_axes_and_the_legend_are_drawn(picture_of):
    line = charts.Line([0, 1], [0, 1], color=COLOR, label="прямая")
    picture = picture_of(Chart("Зарплата", "Годы", "Оплата", line))
    ink, muted = ((picture == pixels_of(name)).all(axis=-1) for name in ("ink", "muted"))
    title, legend = np.s_[:36], np.s_[-40:]

    assert ink[title].sum() > 50
    assert muted[80:-120, :60].sum() > 10
    assert ink[legend].sum() > 20
    assert painted(picture, PALETTE[COLOR])[legend].sum() > 50


def pixels_of(neutral):
    return list(bytes.fromhex(NEUTRALS[neutral][1:]))


def test_what_lies_beyond_the_axes_is_cut_off(picture_of):
    picture = picture_of(Chart("title", BARE, BARE, charts.Line([5, 5], [0, 100], color=COLOR)))
    rows = np.flatnonzero(painted(picture, PALETTE[COLOR]).any(axis=1))
    assert 40 < rows[0] < 70


def test_a_file_needs_nothing_that_office_suites_lack():
    document = svg.document(Chart("t", "x", "y", *MARKS), "en")
    assert not re.search(r"style|var\(|currentcolor|paint-order|vector-effect", document, re.IGNORECASE)


def test_a_control_character_in_a_name_leaves_the_file_readable():
    document = svg.document(Chart("a\x0bb", "x", "y", MARKS[0]), "en")
    assert "a b" in ElementTree.fromstring(document).itertext()


def test_a_png_cuts_off_the_marks_beyond_the_axes_where_a_clip_does():
    band = charts.Band([-50, 50], [-50, -50], [50, 50], label="All")
    chart = Chart("Wide", Axis("x", (0, 1)), Axis("y", (0, 1)), band, charts.Line([-9, 9], [-9, 9]))
    clipped = resvg_py.svg_to_bytes(
        svg.document(chart, "en"), width=png.PIXELS_WIDE, skip_system_fonts=True, font_files=[png._font()]
    )

    differs = abs(pixels(png.picture(chart, "en")) - pixels(bytes(clipped))).max(axis=-1) > 16

    assert differs.mean() < 0.005  # the axis line lies over the marks
