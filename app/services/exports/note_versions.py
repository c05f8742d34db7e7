"""When each Anki note last changed. Anki replaces a note, the student's edits included, only with a newer one."""

import logging
from collections.abc import Mapping
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from app.db.database import WHOLE_DATABASE, Database
from app.db.exports import NoteVersion

ANKI_TICK = timedelta(seconds=1)

log = logging.getLogger(__name__)


def changed_at(db: Database | None, digests: Mapping[str, str], now: datetime) -> dict[str, datetime]:
    """By note: when it was first exported as it now is. What cannot be remembered is dated now."""
    dates = dict.fromkeys(digests, now)
    if not db:
        return dates
    try:
        with db.read() as session:
            unchanged = {
                each.note: each.changed_at for each in _versions(session) if digests.get(each.note) == each.digest
            }
        dates |= unchanged
        if len(unchanged) < len(digests):
            dates = _record(db, digests, now)
    except SQLAlchemyError as error:
        log.warning("the deck's changes were not remembered: %s", getattr(error, "orig", error))
    return dates


def _record(db: Database, digests: Mapping[str, str], now: datetime) -> dict[str, datetime]:
    with db.write(WHOLE_DATABASE) as session:
        versions = {version.note: version for version in _versions(session)}
        for note, digest in digests.items():
            if not (version := versions.get(note)):
                versions[note] = NoteVersion(note=note, digest=digest, changed_at=now)
                session.add(versions[note])
            elif version.digest != digest:
                version.digest, version.changed_at = digest, max(now, version.changed_at + ANKI_TICK)
        return {note: versions[note].changed_at for note in digests}


def _versions(session: Session) -> list[NoteVersion]:
    return list(session.scalars(select(NoteVersion)))
