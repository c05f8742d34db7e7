"""Every fault of a course's folder."""

from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter
from pathlib import Path

from app.course.course import Course, build_course
from app.course.course_checks import check_course
from app.course.faults import Fault
from app.course.file_kinds import Files, reading_order
from app.course.last_good import select_files
from app.services.content.calculation_checks import check_calculations
from app.services.content.course_folder import read_folder

MOST_FAULTS_PER_FILE = 100


def load_folder(folder: Path) -> tuple[Course, Files, list[Fault]]:
    """The course that the folder's sound files make, all its files, and why each of the others was left out."""
    files, unreadable = read_folder(folder)
    chosen, refusals = select_files(files, {}, unreadable)
    return build_course(chosen), files, refusals


def check_folder(folder: Path, only: tuple[str, ...] = ("",)) -> tuple[int, list[Fault]]:
    """The number of sound cards, and the faults of the files whose paths start with one of `only`."""
    course, files, faults = load_folder(folder)
    faults += check_course(course, files)
    for path in files:
        if path.startswith(only):
            faults += check_calculations(course, path)
    return len(course.cards), in_reading_order(fault for fault in faults if fault.path.startswith(only))


def in_reading_order(faults: Iterable[Fault]) -> list[Fault]:
    by_file: dict[str, list[Fault]] = defaultdict(list)
    for fault in faults:
        by_file[fault.path].append(fault)
    ordered = []
    for path in sorted(by_file, key=reading_order):
        gravest = sorted(by_file[path], key=attrgetter("warning", "line"))[:MOST_FAULTS_PER_FILE]
        ordered += sorted(gravest, key=attrgetter("line"))
    return ordered
