"""The marks. Each knows its extent in data units and draws itself on a canvas."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from html import escape
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike

from app.charts.canvas import LETTER, Canvas, Caption, Floats, finite_rows, join, path, shorten, text
from app.text import Text, say

Color = int | Literal["ink", "muted", "bad", "good"]
Extent = tuple[list[ArrayLike], list[ArrayLike]]

PALETTE_SIZE = 7
MOST_POINTS = 1500
MOST_DRAGGABLE = 60
RECTANGLE = "M%.1f %.1fH%.1fV%.1fH%.1fz"


def color_class(color: Color) -> str:
    return color if isinstance(color, str) else f"c{color % PALETTE_SIZE}"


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

    @property
    def classes(self) -> str:
        styles = [name for name in ("faint", "dashed", "bold") if getattr(self, name)]
        return " ".join([self.shape, color_class(self.color), *styles])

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
        if self.drag and x.size <= MOST_DRAGGABLE:
            return self._handles(self.drag, finite_rows(x, y, self.drag.rows), canvas)
        rows = canvas.thin(finite_rows(x, y), MOST_POINTS)
        return path(self.classes + (" many" if len(rows) > 120 else ""), "M%.1f %.1fh0", rows)

    def _handles(self, drag: Drag, rows: Floats, canvas: Canvas) -> str:
        name = Text("Point @n: move it with the arrow keys")
        handles = join(
            f'<g class="handle" data-row="{row:.0f}" transform="translate({x:.1f} {y:.1f})" tabindex="0" role="button"'
            f' aria-label="{name(n=int(row) + 1).say(canvas.language)}"><circle r="13"/>'
            f'<path class="{self.classes}" d="M0 0h0"/></g>'
            for x, y, row in rows.tolist()
        )
        axes = join(
            f' data-{key}="{escape(column)}" data-{key}-scale="{scale.low} {scale.high} {scale.start} {scale.end}"'
            for key, column, scale in (("x", drag.x, canvas.x), ("y", drag.y, canvas.y))
            if column and not scale.log
        )
        frame = f"{canvas.x.low} {canvas.x.high} {canvas.y.low} {canvas.y.high}"
        return f'<g class="draggable" data-frame="{frame}"{axes}>{handles}</g>'


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """A two-dimensional `y` draws a line for each of its rows. A NaN breaks the line."""

    x: ArrayLike
    y: ArrayLike
    steps: bool = False

    def extent(self) -> Extent:
        return [self.x], [self.y]

    def draw(self, canvas: Canvas) -> str:
        xs, ys = np.broadcast_arrays(np.atleast_2d(canvas.x(self.x)), np.atleast_2d(canvas.y(self.y)))
        onward = "H%.1fV%.1f" if self.steps else "L%.1f %.1f"
        commands = []
        for x, y in zip(xs, ys, strict=True):
            kept = _outline(y)
            rows = np.column_stack([x[kept], y[kept]])
            present = np.isfinite(rows).all(axis=1)
            follows = np.concatenate([[False], present[:-1]])[present]
            pattern = join(onward if joined else "M%.1f %.1f" for joined in follows.tolist())
            commands.append(pattern % tuple(rows[present].ravel().tolist()))
        return f'<path class="{self.classes}" d="{join(commands)}"/>'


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
        return path(self.classes, "L%.1f %.1f", outline).replace('d="L', 'd="M')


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
        return path(self.classes, "M%.1f %.1fL%.1f %.1f", self.corners(canvas))


class Boxes(Segments):
    """Rectangles, each given by two opposite corners."""

    shape = "box"

    def draw(self, canvas: Canvas) -> str:
        return _rectangles(self.classes, self.corners(canvas))


def _rectangles(classes: str, corners: Floats) -> str:
    # One winding for all, or overlapping rectangles would cut holes in each other.
    x, y = np.sort(corners[:, [0, 2]]), np.sort(corners[:, [1, 3]])
    return path(classes, RECTANGLE, np.column_stack([x[:, 0], y[:, 0], x[:, 1], y[:, 1], x[:, 0]]))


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
        return _rectangles(self.classes, self._boxes().corners(canvas))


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
        return _rectangles(
            self.classes, np.column_stack([x, y0, np.where(x + side > canvas.x.end, x - side, x + side), y1])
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
        upright = finite_rows(canvas.x(self.x), canvas.y.start, canvas.y.end)
        level = finite_rows(canvas.x.start, canvas.y(self.y), canvas.x.end)
        return path(self.classes, "M%.1f %.1fV%.1f", upright) + path(self.classes, "M%.1f %.1fH%.1f", level)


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
        return join(text(x, y, caption, self.classes) for x, y, _, caption in drawn)


@dataclass(frozen=True, eq=False)
class Cells(Mark):
    """A heat map of `values[row, column]`, centred on 0, 1, 2... unless edges are given. NaN stays blank.

    `shades` go from pale to full over `span`, `signed` has a second colour below zero, `classes` are palette numbers.
    """

    values: ArrayLike
    scheme: Literal["shades", "signed", "classes"] = "shades"
    captions: Sequence[Sequence[object]] | None = None
    x_edges: ArrayLike | None = None
    y_edges: ArrayLike | None = None
    span: tuple[float, float] | None = None
    shape = "cell"

    def _edges(self) -> tuple[Floats, Floats]:
        rows, columns = np.shape(self.values)
        return (
            np.arange(columns + 1) - 0.5 if self.x_edges is None else np.asarray(self.x_edges, float),
            np.arange(rows + 1) - 0.5 if self.y_edges is None else np.asarray(self.y_edges, float),
        )

    def extent(self) -> Extent:
        x, y = self._edges()
        return [x], [y]

    def _levels(self, values: Floats) -> Floats:
        if self.scheme == "classes" or not np.isfinite(values).any():
            return values
        low, high = self.span or (np.nanmin(values), np.nanmax(values))
        if self.scheme == "signed":
            return np.clip(np.round(values / (max(abs(low), abs(high)) or 1) * 7), -7, 7)
        return np.clip(np.round((values - low) / (high - low or 1) * 7), 0, 7)

    def _classes_at(self, level: int) -> str:
        if self.scheme == "classes":
            return f"cell {color_class(level)} {'s2' if self.faint else 's7'}"
        return f"cell {color_class(1 if level < 0 else self.color)} s{abs(level)}"

    def draw(self, canvas: Canvas) -> str:
        x_edges, y_edges = self._edges()
        x, y = canvas.x(x_edges), canvas.y(y_edges)
        levels = self._levels(np.asarray(self.values, float))
        gap = 0.5 if min(abs(x[1] - x[0]), abs(y[1] - y[0])) > 7 and self.x_edges is None else 0
        parts = []
        for level in np.unique(levels[np.isfinite(levels)]):
            row, column = np.nonzero(levels == level)
            corners = finite_rows(x[column] + gap, y[row] + gap, x[column + 1] - gap, y[row + 1] - gap)
            parts.append(_rectangles(self._classes_at(int(level)), corners))
        for i, captions in enumerate(() if self.captions is None else self.captions):
            for j, value in enumerate(captions):
                caption = say(value, canvas.language)
                if len(caption) * LETTER <= x[j + 1] - x[j] + 2 and abs(y[i + 1] - y[i]) > 12:
                    parts.append(text((x[j] + x[j + 1]) / 2, (y[i] + y[i + 1]) / 2 + 4, caption, "plain"))
        return join(parts)


@dataclass(frozen=True, eq=False)
class Nodes(Mark):
    """A tree diagram: boxes of a few short lines, each joined to its parent (-1 for none)."""

    x: ArrayLike
    y: ArrayLike
    lines: Sequence[Sequence[object]]
    parents: Sequence[int]
    colors: Sequence[Color] | None = None
    edge_captions: Sequence[object] | None = None
    shape = "node"

    def extent(self) -> Extent:
        x, y = np.asarray(self.x, float), np.asarray(self.y, float)
        return [x - 0.45, x + 0.45], [y - 0.35, y + 0.35]

    def draw(self, canvas: Canvas) -> str:
        x, y = canvas.x(self.x), canvas.y(self.y)
        edges = [self._edge(node, x, y, canvas) for node, parent in enumerate(self.parents) if parent >= 0]
        return join(edges + [self._box(node, x, y, canvas) for node in range(len(self.parents))])

    def _edge(self, node: int, x: Floats, y: Floats, canvas: Canvas) -> str:
        parent = self.parents[node]
        line = path("stroke muted", "M%.1f %.1fL%.1f %.1f", finite_rows(x[parent], y[parent], x[node], y[node]))
        if not self.edge_captions:
            return line
        aside = x[node] if abs(x[node] - x[parent]) > 45 else x[node] + np.sign(x[node] - x[parent]) * 3
        caption = say(self.edge_captions[node], canvas.language)
        return line + text(aside, (y[parent] + y[node]) / 2 + 1, caption, "caption muted small")

    def _box(self, node: int, x: Floats, y: Floats, canvas: Canvas) -> str:
        beside = abs(x - x[node])[(abs(y - y[node]) < 1) & (x != x[node])]
        room = min(beside.min(initial=200), 2 * (x[node] - canvas.x.start), 2 * (canvas.x.end - x[node])) - 3
        lines = [shorten(say(line, canvas.language), room / 0.86) for line in self.lines[node] if room > 26]
        width, height = min(max(map(len, lines), default=0) * LETTER + 8, room + 2), 11 * len(lines) + 7
        top, color = y[node] - height / 2, color_class(self.colors[node] if self.colors else self.color)
        size = f'width="{max(width, 3):.1f}" height="{height}"'
        box = f'<rect class="node {color}" x="{x[node] - width / 2:.1f}" y="{top:.1f}" {size} rx="3"/>'
        return box + join(text(x[node], top + 12 + 11 * row, line, "plain small") for row, line in enumerate(lines))
