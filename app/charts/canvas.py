"""From data to picture coordinates, and the bits of SVG that marks share."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape

import numpy as np
from numpy.typing import ArrayLike, NDArray

from app.locale import Language
from app.text import Text

Caption = Text | str
Floats = NDArray[np.float64]

WIDTH = 360
LETTER = 6.3
"""The width of an average letter at the largest font size that the style sheet gives to charts."""
FAR = 5000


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
        return np.clip(self.start + (data - low) / (high - low) * (self.end - self.start), -FAR, FAR)


@dataclass(slots=True)
class Canvas:
    x: Scale
    y: Scale
    language: Language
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


def finite_rows(*columns: ArrayLike) -> Floats:
    rows = np.column_stack([column.ravel() for column in np.broadcast_arrays(*columns)])
    return rows[np.isfinite(rows).all(axis=1)]


def path(classes: str, pattern: str, rows: Floats) -> str:
    """One path element: `pattern` is repeated with each row's numbers."""
    commands = (pattern * len(rows)) % tuple(rows.ravel().tolist())
    return f'<path class="{classes}" d="{commands}"/>' if len(rows) else ""


def shorten(caption: str, room: float) -> str:
    letters = max(2, int(room / LETTER))
    return caption if len(caption) <= letters else caption[: letters - 1].rstrip() + "…"


def text(x: float, y: float, caption: str, classes: str = "", more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" class="{classes}"{more}>{escape(caption)}</text>'


def join(parts: Iterable[str]) -> str:
    return "".join(parts)
