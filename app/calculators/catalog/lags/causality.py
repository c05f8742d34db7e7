"""Granger's test, both ways."""

from app.calculators.catalog.lags.model import LagModel, distinct_lags, enough_periods
from app.calculators.common.hypotheses import nested_f
from app.calculators.common.series import Timeline
from app.calculators.framework import (
    Blocks,
    Col,
    Conclusion,
    Data,
    Grid,
    Note,
    Tex,
    section,
    short_p_value,
    test_report,
    test_values,
)
from app.charts import Chart, Line
from app.stats.least_squares import Name
from app.stats.series.distributed_lags import Granger, granger
from app.text import Text, verbatim

SHOWN_PERIODS = 60


class Causality(LagModel):
    @section(Text("Granger's test"))
    def granger(self) -> Blocks:
        y, x = self.name_at(self.inputs.y), self.name_at(self.inputs.x)
        ways, found = [(x, y), (y, x)], self._both_ways(spare=0)
        yield self._both_series()
        yield _table(ways, found, Text("The usual test, for stationary series") if self.wandering else None)
        for key, each in zip(("granger", "granger_reverse"), found, strict=True):
            sums = {"short_rss": each.short_rss, "rss": each.fit.rss}
            yield Data(**{key: test_values(each.test, self.inputs.alpha) | sums})
        if self.wandering:
            note = Text(
                "Not shown to be stationary by Dickey–Fuller's test: @names. So the verdict rests on Toda and "
                "Yamamoto's test, which fits one spare lag, leaves it untested, and holds under a unit root too."
            )
            yield Note(note(names=self.wandering))
            if len(self.both) <= 3 * self.inputs.lags + 4:
                yield Conclusion(Text("There is no verdict: the series are too short for a spare lag."), tone="bad")
                return
            found = self._both_ways(spare=1)
            yield _table(ways, found, Text("With a spare lag"))
            statistics, p_values = [each.test.statistic for each in found], [each.test.p_value for each in found]
            yield Data(toda_yamamoto={"statistics": statistics, "p_values": p_values})
        for key, (cause, effect), each in zip(("forward", "reverse"), ways, found, strict=True):
            yield from self._report(each, f"causality.{key}", cause=cause, effect=effect)
        note = Text(
            "The test is about prediction, not cause: a third factor or expectations can make a series lead. "
            "Its verdict may change with the number of lags."
        )
        yield Note(note)

    def _both_ways(self, spare: int) -> list[Granger]:
        (y, x), lags = self.series, self.inputs.lags
        with distinct_lags(), enough_periods(lags):
            return [granger(y, x, lags, spare), granger(x, y, lags, spare)]

    def _report(self, found: Granger, key: str, **pair: Name) -> Blocks:
        return test_report(
            found.test,
            self.inputs.alpha,
            key=key,
            symbol="F",
            h0=Text("the past of “@cause” does not help to predict “@effect”")(**pair),
            h1=Text("it helps"),
            working=[nested_f(found.short_rss, found.fit.rss, self.inputs.lags, found.fit.df, found.test.statistic)],
            rejected=Text("“@cause” Granger-causes “@effect”.")(**pair),
            kept=Text("No sign that “@cause” Granger-causes “@effect”.")(**pair),
            chart=False,
        )

    def _both_series(self) -> Chart:
        rows = self.both.rows[-SHOWN_PERIODS:]
        timeline, lines = Timeline.of(self.table, self.both.rows), []
        times = timeline.at(range(len(self.both) - len(rows), len(self.both)))
        for color, term in enumerate((self.inputs.y, self.inputs.x)):
            values = self.both.vector(term)
            scores = (values - values.mean()) / values.std()
            lines.append(Line(times, scores[-len(rows) :], color=color, label=self.name_at(term)))
        title = Text("Both series in their last periods")
        return Chart(title, timeline.axis, Text("Standardised value"), *lines, height=190)


def _table(ways: list[tuple[Name, Name]], found: list[Granger], title: Text | None) -> Grid:
    return Grid(
        Col(Text("Direction"), [verbatim("@cause → @effect")(cause=cause, effect=effect) for cause, effect in ways]),
        Col(Tex("F"), [each.test.statistic for each in found]),
        Col(Tex("p"), [short_p_value(each.test.p_value) for each in found], digits=2),
        title=title,
    )
