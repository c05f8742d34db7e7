"""Finding formulas in Markdown, so that Markdown never sees them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

CODE = r"^[ \t]*(?P<fence>`{3,}|~{3,})[^\n`]*\n.*?^[ \t]*(?P=fence)|(?<!`)(?P<ticks>`+)[^`\n][^\n]*?(?P=ticks)"
_WITHIN_PARAGRAPH = r"(?:\\[^\n]|\\?\n(?![ \t]*\n)|[^$\\\n`])"
_SPANS = re.compile(
    rf"{CODE}|\\[\\$]"
    r"|\$\$(?P<display>(?:\\.|[^$\\])++)\$\$(?P<stop>[.,;](?=\s|\Z))?"
    # A closing dollar is never followed by a digit: that is how `$5-$10` stays a price range.
    rf"|\$(?!\s|\d+ [а-яё])(?P<inline>{_WITHIN_PARAGRAPH}++)(?:(?<!\s)|(?<=\\ ))\$(?!\d)"
    r"|(?P<stray>\$\$|(?<!\d)\$(?!\d))",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class Formula:
    tex: str
    display: bool
    position: int


def _formula(span: re.Match[str]) -> Formula | None:
    if span["display"]:
        # Punctuation after a displayed formula would otherwise open the next line.
        return Formula(span["display"].strip() + (span["stop"] or ""), True, span.start())
    return Formula(span["inline"], False, span.start()) if span["inline"] else None


def find_formulas(source: str) -> Iterator[Formula]:
    return filter(None, map(_formula, _SPANS.finditer(source)))


def stray_dollars(source: str) -> list[int]:
    """Positions of dollars that neither delimit a formula nor stand beside a price."""
    return [span.start() for span in _SPANS.finditer(source) if span["stray"]]


def replace_formulas(source: str, replacement: Callable[[Formula], str]) -> str:
    def replace(span: re.Match[str]) -> str:
        formula = _formula(span)
        return replacement(formula) if formula else span[0]

    return _SPANS.sub(replace, source)


def prose_only(source: str) -> str:
    """The source with formulas and code blanked out, every other character staying where it was."""
    return _SPANS.sub(lambda span: re.sub(r"[^\n]", " ", span[0]), source)


def skeleton(tex: str) -> str:
    """What a formula and its translation share: all but words, spacing, punctuation and the decimal mark."""
    wordless = re.sub(r"\\(?:text[a-z]*|mbox)\s*\{(?:[^{}]|\{[^{}]*\})*\}", "", tex).replace("{,}", ".")
    return re.sub(r"\\\\|\\[,;:! ]|\\q?quad|[\s{}&~]", "", wordless).replace(";", ",").rstrip(".,")
