"""Choosing what to serve: each file as it is now if it is sound, or else its last good version."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from app.course.course import Files, course_fields, renderer_for
from app.course.document import parse_document
from app.course.faults import BrokenFile, Fault
from app.course.file_checks import check_course_file, check_document
from app.course.file_kinds import COURSE_FILE, Kind, kind_of, original_of, reading_order
from app.text import Text

DOCUMENTS = (Kind.PAGE, Kind.LESSON, Kind.CARD)


def select_files(current: Files, previous: Files, known: Sequence[Fault] = ()) -> tuple[dict[str, bytes], list[Fault]]:
    """Files with `known` faults, found by running calculators on them, are refused too."""
    chosen, faults = dict(current), []

    def refuse(path: str, reasons: Iterable[Fault]) -> None:
        if reasons := list(reasons):
            faults.extend(reasons)
            chosen.pop(path, None)
            if path in previous and _is_readable(path, previous[path]):
                chosen[path] = previous[path]

    missing = Fault(COURSE_FILE, 1, Text("the file is missing"))
    refuse(COURSE_FILE, check_course_file(current[COURSE_FILE]) if COURSE_FILE in current else [missing])
    typesetter = renderer_for(course_fields(chosen.get(COURSE_FILE, b""))).typesetter
    for path, content in current.items():
        if kind_of(path) in DOCUMENTS:
            katex_only = _is_katex_only(original_of(path)[0], current)
            refuse(path, check_document(path, content, typesetter, katex_only))
        refuse(path, (fault for fault in known if fault.path == path))

    # Going back to a last good version can bring back an id, so look again until none is shared.
    while clash := next(iter(_shared_ids(chosen, previous)), None):
        stale = chosen[clash.path] == previous.get(clash.path)
        refuse(clash.path, [clash])
        if stale:
            del chosen[clash.path]
    return chosen, faults


def is_card(path: str) -> bool:
    return kind_of(path) is Kind.CARD and not original_of(path)[1]


def _is_readable(path: str, content: bytes) -> bool:
    """A version that an earlier release stored may be over today's limits."""
    try:
        if path == COURSE_FILE:
            course_fields(content)
        elif kind_of(path) in DOCUMENTS:
            parse_document(path, content)
    except BrokenFile:
        return False
    return True


def _is_katex_only(original: str, files: Files) -> bool:
    try:
        return bool(parse_document(original, files.get(original, b"")).front_matter.values.get("katex_only"))
    except BrokenFile:
        return False


def _card_id(path: str, files: Files) -> str | None:
    return parse_document(path, files[path]).front_matter.values["id"] if path in files else None


def _shared_ids(files: Files, previous: Files) -> Iterable[Fault]:
    holders = defaultdict(list)
    for path in filter(is_card, files):
        holders[_card_id(path, files)].append(path)
    for card_id, paths in holders.items():
        if len(paths) > 1:
            # The file that had the id before keeps it.
            keeper, other, *_ = sorted(
                paths, key=lambda path: (_card_id(path, previous) != card_id, reading_order(path))
            )
            reason = Text("the id `@id` is also in @other")(id=card_id, other=keeper)
            yield Fault(other, parse_document(other, files[other]).front_matter.lines.get("id", 1), reason)
