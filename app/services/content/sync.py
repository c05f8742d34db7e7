"""Bringing the course's files into the database."""

import hashlib
import logging
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from app.course.course import Course, Files, build_course
from app.course.course_checks import check_course
from app.course.faults import Fault
from app.course.last_good import is_card, select_files
from app.db.course import CardRecord, CourseFile, CourseState
from app.db.database import WHOLE_DATABASE, Database
from app.locale import ENGLISH, LANGUAGES
from app.services.content.calculation_checks import calculations_differ, check_calculations
from app.services.content.checking import NO_CARDS, in_reading_order
from app.services.content.course_folder import read_folder
from app.text import Text, authored

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class SyncResult:
    changed: list[str]
    faults: list[Fault]


def sync(db: Database, folder: Path, now: datetime) -> SyncResult:
    """Checking takes a while, so it happens outside the one transaction that stores the result."""
    with db.read() as session:
        previous = stored_files(session)
    chosen, course, faults = _choose(folder, previous)
    with db.write(WHOLE_DATABASE) as session:
        changed = _store_files(db, session, chosen)
        if changed:
            _store_cards(db, session, course)
        state = session.get(CourseState, 1) or CourseState(id=1, changed_at=now)
        state.revision, state.faults = _digest(chosen), list(map(_stored_fault, faults))
        if changed:
            state.changed_at = now
        session.add(state)
    for fault in faults:
        log.warning("%s", fault.say("en"))
    log.info("course: %d cards, %d files changed, %d faults", len(course.cards), len(changed), len(faults))
    return SyncResult(changed, faults)


def stored_files(session: Session) -> dict[str, bytes]:
    return {file.path: file.content for file in session.execute(select(CourseFile.path, CourseFile.content))}


def stored_faults(state: CourseState) -> list[Fault]:
    def message(row: dict[str, Any]) -> Text:
        return authored({language: row.get(language, row[ENGLISH]) for language in LANGUAGES})

    return [Fault(row["path"], row["line"], message(row), row["warning"]) for row in state.faults]


def _choose(folder: Path, previous: Files) -> tuple[Files, Course, list[Fault]]:
    current, unreadable = read_folder(folder)
    if not any(map(is_card, current)):
        # An unmounted disk or a half-done checkout must not retire the course.
        return previous, build_course(previous), [*unreadable, NO_CARDS]
    lost = tuple(f"{fault.path}/" for fault in unreadable)  # files, and folders with all that they held
    current |= {path: content for path, content in previous.items() if f"{path}/".startswith(lost)}

    chosen, refusals = select_files(current, previous)
    course = build_course(chosen)
    # Running a whole course's calculators would hold up its first start; `statcards check` does that.
    edited = [path for path in chosen if previous and calculations_differ(path, previous.get(path), chosen[path])]
    if failed := [fault for path in edited for fault in check_calculations(course, path)]:
        chosen, refusals = select_files(current, previous, failed)
        course = build_course(chosen)
    return chosen, course, in_reading_order([*unreadable, *refusals, *check_course(course, current)])


def _store_files(db: Database, session: Session, files: Files) -> list[str]:
    stored = stored_files(session)
    written = [{"path": path, "content": content} for path, content in files.items() if stored.get(path) != content]
    removed = [path for path in stored if path not in files]
    if written:
        session.execute(db.upsert(CourseFile), written)
    if removed:
        session.execute(delete(CourseFile).where(CourseFile.path.in_(removed)))
    return sorted([str(row["path"]) for row in written] + removed)


def _store_cards(db: Database, session: Session, course: Course) -> None:
    session.execute(update(CardRecord).values(retired=True))
    rows = [{"id": card.id, "path": card.original.path, "retired": False} for card in course.cards.values()]
    if rows:
        session.execute(db.upsert(CardRecord), rows)


def _stored_fault(fault: Fault) -> dict[str, object]:
    message = {language: fault.message.say(language) for language in LANGUAGES}
    return {"path": fault.path, "line": fault.line, "warning": fault.warning, **message}


def _digest(files: Files) -> str:
    digest = hashlib.sha256()
    for path in sorted(files):
        digest.update(f"{path}\0{len(files[path])}\0".encode() + files[path])
    return digest.hexdigest()[:16]
