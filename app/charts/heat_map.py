"""A table of numbers drawn as shaded cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from app.charts.canvas import LETTER, Canvas, Floats, finite_rows, group, join, rectangles, text
from app.charts.marks import Extent, Mark
from app.charts.paint import INK, Paint, paint_of
from app.text import say

SHADES = (0.05, 0.12, 0.2, 0.28, 0.36, 0.44, 0.53, 0.62)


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

    def _paint_at(self, level: int) -> Paint:
        if self.scheme == "classes":
            return paint_of(self.shape, level, "faint" if self.faint else "plain")
        return Paint(self.shape, 1 if level < 0 else self.color, fill=SHADES[abs(level)])

    def draw(self, canvas: Canvas) -> str:
        x_edges, y_edges = self._edges()
        x, y = canvas.x(x_edges), canvas.y(y_edges)
        levels = self._levels(np.asarray(self.values, float))
        gap = 0.5 if min(abs(x[1] - x[0]), abs(y[1] - y[0])) > 7 and self.x_edges is None else 0
        parts, words = [], []
        for level in np.unique(levels[np.isfinite(levels)]):
            row, column = np.nonzero(levels == level)
            corners = finite_rows(x[column] + gap, y[row] + gap, x[column + 1] - gap, y[row + 1] - gap)
            parts.append(rectangles(self._paint_at(int(level)), corners))
        for i, captions in enumerate(() if self.captions is None else self.captions):
            for j, value in enumerate(captions):
                caption = say(value, canvas.language)
                if len(caption) * LETTER <= x[j + 1] - x[j] + 2 and abs(y[i + 1] - y[i]) > 12:
                    words.append(text((x[j] + x[j + 1]) / 2, (y[i] + y[i + 1]) / 2 + 4, caption))
        return join(parts) + group(INK, join(words))
