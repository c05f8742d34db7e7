"""A text's links, images and embeds, and which of them lead nowhere."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from app.course.course import Chapter, Course, Translated
from app.course.document import CACHED_DOCUMENTS, Document
from app.course.faults import Fault, line_at
from app.course.formulas import blanked, prose_only
from app.course.lessons import find_embeds
from app.course.limits import PARAGRAPH, paragraph_excess
from app.course.render import URL_SCHEMES, figure_path
from app.text import Text

_TARGET = r"\s*+(?:<(?P<spaced>[^<>]*)>|(?P<address>[^\s)]+))"
_INLINE_LINK = re.compile(r"(?P<image>!?)(?<!\\)\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]\(" + _TARGET)
_HTML_LINK = re.compile(
    r"""<(?:(?P<image>img)|a)\s[^<>]*?\b(?:src|href)=(?:["'](?P<spaced>[^"'<>]*)|(?P<address>[^\s<>]+))"""
)
# Markdown takes a line such as `[1]: Greene` for the definition of a link or an image, and does not show it.
_DEFINED_LINK = re.compile(r"^ {0,3}(?P<image>)\[(?!\^)[^\[\]\n]++\]:" + _TARGET + r"""(?: ["'(].*)?$""", re.MULTILINE)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_NO_CARD = Text("no card has the id `@name`")


@dataclass(frozen=True, slots=True)
class Link:
    position: int
    address: str
    is_image: bool
    is_definition: bool


@dataclass(frozen=True, slots=True)
class DeadLink:
    fault: Fault
    target: str
    """A card's id, a preset's name, an image's path, or else the address as it is written."""


@lru_cache(CACHED_DOCUMENTS)
def find_links(source: str) -> list[Link]:
    """Comments are not shown, and a paragraph over a limit is shown as typed, so neither has links."""
    brackets = source.count("[")
    shown = PARAGRAPH.sub(lambda found: blanked(found[0]) if paragraph_excess(found[0], brackets) else found[0], source)
    prose = _COMMENT.sub(lambda found: blanked(found[0]), prose_only(shown))
    return [
        Link(link.start(), link["spaced"] or link["address"] or "", bool(link["image"]), form is _DEFINED_LINK)
        for form in (_INLINE_LINK, _HTML_LINK, _DEFINED_LINK)
        for link in form.finditer(prose)
    ]


def dead_links(document: Document, text: Translated, course: Course) -> Iterator[DeadLink]:
    found = [*_dead_addresses(document, course)]
    if isinstance(text, Chapter):
        found += _dead_embeds(document, text, course)
    for position, target, reason in found:
        yield DeadLink(Fault(document.path, line_at(document.source, position), reason), target)


def _dead_addresses(document: Document, course: Course) -> Iterator[tuple[int, str, Text]]:
    for link in find_links(document.source):
        address, card = link.address, link.address.removeprefix("card:")
        path = figure_path(address, document.folder) or address
        if path in course.figures and (link.is_image or link.is_definition):
            continue
        if link.is_image:
            yield link.position, path, Text("no image `@name` in the course folder")(name=address[:100])
        elif address.startswith("card:") and card not in course.cards:
            yield link.position, card, _NO_CARD(name=card)
        elif not _leads_somewhere(address):
            reason = Text("the link `@name` leads nowhere: write `card:id` or a full address")
            yield link.position, path, reason(name=address[:100])


def _leads_somewhere(address: str) -> bool:
    return address.startswith(("#", "//")) or address.partition(":")[0].lower() in URL_SCHEMES


def _dead_embeds(document: Document, chapter: Chapter, course: Course) -> Iterator[tuple[int, str, Text]]:
    for line, embed in find_embeds(document.source):
        if embed.kind == "teaches":
            absent = (name for name in embed.names if name not in course.cards)
            yield from ((line.start(), name, _NO_CARD(name=name)) for name in absent)
            continue
        if embed.kind not in ("try", "card"):
            reason = Text("such a line is `::try name`, `::card id` or `::teaches id`")
        elif embed.kind == "card" and embed.name not in course.cards:
            reason = _NO_CARD
        elif embed.kind == "try" and not course.preset(chapter, embed.name):
            reason = Text("`@name` is neither under this lesson's `try:` nor a card that has one")
        else:
            continue
        yield line.start(), embed.name, reason(name=embed.name)
