"""The marks. Each knows its extent in data units and draws itself on a canvas."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from html import escape
from itertools import pairwise
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike

from app.charts.canvas import LETTER, SPECK, Canvas, Caption, Floats, finite_rows, group, join, path, rectangles, text
from app.charts.paint import Color, Emphasis, Paint, attributes, paint_of
from app.text import Text, say

Extent = tuple[list[ArrayLike], list[ArrayLike]]

MOST_POINTS = 1500
MOST_DRAGGABLE = 60


@dataclass(frozen=True, eq=False)
class Mark:
    """A `label` puts the mark in the legend."""

    _: KW_ONLY
    label: Caption | None = None
    color: Color = 0
    faint: bool = False
    dashed: bool = False
    bold: bool = False
    shape: ClassVar[str] = "line"

    def paint(self, many: bool = False) -> Paint:
        asked: dict[Emphasis, bool] = {"many": many, "faint": self.faint, "bold": self.bold}
        return paint_of(self.shape, self.color, *(name for name in asked if asked[name]), dashed=self.dashed)

    def extent(self) -> Extent:
        raise NotImplementedError

    def draw(self, canvas: Canvas) -> str:
        raise NotImplementedError


@dataclass(frozen=True, slots=True)
class Drag:
    """Dragging point i edits these columns in the table's row `rows[i]`; None locks that direction."""

    x: str | None
    y: str | None
    rows: ArrayLike


@dataclass(frozen=True, eq=False)
class Points(Mark):
    x: ArrayLike
    y: ArrayLike
    drag: Drag | None = None
    shape = "dots"

    def extent(self) -> Extent:
        return [self.x], [self.y]

    def draw(self, canvas: Canvas) -> str:
        x, y = canvas.x(self.x), canvas.y(self.y)
        if self.drag and x.size <= MOST_DRAGGABLE and not canvas.is_file:
            return self._handles(self.drag, finite_rows(x, y, self.drag.rows), canvas)
        rows = canvas.thin(finite_rows(x, y), MOST_POINTS)
        return canvas.dots(self.paint(many=len(rows) > 120), rows)

    def _handles(self, drag: Drag, rows: Floats, canvas: Canvas) -> str:
        name = Text("Point @n: move it with the arrow keys")
        handles = join(
            f'<g class="handle" data-row="{row:.0f}" transform="translate({x:.1f} {y:.1f})" tabindex="0" role="button"'
            f' aria-label="{name(n=int(row) + 1).say(canvas.language)}"><circle r="13"/>'
            f'<path d="M0 0{SPECK}"/></g>'
            for x, y, row in rows.tolist()
        )
        axes = join(
            f' data-{key}="{escape(column)}" data-{key}-scale="{scale.low} {scale.high} {scale.start} {scale.end}"'
            for key, column, scale in (("x", drag.x, canvas.x), ("y", drag.y, canvas.y))
            if column and not scale.log
        )
        frame = f"{canvas.x.low} {canvas.x.high} {canvas.y.low} {canvas.y.high}"
        return group(self.paint(), f'<g class="draggable" data-frame="{frame}"{axes}>{handles}</g>')


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """A two-dimensional `y` draws a line for each of its rows. A NaN breaks the line."""

    x: ArrayLike
    y: ArrayLike
    steps: bool = False

    def extent(self) -> Extent:
        return [self.x], [self.y]

    def draw(self, canvas: Canvas) -> str:
        xs, ys = np.broadcast_arrays(*np.atleast_2d(canvas.x(self.x), canvas.y(self.y)))
        onward = "H%.1fV%.1f" if self.steps else "L%.1f %.1f"
        commands = []
        for x, y in zip(xs, ys, strict=True):
            kept = _outline(y)
            x, y = x[kept], y[kept]
            gaps = np.isnan(x + y).nonzero()[0].tolist()
            runs = (end - start - 1 for start, end in pairwise([-1, *gaps, x.size]))
            pattern = join("M%.1f %.1f" + onward * (run - 1) for run in runs if run)
            commands.append(pattern % tuple(finite_rows(x, y).ravel().tolist()))
        return f'<path {attributes(self.paint())} d="{join(commands)}"/>'


def _outline(y: Floats, buckets: int = 400) -> Any:
    """The lowest and highest point of each narrow strip: the same picture as the whole line."""
    if y.size <= 3 * buckets:
        return slice(None)
    size = y.size // buckets
    strips = y[: y.size // size * size].reshape(-1, size)
    offsets = np.arange(len(strips)) * size
    return np.unique(np.concatenate([strips.argmin(1) + offsets, strips.argmax(1) + offsets, [0, y.size - 1]]))


@dataclass(frozen=True, eq=False)
class Band(Mark):
    """The area between two curves; `low` may be a single number."""

    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    shape = "area"

    def extent(self) -> Extent:
        return [self.x], [self.low, self.high]

    def draw(self, canvas: Canvas) -> str:
        rows = finite_rows(canvas.x(self.x), canvas.y(self.low), canvas.y(self.high))
        rows = rows[:: 1 + len(rows) // MOST_POINTS]
        outline = np.vstack([rows[:, [0, 2]], rows[::-1, [0, 1]]])
        return path(self.paint(), "L%.1f %.1f", outline).replace('d="L', 'd="M')


@dataclass(frozen=True, eq=False)
class Segments(Mark):
    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    shape = "stroke"

    def extent(self) -> Extent:
        return [self.x0, self.x1], [self.y0, self.y1]

    def corners(self, canvas: Canvas) -> Floats:
        rows = finite_rows(canvas.x(self.x0), canvas.y(self.y0), canvas.x(self.x1), canvas.y(self.y1))
        return canvas.thin(rows, MOST_POINTS)

    def draw(self, canvas: Canvas) -> str:
        return path(self.paint(), "M%.1f %.1fL%.1f %.1f", self.corners(canvas))


class Boxes(Segments):
    """Rectangles, each given by two opposite corners."""

    shape = "box"

    def draw(self, canvas: Canvas) -> str:
        return rectangles(self.paint(), self.corners(canvas))


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Bars centred on `at`. `horizontal` bars take `at` from the vertical axis."""

    at: ArrayLike
    size: ArrayLike
    width: ArrayLike = 0.7
    base: ArrayLike = 0.0
    horizontal: bool = False
    shape = "bar"

    def _boxes(self) -> Boxes:
        at, half = np.asarray(self.at, float), np.asarray(self.width) / 2
        top = np.add(self.base, self.size)
        if self.horizontal:
            return Boxes(self.base, at - half, top, at + half)
        return Boxes(at - half, self.base, at + half, top)

    def extent(self) -> Extent:
        return self._boxes().extent()

    def draw(self, canvas: Canvas) -> str:
        return rectangles(self.paint(), self._boxes().corners(canvas))


def histogram(values: ArrayLike, bins: ArrayLike | None = None, density: bool = False, **style: Any) -> Bars:
    data = np.asarray(values, float)
    data = data[np.isfinite(data)]
    chosen = int(np.clip(2 * data.size ** (1 / 3), 4, 40)) if bins is None else bins
    if isinstance(chosen, int) and data.size and np.ptp(data) < 4 * chosen * np.spacing(np.abs(data).max()):
        # numpy cannot cut a range of a few rounding steps into bins.
        chosen = data.mean() + np.array([-1, 1]) * max(0.5, 1e-12 * abs(data.mean()))
    heights, edges = np.histogram(data, chosen, density=density)
    return Bars((edges[:-1] + edges[1:]) / 2, heights, np.diff(edges), **style)


@dataclass(frozen=True, eq=False)
class Squares(Mark):
    """A square on each vertical segment from `y0` to `y1`, so that its area shows the squared length."""

    x: ArrayLike
    y0: ArrayLike
    y1: ArrayLike
    shape = "box"

    def extent(self) -> Extent:
        return [self.x], [self.y0, self.y1]

    def draw(self, canvas: Canvas) -> str:
        x, y0, y1 = canvas.thin(finite_rows(canvas.x(self.x), canvas.y(self.y0), canvas.y(self.y1)), 200).T
        side = abs(y1 - y0)
        return rectangles(
            self.paint(), np.column_stack([x, y0, np.where(x + side > canvas.x.end, x - side, x + side), y1])
        )


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A line across the whole chart at `x` or at `y`."""

    x: ArrayLike = ()
    y: ArrayLike = ()
    _: KW_ONLY
    color: Color = "muted"
    dashed: bool = True
    shape = "stroke"

    def extent(self) -> Extent:
        return [self.x], [self.y]

    def draw(self, canvas: Canvas) -> str:
        x, y, drawn = canvas.x, canvas.y, ""
        if np.size(self.x):
            drawn += path(self.paint(), "M%.1f %.1fV%.1f", finite_rows(x(self.x), y.start, y.end))
        if np.size(self.y):
            drawn += path(self.paint(), "M%.1f %.1fH%.1f", finite_rows(x.start, y(self.y), x.end))
        return drawn


@dataclass(frozen=True, eq=False)
class Labels(Mark):
    """Captions at data positions, kept inside the frame. One that would cover an earlier one is left out."""

    x: ArrayLike
    y: ArrayLike
    captions: Sequence[object]
    place: Literal["above", "below", "left", "right", "center"] = "above"
    _: KW_ONLY
    color: Color = "ink"
    shape = "caption"

    def extent(self) -> Extent:
        return [self.x], [self.y]

    def draw(self, canvas: Canvas) -> str:
        drawn: list[tuple[float, float, float, str]] = []
        positions = finite_rows(canvas.x(self.x), canvas.y(self.y), np.arange(len(self.captions)))
        for x, y, index in positions[:100].tolist():
            caption = say(self.captions[int(index)], canvas.language)
            half = len(caption) * LETTER / 2
            x += {"left": -half - 5, "right": half + 5}.get(self.place, 0)
            y += {"above": -7, "below": 14}.get(self.place, 4)
            x = min(max(x, canvas.x.start + half), canvas.x.end - half)
            top, bottom = sorted((canvas.y.start, canvas.y.end))
            y = min(max(y, top + 9), bottom - 2)
            if all(abs(x - other[0]) > half + other[2] or abs(y - other[1]) > 11 for other in drawn):
                drawn.append((x, y, half, caption))
        return canvas.captions(self.paint(), join(text(x, y, caption) for x, y, _, caption in drawn))
