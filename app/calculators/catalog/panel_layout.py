"""The shape of a panel, before any model is fitted to it."""

from typing import ClassVar

import numpy as np

from app.calculators.common.panels import ENTITIES, OBSERVATIONS, PERIODS, entity_title, layout_of, period_title
from app.calculators.framework import (
    Blocks,
    Calculator,
    Col,
    Conclusion,
    Data,
    Grid,
    Limits,
    Note,
    Step,
    TableInputs,
    Topic,
    Value,
    Values,
    column,
    once,
    section,
    slider,
)
from app.charts import Axis, Bars, Cells, Chart, Line, Mark, Points
from app.problems import Refusal
from app.stats.arrays import Matrix, Vector
from app.stats.panel.layout import Layout
from app.tables.sample import Sample
from app.tables.table import Label
from app.text import Text, verbatim

MOST_CELLS = 1_000_000
MOST_DRAWN = 60
MOST_WIDE_COLUMNS = 12


class LayoutInputs(TableInputs):
    y: str | None = column(Text("Variable", context="of a panel"), required=False)
    unit: int = slider(1, Text("Entity no."), 1, 11, typed=(1, 100_000))
    period: int = slider(10, Text("Period no."), 1, 20, typed=(1, 100_000))


class PanelLayout(Calculator[LayoutInputs]):
    """A panel is balanced when every entity occurs in every period that occurs in the table at all. With `y` given,
    a row without its value counts as a gap; otherwise the first numeric column is drawn. A repeated entity and period
    is refused. `unit` and `period` count from 1, and a number past the last picks the last.
    """

    name = "panel-layout"
    topic = Topic.MODELS
    title = Text("The layout of a panel")
    summary = Text("Long and wide forms, balance and a map of the gaps.")
    example: ClassVar = {"data": "grunfeld.csv", "y": "invest"}
    outline = ("presence", "histories", "dimensions", "structures", "forms")
    opens = ("presence", "histories")
    controls = ("y",)
    leads_to = ("panel",)
    limits = Limits(work=Text("The wide form holds up to a million cells."))

    @once
    def rows(self) -> Sample:
        y = self.inputs.y
        return self.sample(numbers=[y] if y else [], panel=True)

    @once
    def layout(self) -> Layout:
        return layout_of(self.rows)

    @once
    def variables(self) -> list[str]:
        return [name for name in self.table.names if name not in self.rows.table.structure.columns]

    @once
    def shown(self) -> tuple[Label, Vector]:
        if self.inputs.y:
            return self.rows.title(self.inputs.y), self.rows.vector(self.inputs.y)
        for name in self.variables:
            if self.table.columns[name].kind == "number":
                return self.rows.title(name), self.table[name].values[self.rows.rows]
        raise Refusal(Text("The table has no numeric variable to show."), "y")

    def wide(self, values: Vector) -> Matrix:
        self.limit(Text("Entities times periods"), self.layout.cells, MOST_CELLS)
        return self.layout.wide(values)

    @property
    def unit(self) -> int:
        return min(self.inputs.unit, len(self.layout.entities)) - 1

    def history_chart(self, title: Text, *marks: Mark) -> Chart:
        """Every entity's line, with the chosen one picked out."""
        histories, periods = self.wide(self.shown[1]).T, np.arange(len(self.layout.periods))
        entity, name = entity_title(self.rows), self.layout.entities[self.unit]
        chosen = verbatim("@entity @name")(entity=entity, name=name)
        return Chart(
            title,
            Axis(period_title(self.rows), categories=self.layout.periods),
            self.shown[0],
            Line(periods, histories[:MOST_DRAWN], color="muted", faint=True, label=Text("the panel")),
            Line(periods, histories[self.unit], bold=True, label=chosen),
            *marks,
        )

    def clipping_note(self) -> Blocks:
        if max(len(self.layout.entities), len(self.layout.periods)) > MOST_DRAWN:
            note = Text("A large panel is drawn in part: up to @most entities and, on the map, as many periods.")
            yield Note(note(most=MOST_DRAWN))

    @section(Text("Who is observed when"))
    def presence(self) -> Blocks:
        layout = self.layout
        corner = (layout.entity < MOST_DRAWN) & (layout.period < MOST_DRAWN)
        entities, periods = layout.entities[:MOST_DRAWN], layout.periods[:MOST_DRAWN]
        present = np.full((len(entities), len(periods)), np.nan)
        present[layout.entity[corner], layout.period[corner]] = 0
        gaps = np.where(np.isnan(present), 1, np.nan)
        yield Chart(
            Text("The presence map"),
            Axis(period_title(self.rows), categories=periods),
            Axis(entity_title(self.rows), categories=entities),
            Cells(present, "classes", label=Text("observed", context="cell of a panel")),
            Cells(gaps, "classes", color=1, faint=True, label=Text("gap")),
            height=min(90 + 13 * len(entities), 260),
        )
        complete = int(np.count_nonzero(layout.sizes == len(layout.periods)))
        yield Values(
            Value("observations", OBSERVATIONS, layout.n),
            Value("cells", Text(r"Cells $N\cdot T$"), layout.cells),
            Value("complete_entities", Text("Full histories"), complete),
        )
        yield Data(balanced=layout.balanced, gaps=layout.cells - layout.n, sizes=layout.sizes)
        shape = {"N": len(layout.entities), "T": len(layout.periods), "n": layout.n}
        yield Step(Text("Gaps"), r"N\cdot T-n", r"@N\cdot@T-@n", layout.cells - layout.n, **shape)  # type: ignore[arg-type]
        if layout.balanced:
            verdict = Text("The panel is balanced: every entity is observed in every period.")
        else:
            verdict = Text(r"The panel is unbalanced: $n<N\cdot T$, and $T_i$ runs from @least to @most.")
        yield Conclusion(verdict(least=int(layout.sizes.min()), most=int(layout.sizes.max())))
        yield from self.clipping_note()

    @section(Text("A line for each entity"), takes=("unit",))
    def histories(self) -> Blocks:
        yield self.history_chart(Text("The same entities over time"))
        yield Note(Text("A line can be drawn only because the same entity was observed again."))
        yield from self.clipping_note()

    @section(Text("Three dimensions"))
    def dimensions(self) -> Blocks:
        layout, variables = self.layout, len(self.variables)
        yield Values(
            Value("entities", ENTITIES, len(layout.entities)),
            Value("periods", PERIODS, len(layout.periods)),
            Value("variables", Text("Variables", context="how many"), variables),
        )
        note = Text(r"Variables: @names. Cells in all: $@N\cdot@T\cdot@m=@places$.")
        sizes = {"N": len(layout.entities), "T": len(layout.periods), "m": variables}
        names = list(map(self.table.worded, self.variables[:MOST_WIDE_COLUMNS]))
        yield Note(note(names=names or None, places=layout.cells * variables, **sizes))

    @section(Text("Cross-section, series and panel"), takes=("unit", "period"))
    def structures(self) -> Blocks:
        layout, wide = self.layout, self.wide(self.shown[1])
        period = min(self.inputs.period, len(layout.periods)) - 1
        cut = Text("cross-section, @period")(period=layout.periods[period])
        yield self.history_chart(
            Text("One table, three structures"),
            Points(np.full(wide.shape[1], period), wide[period], color=1, label=cut),
        )
        kinds = [Text("Cross-section"), Text("Time series"), Text("Panel")]
        across, along = (int(np.isfinite(values).sum()) for values in (wide[period], wide[:, self.unit]))
        yield Grid(
            Col(Text("Data"), kinds),
            Col(Text("Entities"), [across, 1, len(layout.entities)]),
            Col(Text("Periods"), [1, along, len(layout.periods)]),
        )
        yield Data(cross_section=wide[period], series=wide[:, self.unit])
        drawn = wide[period, :MOST_DRAWN]
        yield Chart(
            Text("The cross-section of @period")(period=layout.periods[period]),
            self.shown[0],
            Axis(categories=layout.entities[:MOST_DRAWN]),
            Bars(np.arange(len(drawn)), drawn, horizontal=True, color=1),
        )

    @section(Text("Long and wide forms"), takes=("unit",))
    def forms(self) -> Blocks:
        layout, (title, values) = self.layout, self.shown
        wide, entities = self.wide(values), layout.entities[:MOST_WIDE_COLUMNS]
        time_title = period_title(self.rows)
        corner = wide[:MOST_DRAWN, :MOST_WIDE_COLUMNS]
        yield Chart(
            Text("Wide form: @variable")(variable=title),
            Axis(entity_title(self.rows), categories=entities),
            Axis(time_title, categories=layout.periods[:MOST_DRAWN]),
            Cells(corner, captions=np.where(np.isnan(corner), np.array(None), corner).tolist()),
            height=min(60 + 22 * len(corner), 330),
        )
        # The long form is read back out of the wide one, so the two show the round trip.
        entity, period = np.nonzero(np.isfinite(wide.T))
        yield Grid(
            Col(entity_title(self.rows), [layout.entities[code] for code in entity.tolist()]),
            Col(time_title, [layout.periods[code] for code in period.tolist()]),
            Col(title, wide[period, entity]),
            title=Text("Long form"),
            highlight=np.flatnonzero(entity[:MOST_WIDE_COLUMNS] == self.unit).tolist(),
        )
        yield Grid(
            Col(time_title, layout.periods),
            *(Col(entity, history) for entity, history in zip(entities, wide.T, strict=False)),
            title=Text("And back to wide"),
        )
        yield Data(wide=wide, entity_names=layout.entities, period_names=layout.periods)
        if len(entities) < len(layout.entities):
            note = Text("The wide form shows the first @count entities.")
            yield Note(note(count=len(entities)))
