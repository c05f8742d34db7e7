"""Posing a card's checks and marking the answers."""

from app.course.course import Card, Course
from app.locale import Language
from app.practice.checks.formula import Formula
from app.practice.checks.options import Choice, Order
from app.practice.checks.posed import Answer, Marked, Posed
from app.practice.checks.reading import Reading

__all__ = ["Answer", "Marked", "Posed", "pose"]

_KINDS: dict[str, type[Posed]] = {"choice": Choice, "order": Order, "formula": Formula, "reading": Reading}


def pose(course: Course, card: Card, name: str, seed: int, language: Language) -> Posed:
    """The seed orders the options and draws a reading's numbers, alike in every language.

    Nothing is drawn until it is used. A formula or a reading whose declaration is unsound then raises a `Problem`.
    """
    check = card.checks[name]
    return _KINDS[check.kind](card, check, seed, check.language_for(language), course.data_files)
