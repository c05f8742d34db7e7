"""A card's `/// check` blocks: the wording of questions that the product marks."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from app.course.faults import BrokenFile
from app.course.formulas import prose_only
from app.course.points import key_of
from app.locale import Language
from app.text import Text

CheckKind = Literal["choice", "order", "formula", "reading"]

MOST_OPTIONS = 10
# The Cyrillic х is what a Russian keyboard gives.
_OPTION = re.compile(r"^ {0,3}[-*+•–—][^\S\n]*\[ ?(?P<tick>[?xXхХ]?) ?\](?!\()", re.MULTILINE)
_STEP = re.compile(r"^\d{1,2}[.)](?P<tick>)[^\S\n]", re.MULTILINE)
_EXPLANATION = re.compile(r"^=>", re.MULTILINE)
# With spaces round it or, if the option has no other, without: an explanation left in its option gives the answer away.
_BAR = re.compile(r"(?<=\s)\|(?=\s|$)")
_NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,59}")


@dataclass(frozen=True, slots=True)
class Option:
    """A choice, or a step to put in order."""

    text: str
    explanation: str


@dataclass(frozen=True, slots=True)
class CheckText:
    """A check in one language. Steps are written in their right order."""

    line: int
    kind: CheckKind
    prompt: str
    options: tuple[Option, ...] = ()
    right: int | None = None  # of a choice
    explanation: str = ""  # of a formula

    def translates(self, original: "CheckText") -> bool:
        return (self.kind, len(self.options), self.right) == (original.kind, len(original.options), original.right)


@dataclass(frozen=True, eq=False)
class Check:
    name: str
    declared: Mapping[str, Any]  # its entry under `checks:`, less `point`
    point: int | None  # an index into the card's points
    editions: Mapping[Language, CheckText]  # the main language first

    @property
    def original(self) -> CheckText:
        return next(iter(self.editions.values()))

    def language_for(self, language: Language) -> Language:
        return language if language in self.editions else next(iter(self.editions))

    @property
    def kind(self) -> CheckKind:
        return self.original.kind

    @property
    def option_keys(self) -> list[str]:
        """Names for the options that outlast their reordering."""
        return [key_of(option.text) for option in self.original.options]

    @property
    def version(self) -> str:
        """Changes with any edit after which the same answer might be marked otherwise."""
        return key_of(repr((self.kind, self.option_keys, self.original.right, self.declared)))

    @property
    def chance(self) -> float:
        """Of guessing right. Steps are never shown in their right order."""
        count = len(self.original.options)
        if self.kind == "formula":
            return 0.0
        return 1 / (math.factorial(count) - 1 if self.kind == "order" else count)

    @property
    def works_offline(self) -> bool:
        """A formula is judged by the server, and a reading is drawn by it."""
        return self.kind in ("choice", "order")


def parse_check(path: str, line: int, name: str, source: str) -> CheckText:
    def fault(reason: Text) -> BrokenFile:
        return BrokenFile(path, line, reason(name=name, most=MOST_OPTIONS))

    if not _NAME.fullmatch(name):
        raise fault(Text("a check's name is up to 60 small Latin letters, digits and hyphens, which `@name` is not"))
    prose = prose_only(source)
    marks = list(_OPTION.finditer(prose) if _OPTION.search(prose) else _EXPLANATION.finditer(prose))
    marks = marks or list(_STEP.finditer(prose))
    if not (prompt := source[: marks[0].start() if marks else None].strip()):
        raise fault(Text("the check `@name` asks nothing"))
    if not marks or marks[0].re is _EXPLANATION:
        return CheckText(line, "formula", prompt, explanation=source[marks[0].end() :].strip() if marks else "")

    ends = [*(mark.start() for mark in marks[1:]), len(source)]
    options = tuple(_option(source[mark.end() : end]) for mark, end in zip(marks, ends, strict=True))
    if len({option.text for option in options} - {""}) < len(options):
        raise fault(Text("the check `@name` has an empty or a repeated option"))
    if marks[0].re is _STEP:
        if not 3 <= len(options) <= MOST_OPTIONS:
            raise fault(Text("the check `@name` needs from 3 to @most steps"))
        return CheckText(line, "order", prompt, options)
    if not 2 <= len(options) <= MOST_OPTIONS:
        raise fault(Text("the check `@name` needs from 2 to @most options"))
    ticks = [mark["tick"] for mark in marks]
    if set(ticks) == {"?"}:
        return CheckText(line, "reading", prompt, options)
    ticked = [index for index, tick in enumerate(ticks) if tick]
    if len(ticked) != 1 or "?" in ticks:
        raise fault(Text("in the check `@name`, mark exactly one option `[x]`, or else every one `[?]`"))
    return CheckText(line, "choice", prompt, options, right=ticked[0])


def _option(source: str) -> Option:
    prose = prose_only(source)
    bar = _BAR.search(prose) or (re.search(r"\|", prose) if prose.count("|") == 1 else None)
    text, explanation = (source[: bar.start()], source[bar.end() :]) if bar else (source, "")
    return Option(" ".join(text.split()), explanation.strip())


def declared_checks(written: Any) -> dict[str, dict[str, Any]]:
    """What is sound under `checks:`. A stored card may hold another tool's field of that name, and must still load."""
    entries = written.items() if isinstance(written, dict) else ()
    return {str(name): entry for name, entry in entries if isinstance(entry, dict)}
