"""A class asks for the same calculations. Only the numbers are shared: each page is written for its own reader."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from flask import g, request
from werkzeug.datastructures import FileStorage, MultiDict

from app.calculators.run.request import TableText
from app.course.course import Course
from app.services.calculations.footprint import footprint
from app.services.calculations.recent_results import RecentResults
from app.web.calculators.fields import view_of
from app.web.calculators.table_panel import TablePanel
from app.web.calculators.view import View
from app.web.core.context import course

LARGEST_SHARED = TablePanel.largest_live
MOST_VIEWS = 16
MOST_VIEW_BYTES = 16_000_000
MOST_JSON_BYTES = 2_000_000
OF_THE_READER = ("csrf_token", "kept")


def shared_view(
    name: str,
    fields: MultiDict[str, str],
    file: FileStorage | None = None,
    frame: str = "",
    held: TableText | None = None,
) -> View:
    """`frame` holds the axes of a chart whose points are being dragged."""

    def calculate() -> View:
        view = view_of(name, fields, file, held)
        _hold_charts_still(view, frame)
        return view

    if file or held or sum(len(key) + len(value) for key, value in fields.items(multi=True)) > LARGEST_SHARED:
        return calculate()
    asked = [(key, value) for key, value in fields.items(multi=True) if key not in OF_THE_READER]
    return replace(_views(course()).answer((name, g.language, frame, asked), calculate))


def shared_json(calculate: Callable[[], bytes]) -> bytes:
    """For a request whose inputs are its JSON body."""
    if len(body := request.get_data()) > LARGEST_SHARED:
        return calculate()
    return _answers(course()).answer((request.full_path, g.language, body), calculate)


@lru_cache(1)
def _views(_version: Course) -> RecentResults[View]:
    return RecentResults(MOST_VIEW_BYTES, _weight)


@lru_cache(1)
def _answers(_version: Course) -> RecentResults[bytes]:
    return RecentResults(MOST_JSON_BYTES, len)


def _weight(view: View) -> int:
    return max(footprint(view.bench, MOST_VIEW_BYTES), MOST_VIEW_BYTES // MOST_VIEWS)


def _hold_charts_still(view: View, frame: str) -> None:
    with suppress(ValueError):
        left, right, bottom, top = map(float, frame.split())
        for chart in view.bench.draggable_charts()[:1]:
            chart.hold_still(left, right, bottom, top)
