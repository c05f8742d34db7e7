"""Charts as data: a few marks on two axes. `app.charts.svg` draws them."""

from app.charts.chart import Axis, Chart
from app.charts.heat_map import Cells
from app.charts.marks import Band, Bars, Boxes, Drag, Labels, Line, Mark, Points, Rule, Segments, Squares, histogram
from app.charts.paint import PALETTE_SIZE, Color
from app.charts.tree_diagram import Nodes

__all__ = [
    "PALETTE_SIZE",
    "Axis",
    "Band",
    "Bars",
    "Boxes",
    "Cells",
    "Chart",
    "Color",
    "Drag",
    "Labels",
    "Line",
    "Mark",
    "Nodes",
    "Points",
    "Rule",
    "Segments",
    "Squares",
    "histogram",
]
