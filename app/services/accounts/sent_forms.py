"""A short memory of forms and how they ended, shared by all workers, so that none is done twice."""

import time
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, delete, insert, select, update

from app.db.accounts import SentForm
from app.db.database import SENT_FORMS, Database
from app.problems import Problem
from app.text import Text

MOST_RECORDS = 5000
LONGEST_OUTCOME = 4000
ABANDONED_AFTER = timedelta(minutes=2)  # the worker that had the form was killed
CLOCK_SLACK = timedelta(minutes=10)
WAIT_SECONDS, LOOK_EVERY_SECONDS = 15, 0.05


class StillRunning(Problem):
    wording = Text("The server has this form and has not finished with it. Reload this page in a minute or two.")


def claim(db: Database, key: str, form: str, now: datetime) -> str | None:
    """The outcome of an earlier send, waited for if need be. With none, the caller must `finish` or `release`."""
    deadline = time.monotonic() + WAIT_SECONDS
    while time.monotonic() < deadline:
        with db.read() as session:
            earlier = session.scalar(select(SentForm).where(SentForm.key == key, _current(now)))
        if not earlier and _begin(db, key, form, now):
            return None
        if earlier and earlier.outcome:
            return earlier.outcome
        time.sleep(LOOK_EVERY_SECONDS)
    raise StillRunning


def outcome_of(db: Database, key: str, now: datetime) -> str | None:
    with db.read() as session:
        return session.scalar(select(SentForm.outcome).where(SentForm.key == key, _current(now)))


def finish(db: Database, key: str, form: str, outcome: str, until: datetime, answered: str | None) -> None:
    """Forgets the sends that this one may have undone, so that they can be made anew.

    Those are the same form with other values, and the one whose reply the browser is known to have had: `answered`.
    """
    if len(outcome) > LONGEST_OUTCOME:
        release(db, key)
        return
    superseded = (SentForm.form == form) | (SentForm.key == answered)
    with db.transaction(SENT_FORMS) as connection:
        connection.execute(delete(SentForm).where(superseded, SentForm.outcome.is_not(None)))
        connection.execute(update(SentForm).filter_by(key=key).values(outcome=outcome, expires_at=until))


def release(db: Database, key: str) -> None:
    with db.transaction(SENT_FORMS) as connection:
        connection.execute(delete(SentForm).filter_by(key=key))


def _begin(db: Database, key: str, form: str, now: datetime) -> bool:
    surplus = select(SentForm.key).order_by(SentForm.at.desc()).offset(MOST_RECORDS - 1)
    with db.transaction(SENT_FORMS) as connection:
        connection.execute(delete(SentForm).where(~_current(now) | SentForm.key.in_(surplus)))
        if connection.scalar(select(SentForm.key).filter_by(key=key)):
            return False
        connection.execute(insert(SentForm).values(key=key, form=form, at=now, expires_at=now + ABANDONED_AFTER))
    return True


def _current(now: datetime) -> ColumnElement[bool]:
    """A record made while the server's clock ran ahead does not last until that day comes."""
    return (SentForm.expires_at > now) & (SentForm.at < now + CLOCK_SLACK)
