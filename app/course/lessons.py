"""What a lesson adds to Markdown: `::try`, `::card` and `::teaches` lines, and `{{ }}` numbers from its calculators."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from app.course.formulas import prose_only
from app.locale import Language
from app.text import DIGITS, format_number

_EMBED = re.compile(r"^::(\w*) *(.*)$", re.MULTILINE)
_NUMBER = re.compile(r"\{\{ *+((?: *+[^{}|\n ])*+) *+(?:\| *+([1-9]) *+)?\}\}")


@dataclass(frozen=True, slots=True)
class Embed:
    kind: str
    name: str

    @property
    def names(self) -> list[str]:
        """`::teaches` may name several cards."""
        return self.name.replace(",", " ").split()

    @property
    def anchor(self) -> str:
        return f"{'check' if self.kind == 'card' else self.kind}-{self.names[0] if self.names else ''}"


def find_embeds(source: str) -> Iterator[tuple[re.Match[str], Embed]]:
    return ((line, Embed(line[1], line[2].strip())) for line in _EMBED.finditer(prose_only(source)))


def split_lesson(source: str) -> list[str | Embed]:
    parts: list[str | Embed] = []
    start = 0
    for line, embed in find_embeds(source):
        parts += [source[start : line.start()].strip("\n"), embed]
        start = line.end()
    return [part for part in [*parts, source[start:].strip("\n")] if part]


def find_numbers(source: str) -> Iterator[re.Match[str]]:
    return _NUMBER.finditer(prose_only(source))


def fill_numbers(source: str, number_at: Callable[[str], float | None], language: Language) -> str:
    """`{{ path }}` is written as the calculator writes it, and `{{ path | 2 }}` to two significant digits."""
    return replace_numbers(source, lambda place: format_number(number_at(place[1]), language, int(place[2] or DIGITS)))


def replace_numbers(source: str, replacement: Callable[[re.Match[str]], str]) -> str:
    pieces, start = [], 0
    for place in find_numbers(source):
        pieces += [source[start : place.start()], replacement(place)]
        start = place.end()
    return "".join(pieces) + source[start:]
