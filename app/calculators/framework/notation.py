"""Formulas with the numbers put in, and prose with formulas in it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from app.locale import Language, list_separator
from app.text import DIGITS, UNDEFINED, Slots, Text, format_number, say

MOST_TERMS = 8
MOST_MATRIX_SIDE = 7
MACROS = {name: rf"{{\operatorname{{{name}}}}}" for name in ("cov", "var", "corr", "se", "rank", "tr", "sign")} | {
    "abs": r"\left\lvert #1\right\rvert",
    "norm": r"\left\lVert #1\right\rVert",
}
"""The commands that calculators' formulas use besides TeX's own."""
_SLOT = re.compile(r"@(?:\{(\w+)\}|([a-zA-Z]\w*))", re.ASCII)
_FOLLOWS_OPERATOR = re.compile(r"(?:[-+\d]|\\cdot|\\times|\\pm|\\mp)\s*$")
_PLAIN_NUMBER = str.maketrans({"−": "-", ",": "{,}", "\u202f": r"\,", "∞": r"\infty", UNDEFINED: r"\text{—}"})
_EXPONENT = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_TEXT_ESCAPES = str.maketrans({sign: "\\" + sign for sign in "#$%&_{}"} | {"\\": "∖", "^": "ˆ", "~": "∼", "\n": " "})


@dataclass(frozen=True, slots=True)
class Tex:
    r"""A formula: `Tex(r"\frac{@rss}{@df}")(rss=8.5, df=3)`. A `Text` source holds words, which are translated."""

    source: str | Text
    slots: Mapping[str, object] = field(default_factory=dict, hash=False)

    def __call__(self, **slots: object) -> "Tex":
        return Tex(self.source, {**self.slots, **slots})

    def write(self, language: Language, digits: int = DIGITS) -> str:
        if isinstance(self.source, Text):
            return _fill(self.source.template(language), {**self.slots, **self.source.slots}, language, digits)
        return _fill(self.source, self.slots, language, digits)


@dataclass(frozen=True, slots=True)
class Numbers:
    """Exact numbers beside the phrase that shows them. Each is named, but for the main one, whose name is None."""

    shown: Text | Tex
    parts: Mapping[Text | None, float]


def terms(pattern: str, between: str = "+", **arrays: ArrayLike) -> Tex:
    """A sum written term by term, with dots in the middle of a long one: `terms("(@x-@m)^2", x=x, m=x.mean())`."""
    values = dict(zip(arrays, np.broadcast_arrays(*map(np.atleast_1d, arrays.values())), strict=True))
    count = len(next(iter(values.values())))
    shown = list(range(count)) if count <= MOST_TERMS else [0, 1, -1, count - 1]
    slots = {f"{name}{row}": array[row].item() for name, array in values.items() for row in shown if row >= 0}
    written = [r"\dots" if row < 0 else _SLOT.sub(rf"@{{\1\g<2>{row}}}", pattern) for row in shown]
    return Tex(f" {between} ".join(written), slots)


def to_tex(value: object, language: Language, digits: int = DIGITS) -> str:
    """Numbers, vectors and matrices as TeX. A plain string is a user's text and stays text."""
    if isinstance(value, Tex):
        return value.write(language, digits)
    if isinstance(value, np.ndarray) and value.ndim:
        return _matrix(value.reshape(len(value), -1), language, digits)
    if isinstance(value, list | tuple):
        return rf"{list_separator(language)}\ ".join(to_tex(item, language, digits) for item in value)
    if isinstance(value, np.ndarray):
        value = value.item()
    if value is None or isinstance(value, Real):
        mantissa, _, power = format_number(value, language, digits).partition("·10")
        return mantissa.translate(_PLAIN_NUMBER) + (rf"\cdot10^{{{power.translate(_EXPONENT)}}}" if power else "")
    return rf"\text{{{say(value, language).translate(_TEXT_ESCAPES)}}}"


def _fill(template: str, slots: Mapping[str, object], language: Language, digits: int) -> str:
    def filled(slot: re.Match[str]) -> str:
        value = slots[slot[1] or slot[2]]
        written = to_tex(value, language, digits)
        if not isinstance(value, Real):
            return written
        before, after = template[max(0, slot.start() - 9) : slot.start()], template[slot.end() : slot.end() + 2]
        raised = after.lstrip().startswith("^")
        negative = written.startswith("-")
        if (negative and _FOLLOWS_OPERATOR.search(before)) or (raised and (negative or "^" in written)):
            return f"({written})"
        return f"{{{written}}}" if before.endswith(("^", "_")) else written

    return _SLOT.sub(filled, template)


def _matrix(values: np.ndarray, language: Language, digits: int) -> str:
    def shown(count: int) -> list[int]:
        return list(range(count)) if count <= MOST_MATRIX_SIDE else [0, 1, 2, 3, -1, count - 1]

    def cell(i: int, j: int) -> str:
        if i < 0:
            return r"\vdots"
        return r"\cdots" if j < 0 else to_tex(values[i, j], language, digits)

    columns = shown(values.shape[1])
    rows = [" & ".join(cell(i, j) for j in columns) for i in shown(len(values))]
    return r"\begin{pmatrix}" + r" \\ ".join(rows) + r"\end{pmatrix}"


def pieces(value: object, language: Language, digits: int = DIGITS) -> Iterator[tuple[bool, str]]:
    """Prose as (is it TeX, content) pairs. Only a `Text`'s own `$...$` is math, never what fills its slots."""
    if isinstance(value, Numbers):
        yield from pieces(value.shown, language, digits)
    elif isinstance(value, Tex):
        yield True, value.write(language, digits)
    elif isinstance(value, Text):
        for index, part in enumerate(value.template(language).split("$")):
            if index % 2:
                yield True, _fill(part, value.slots, language, digits)
                continue
            position = 0
            for slot in Slots.pattern.finditer(part) if value.slots else ():
                yield False, part[position : slot.start()]
                yield from pieces(value.slots[slot["named"] or slot["braced"]], language, digits)
                position = slot.end()
            yield False, part[position:]
    elif isinstance(value, Real) and not isinstance(value, bool):
        yield False, format_number(value, language, digits)
    elif isinstance(value, bool | np.bool_):
        yield False, (Text("yes") if value else Text("no")).say(language)
    else:
        yield False, say(value, language)


def plain(value: object, language: Language, digits: int = DIGITS) -> str:
    """Prose for JSON, with formulas left as `$...$`."""
    return "".join(f"${part}$" if is_tex else part for is_tex, part in pieces(value, language, digits))
