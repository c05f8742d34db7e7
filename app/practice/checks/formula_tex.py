"""A typed formula as a textbook would print it, so that its author sees how it was understood."""

from collections.abc import Mapping

from app.calculators.framework.notation import to_tex
from app.locale import Language
from app.tables.expression import Expression

_AROUND = {"sqrt": r"\sqrt{%s}", "abs": r"\left|%s\right|", "exp": r"e^{%s}", "mean": r"\overline{%s}"}
_BEFORE = {"log": r"\ln", "log2": r"\log_2", "log10": r"\lg", "min": r"\min", "max": r"\max", "diff": r"\Delta"}
_LOOSE = ("+", "-", "negate")
_WHOLE = ("name", "number", "abs")


def formula_tex(formula: Expression, symbols: Mapping[str, str], language: Language) -> str:
    def bracketed(part: Expression, is_needed: bool) -> str:
        return rf"\left({written(part)}\right)" if is_needed else written(part)

    def on_one_line(part: Expression) -> str:
        """Fractions that are stacked are too small to read, and their main bar looks like the others."""
        if part.operation != "/":
            return written(part)
        over, under = part.operands
        is_whole = under.operation in (*_WHOLE, "^", "sqrt")
        return f"{bracketed(over, _reaches_on(over))}/{bracketed(under, not is_whole)}"

    def written(part: Expression) -> str:
        if part.operation == "name":
            return symbols[part.name]
        if part.operation == "number":
            return {"pi": r"\pi", "e": "e"}.get(part.text) or to_tex(part.number, language, 12)
        first, last = part.operands[0], part.operands[-1]
        match part.operation:
            case "+" | "-":
                encloses = last.operation in (_LOOSE if part.operation == "-" else ("negate",))
                return f"{written(first)}{part.operation}{bracketed(last, encloses)}"
            case "negate":
                return f"-{bracketed(first, first.operation in _LOOSE)}"
            case "*":
                left, right = bracketed(first, _reaches_on(first)), bracketed(last, last.operation in _LOOSE)
                return left + (r"\cdot " if right.lstrip("{")[0].isdigit() or last.operation == "/" else r"\,") + right
            case "/":
                return rf"\frac{{{on_one_line(first)}}}{{{on_one_line(last)}}}"
            case "^":
                return f"{{{bracketed(first, first.operation not in (*_WHOLE, 'mean'))}}}^{{{written(last)}}}"
            case "sum":
                return rf"\sum {bracketed(first, first.operation in _LOOSE)}"
            case function if function in _AROUND:
                return _AROUND[function] % written(first)
            case function if function in _BEFORE:
                return f"{_BEFORE[function]} {bracketed(first, first.operation not in (*_WHOLE, '/'))}"
            case function:
                return rf"\operatorname{{{function}}}{bracketed(first, True)}"

    return written(formula)


def _reaches_on(factor: Expression) -> bool:
    """Whether a factor that is written after this one would seem a part of it."""
    if factor.operation == "*":
        return factor.operands[1].operation in ("sum", *_BEFORE)
    return factor.operation in ("+", "-", "sum", *_BEFORE)
