"""The two hypotheses about a parameter, written as formulas."""

from app.calculators.framework import Tex
from app.stats.hypothesis import Alternative

RELATIONS = {"two-sided": r"\ne", "less": "<", "greater": ">"}


def hypotheses(parameter: str, value: float | Tex, alternative: Alternative) -> tuple[Tex, Tex]:
    return Tex(f"{parameter}=@value")(value=value), Tex(f"{parameter}{RELATIONS[alternative]} @value")(value=value)
