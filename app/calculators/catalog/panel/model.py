"""The inputs of the panel calculator, and the data that all its sections work on."""

from typing import Literal

from app.calculators.common.estimate_display import caption_of, limit_cells, true_value
from app.calculators.common.linear_model import REGRESSORS, ModelInputs, TableModel
from app.calculators.common.panels import layout_of
from app.calculators.framework import choice, columns, once, seed, significance, slider
from app.stats.estimates import Estimates
from app.stats.panel.choice import Model
from app.stats.panel.layout import Layout
from app.stats.panel.models import Panel, PanelFit
from app.tables.design import Design
from app.tables.sample import Sample
from app.tables.table import Label
from app.text import Text

MOST_LOST = 0.6
MODELS: dict[Model, Text] = {
    "pooled": Text("Pooled"),
    "between": Text("Between"),
    "within": Text("FE"),
    "random": Text("RE"),
}


class PanelInputs(ModelInputs):
    x: list[str] = columns(REGRESSORS, help=Text("Charts show the first."))
    errors: Literal["classical", "clustered"] = choice(
        "classical",
        Text("Standard errors"),
        {"classical": Text("classical"), "clustered": Text("clustered by entity")},
    )
    alpha: float = significance()
    truth: float | None = true_value()
    lost: float = slider(0.3, Text("Share of rows lost", context="short"), 0, MOST_LOST, 0.05)
    seed: int = seed()


class PanelBase(TableModel[PanelInputs]):
    @once
    def rows(self) -> Sample:
        return self.complete_rows(panel=True)

    @once
    def layout(self) -> Layout:
        return layout_of(self.rows)

    def check_design(self, design: Design) -> None:
        limit_cells(design.matrix.size)

    @once
    def panel(self) -> Panel:
        return Panel(self.design.matrix, self.y, self.layout.entity, self.design.titles)

    @property
    def clustered(self) -> bool:
        return self.inputs.errors == "clustered"

    def estimates(self, model: Model) -> Estimates:
        fit: PanelFit = getattr(self.panel, model)
        return fit.estimates(self.clustered)

    @property
    def x_title(self) -> Label:
        return caption_of(self.rows, self.panel.names[self.drawn])

    @once
    def drawn(self) -> int:
        """The regressor that charts show: the first that changes over time, if any does."""
        return int(self.panel.varying[0]) if self.panel.varying.size else 0
