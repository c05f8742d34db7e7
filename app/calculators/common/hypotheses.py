"""Formulas that many tests share: the two hypotheses about a parameter, and the F of nested models."""

from app.calculators.framework import Step, Tex
from app.stats.hypothesis import Alternative
from app.text import Text

RELATIONS = {"two-sided": r"\ne", "less": "<", "greater": ">"}


def hypotheses(parameter: str, value: float | Tex, alternative: Alternative) -> tuple[Tex, Tex]:
    return Tex(f"{parameter}=@value")(value=value), Tex(f"{parameter}{RELATIONS[alternative]} @value")(value=value)


def nested_f(
    short: float, long: float, restrictions: int, df: int, statistic: float, title: Text | None = None
) -> Step:
    numbers = Tex(r"\frac{(@short-@rss)/@q}{@rss/@df}")(short=short, rss=long, q=restrictions, df=df)
    return Step(title, "F", r"\frac{(RSS_R-RSS)/q}{RSS/df}", numbers, statistic)
