"""A decision tree drawn as boxes and the lines between them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from app.charts.canvas import LETTER, SMALL, Canvas, Floats, finite_rows, group, join, path, shorten, text
from app.charts.marks import Extent, Mark
from app.charts.paint import INK, Color, Paint, attributes, paint_of
from app.text import say

BLANK = Paint("blank", "paper", fill=1)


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
        return self._edges(x, y, canvas) + join(self._box(node, x, y, canvas) for node in range(len(self.parents)))

    def _edges(self, x: Floats, y: Floats, canvas: Canvas) -> str:
        nodes = np.flatnonzero(np.asarray(self.parents) >= 0)
        parents = np.asarray(self.parents, int)[nodes]
        ends = finite_rows(x[parents], y[parents], x[nodes], y[nodes])
        words = []
        for node, parent in zip(nodes.tolist(), parents.tolist(), strict=True):
            if self.edge_captions:
                aside = x[node] if abs(x[node] - x[parent]) > 45 else x[node] + np.sign(x[node] - x[parent]) * 3
                caption = say(self.edge_captions[node], canvas.language)
                words.append(text(aside, (y[parent] + y[node]) / 2 + 1, caption, SMALL))
        lines = path(paint_of("stroke", "muted"), "M%.1f %.1fL%.1f %.1f", ends)
        return lines + canvas.captions(paint_of("caption", "muted"), join(words))

    def _box(self, node: int, x: Floats, y: Floats, canvas: Canvas) -> str:
        beside = abs(x - x[node])[(abs(y - y[node]) < 1) & (x != x[node])]
        room = min(beside.min(initial=200), 2 * (x[node] - canvas.x.start), 2 * (canvas.x.end - x[node])) - 3
        lines = [shorten(say(line, canvas.language), room / 0.86) for line in self.lines[node] if room > 26]
        width, height = min(max(map(len, lines), default=0) * LETTER + 8, room + 2), 11 * len(lines) + 7
        top, tint = y[node] - height / 2, paint_of(self.shape, self.colors[node] if self.colors else self.color)
        place = f'x="{x[node] - width / 2:.1f}" y="{top:.1f}" width="{max(width, 3):.1f}" height="{height}" rx="3"'
        # The blank hides the ends of the edges, which would show through the tint.
        boxes = join(f"<rect {attributes(paint)} {place}/>" for paint in (BLANK, tint))
        words = join(text(x[node], top + 12 + 11 * row, line, SMALL) for row, line in enumerate(lines))
        return boxes + group(INK, words)
