"""How the last sync went, for instructors."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from app.course.faults import Fault
from app.db.accounts import User
from app.db.course import CourseState
from app.db.database import Database
from app.services.accounts.groups import require_instructor
from app.services.content.sync import stored_faults


@dataclass(frozen=True, slots=True)
class CourseStatus:
    changed_at: datetime | None  # in the instructor's time zone
    faults: list[Fault]

    @property
    def faults_by_file(self) -> dict[str, list[Fault]]:
        by_file: dict[str, list[Fault]] = {}
        for fault in self.faults:
            by_file.setdefault(fault.path, []).append(fault)
        return by_file


def course_status(db: Database, instructor: User) -> CourseStatus:
    require_instructor(instructor)
    with db.read() as session:
        state = session.get(CourseState, 1)
    if not state:
        return CourseStatus(None, [])
    faults = sorted(stored_faults(state), key=lambda fault: fault.warning)
    return CourseStatus(state.changed_at.astimezone(ZoneInfo(instructor.time_zone)), faults)
