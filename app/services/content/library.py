"""The course that a worker serves: held in memory, and replaced when the database has a new revision."""

import threading
import time
from pathlib import Path

from sqlalchemy import select

from app.atomic_file import atomic_file
from app.course.course import Course, Files, build_course
from app.course.file_kinds import Kind, kind_of
from app.db.course import CourseState
from app.db.database import Database
from app.services.content.sync import stored_files

CHECK_EVERY_SECONDS = 0.3


class Library:
    def __init__(self, db: Database, data_dir: Path) -> None:
        """Calculators read data sets from files, so those are kept in `data_dir`, even on a server that never syncs."""
        self._db = db
        self._data_dir = data_dir
        self._lock = threading.Lock()
        self._checked_at = float("-inf")
        self._course = build_course({}, data_dir)
        self.revision: str | None = None

    def course(self) -> Course:
        if time.monotonic() - self._checked_at > CHECK_EVERY_SECONDS:
            self.refresh()
        return self._course

    def refresh(self) -> None:
        with self._lock, self._db.read() as session:
            revision = session.scalar(select(CourseState.revision))
            if revision != self.revision:
                files = stored_files(session)
                self._write_data_sets(files)
                self._course, self.revision = build_course(files, self._data_dir), revision
            self._checked_at = time.monotonic()

    def _write_data_sets(self, files: Files) -> None:
        wanted = {self._data_dir / Path(path).name: files[path] for path in files if kind_of(path) is Kind.DATA}
        for gone in set(self._data_dir.glob("[!.]*")) - wanted.keys():
            gone.unlink(missing_ok=True)
        for path, content in wanted.items():
            if not path.exists() or path.read_bytes() != content:
                with atomic_file(path) as file:
                    file.write(content)
