"""Running a served course's calculators a few at a time, since a sync runs only those that an edit touches."""

from collections.abc import Iterator
from time import monotonic

from app.course.course import build_course
from app.db.database import Database
from app.services.content.calculation_checks import check_calculations
from app.services.content.sync import stored_files

TURN_SECONDS = 0.1


def audit(db: Database) -> Iterator[list[str]]:
    """Yields after each short turn of work: nothing at first, and at the end the paths of the files that fail."""
    with db.read() as session:
        files = stored_files(session)
    course, failing, started = build_course(files), [], monotonic()
    for path in files:
        if check_calculations(course, path):
            failing.append(path)
        if monotonic() - started > TURN_SECONDS:
            yield []
            started = monotonic()
    yield failing
