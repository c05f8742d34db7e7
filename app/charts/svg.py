"""Draws a chart as SVG: for a page, with its legend in HTML where it can wrap, or as a file of its own."""

import math
import re
import textwrap
from dataclasses import dataclass
from html import escape
from itertools import pairwise

import numpy as np

from app.charts.axes import Ruler, measure
from app.charts.canvas import (
    END,
    FAR,
    LETTER,
    SMALL,
    START,
    WIDTH,
    Canvas,
    Scale,
    finite_rows,
    group,
    join,
    path,
    shorten,
    text,
)
from app.charts.chart import Axis, Chart
from app.charts.heat_map import Cells
from app.charts.marks import Mark
from app.charts.paint import INK, NEUTRALS, Paint, attributes
from app.charts.tree_diagram import Nodes
from app.locale import Language
from app.text import Text, say

THINNED = Text("@shown of @total points are drawn; the numbers use all.")
AXIS_RANGE = Text("@title from @low to @high")
AXIS_WORDS = Paint("words", fill=1)
AXIS_LINE = Paint("axis", stroke=1)
GRID_LINE = Paint("ruling", stroke=0.18)
INHERITED = 'fill="none" text-anchor="middle"'
FILE_FONTS = "Arial, Helvetica, Liberation Sans, Noto Sans, DejaVu Sans, sans-serif"
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Drawing:
    body: str
    legend: list[tuple[str, str]]
    """Each entry's swatch and label."""
    description: str
    footnote: str


def figure(chart: Chart, language: Language) -> str:
    """An HTML figure with an inline `<svg class="chart">`."""
    drawing = _draw(chart, language, is_file=False)
    legend = join(
        f'<li><svg viewBox="0 0 18 12" fill="none" aria-hidden="true">{swatch}</svg>{escape(label)}</li>'
        for swatch, label in drawing.legend
    )
    # An image role would hide the draggable points from a screen reader.
    role = "group" if 'class="draggable"' in drawing.body else "img"
    return (
        f'<figure class="plot"><figcaption>{escape(say(chart.title, language))}</figcaption>'
        f'<svg class="chart" viewBox="0 0 {WIDTH} {chart.height}" {INHERITED} role="{role}"'
        f' aria-label="{escape(drawing.description)}">{drawing.body}</svg>'
        + (f'<ul class="legend">{legend}</ul>' if legend else "")
        + (f'<p class="footnote">{drawing.footnote}</p>' if drawing.footnote else "")
        + "</figure>"
    )


def document(
    chart: Chart, language: Language, warning: Text | None = None, titled: bool = True, is_raster: bool = False
) -> str:
    """A standalone file with its title and legend, in plain SVG 1.1 with no style sheet."""
    drawing = _draw(chart, language, is_file=True, is_raster=is_raster)
    title = textwrap.wrap(say(chart.title, language), 48) if titled else []
    title += textwrap.wrap(say(warning, language), 48) if warning else []
    top = 14 * len(title) + 8
    words = [text(WIDTH / 2, 14 * row + 15, line, ' font-weight="bold"') for row, line in enumerate(title)]
    parts = [f'<g transform="translate(0 {top})">{drawing.body}</g>']
    y = top + chart.height + 2
    for swatch, label in drawing.legend:
        parts.append(f'<g transform="translate(12 {y})">{swatch}</g>')
        for line in textwrap.wrap(label, 50):
            words.append(text(36, y + 10, line, START))
            y += 15
    for line in textwrap.wrap(drawing.footnote, 58):
        parts.append(group(AXIS_WORDS, text(12, y + 10, line, START + SMALL)))
        y += 13
    height = y + 6
    # The margin is for axis titles and ticks, which touch the edge of the picture.
    box = f'x="-6" y="0" width="{WIDTH + 12}" height="{height}"'
    return NOT_IN_XML.sub(
        " ",
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-6 0 {WIDTH + 12} {height}" width="{2 * (WIDTH + 12)}"'
        f' height="{2 * height}"><title>{escape(drawing.description)}</title><rect {box} fill="{NEUTRALS["paper"]}"/>'
        f'<g {INHERITED} font-family="{FILE_FONTS}" font-size="11.5">{join(parts)}{group(INK, join(words))}</g></svg>',
    )


def _legend(chart: Chart, canvas: Canvas) -> list[tuple[str, str]]:
    labelled = {say(mark.label, canvas.language): mark for mark in chart.marks if mark.label is not None}
    return [(_swatch(mark, canvas), label) for label, mark in labelled.items()]


def _swatch(mark: Mark, canvas: Canvas) -> str:
    if mark.shape == "dots":
        return canvas.dots(mark.paint(), np.array([[9.0, 6.0]]))
    outline = "M1 6h16" if mark.shape in ("line", "stroke") else "M2 1h14v10h-14z"
    return f'<path {attributes(mark.paint())} d="{outline}"/>'


def _framed(axes: str, ruling: str, marks: str, canvas: Canvas, is_raster: bool) -> str:
    """Cuts off the marks that lie outside the axes."""
    top, bottom = sorted((canvas.y.start, canvas.y.end))
    x, y, width, height = canvas.x.start - 3, top - 3, canvas.x.end - canvas.x.start + 6, bottom - top + 6
    box = f'x="{x}" y="{y}" width="{width}" height="{height}"'
    if is_raster:  # clipping would take over a quarter of the time, so they are painted over
        margins = f"M{-FAR} {-FAR}H{FAR}V{FAR}H{-FAR}zM{x} {y}v{height}h{width}v{-height}z"
        return f'{ruling}{marks}<path fill="{NEUTRALS["paper"]}" d="{margins}"/>{axes}'
    if canvas.is_file:
        clip = f'<defs><clipPath id="frame"><rect {box}/></clipPath></defs>'
        return f'{axes}{ruling}{clip}<g clip-path="url(#frame)">{marks}</g>'
    # A nested svg needs no id, which the charts of one page would have to keep apart.
    return f'{axes}{ruling}<svg {box} viewBox="{x} {y} {width} {height}">{marks}</svg>'


def _draw(chart: Chart, language: Language, is_file: bool, is_raster: bool = False) -> Drawing:
    extents = [mark.extent() for mark in chart.marks]
    padding = 0.05
    if any(isinstance(mark, Cells | Nodes) for mark in chart.marks):
        padding = 0.0
    elif chart.draggable:
        padding = 0.12
    with np.errstate(all="ignore"):
        across = measure(chart.x, [values for x, _ in extents for values in x], padding, language)
        upward = measure(chart.y, [values for _, y in extents for values in y], padding, language)
        canvas = Canvas(*_scales(chart, across, upward), language, is_file)
        marks = join(mark.draw(canvas) for mark in chart.marks)
        captions, ruling = _vertical(chart.y, upward, canvas)
        body = _framed(_horizontal(chart, across, canvas) + captions, ruling, marks, canvas, is_raster)
    legend = _legend(chart, canvas)
    ranges = [
        AXIS_RANGE(title=axis.title, low=ruler.ticks[0][1], high=ruler.ticks[-1][1])
        for axis, ruler in ((chart.x, across), (chart.y, upward))
        if ruler.ticks and not axis.hidden
    ]
    described = [chart.title, *ranges, *(label for _, label in legend)]
    footnote = THINNED(shown=canvas.thinned[0][0], total=canvas.thinned[0][1]).say(language) if canvas.thinned else ""
    description = ". ".join(say(part, language) for part in described)
    return Drawing(body, legend, description, footnote)


def _longest(ruler: Ruler) -> float:
    return max((len(caption) for _, caption in ruler.ticks), default=0) * LETTER


def _slanted(axis: Axis, ruler: Ruler, width: float) -> bool:
    """A few long categories are all named, at a slant; many (dates, say) are thinned instead."""
    return axis.categories is not None and len(ruler.ticks) <= 12 and _longest(ruler) * len(ruler.ticks) > width


def _scales(chart: Chart, across: Ruler, upward: Ruler) -> tuple[Scale, Scale]:
    widen = 1 if chart.y.categories is None else 1.18  # Cyrillic letters and capitals are wider than digits
    left = 4 if chart.y.hidden else math.ceil(min(_longest(upward), 126) * widen) + 9
    right = WIDTH - (4 if chart.x.hidden else 10)
    top = 22 if chart.y.title else 7
    captions = min(_longest(across), 90) * 0.55 + 16 if _slanted(chart.x, across, right - left) else 19
    bottom = chart.height - (4 if chart.x.hidden else round(captions)) - (16 if chart.x.title else 0)
    start, end = (bottom, top) if chart.y.categories is None else (top, bottom)
    return (
        Scale(across.low, across.high, left, right, chart.x.log),
        Scale(upward.low, upward.high, start, end, chart.y.log),
    )


def _placed(ruler: Ruler, scale: Scale) -> tuple[list[float], float]:
    """The ticks' positions, and the least distance between two."""
    positions = scale([at for at, _ in ruler.ticks]).tolist()
    return positions, min([WIDTH, *(abs(one - other) for one, other in pairwise(positions))])


def _horizontal(chart: Chart, ruler: Ruler, canvas: Canvas) -> str:
    scale, bottom = canvas.x, max(canvas.y.start, canvas.y.end)
    title = shorten(say(chart.x.title, canvas.language), WIDTH)
    middle = min((scale.start + scale.end) / 2, WIDTH - len(title) * LETTER / 2)
    parts = [text(middle, chart.height - 4, title)] if title else []
    if chart.x.hidden:
        return group(AXIS_WORDS, join(parts))
    slanted = _slanted(chart.x, ruler, scale.end - scale.start)
    positions, spacing = _placed(ruler, scale)
    every = 1 if slanted else max(1, math.ceil((_longest(ruler) + (0 if len(positions) <= 12 else 6)) / spacing))
    for x, (_, caption) in zip(positions[::every], ruler.ticks[::every], strict=True):
        if slanted:
            turn = f' transform="rotate(-32 {x:.1f} {bottom + 12})"'
            parts.append(text(x + 4, bottom + 14, shorten(caption, min(90, x / 0.85)), END + turn))
        else:
            half = len(caption) * LETTER / 2
            parts.append(text(min(max(x, half), WIDTH - half), bottom + 15, caption))
    ticks = join(f"M{x:.1f} {bottom}v4" for x in positions[::every] if math.isfinite(x))
    line = f'<path {attributes(AXIS_LINE)} d="M{scale.start} {bottom}H{scale.end}{ticks}"/>'
    return group(AXIS_WORDS, join(parts)) + line


def _vertical(axis: Axis, ruler: Ruler, canvas: Canvas) -> tuple[str, str]:
    """The axis's words, and the lines across the chart."""
    parts = [text(1, 11, shorten(say(axis.title, canvas.language), WIDTH), START)] if axis.title else []
    if axis.hidden:
        return group(AXIS_WORDS, join(parts)), ""
    positions, spacing = _placed(ruler, canvas.y)
    every = max(1, math.ceil(11 / spacing))
    for y, (_, caption) in zip(positions[::every], ruler.ticks[::every], strict=True):
        parts.append(text(canvas.x.start - 6, y + 4, shorten(caption, 127), END))
    words = group(AXIS_WORDS, join(parts))
    if axis.categories is not None:
        return words, ""
    return words, path(GRID_LINE, "M%.1f %.1fH%.1f", finite_rows(canvas.x.start, positions[::every], canvas.x.end))
