"""The periods' effects, and the test of whether they are needed."""

import numpy as np

from app.calculators.catalog.panel.model import PanelBase
from app.calculators.common.hypotheses import nested_f
from app.calculators.common.panels import period_title
from app.calculators.framework import Blocks, Col, Grid, Note, Step, Tex, section, test_report
from app.charts import Axis, Bars, Chart
from app.text import Text


class TimeEffects(PanelBase):
    @section(Text("The periods' effects"), switch="time_effects")
    def period_effects(self) -> Blocks:
        effects, periods = self.two_way.time_effects, self.layout.periods
        yield Chart(
            Text("Each period's shift, common to all entities"),
            Axis(period_title(self.rows), categories=periods),
            Text("Estimated effect"),
            Bars(np.arange(len(periods)), effects),
            height=200,
        )
        model = r"\mu_i+\lambda_t+x_{it}^T\beta+\varepsilon_{it}"
        base = Text("The effect of “@period” is set to zero, and the others are measured from it.")
        yield Step(None, "y_{it}", model, meaning=base(period=periods[0]))
        yield Grid(Col(period_title(self.rows), periods), Col(Tex(r"\widehat\lambda_t"), effects, key="period_effects"))
        if not self.two_way.is_connected:
            note = Text(
                "No entity links some of the periods to the rest. Each such group is measured from its own first "
                "period (@periods), so effects cannot be compared across groups. The slopes are not affected."
            )
            yield Note(note(periods=[periods[at] for at in np.unique(self.two_way.base_of_period)]))

    @section(Text("F test: are time effects needed?"), switch="time_effects")
    def time_f(self) -> Blocks:
        panel = self.two_way
        test, (rss, df), (short, short_df) = panel.time_f_test(), panel.within_residuals, panel.one_way.within_residuals
        title = Text("FE without the time effects against FE with them")
        yield from test_report(
            test,
            self.inputs.alpha,
            key="time_f",
            symbol="F",
            h0=Tex(r"\lambda_1=\dots=\lambda_T"),
            h1=Text("not all are equal"),
            working=[nested_f(short, rss, short_df - df, df, test.statistic, title)],
            rejected=Text("The periods differ: keep the time effects."),
            kept=Text("There is no sign of time effects."),
        )
