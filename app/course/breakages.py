"""What worked in one version of a course and fails in the next, and the files whose change is the cause."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from app.course.calculation_inputs import calculation_inputs
from app.course.course import Chapter, Course, Translated
from app.course.document import Document
from app.course.faults import Fault, line_at
from app.course.file_checks import tex_fault
from app.course.file_kinds import COURSE_FILE, DATA_FOLDER
from app.course.formulas import find_formulas
from app.course.links import dead_links

Calculate = Callable[[Course, str], Sequence[Fault]]


@dataclass(frozen=True, slots=True)
class Breakage:
    fault: Fault
    cause: str


def find_breakages(course: Course, before: Course, calculate: Calculate) -> Iterator[Breakage]:
    """A fault that `before` had too is none: going back would not mend it."""
    for name in course.data_files.by_name:
        yield from _in_calculations(f"{DATA_FOLDER}/{name}", course, before, calculate)
    for document, text in course.documents.values():
        yield from _in_links(document, text, course, before)
        yield from _in_calculations(document.path, course, before, calculate)
        if course.macros != before.macros:
            yield from _in_formulas(document, course, before)


def _in_calculations(path: str, course: Course, before: Course, calculate: Calculate) -> Iterator[Breakage]:
    now, then = calculation_inputs(course, path), calculation_inputs(before, path)
    faults = calculate(course, path) if now and now != then else ()
    if faults and len(faults) > len(calculate(before, path) if then else ()):
        changed = [file for file in now | then if now.get(file) != then.get(file)]
        yield from (Breakage(fault, cause) for fault in faults for cause in ([path] if path in changed else changed))


def _in_links(document: Document, text: Translated, course: Course, before: Course) -> Iterator[Breakage]:
    earlier = before.documents.get(document.path)
    for link in dead_links(document, text, course):
        if earlier and any(old.target == link.target for old in dead_links(*earlier, before)):
            continue
        if link.target in before.figures and link.target not in course.figures:
            cause = link.target
        elif earlier and isinstance(earlier[1], Chapter) and link.target in earlier[1].presets:
            cause = text.original.path
        elif (card := before.cards.get(link.target)) and (card.preset or card.id not in course.cards):
            cause = card.original.path
        else:
            cause = document.path
        yield Breakage(link.fault, cause)


def _in_formulas(document: Document, course: Course, before: Course) -> Iterator[Breakage]:
    for formula in find_formulas(document.source):
        reason = tex_fault(formula, course.renderer.typesetter)
        if reason and not tex_fault(formula, before.renderer.typesetter):
            yield Breakage(Fault(document.path, line_at(document.source, formula.position), reason), COURSE_FILE)
