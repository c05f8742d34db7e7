"""The tests on offer, and which inputs each of them reads."""

from typing import Literal

from app.calculators.framework import TableInputs, choice, column, number, numbers, significance, slider, tails
from app.calculators.framework.inputs import Condition
from app.stats.hypothesis import Alternative
from app.text import Text

SAMPLES = "group y2 segments"
TESTS = {
    "t-one": (Text("t: one mean"), "mu alternative"),
    "t-paired": (Text("t: paired"), "y2 difference alternative"),
    "t-pooled": (Text("Student: two means"), f"{SAMPLES} difference alternative"),
    "t-welch": (Text("Welch: two means"), f"{SAMPLES} difference alternative"),
    "anova": (Text("ANOVA: several means"), SAMPLES),
    "variance-one": (Text("χ²: one variance"), "sigma alternative"),
    "variance-f": (Text("F: two variances"), f"{SAMPLES} alternative"),
    "bartlett": (Text("Bartlett: variances"), SAMPLES),
    "levene": (Text("Levene: variances"), SAMPLES),
    "chi2-independence": (Text("χ²: independence"), "group"),
    "chi2-fit": (Text("χ²: shares of categories"), "shares"),
    "chi2-normal": (Text("χ²: normality"), "bins"),
    "ks-one": (Text("Kolmogorov–Smirnov: one sample"), "law"),
    "ks-two": (Text("Smirnov: two samples"), SAMPLES),
    "lilliefors": (Text("Lilliefors: normality"), ""),
    "shapiro-wilk": (Text("Shapiro–Wilk: normality"), ""),
    "grubbs": (Text("Grubbs: an outlier"), "alternative"),
    "runs": (Text("Runs: random order"), "alternative"),
    "abbe": (Text("Abbe: random order"), "alternative"),
    "lack-of-fit": (Text("Lack of fit of a line"), "x"),
}
LAWS = {
    "normal": Text("normal", context="goodness of fit"),
    "exponential": Text("exponential", context="goodness of fit"),
    "uniform": Text("uniform"),
}
LAW_PARAMETERS = {"normal": "mu sigma", "exponential": "mu", "uniform": "low high"}


def reads(name: str) -> Condition:
    def condition(inputs: "HypothesisInputs") -> bool:
        of_law = LAW_PARAMETERS[inputs.law] if inputs.test == "ks-one" else ""
        return name in f"{TESTS[inputs.test][1]} {of_law}".split()

    return condition


class HypothesisInputs(TableInputs):
    test: Literal[tuple(TESTS)] = choice(  # type: ignore[valid-type]
        "t-one", Text("Test", context="classical"), {name: title for name, (title, _) in TESTS.items()}
    )
    y: str = column(Text("Variable"), accepts="any")
    group: str | None = column(Text("Groups"), required=False, accepts="group", when=reads("group"))
    y2: str | None = column(Text("Second variable"), required=False, when=reads("y2"))
    segments: int | None = number(None, Text("Or cut the series into parts"), 2, 50, when=reads("segments"))
    x: str = column(Text("Regressor"), when=reads("x"))
    law: Literal["normal", "exponential", "uniform"] = choice(
        "normal", Text("Distribution", context="goodness of fit"), LAWS, when=reads("law")
    )
    mu: float = number(0, Text("Mean under $H_0$"), when=reads("mu"))
    difference: float | None = number(None, Text("Difference under $H_0$"), when=reads("difference"))
    sigma: float = number(1, Text(r"$\sigma$ under $H_0$"), 1e-150, when=reads("sigma"))
    low: float = number(0, Text("Lower end"), when=reads("low"))
    high: float = number(1, Text("Upper end"), when=reads("high"))
    shares: list[float] = numbers(
        [],
        Text("Shares under $H_0$"),
        help=Text("One for each category, in the table's order; equal if left empty."),
        when=reads("shares"),
    )
    bins: int = slider(8, Text("Bins"), 4, 20, typed=(4, 100), when=reads("bins"))
    alternative: Alternative = tails(when=reads("alternative"))
    alpha: float = significance()

    @property
    def hypothesised(self) -> float:
        """A difference has an input of its own, so that the mean typed for another test does not pass for it."""
        return self.difference if self.difference is not None and reads("difference")(self) else self.mu
