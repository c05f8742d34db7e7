"""From data to picture coordinates, and the bits of SVG that marks share."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape

import numpy as np
from numpy.typing import ArrayLike, NDArray

from app.charts.paint import Paint, attributes
from app.locale import Language
from app.text import Text

Caption = Text | str
Floats = NDArray[np.float64]

WIDTH = 360
LETTER = 6.3
"""The width of an average letter at the largest font size that the style sheet gives to charts."""
FAR = 5000
SMALL = ' font-size="10.3"'
START, END = ' text-anchor="start"', ' text-anchor="end"'
RECTANGLE = "M%.1f %.1fH%.1fV%.1fH%.1fz"
SPECK = "h.1"
"""With no length at all, WebKit scales a dot with the picture, unlike the lines."""
HALO = Paint("halo", "paper", stroke=1, width=3)


@dataclass(frozen=True, slots=True)
class Scale:
    low: float
    high: float
    start: float
    end: float
    log: bool = False

    def __call__(self, values: ArrayLike) -> Floats:
        data, low, high = np.asarray(values, float), self.low, self.high
        if self.log:
            data, low, high = np.log10(np.where(data > 0, data, np.nan)), np.log10(low), np.log10(high)
        return np.minimum(np.maximum(self.start + (data - low) / (high - low) * (self.end - self.start), -FAR), FAR)


@dataclass(slots=True)
class Canvas:
    x: Scale
    y: Scale
    language: Language
    is_file: bool
    """A file is opened by programs that know less of SVG than a browser does, and has no style sheet or script."""
    thinned: list[tuple[int, int]] = field(default_factory=list)
    """Shown and total counts of each point set that was too large to draw whole."""

    def thin(self, rows: Floats, most: int) -> Floats:
        """An even sample that keeps the outermost rows, where an outlier would be."""
        if len(rows) <= most:
            return rows
        order = np.argsort(rows[:, :2], axis=0)
        outermost = np.concatenate([order[:10], order[-10:]]).ravel()
        kept = np.union1d(np.linspace(0, len(rows) - 1, most).astype(int), outermost)
        self.thinned.append((len(kept), len(rows)))
        return rows[kept]

    def dots(self, paint: Paint, rows: Floats) -> str:
        """On a page a dot is a very short line with round ends, which is short to write. A file has true circles."""
        if not self.is_file:
            return path(paint, "M%.1f %.1f" + SPECK, rows)
        circles = join(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{paint.width / 2}"/>' for x, y in rows.tolist())
        return group(Paint("discs", paint.color, fill=paint.stroke), circles)

    def captions(self, paint: Paint, texts: str) -> str:
        """Words that stay readable over lines. LibreOffice ignores `paint-order`, so a file has them twice."""
        return (group(HALO, texts) if self.is_file else "") + group(paint, texts)


def finite_rows(*columns: ArrayLike) -> Floats:
    rows = np.empty((*np.broadcast(*columns).shape, len(columns)))
    for place, column in enumerate(columns):
        rows[..., place] = column
    rows = rows.reshape(-1, len(columns))
    finite = np.isfinite(rows)
    return rows if finite.all() else rows[finite.all(axis=1)]


def path(paint: Paint, pattern: str, rows: Floats) -> str:
    """One path element: `pattern` is repeated with each row's numbers."""
    commands = (pattern * len(rows)) % tuple(rows.ravel().tolist())
    return f'<path {attributes(paint)} d="{commands}"/>' if len(rows) else ""


def rectangles(paint: Paint, corners: Floats) -> str:
    # One winding for all, or overlapping rectangles would cut holes in each other.
    least, most = np.minimum(corners[:, :2], corners[:, 2:]), np.maximum(corners[:, :2], corners[:, 2:])
    return path(paint, RECTANGLE, np.concatenate([least, most, least[:, :1]], axis=1))


def group(paint: Paint, elements: str) -> str:
    return f"<g {attributes(paint)}>{elements}</g>" if elements else ""


def shorten(caption: str, room: float) -> str:
    letters = max(2, int(room / LETTER))
    return caption if len(caption) <= letters else caption[: letters - 1].rstrip() + "…"


def text(x: float, y: float, caption: str, more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}"{more}>{escape(caption)}</text>'


def join(parts: Iterable[str]) -> str:
    return "".join(parts)
