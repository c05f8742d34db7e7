"""Blocks' words and formulas as HTML. Users' text is escaped wherever it appears."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from numbers import Real

from markupsafe import Markup

from app.calculators.framework import Grid, Numbers, Step
from app.calculators.framework.notation import pieces
from app.charts import Chart, svg
from app.course.mathml import Typesetter
from app.locale import Language
from app.text import DIGITS, Text

SHORT_PART = 44
MOST_LITERALS = 2000
# A name is one token: its own brackets need not be paired, as in “1) yes”.
_TOKEN = re.compile(
    r"\\text\{(?:\\.|[^\\{}])*\}|\\(?:left|right)(?![a-z])\s*(?:\\[a-zA-Z]+|\\?.)|\\[a-zA-Z]+|\\.|.", re.DOTALL
)


@dataclass(frozen=True, slots=True)
class Writer:
    typesetter: Typesetter
    language: Language

    def prose(self, value: object, digits: int = DIGITS) -> Markup:
        if type(value) is str:
            return Markup(escape(value))
        if type(value) is Text and type(value.source) is str and not value.slots:
            return _literal(value, self.typesetter, self.language)
        return _written(value, self.typesetter, self.language, digits)

    def working(self, step: Step) -> Markup:
        """MathML does not wrap, so a line of working is cut into pieces that can."""
        chunks = (chunk for part in step.written(self.language) for chunk in _chunks(part))
        return Markup("".join(self.typesetter.mathml(rf"\displaystyle {chunk}") for chunk in chunks))

    def chart(self, chart: Chart) -> Markup:
        return Markup(svg.figure(chart, self.language))

    def grid(self, grid: Grid) -> Markup:
        shown = grid.shown_rows()
        numeric = [any(isinstance(column.values[row], Real | Numbers) for row in shown[:5]) for column in grid.columns]

        def cells(tag: str, contents: list[object]) -> str:
            return "".join(
                f"<{tag}{' class=number' if right else ''}>{self.prose(content, column.digits)}</{tag}>"
                for content, column, right in zip(contents, grid.columns, numeric, strict=True)
            )

        body = "".join(
            f"<tr{' class=marked' if row in grid.highlight else ''}>"
            f"{cells('td', [column.values[row] for column in grid.columns])}</tr>"
            for row in shown
        )
        totals = ["" if column.total is None else column.total for column in grid.columns]
        foot = f"<tfoot><tr>{cells('td', totals)}</tr></tfoot>" if grid.has_totals else ""
        head = cells("th", [column.title for column in grid.columns]).replace("<th></th>", "<td></td>")
        return Markup(f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody>{foot}</table>")


def _written(value: object, typesetter: Typesetter, language: Language, digits: int = DIGITS) -> Markup:
    parts = pieces(value, language, digits)
    return Markup("".join([typesetter.mathml(part) if is_tex else escape(part) for is_tex, part in parts]))


_literal = lru_cache(MOST_LITERALS)(_written)


def _chunks(tex: str) -> Iterator[str]:
    """Cuts a long formula before each sign, and after each wide space, that stands outside all brackets."""
    start = depth = 0
    previous = "="
    for token in _TOKEN.finditer(tex) if len(tex) > SHORT_PART else ():
        word = token[0]
        if word in ("{", "(", "[", r"\begin") or re.match(r"\\left(?![a-z])", word):
            depth += 1
        elif word in ("}", ")", "]", r"\end") or re.match(r"\\right(?![a-z])", word):
            depth -= 1
        follows_operand = previous not in ("=", "^", "_", r"\approx", r"\cdot", r"\quad", r"\qquad", ",", ";", "\\ ")
        breaks = (word in ("+", "-", "=") and follows_operand) or previous in (r"\quad", r"\qquad")
        if depth == 0 and breaks and token.start() - start > 6 and not word.isspace():
            yield _opened(tex[start : token.start()], start)
            start = token.start()
        previous = previous if word.isspace() else word
    yield _opened(tex[start:], start)


def _opened(chunk: str, start: int) -> str:
    # An empty group keeps a leading sign binary, with its usual spacing.
    return "{}" + chunk if start else chunk
