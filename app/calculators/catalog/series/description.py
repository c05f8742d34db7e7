"""What the series is: its plot, its levels and their spacing."""

import numpy as np

from app.calculators.catalog.series.observed_series import SeriesBase
from app.calculators.common.series import DATE, Timeline
from app.calculators.framework import Blocks, Col, Conclusion, Data, Grid, Note, Step, Tex, Value, Values, section
from app.charts import Chart, Line, Points, Rule
from app.problems import Refusal
from app.stats.moments import moments
from app.text import Text

MOST_DOTS = 60
MOST_GAPS_LISTED = 10


class Description(SeriesBase):
    @section(Text("The series"), main=True)
    def plot(self) -> Blocks:
        kept, whole = self.kept, self.series
        cut, last = len(kept) < len(whole), len(kept) - 1
        yield whole.chart(
            Text("Levels in time order"),
            Line(whole.times[last:], whole.values[last:], color="muted", faint=True) if cut else None,
            Line(kept.times, kept.values),
            Points(kept.times, kept.values) if len(whole) <= MOST_DOTS else None,
        )
        yield Values(
            Value("length", Text("Length $T$"), len(kept)),
            Value("first", Tex("y_1"), kept.values[0]),
            Value("last", Tex("y_T"), kept.values[-1]),
        )
        yield Data(mean=moments(kept.values).mean)
        if kept.timeline.is_dated:
            span = Text("From @first to @last.")
            yield Note(span(first=kept.timeline.caption(0), last=kept.timeline.caption(last)))

    @section(Text("One level"), takes=("t",))
    def level(self) -> Blocks:
        series, t = self.kept, self.inputs.t
        if t > len(series):
            message = Text("There is no level @t: the last is @last.")
            raise Refusal(message(t=t, last=len(series)), "t")
        y, time = series.values, series.times[t - 1]
        yield series.chart(
            Text("Level no. @t")(t=t),
            Line(series.times, y),
            Rule(x=[time]),
            Points([time], [y[t - 1]], color=1, bold=True),
            height=180,
        )
        near = np.arange(max(t - 2, 0), min(t + 1, len(y)))
        yield Grid(
            Col(Tex("t"), near + 1),
            Col(DATE, series.timeline.captions(near)) if series.timeline.is_dated else None,
            Col(Tex("y_t"), y[near]),
            highlight=np.flatnonzero(near == t - 1).tolist(),
        )
        change = y[t - 1] - y[t - 2] if t > 1 else None
        growth = change / y[t - 2] if t > 1 and y[t - 2] > 0 else None
        yield Values(
            Value("level.value", Tex("y_{@t}")(t=t), y[t - 1]),
            Value("level.change", Text("Change"), change),
            Value("level.growth", Text("Growth rate"), growth, percent=True),
        )
        if growth is not None:
            yield Step(
                Text("The growth rate"),
                r"\frac{y_t-y_{t-1}}{y_{t-1}}",
                r"\frac{@now-@before}{@before}",
                growth,
                now=y[t - 1],
                before=y[t - 2],
            )

    @section(Text("Gaps and spacing"))
    def spacing(self) -> Blocks:
        sample, structure = self.sample(numbers=[self.inputs.y]), self.structure
        structure.require_one_series(sample.rows)
        rows = structure.order[np.isin(structure.order, sample.rows)]
        timeline = Timeline.of(self.table, rows)
        steps = structure.clock.steps[rows] - timeline.first
        times, y = timeline.at(steps), sample.compute(sample.expression(self.inputs.y))[rows]
        jumps = np.diff(steps)
        breaks = np.flatnonzero(jumps > 1 + 1e-9)
        middles = (times[breaks] + times[breaks + 1]) / 2
        yield Chart(
            Text("The line breaks at each gap"),
            timeline.axis,
            sample.title(self.inputs.y),
            Line(np.insert(times, breaks + 1, middles), np.insert(y, breaks + 1, np.nan)),
            Points(times, y) if len(y) <= MOST_DOTS else None,
            Rule(x=middles[:100], color="bad", label=Text("gap")) if breaks.size else None,
            height=180,
        )
        if not structure.clock.is_even:
            yield Conclusion(Text("The levels are not equally spaced, and each is taken as one step."), tone="bad")
            return
        if not breaks.size:
            even = Text("The levels follow at equal steps, with no gaps.")
            yield Conclusion(even, tone="good")
            return
        caption = structure.period_name if structure.clock.columns else self.table.place
        yield Grid(
            Col(Text("After"), [caption(row) for row in rows[breaks]], key="gaps.after"),
            Col(Text("comes"), [caption(row) for row in rows[breaks + 1]], key="gaps.before"),
            Col(Text("Steps missing"), jumps[breaks] - 1, key="gaps.missing"),
            most_rows=MOST_GAPS_LISTED,
        )
        uneven = Text(
            "The levels are not equally spaced. Lags and differences across a gap would compare the wrong dates."
        )
        yield Conclusion(uneven, tone="bad")
