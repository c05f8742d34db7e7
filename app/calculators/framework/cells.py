"""Numbers that a page shows as one phrase, such as 1.46 (0.42), and a spreadsheet holds in a cell each."""

import math

from app.calculators.framework.notation import Numbers, Tex
from app.tables.writer import Share
from app.text import Text, rounded, verbatim

SMALLEST_P_IN_TABLE = 0.001
LOWER = Text("lower bound")
UPPER = Text("upper bound")


def shown_as(number: float, shown: Text | Tex) -> Numbers:
    return Numbers(shown, {None: number})


def short_p_value(p_value: float) -> Numbers | float:
    return shown_as(p_value, Text("<0.001")) if p_value < SMALLEST_P_IN_TABLE else p_value


def percentage(share: float) -> Numbers | float:
    return shown_as(Share(share), Text("@share%")(share=100 * float(share))) if math.isfinite(share) else share


def with_error(estimate: float, error: float) -> Numbers:
    shown = verbatim("@value (@error)")(value=rounded(estimate), error=rounded(error, 2))
    return Numbers(shown, {None: estimate, Text("standard error"): error})


def interval(lower: float, upper: float, shown: Text | Tex | None = None) -> Numbers:
    return Numbers(shown or verbatim("@lower; @upper")(lower=lower, upper=upper), {LOWER: lower, UPPER: upper})


def out_of(count: int, total: int) -> Numbers:
    return Numbers(Text("@some of @all")(some=count, all=total), {None: count, Text("out of"): total})
