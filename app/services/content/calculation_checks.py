"""Faults that show only when calculators are run: presets, exercises, a lesson's numbers, data sets."""

import logging
from collections.abc import Iterator
from pathlib import PurePosixPath

from app.calculators.run import datasets
from app.calculators.run.presets import check_preset
from app.course.course import Card, Chapter, Course
from app.course.document import Document, parse_document
from app.course.faults import Fault, line_at
from app.course.file_kinds import Kind, kind_of
from app.course.last_good import DOCUMENTS
from app.course.lessons import find_numbers
from app.practice.soundness import check_exercise
from app.problems import Problem
from app.services.content.lessons import lesson_number
from app.text import Text

log = logging.getLogger(__name__)


def check_calculations(course: Course, path: str) -> Iterator[Fault]:
    try:
        match course.documents.get(path):
            case document, Card() as card:
                yield from _check_card(course, card, document)
            case document, Chapter() as chapter:
                yield from _check_lesson(course, chapter, document)
            case None if kind_of(path) is Kind.DATA:
                name = PurePosixPath(path).name
                datasets.check(name, course.data_files.by_name[name])
    except Problem as problem:
        yield Fault(path, 1, problem.message)
    except Exception as error:
        # One hand-written block must not stop every other file's sync, or the server's start.
        log.debug("a calculator crashed on %s", path, exc_info=True)
        yield Fault(path, 1, Text("a calculator failed: @error")(error=repr(error)))


def calculations_differ(path: str, old: bytes | None, new: bytes) -> bool:
    """False for an edit of the wording alone, which can then go live without running anything."""

    def declared(content: bytes) -> tuple[object, ...]:
        document = parse_document(path, content)
        numbers = {place[1] for place in find_numbers(document.source)}
        filled_in = document.blocks.get("exercise"), document.blocks.get("solution")
        return document.front_matter.values, filled_in, set(document.slips), numbers

    if old == new or kind_of(path) not in (*DOCUMENTS, Kind.DATA):
        return False
    return old is None or kind_of(path) is Kind.DATA or declared(old) != declared(new)


def _check_card(course: Course, card: Card, document: Document) -> Iterator[Fault]:
    lines, data_sets = document.front_matter.lines, datasets.stored(course.data_files)
    if card.preset is not None and document is card.original:
        for reason in check_preset(card.preset, data_sets):
            yield Fault(document.path, lines.get("try", 1), reason)
    if card.exercise and (wording := document.blocks.get("exercise")):
        line = lines.get("exercise") or line_at(document.source, document.source.index(wording))
        slips, last_step = card.original.slips | document.slips, document.blocks.get("solution", "")
        for reason in check_exercise(card.exercise, wording, slips, data_sets, last_step):
            yield Fault(document.path, line, reason)


def _check_lesson(course: Course, chapter: Chapter, document: Document) -> Iterator[Fault]:
    presets = chapter.presets if document is chapter.original else {}
    for name, preset in presets.items():
        for reason in check_preset(preset, datasets.stored(course.data_files)):
            yield Fault(document.path, document.front_matter.lines.get(f"try.{name}", 1), reason)
    for place in find_numbers(document.source):
        try:
            lesson_number(course, chapter, place[1])
        except Problem as problem:
            yield Fault(document.path, line_at(document.source, place.start()), problem.message)
