"""Faults that show only when calculators are run: presets, exercises, checks, a lesson's numbers, data sets."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from app.calculators.framework.bugs import logged_bug
from app.calculators.run import datasets
from app.calculators.run.presets import check_preset
from app.course.course import Card, Chapter, Course
from app.course.document import Document
from app.course.faults import Fault, line_at
from app.course.file_kinds import Kind, kind_of
from app.course.lessons import find_numbers
from app.practice.checks.soundness import check_check
from app.practice.soundness import Flaw, Texts, check_exercise
from app.problems import Problem
from app.services.content.lessons import lesson_number


def calculation_faults(course: Course, path: str) -> Iterator[Fault]:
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
        # Our crash must not stop every other file's sync. This file is held back, since its page would crash too.
        yield Fault(path, 1, logged_bug(error, f"the check of {path}").message)


def _check_card(course: Course, card: Card, document: Document) -> Iterator[Fault]:
    lines, data_sets = document.front_matter.lines, datasets.stored(course.data_files)
    if card.preset is not None and document is card.original:
        for reason in check_preset(card.preset, data_sets):
            yield Fault(document.path, lines.get("try", 1), reason)
    if card.exercise and (wording := document.blocks.get("exercise")):
        original, solution = card.original, document.blocks.get("solution", "")
        texts = Texts(wording, original.slips | document.slips, original.labels | document.labels, solution)
        for flaw in check_exercise(card.exercise, texts, data_sets, is_translation=document is not original):
            yield Fault(document.path, _line_of(flaw, document), flaw.message)
    for check in card.checks.values():
        for language, text in check.editions.items():
            # A formula's declaration is the original's alone; a reading's numbers go into each translation.
            if card.editions[language] is document and (check.kind == "reading" or document is card.original):
                for reason in check_check(course, card, check, language):
                    yield Fault(document.path, lines.get(f"checks.{check.name}", text.line), reason)


def _line_of(flaw: Flaw, document: Document) -> int:
    """A translation has no front matter and may lack a block, so the rest of its flaws are put at its wording."""
    if flaw.block in document.block_lines:
        return document.block_lines[flaw.block] + flaw.line
    return document.front_matter.line_of(f"exercise.{flaw.key}") or document.block_lines["exercise"]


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
