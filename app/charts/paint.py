"""Colours and line widths, as SVG 1.1 attributes, which every program that opens a chart understands."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

Color = int | Literal["ink", "muted", "paper", "bad", "good"]
Emphasis = Literal["plain", "faint", "bold", "many"]

# After Okabe and Ito, whose colours stay distinct for colour-blind readers. chart.css has those of the dark theme.
PALETTE = ("#0b6fb3", "#d55e00", "#00906a", "#c2649a", "#c98a00", "#3fa3dc", "#7a5cc6")
PALETTE_SIZE = len(PALETTE)
NEUTRALS = {"ink": "#1f2226", "muted": "#5d636b", "paper": "#ffffff"}
VERDICTS: dict[Color, Color] = {"bad": 1, "good": 2}


@dataclass(frozen=True, slots=True)
class Paint:
    """`fill` and `stroke` are opacities. `shape` names the element for a page's style sheet."""

    shape: str
    color: Color = "muted"
    fill: float = 0
    stroke: float = 0
    width: float = 1
    dashed: bool = False


LOOKS: dict[str, dict[Emphasis, dict[str, float]]] = {
    "line": {"plain": {"stroke": 1, "width": 2}, "faint": {"stroke": 0.55, "width": 1}, "bold": {"width": 3.2}},
    "stroke": {"plain": {"stroke": 1, "width": 1.3}, "faint": {"stroke": 0.55, "width": 1}, "bold": {"width": 3.2}},
    "dots": {
        "plain": {"stroke": 0.85, "width": 7},
        "many": {"stroke": 0.6, "width": 4.5},
        "faint": {"stroke": 0.45},
        "bold": {"stroke": 1, "width": 12},
    },
    "area": {"plain": {"fill": 0.24}, "faint": {"fill": 0.1}, "bold": {"fill": 0.55}},
    "box": {"plain": {"fill": 0.18, "stroke": 0.7}, "faint": {"fill": 0.1}, "bold": {"fill": 0.55}},
    "bar": {"plain": {"fill": 0.75}, "faint": {"fill": 0.35}},
    "cell": {"plain": {"fill": 0.62}, "faint": {"fill": 0.2}},
    "node": {"plain": {"fill": 0.16, "stroke": 1}},
    "caption": {"plain": {"fill": 1}},
}
SHAPE_ATTRIBUTES = {
    "line": ' stroke-linejoin="round"',
    "dots": ' stroke-linecap="round"',
    "bar": f' stroke="{NEUTRALS["paper"]}" stroke-width="0.6"',
    "cell": ' shape-rendering="crispEdges"',
}
INK = Paint("words", "ink", fill=1)


@cache
def paint_of(shape: str, color: Color, *emphases: Emphasis, dashed: bool = False) -> Paint:
    """A later emphasis overrides an earlier one."""
    paint = Paint(shape, color, dashed=dashed)
    for emphasis in ("plain", *emphases):
        paint = replace(paint, **LOOKS[shape].get(emphasis, {}))  # type: ignore[arg-type]
    return paint


@cache
def attributes(paint: Paint) -> str:
    """For an element in a picture whose own fill is none. The colour's class lets a dark page repaint it."""
    color = VERDICTS.get(paint.color, paint.color)
    name = f"c-{color}" if isinstance(color, str) else f"c{color % PALETTE_SIZE}"
    code = NEUTRALS[color] if isinstance(color, str) else PALETTE[color % PALETTE_SIZE]
    written = f'class="{paint.shape} {name}"'
    for part, opacity in (("fill", paint.fill), ("stroke", paint.stroke)):
        if opacity:
            written += f' {part}="{code}"' + (f' {part}-opacity="{opacity}"' if opacity < 1 else "")
    if paint.stroke and paint.width != 1:
        written += f' stroke-width="{paint.width}"'
    if paint.stroke and paint.dashed:
        written += ' stroke-dasharray="5 4"'
    return written + SHAPE_ATTRIBUTES.get(paint.shape, "")
