"""The course that a worker serves: held in memory, and replaced when the database has a new revision."""

import threading
import time

from sqlalchemy import select

from app.course.course import Course, build_course
from app.db.course import CourseState
from app.db.database import Database
from app.services.content.sync import stored_files

CHECK_EVERY_SECONDS = 0.3


class Library:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._lock = threading.Lock()
        self._checked_at = float("-inf")
        self._course = build_course({})
        self.revision: str | None = None

    def course(self) -> Course:
        # While one reader checks, or builds a new version, the others carry on with the one that there is.
        is_being_checked = self.revision and self._lock.locked()
        if not is_being_checked and time.monotonic() - self._checked_at > CHECK_EVERY_SECONDS:
            self.refresh()
        return self._course

    def refresh(self) -> None:
        with self._lock, self._db.read() as session:
            revision = session.scalar(select(CourseState.revision))
            if revision != self.revision:
                self._course, self.revision = build_course(stored_files(session)), revision
            self._checked_at = time.monotonic()
