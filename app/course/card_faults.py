"""Faults of a card's gist, points, checks and twins. They are reported, and the card is still served."""

from collections.abc import Iterator

from app.course.checks import declared_checks
from app.course.course import Card, Course
from app.course.document import Document
from app.course.faults import Fault, line_at
from app.course.points import list_items, word_count
from app.text import Text

LONGEST_GIST = 25
LONGEST_POINT = 20
MOST_POINTS = 4


def check_card(card: Card, document: Document, course: Course) -> Iterator[Fault]:
    yield from _check_lengths(document)
    if document is card.original:
        yield from _check_declarations(card)
        yield from _check_twins(card, course)
    else:
        yield from _check_agreement(document, card.original)


def _line_of(document: Document, block: str) -> int:
    return line_at(document.source, document.source.index(document.blocks[block]))


def _check_lengths(document: Document) -> Iterator[Fault]:
    if word_count(document.blocks.get("gist", "")) > LONGEST_GIST:
        reason = Text("a gist of over @most words will not fit a phone's first screen")(most=LONGEST_GIST)
        yield Fault(document.path, _line_of(document, "gist"), reason, warning=True)
    points = list_items(document.blocks.get("points", ""))
    if len(points) > MOST_POINTS or any(word_count(point) > LONGEST_POINT for point in points):
        reason = Text("over @most points, or one of over @words words, will not fit a phone's first screen")
        message = reason(most=MOST_POINTS, words=LONGEST_POINT)
        yield Fault(document.path, _line_of(document, "points"), message, warning=True)


def _check_declarations(card: Card) -> Iterator[Fault]:
    document = card.original
    written, lines = document.front_matter.values.get("checks"), document.front_matter.lines
    declared = declared_checks(written)
    if written and (not isinstance(written, dict) or len(declared) < len(written)):
        reason = Text("`checks:` holds entries such as `name: {point: 1}`")
        yield Fault(document.path, lines.get("checks", 1), reason, warning=not document.checks)
    for name, entry in declared.items():
        check = card.checks.get(name)
        if not check:
            reason = Text("there is no `/// check | @name` block")
        elif "point" in entry and check.point is None:
            reason = Text("the `point` of the check `@name` is not the number of one of the card's points")
        elif check.works_offline and check.declared:
            reason = Text("the check `@name` has its answer in its text, so it takes only `point`")
        else:
            continue
        yield Fault(document.path, lines.get(f"checks.{name}", 1), reason(name=name))


def _check_twins(card: Card, course: Course) -> Iterator[Fault]:
    for twin in card.twins:
        if twin not in course.cards:
            line = card.original.front_matter.lines.get("twins", 1)
            yield Fault(card.original.path, line, Text("no card has the id `@name`")(name=twin), warning=True)


def _check_agreement(translation: Document, original: Document) -> Iterator[Fault]:
    """Progress is kept by point and by option, so those that do not pair off are shown in the main language."""
    here, there = (list_items(document.blocks.get("points", "")) for document in (translation, original))
    if here and len(here) != len(there):
        reason = Text("not shown: @other has another number of points")(other=original.path)
        yield Fault(translation.path, _line_of(translation, "points"), reason)
    for name, check in translation.checks.items():
        if name not in original.checks or not check.translates(original.checks[name]):
            reason = Text("not shown: @other has no check `@name` with the same options in the same order")
            yield Fault(translation.path, check.line, reason(other=original.path, name=name))
