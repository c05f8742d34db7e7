"""Words and numbers for a reader. A `Text` is written in English, and put into a language when it is shown."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from string import Template
from typing import NamedTuple

from app.locale import Language, catalogue, decimal_mark

DIGITS = 4
UNDEFINED = "—"


class Slots(Template):
    """`@name` or `@{name}` marks a slot: braces, `$` and `%` already mean something in TeX and prose."""

    delimiter = "@"


class _Recipe(NamedTuple):
    write: Callable[..., str]
    arguments: tuple[Hashable, ...]


@dataclass(frozen=True, slots=True)
class Text:
    """`Text("@n rows")(n=5).say("ru")`. Numbers, lists and other texts can fill the slots.

    The source is a literal, which the catalogues translate. `context` tells apart two uses of the same English.
    """

    source: str | _Recipe
    context: str | None = None
    slots: Mapping[str, object] = field(default_factory=dict, hash=False)

    def __call__(self, **slots: object) -> "Text":
        return Text(self.source, self.context, {**self.slots, **slots})

    def template(self, language: Language) -> str:
        if isinstance(self.source, _Recipe):
            return self.source.write(*self.source.arguments, language)
        if self.context:
            return catalogue(language).pgettext(self.context, self.source)
        return catalogue(language).gettext(self.source)

    def say(self, language: Language) -> str:
        if not self.slots:
            return self.template(language)
        filled = {name: say(value, language) for name, value in self.slots.items()}
        return Slots(self.template(language)).substitute(filled)


def say(value: object, language: Language) -> str:
    """Any value as plain text in the reader's language."""
    if isinstance(value, str):
        return value
    if isinstance(value, Text):
        return value.say(language)
    if value is None or isinstance(value, Real):
        return format_number(value, language)
    if isinstance(value, list | tuple):
        separator = "; " if any(isinstance(item, float) for item in value) else ", "
        return separator.join(say(item, language) for item in value)
    return str(value)


def format_number(value: Real | float | None, language: Language, digits: int = DIGITS) -> str:
    """A number to `digits` significant digits, with its whole part never rounded away."""
    if value is None or math.isnan(value):
        return UNDEFINED
    number = float(value)
    size = abs(number)
    if math.isinf(number):
        written = "∞"
    elif isinstance(value, Integral) or size == 0 or 10 ** (digits - 1) <= size < 1e12:
        written = f"{size:,.0f}".replace(",", "\u202f") if size >= 1e4 else f"{size:.0f}"
    elif 1e-4 <= size < 1e12:
        written = f"{size:.{digits}g}"
    else:
        mantissa, exponent = f"{size:.{digits - 1}e}".split("e")
        power = str(int(exponent)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
        written = f"{float(mantissa):.{digits}g}·10{power}"
    return ("−" if number < 0 else "") + written.replace(".", decimal_mark(language))


def derived(write: Callable[..., str], *arguments: Hashable) -> Text:
    """A text that no catalogue holds: `write(*arguments, language)` gives it."""
    return Text(_Recipe(write, arguments))


def verbatim(pattern: str) -> Text:
    """Slots and signs that are the same in every language: `verbatim("@name ≤ @high")`."""
    return derived(_unchanged, pattern)


def authored(versions: str | Mapping[Language, str]) -> Text:
    """What a course's own files say. A language that they lack gets the first that they have."""
    return verbatim(versions) if isinstance(versions, str) else derived(_version, tuple(versions.items()))


def rounded(value: float, digits: int = DIGITS) -> Text:
    """A number that keeps its own precision wherever it is put."""
    return derived(_to_digits, value, digits)


def counted(count: int, singular: str, plural: str) -> Text:
    """A count with its noun, which never wrap apart: `counted(3, "@n card", "@n cards")`."""
    return derived(_agreeing, int(count), singular, plural)(n=count)


def _unchanged(pattern: str, language: Language) -> str:
    return pattern


def _version(versions: tuple[tuple[Language, str], ...], language: Language) -> str:
    return dict(versions).get(language, versions[0][1] if versions else "")


def _to_digits(value: float, digits: int, language: Language) -> str:
    return format_number(value, language, digits)


def _agreeing(count: int, singular: str, plural: str, language: Language) -> str:
    return catalogue(language).ngettext(singular, plural, count).replace("@n ", "@n\u00a0")
