"""Suspending a card, and keeping a private note on it."""

from collections.abc import Mapping
from typing import Annotated

from sqlalchemy import select

from app.db.accounts import User
from app.db.database import Database
from app.db.preparation import CardMark
from app.services.form_fields import Form, text_up_to
from app.services.study.card_records import require_card

LONGEST_NOTE = 5000


class Change(Form):
    """What is left out stays as it was, so two devices can each change their own part."""

    suspended: bool | None = None
    note: Annotated[str, text_up_to(LONGEST_NOTE, required=False)] | None = None


def marks_of(db: Database, user: User) -> Mapping[str, CardMark]:
    with db.read() as session:
        return {mark.card_id: mark for mark in session.scalars(select(CardMark).filter_by(user_id=user.id))}


def mark_on(db: Database, user: User, card_id: str) -> CardMark | None:
    with db.read() as session:
        return session.get(CardMark, (user.id, card_id))


def change(db: Database, user: User, card_id: str, wanted: Change) -> None:
    with db.write(user.id) as session:
        require_card(session.connection(), card_id)
        mark = session.get(CardMark, (user.id, card_id))
        mark = mark or CardMark(user_id=user.id, card_id=card_id, suspended=False, note="")
        if wanted.suspended is not None:
            mark.suspended = wanted.suspended
        if wanted.note is not None:
            mark.note = wanted.note
        session.add(mark)
