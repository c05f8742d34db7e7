"""When each Anki note last changed. Anki replaces a note, the student's edits included, only with a newer one."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from sqlalchemy import select

from app.db.database import WHOLE_DATABASE, Database
from app.db.exports import NoteVersion

ANKI_TICK = timedelta(seconds=1)


def changed_at(db: Database, digests: Mapping[str, str], now: datetime) -> dict[str, datetime]:
    """By note: when it was first exported as it now is."""
    with db.write(WHOLE_DATABASE) as session:
        versions = {version.note: version for version in session.scalars(select(NoteVersion))}
        for note, digest in digests.items():
            if not (version := versions.get(note)):
                versions[note] = NoteVersion(note=note, digest=digest, changed_at=now)
                session.add(versions[note])
            elif version.digest != digest:
                version.digest, version.changed_at = digest, max(now, version.changed_at + ANKI_TICK)
        return {note: versions[note].changed_at for note in digests}
