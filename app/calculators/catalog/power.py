"""Errors of both kinds, power and sample size, for the test of one mean."""

import math

import numpy as np

from app.calculators.framework import (
    Blocks,
    Calculator,
    Conclusion,
    Data,
    Inputs,
    Note,
    Step,
    Tex,
    Topic,
    Value,
    Values,
    once,
    section,
    significance,
    slider,
    tails,
)
from app.charts import Axis, Band, Chart, Labels, Line, Mark, Points, Rule
from app.stats.hypothesis import NORMAL, Alternative
from app.stats.samples.power import needed_size, t_power, z_miss, z_power
from app.text import Text

POWER = Text("Power")
POWER_AXIS = Axis(POWER, (0, 1.03), percent=True)
T_TEST = Text("By t test")
NORMAL_REACH = 3.6


class PowerInputs(Inputs):
    effect: float = slider(
        0.5,
        Text("Effect $d$"),
        *(-1, 1, 0.05),
        typed=(-100, 100),
        help=Text(r"$d=(\mu-\mu_0)/\sigma$: the true difference in standard deviations."),
    )
    n: int = slider(25, Text("Sample size $n$"), 2, 200, typed=(2, 10**8))
    alpha: float = significance()
    alternative: Alternative = tails()
    target: float = slider(0.8, Text("Desired power"), 0.55, 0.99, 0.01, typed=(0.51, 0.9999))


def area(low: float, high: float, centre: float, color: int, label: str) -> Mark | None:
    """The part of a unit normal density about `centre` that lies between two bounds."""
    low, high = max(low, centre - NORMAL_REACH), min(high, centre + NORMAL_REACH)
    x = np.linspace(low, high, 50)
    return Band(x, 0, NORMAL.density(x - centre), color=color, bold=True, label=label) if low < high else None


class Power(Calculator[PowerInputs]):
    """The test is the z test of one normal mean, and `effect` is in standard deviations.

    A two-sided test counts rejections in both tails. `t_power` and `t_needed_n` are for the t test, which estimates
    the standard deviation; they are what R's `power.t.test(strict = TRUE)` computes for one sample.
    """

    name = "power"
    topic = Topic.STATISTICS
    title = Text("The power of a test")
    summary = Text("False alarms against missed effects, and how large a sample must be.")
    outline = ("errors", "curve", "sample-size")
    opens = ("errors", "sample-size")
    controls = ("effect", "n", "alpha")

    @once
    def power(self) -> float:
        return float(z_power(self.inputs.effect, self.inputs.n, self.inputs.alpha, self.inputs.alternative))

    @section(Text("Two kinds of error"))
    def errors(self) -> Blocks:
        effect, n, alpha, side = self.inputs.effect, self.inputs.n, self.inputs.alpha, self.inputs.alternative
        shift, beta, (lower, upper) = (
            effect * math.sqrt(n),
            z_miss(effect, n, alpha, side),
            NORMAL.critical(alpha, side),
        )
        low, high = -math.inf if lower is None else lower, math.inf if upper is None else upper
        offsets = np.linspace(-NORMAL_REACH, NORMAL_REACH, 80)
        yield Chart(
            Text("The statistic under each hypothesis"),
            Text("Statistic z"),
            Axis(Text("Density"), (0, 0.47)),
            area(low, high, shift, 0, "β"),
            area(-math.inf, low, 0, 1, "α"),
            area(high, math.inf, 0, 1, "α"),
            Line(offsets, NORMAL.density(offsets), color=1),
            Line(offsets + shift, NORMAL.density(offsets)),
            Rule(x=[low, high], color="ink", label=Text("critical value")),
            Labels([0, shift], [0.4, 0.4], ["H₀", "H₁"]),
            height=190,
        )
        yield Values(
            Value("alpha", Text(r"False alarm $\alpha$"), alpha),
            Value("beta", Text(r"Miss $\beta$"), beta, digits=3),
            Value("power", POWER, self.power, digits=3),
        )
        yield Data(shift=shift, critical_lower=lower, critical_upper=upper)
        yield Step(
            Text("The centre of the statistic under $H_1$"),
            *(r"d\sqrt n", r"@d\sqrt{@n}", shift),
            d=effect,
            n=n,
        )
        critical = r"z^{\alpha/2}" if side == "two-sided" else r"z^{\alpha}"
        signs = {"two-sided": ("", "-"), "greater": ("",), "less": ("-",)}[side]
        bound = min(-low, high)
        yield Step(
            POWER,
            r"1-\beta",
            " + ".join(rf"\Phi({sign}d\sqrt n-{critical})" for sign in signs),
            " + ".join(rf"\Phi({sign}@shift-@bound)" for sign in signs),
            self.power,
            shift=shift,
            bound=bound,
        )
        verdict = Text(
            "If $H_0$ is true, @alarms% of samples reject it. If the effect is @effect, @found% of samples do."
        )
        yield Conclusion(verdict(alarms=100 * alpha, effect=effect, found=round(100 * self.power, 1)))

    @section(Text("Power curve"))
    def curve(self) -> Blocks:
        effect, n, alpha, side = self.inputs.effect, self.inputs.n, self.inputs.alpha, self.inputs.alternative
        effects = np.linspace(-1, 1, 121) * (max(1, 1.1 * abs(effect)) if n <= 200 else max(6 / n**0.5, abs(effect)))
        yield Chart(
            Text("Power against the true effect"),
            Text("Effect d, standard deviations"),
            POWER_AXIS,
            Rule(y=alpha, color=1, label="α"),
            Line(effects, z_power(effects, n, alpha, side), label=f"n = {n}"),
            Line(effects, z_power(effects, 4 * n, alpha, side), color=2, dashed=True, label=f"n = {4 * n}"),
            Points([effect], [self.power], color="ink", bold=True),
            height=190,
        )
        yield Values(
            Value(None, Tex(r"\alpha"), alpha),
            Value(None, POWER, self.power, digits=3),
            Value("t_power", T_TEST, t_power(effect, n, alpha, side), digits=3),
        )
        yield Conclusion(
            Text(
                r"The curve never dips below $\alpha$: the test is unbiased. As $n$ grows it rises to 1 for every "
                "non-zero effect: the test is consistent."
            )
            if side == "two-sided"
            else Text(
                r"On the other side of zero the power is below $\alpha$ and falls with $n$: against a two-sided "
                "alternative this test is biased and inconsistent."
            )
        )

    @section(Text("The sample size needed"), takes=("target",))
    def sample_size(self) -> Blocks:
        effect, alpha, side, target = self.inputs.effect, self.inputs.alpha, self.inputs.alternative, self.inputs.target
        needed, t_needed = (needed_size(power, effect, target, alpha, side) for power in (z_power, t_power))
        sizes = np.linspace(1, 1.2 * max(200, needed or 0, self.inputs.n), 120)
        yield Chart(
            Text("Power against the sample size"),
            Text("Sample size n"),
            POWER_AXIS,
            Rule(x=needed or (), y=target, label=Text("desired power")),
            Line(sizes, z_power(effect, sizes, alpha, side)),
            Points(
                [self.inputs.n],
                [self.power],
                color="ink",
                bold=True,
                label=Text("this sample", context="planning a study"),
            ),
            height=190,
        )
        yield Values(
            Value(None, POWER, self.power, digits=3),
            Value("needed_n", Text("$n$ needed"), needed),
            Value("t_needed_n", T_TEST, t_needed),
        )
        if needed is None:
            yield Conclusion(
                Text(
                    "No sample of up to a billion is enough: the effect is nil, or lies on the other side from the "
                    "alternative."
                ),
                tone="bad",
            )
            return
        critical, margin = NORMAL.upper_quantile(alpha / (1 + (side == "two-sided"))), NORMAL.lower_quantile(target)
        level = r"\alpha/2" if side == "two-sided" else r"\alpha"
        yield Data(formula_n=((critical + margin) / effect) ** 2)
        yield Step(
            None,
            *("n", rf"\ge\left(\frac{{z^{{{level}}}+z^{{\beta}}}}d\right)^2"),
            *(r"\left(\frac{@critical+@margin}{@d}\right)^2", ((critical + margin) / effect) ** 2),
            critical=critical,
            margin=margin,
            d=effect,
        )
        yield Note(
            Text(
                "Halving the effect takes four times the sample. The t test needs a little more, since it estimates "
                "the standard deviation too."
            )
        )
