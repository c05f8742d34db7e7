"""Trying a check before a student meets it."""

from functools import lru_cache

from app.course.checks import Check
from app.course.course import Card, Course
from app.course.data_files import DataFiles
from app.locale import Language
from app.practice.checks.formula import Formula
from app.practice.checks.reading import draw_exhibit
from app.practice.drawing import Drawing
from app.practice.soundness import unfilled_placeholder
from app.practice.wording import fill
from app.problems import Problem
from app.text import Text

# Far fewer than a student's reading is allowed, so that one which passes will not run out of them.
CHECKED_ATTEMPTS = 40
CACHED_DRAWINGS = 20  # a card's translations are checked next to it, and show the same drawings


def check_check(course: Course, card: Card, check: Check, language: Language) -> list[Text]:
    """Why the check could not be posed in this language; empty if it could."""
    try:
        if check.kind == "formula":
            return _formula_faults(Formula(card, check, 0, language, course.data_files), course)
        return _reading_faults(check, language, course) if check.kind == "reading" else []
    except Problem as problem:
        return [problem.message]


def _formula_faults(posed: Formula, course: Course) -> list[Text]:
    for symbol in posed.key.symbols:
        if error := course.renderer.typesetter.error(symbol.tex):
            return [Text("bad TeX in `@tex`: @detail")(tex=symbol.tex[:60], detail=error)]
    giveaways = [symbol.name for symbol in posed.key.symbols if posed.mark(symbol.name).right]
    return [Text("“@name” alone is a right answer: do not draw what is asked for.")(name=name) for name in giveaways]


def _reading_faults(check: Check, language: Language, course: Course) -> list[Text]:
    text = check.editions[language]
    wording = "\n\n".join([text.prompt, *(f"{option.text} {option.explanation}" for option in text.options)])
    for right in range(len(text.options)):
        if reason := unfilled_placeholder(fill(_drawing(check, right, course.data_files), wording, language)):
            return [reason]
    return []


@lru_cache(CACHED_DRAWINGS)
def _drawing(check: Check, right: int, data_files: DataFiles) -> Drawing:
    return draw_exhibit(check, right, 0, data_files, CHECKED_ATTEMPTS).drawing
