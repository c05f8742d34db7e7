"""How every hypothesis test is reported: hypotheses, working, critical value, p-value, picture, conclusion."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from app.calculators.framework.blocks import Block, Blocks, Conclusion, Data, Note, Value, Values
from app.calculators.framework.cells import interval, shown_as
from app.calculators.framework.notation import Tex
from app.charts import Axis, Band, Chart, Labels, Line, Mark, Rule
from app.stats.hypothesis import Alternative, Distribution, HypothesisTest
from app.text import Text, verbatim

Bounds = tuple[float | None, float | None]

P_VALUE = Text("p-value")
DENSITY_TITLES = {
    "normal": Text("Standard normal distribution"),
    "t": Text("Student's distribution, df = @df"),
    "chi2": Text("χ² distribution, df = @df"),
    "f": Text("F distribution, df = (@df)"),
}


def null_symbol(null: Distribution) -> Tex:
    source = {"normal": "N(0,1)", "t": "t_{@df}", "chi2": r"\chi^2_{@df}", "f": "F_{@df}"}[null.family]
    return Tex(source)(df=list(null.df))


def _bounds(test: HypothesisTest, alpha: float, critical: Bounds | None) -> Bounds:
    return critical or (test.null.critical(alpha, test.alternative) if test.null else (None, None))


def test_values(test: HypothesisTest, alpha: float, critical: Bounds | None = None) -> dict[str, object]:
    """A test's numbers under the names that the API gives to every test."""
    lower, upper = _bounds(test, alpha, critical)
    return {
        "statistic": test.statistic,
        "df": list(test.null.df) if test.null else [],
        "p_value": test.p_value,
        "critical_lower": lower,
        "critical_upper": upper,
        "rejected": bool(test.p_value < alpha),
    }


def test_report(
    test: HypothesisTest,
    alpha: float,
    *,
    key: str | None,
    symbol: str,
    h0: Text | Tex,
    h1: Text | Tex,
    rejected: Text,
    kept: Text,
    working: Sequence[Block] = (),
    critical: Bounds | None = None,
    chart: bool = True,
    chart_first: bool = False,
) -> Blocks:
    """`rejected` and `kept` say what each verdict means here. Give `critical` for a statistic with its own law."""
    bounds = _bounds(test, alpha, critical)
    found = test_values(test, alpha, bounds)
    picture = [density_chart(test.null, alpha, test.alternative, test.statistic)] if chart and test.null else []
    yield Data(**({key: found} if key else found))
    if chart_first:
        yield from picture
    yield Note(Text("$H_0$: @h0; $H_1$: @h1.")(h0=h0, h1=h1))
    yield from working
    critical_title = Text("Critical value")
    if test.null:
        critical_title = Text("Critical @law")(law=null_symbol(test.null))
    yield Values(
        Value(None, Text("Statistic @symbol")(symbol=Tex(symbol)), test.statistic),
        Value(None, critical_title, _bounds_shown(bounds)) if bounds != (None, None) else None,
        Value(None, P_VALUE, test.p_value if test.p_value > 0 else shown_as(0, Tex("<10^{-300}"))),
    )
    if not chart_first:
        yield from picture
    if math.isnan(test.p_value):
        yield Conclusion(Text("The test is undefined for these data."))
    elif found["rejected"]:
        verdict = Text(r"$p<\alpha=@alpha$, so $H_0$ is rejected. @why")
        yield Conclusion(verdict(alpha=alpha, why=rejected))
    else:
        verdict = Text(r"$p\ge\alpha=@alpha$, so $H_0$ is not rejected. @why")
        yield Conclusion(verdict(alpha=alpha, why=kept))


def _bounds_shown(bounds: Bounds) -> object:
    lower, upper = bounds
    if lower is None or upper is None:
        return upper if lower is None else lower
    return interval(lower, upper, verbatim("±@bound")(bound=upper) if math.isclose(-lower, upper) else None)


def density_chart(
    null: Distribution, alpha: float, alternative: Alternative, statistic: float | None = None, shade_p: bool = False
) -> Chart:
    """The density under the null, with the rejection region and, if asked, the p-value's area."""
    lower, upper = null.critical(alpha, alternative)
    right = max(null.upper_quantile(0.004), 1.15 * abs(upper or lower or 0))
    observed = statistic if statistic is not None and math.isfinite(statistic) else None
    if observed is not None:
        right = max(right, min(1.1 * abs(observed), 2.5 * right))
    left = -right if null.symmetric else right / 400

    def area(start: float, end: float, **style: Any) -> Band:
        x = np.linspace(np.clip(start, left, right), np.clip(end, left, right), 40)
        return Band(x, 0, null.density(x), **style)

    def tail_areas(bounds: Bounds, **style: Any) -> list[Mark]:
        spans = [(left, bounds[0]), (bounds[1], right)]
        return [area(start, end, **style) for start, end in spans if start is not None and end is not None]

    x = np.linspace(left, right, 140)
    density = null.density(x)
    top = 1.15 * float(density[6:].max())
    region = Text("rejection region, α = @alpha")(alpha=alpha)
    if observed is not None and shade_p:
        p_value = float(null.p_value(observed, alternative))
        marks = tail_areas(null.critical(max(p_value, 1e-300), alternative), bold=True, label=P_VALUE)
        bounds = [bound for bound in (lower, upper) if bound is not None]
        marks.append(Rule(x=bounds, color="bad", label=Text("critical value")))
    else:
        marks = tail_areas((lower, upper), color="bad", bold=True, label=region)
    marks.append(Line(x, density))
    if observed is not None:
        at = min(max(observed, left), right)
        if at == observed:
            caption = "@value"
            marks.append(Rule(x=at, color="ink", dashed=False, label=Text("observed")))
        else:
            caption = "@value →" if observed > at else "← @value"
        marks.append(
            Labels(
                [at],
                [top * 0.93],
                [verbatim(caption)(value=observed)],
                "left" if 2 * at > left + right else "right",
            )
        )
    return Chart(
        DENSITY_TITLES[null.family](df=list(null.df)),
        Axis(Text("Value of the statistic"), (left if null.symmetric else 0, right)),
        Axis(Text("Density"), (0, top)),
        *marks,
        height=175,
    )
