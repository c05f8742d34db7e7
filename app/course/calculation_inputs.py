"""What a file's calculations read, so that they are run again only when some of it changes."""

from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from app.course.course import Card, Chapter, Course
from app.course.document import Document
from app.course.file_kinds import DATA_FOLDER, Kind, kind_of
from app.course.lessons import find_numbers

Inputs = dict[str, object]


def calculation_inputs(course: Course, path: str) -> Inputs:
    """The part that is read of each file, by its path. Empty if the file calculates nothing."""
    match course.documents.get(path):
        case document, Card() as card:
            return _card_inputs(course, card, document)
        case document, Chapter() as chapter:
            return _lesson_inputs(course, chapter, document)
    return _data_inputs(course, [PurePosixPath(path).name]) if kind_of(path) is Kind.DATA else {}


def _card_inputs(course: Course, card: Card, document: Document) -> Inputs:
    preset = card.preset if document is card.original else None
    wording = document.blocks.get("exercise")
    drawn = {name: check for name, check in card.checks.items() if name in document.checks and not check.works_offline}
    if preset is None and not wording and not drawn:
        return {}
    inputs: Inputs = {} if preset is None else _data_read(course, preset)
    if wording and card.exercise and "calculator" in card.exercise:
        inputs |= _exercise_data(course, card.exercise)
    for check in drawn.values():
        inputs |= _exercise_data(course, check.declared) if check.kind == "reading" else {}
    original = card.original
    declared = (preset, card.exercise, original.slips, original.labels, [check.declared for check in drawn.values()])
    worded = (
        wording,
        document.slips,
        document.labels,
        document.blocks.get("solution"),
        [(document.checks[name].prompt, document.checks[name].options) for name in drawn],
    )
    if document is card.original:
        return inputs | {document.path: (declared, worded)}
    return inputs | {card.original.path: declared, document.path: worded}


def _lesson_inputs(course: Course, chapter: Chapter, document: Document) -> Inputs:
    numbers = sorted({place[1] for place in find_numbers(document.source)})
    names = {number.partition(".")[0] for number in numbers}
    if document is chapter.original:
        names |= chapter.presets.keys()
        inputs: Inputs = {document.path: (chapter.presets, numbers)}
    else:
        inputs = {chapter.original.path: chapter.presets, document.path: numbers}
    for name in sorted(names):
        if preset := course.preset(chapter, name):
            inputs |= _data_read(course, preset)
            if name not in chapter.presets:
                inputs[course.cards[name].original.path] = preset
    return inputs if names else {}


def _exercise_data(course: Course, exercise: Mapping[str, object]) -> Inputs:
    given, draws = exercise.get("inputs"), exercise.get("draw")
    given = given if isinstance(given, dict) else {}
    drawn = draws.values() if isinstance(draws, dict) else ()
    draws_a_table = any(isinstance(draw, list) or (isinstance(draw, dict) and "count" in draw) for draw in drawn)
    return {} if draws_a_table else _data_read(course, given)


def _data_read(course: Course, fields: Mapping[str, object]) -> Inputs:
    """With no `data`, a calculator takes its example, which any of the course's data sets may replace."""
    data = str(fields.get("data") or "")
    if not data or "{{" in data:  # an exercise may draw the name
        return _data_inputs(course, sorted(course.data_files.by_name))
    stem = data.strip().removesuffix(".csv")
    return _data_inputs(course, [f"{stem}.csv", f"{stem}.yml"])


def _data_inputs(course: Course, names: Iterable[str]) -> Inputs:
    files = course.data_files.by_name
    return {f"{DATA_FOLDER}/{name}": hash(files[name]) for name in names if name in files}
