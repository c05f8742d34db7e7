from typing import ClassVar

import numpy as np

from app.calculators.common.correlograms import by_lag, correlation_chart, ljung_box_report
from app.calculators.common.series import (
    DATE,
    SEASON,
    SERIES,
    SeasonalInputs,
    SeriesCalculator,
    mean_steps,
    moving_average_steps,
)
from app.calculators.framework import (
    Blocks,
    Col,
    Grid,
    Limits,
    Note,
    Step,
    Tex,
    Topic,
    Value,
    Values,
    choice,
    once,
    section,
    significance,
    slider,
    terms,
)
from app.charts import Axis, Bars, Chart, Line, Rule
from app.stats.series.autocorrelation import Correlogram, correlogram, usual_lags
from app.stats.series.decomposition import Decomposition, Model, decompose
from app.text import Text

TREND = Text("trend")
REMAINDER = Text("Remainder")
STAGES = (
    Text("1. The series as it is"),
    Text("2. Smoothed over a full cycle: the trend"),
    Text("3. With the trend removed"),
    Text("4. With the season removed too"),
    Text("5. Autocorrelations of what is left"),
)


class DecomposeInputs(SeasonalInputs):
    model: Model = choice(
        "additive",
        Text("Model"),
        {"additive": Text("additive"), "multiplicative": Text("multiplicative")},
    )
    stage: int = slider(1, Text("Step of the analysis"), 1, len(STAGES))
    alpha: float = significance()


class Decompose(SeriesCalculator[DecomposeInputs]):
    """The classical decomposition of R and statsmodels. The trend is a centred moving average over one period, with
    half weights at the ends of an even one, and it includes any cycle. Seasonal terms sum to zero, or average one.

    `seasonal_figure` starts with the first season of the year when the dates give one, and otherwise with the first
    row's. It needs two full periods with no gaps, and the multiplicative model needs positive values.
    """

    name = "decompose"
    topic = Topic.SERIES
    title = Text("Trend and season")
    summary = Text("Split a series into trend, seasonal pattern and remainder, as a sum or as a product.")
    example: ClassVar = {"data": "ice-cream.csv", "y": "sales"}
    outline = ("components", "trend", "season", "remainder", "stages", "by-date")
    opens = ("components", "season")
    controls = ("y", "model")
    leads_to = ("series", "forecast")
    limits = Limits(rows=50_000)

    @once
    def parts(self) -> Decomposition:
        return decompose(self.series.values, self.period, self.inputs.model, self.inputs.y)

    @property
    def additive(self) -> bool:
        return self.inputs.model == "additive"

    @property
    def neutral(self) -> float:
        return 0.0 if self.additive else 1.0

    @section(Text("The decomposition"))
    def components(self) -> Blocks:
        series, parts, first = self.series, self.parts, self.period // 2
        sign = "+" if self.additive else "×"
        fitted = parts.trend + parts.seasonal if self.additive else parts.trend * parts.seasonal
        yield series.chart(
            Text("The series and its systematic part"),
            Line(series.times, series.values, color="muted", label=SERIES),
            Line(series.times, fitted, label=Text("trend @sign season")(sign=sign)),
            Line(series.times, parts.trend, color=1, label=TREND),
        )
        yield Values(
            Value("seasonal_high", Tex(r"\max\widehat S_t"), parts.figure.max()),
            Value("seasonal_low", Tex(r"\min\widehat S_t"), parts.figure.min()),
            Value(
                "unexplained",
                Text("Typical error"),
                np.sqrt(np.nanmean((series.values - fitted) ** 2)) if self._has_remainder() else 0.0,
                digits=3,
            ),
        )
        operator = "+" if self.additive else r"\cdot "
        yield Step(
            Text("One level, taken apart"),
            "y_{@t}",
            operator.join([r"\widehat T_{@t}", r"\widehat S_{@t}", "e_{@t}"]),
            operator.join(["@trend", "@season", "@rest"]),
            series.values[first],
            t=first + 1,
            trend=parts.trend[first],
            season=parts.seasonal[first],
            rest=parts.remainder[first],
        )

    def _has_remainder(self) -> bool:
        return bool(np.nanmax(np.abs(self.parts.remainder - self.neutral)))

    @section(Text("The trend"))
    def trend(self) -> Blocks:
        series, parts = self.series, self.parts
        yield series.chart(
            Text("The series without its season"),
            Line(series.times, parts.adjusted, label=Text("seasonally adjusted")),
            Line(series.times, parts.trend, color=1, label=TREND),
        )
        yield from moving_average_steps(r"\widehat T", series.values, self.period, parts.trend[self.period // 2])
        yield Note(
            Text("Each season has equal weight, so the pattern cancels. Half a period at each end has no trend value.")
        )

    @section(Text("The seasonal pattern"))
    def season(self) -> Blocks:
        parts, (order, names) = self.parts, self.series.timeline.seasons(self.period)
        figure = parts.figure[order]
        yield Chart(
            Text("What each season adds") if self.additive else Text("Seasonal indices"),
            Axis(SEASON, categories=names),
            self.series.title if self.additive else Text("Ratio to the trend"),
            Bars(np.arange(self.period), figure - self.neutral, base=self.neutral),
            height=180,
        )
        peak = int(figure.argmax())
        deviations = parts.detrended[order[peak] :: self.period]
        deviations = deviations[~np.isnan(deviations)]
        detrended = r"y_t-\widehat T_t" if self.additive else r"y_t/\widehat T_t"
        raw = parts.raw_figure[order[peak]]
        title = Text("The mean of @what in the top season, @name")
        named = title(what=Tex(detrended), name=names[peak])
        yield from mean_steps(named, Tex("m"), terms("@d", d=deviations), len(deviations), raw)
        yield Step(
            Text("Centred by the mean over all seasons"),
            r"\widehat S",
            r"m-\overline m" if self.additive else r"m/\overline m",
            "@raw-@mean" if self.additive else "@raw/@mean",
            figure[peak],
            raw=raw,
            mean=parts.raw_figure.mean(),
        )
        total = 0 if self.additive else self.period
        yield Grid(Col(SEASON, names, total=Text("Sum")), Col(Tex(r"\widehat S"), figure, "seasonal_figure", total))

    @section(Text("The remainder"))
    def remainder(self) -> Blocks:
        yield self._detrended_chart(Text("What trend and season leave"), True)
        found = self._remainder_correlogram()
        yield correlation_chart(
            Text("Autocorrelations of the remainder"),
            found.noise_bound(self.inputs.alpha),
            by_lag(found.acf),
        )
        yield from ljung_box_report(found, self.inputs.alpha)
        yield Note(
            Text(
                "Subtracting a moving average itself makes the remainder autocorrelated, so this test rejects too "
                "often. Trust large peaks at the seasonal lag more than the p-value."
            )
        )

    @section(Text("The analysis step by step"), takes=("stage",))
    def stages(self) -> Blocks:
        series, parts, stage = self.series, self.parts, self.inputs.stage
        title = STAGES[stage - 1]
        if stage <= 2:
            smooth = Line(series.times, parts.trend, color=1, bold=True, label=TREND) if stage == 2 else None
            yield series.chart(title, Line(series.times, series.values, label=SERIES), smooth)
        elif stage <= 4:
            yield self._detrended_chart(title, stage == 4)
        else:
            found = self._remainder_correlogram()
            yield correlation_chart(title, found.noise_bound(self.inputs.alpha), by_lag(found.acf))
        scale = 1.0 if self.additive else series.values.mean()
        spreads = [series.values.std() / scale, np.nanstd(parts.detrended), np.nanstd(parts.remainder)]
        titles = [Text("Spread of $y$"), Text("Detrended"), Text("Remainder")]
        yield Values(
            *(
                Value(f"spreads.{key}", name, spread, percent=not self.additive, digits=3)
                for key, name, spread in zip(("series", "detrended", "remainder"), titles, spreads, strict=True)
            )
        )

    @section(Text("Every component by date"))
    def by_date(self) -> Blocks:
        series, parts = self.series, self.parts
        yield Grid(
            Col(DATE if series.timeline.is_dated else Tex("t"), series.timeline.captions(range(len(series)))),
            Col(Tex("y_t"), series.values),
            Col(Tex(r"\widehat T_t"), parts.trend, "trend"),
            Col(Tex(r"\widehat S_t"), parts.seasonal, "seasonal"),
            Col(Tex("e_t"), parts.remainder, "remainder"),
            Col(Text("Adjusted", context="seasonally"), parts.adjusted, "adjusted"),
        )

    def _detrended_chart(self, title: Text, without_season: bool) -> Chart:
        values = self.parts.remainder if without_season else self.parts.detrended
        unit = None if self.additive else Text("Ratio")
        return self.series.chart(title, Rule(y=[self.neutral]), Line(self.series.times, values, color=2), y=unit)

    def _remainder_correlogram(self) -> Correlogram:
        rest = self.parts.remainder[~np.isnan(self.parts.remainder)]
        return correlogram(rest, usual_lags(len(rest), self.period), REMAINDER)
