"""Draws a chart as SVG: for a page, with its legend in HTML where it can wrap, or as a file of its own."""

import math
import textwrap
from dataclasses import dataclass
from html import escape

import numpy as np

from app.charts.axes import Ruler, measure
from app.charts.canvas import LETTER, WIDTH, Canvas, Scale, finite_rows, join, path, shorten, text
from app.charts.chart import Axis, Chart
from app.charts.marks import Cells, Mark, Nodes
from app.locale import Language
from app.text import Text, say

THINNED = Text("@shown of @total points are drawn; the numbers use all.")
AXIS_RANGE = Text("@title from @low to @high")
SWATCHES = {"dots": "M9 6h0", "line": "M1 6h16", "stroke": "M1 6h16"}


@dataclass(frozen=True, slots=True)
class Drawing:
    body: str
    description: str
    footnote: str


def figure(chart: Chart, language: Language) -> str:
    """An HTML figure with an inline `<svg class="chart">`."""
    drawing = _draw(chart, language)
    legend = join(
        f'<li><svg viewBox="0 0 18 12" aria-hidden="true">{_swatch(mark)}</svg>{escape(label)}</li>'
        for mark, label in _legend(chart, language)
    )
    # An image role would hide the draggable points from a screen reader.
    role = "group" if 'class="draggable"' in drawing.body else "img"
    return (
        f'<figure class="plot"><figcaption>{escape(say(chart.title, language))}</figcaption>'
        f'<svg class="chart" viewBox="0 0 {WIDTH} {chart.height}" role="{role}"'
        f' aria-label="{escape(drawing.description)}">{drawing.body}</svg>'
        + (f'<ul class="legend">{legend}</ul>' if legend else "")
        + (f'<p class="footnote">{drawing.footnote}</p>' if drawing.footnote else "")
        + "</figure>"
    )


def document(chart: Chart, language: Language, style_sheet: str) -> str:
    """A standalone SVG file, with title, legend and styles inside it."""
    drawing = _draw(chart, language)
    title = textwrap.wrap(say(chart.title, language), 52)
    top = 14 * len(title) + 8
    parts = [text(WIDTH / 2, 14 * line + 15, words, "plain heading") for line, words in enumerate(title)]
    parts.append(f'<g transform="translate(0 {top})">{drawing.body}</g>')
    y = top + chart.height + 2
    for mark, label in _legend(chart, language):
        parts.append(f'<g transform="translate(12 {y})">{_swatch(mark)}{text(24, 10, label, "plain start")}</g>')
        y += 15
    parts.append(text(12, y + 8, drawing.footnote, "start small"))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="chart standalone" viewBox="0 0 {WIDTH} {y + 14}" width="720">'
        f"<title>{escape(drawing.description)}</title><style>{escape(style_sheet)}</style>"
        f'<rect width="100%" height="100%" fill="#fff"/>{join(parts)}</svg>'
    )


def _legend(chart: Chart, language: Language) -> list[tuple[Mark, str]]:
    labelled = {say(mark.label, language): mark for mark in chart.marks if mark.label is not None}
    return [(mark, label) for label, mark in labelled.items()]


def _swatch(mark: Mark) -> str:
    return f'<path class="{mark.classes}" d="{SWATCHES.get(mark.shape, "M2 1h14v10h-14z")}"/>'


def _draw(chart: Chart, language: Language) -> Drawing:
    extents = [mark.extent() for mark in chart.marks]
    padding = 0.05
    if any(isinstance(mark, Cells | Nodes) for mark in chart.marks):
        padding = 0.0
    elif chart.draggable:
        padding = 0.12
    with np.errstate(all="ignore"):
        across = measure(chart.x, [values for x, _ in extents for values in x], padding, language)
        upward = measure(chart.y, [values for _, y in extents for values in y], padding, language)
        canvas = _canvas(chart, across, upward, language)
        marks = join(mark.draw(canvas) for mark in chart.marks)
        axes = _horizontal(chart, across, canvas) + _vertical(chart.y, upward, canvas)
    top, bottom = sorted((canvas.y.start, canvas.y.end))
    # A nested svg cuts off what lies outside the frame, and needs no id as a clip path would.
    x, y, width, height = canvas.x.start - 3, top - 3, canvas.x.end - canvas.x.start + 6, bottom - top + 6
    frame = f'<svg x="{x}" y="{y}" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}">{marks}</svg>'
    ranges = [
        AXIS_RANGE(title=axis.title, low=ruler.ticks[0][1], high=ruler.ticks[-1][1])
        for axis, ruler in ((chart.x, across), (chart.y, upward))
        if ruler.ticks and not axis.hidden
    ]
    described = [chart.title, *ranges, *(label for _, label in _legend(chart, language))]
    footnote = THINNED(shown=canvas.thinned[0][0], total=canvas.thinned[0][1]).say(language) if canvas.thinned else ""
    return Drawing(axes + frame, ". ".join(say(part, language) for part in described), footnote)


def _longest(ruler: Ruler) -> float:
    return max((len(caption) for _, caption in ruler.ticks), default=0) * LETTER


def _slanted(axis: Axis, ruler: Ruler, width: float) -> bool:
    """A few long categories are all named, at a slant; many (dates, say) are thinned instead."""
    return axis.categories is not None and len(ruler.ticks) <= 12 and _longest(ruler) * len(ruler.ticks) > width


def _canvas(chart: Chart, across: Ruler, upward: Ruler, language: Language) -> Canvas:
    widen = 1 if chart.y.categories is None else 1.18  # Cyrillic letters and capitals are wider than digits
    left = 4 if chart.y.hidden else math.ceil(min(_longest(upward), 126) * widen) + 9
    right = WIDTH - (4 if chart.x.hidden else 10)
    top = 22 if chart.y.title else 7
    captions = min(_longest(across), 90) * 0.55 + 16 if _slanted(chart.x, across, right - left) else 19
    bottom = chart.height - (4 if chart.x.hidden else round(captions)) - (16 if chart.x.title else 0)
    start, end = (bottom, top) if chart.y.categories is None else (top, bottom)
    return Canvas(
        Scale(across.low, across.high, left, right, chart.x.log),
        Scale(upward.low, upward.high, start, end, chart.y.log),
        language,
    )


def _horizontal(chart: Chart, ruler: Ruler, canvas: Canvas) -> str:
    scale, bottom = canvas.x, max(canvas.y.start, canvas.y.end)
    title = shorten(say(chart.x.title, canvas.language), WIDTH)
    middle = min((scale.start + scale.end) / 2, WIDTH - len(title) * LETTER / 2)
    parts = [text(middle, chart.height - 4, title)] if title else []
    if chart.x.hidden:
        return join(parts)
    slanted = _slanted(chart.x, ruler, scale.end - scale.start)
    positions = scale([at for at, _ in ruler.ticks])
    spacing = np.diff(positions).min(initial=WIDTH)
    every = 1 if slanted else max(1, math.ceil((_longest(ruler) + (0 if len(positions) <= 12 else 6)) / spacing))
    for x, (_, caption) in zip(positions[::every].tolist(), ruler.ticks[::every], strict=True):
        if slanted:
            turn = f' transform="rotate(-32 {x:.1f} {bottom + 12})"'
            parts.append(text(x + 4, bottom + 14, shorten(caption, min(90, x / 0.85)), "end", turn))
        else:
            half = len(caption) * LETTER / 2
            parts.append(text(min(max(x, half), WIDTH - half), bottom + 15, caption))
    parts.append(path("axis", "M%.1f %.1fv4", finite_rows(positions[::every], bottom)))
    return join(parts) + f'<path class="axis" d="M{scale.start} {bottom}H{scale.end}"/>'


def _vertical(axis: Axis, ruler: Ruler, canvas: Canvas) -> str:
    parts = [text(1, 11, shorten(say(axis.title, canvas.language), WIDTH), "start")] if axis.title else []
    if axis.hidden:
        return join(parts)
    positions = canvas.y([at for at, _ in ruler.ticks])
    every = max(1, math.ceil(11 / abs(np.diff(positions)).min(initial=WIDTH)))
    for y, (_, caption) in zip(positions[::every].tolist(), ruler.ticks[::every], strict=True):
        parts.append(text(canvas.x.start - 6, y + 4, shorten(caption, 127), "end"))
    if axis.categories is None:
        parts.append(path("grid", "M%.1f %.1fH%.1f", finite_rows(canvas.x.start, positions[::every], canvas.x.end)))
    return join(parts)
