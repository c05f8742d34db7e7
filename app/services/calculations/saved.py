"""Saving a calculation with the student's own table, under an address that cannot be guessed."""

import gzip
import json
import secrets
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

from sqlalchemy import func, select
from sqlalchemy.orm import undefer

from app.db.accounts import User
from app.db.database import Database
from app.db.saved import SavedCalculation
from app.problems import Refusal
from app.services.errors import NotFound
from app.services.form_fields import Form, text_up_to
from app.tables.limits import MEGABYTE
from app.text import Text

MOST_ITEMS = 100
MOST_MEGABYTES = 30
LONGEST_TITLE = 120

Fields = Sequence[tuple[str, str]]


class Label(Form):
    title: Annotated[str, text_up_to(LONGEST_TITLE)]


class NotSaved(NotFound):
    wording = Text("There is no saved calculation at this address. Its author may have deleted it.")


def save(db: Database, user: User, label: Label, calculator: str, fields: Fields, now: datetime) -> str:
    """Returns the token. Saving the same thing again, as a double tap does, returns the same one."""
    packed = gzip.compress(json.dumps(fields, ensure_ascii=False).encode(), compresslevel=3, mtime=0)
    same = {"user_id": user.id, "title": label.title, "calculator": calculator, "packed_fields": packed}
    usage = select(func.count(), func.coalesce(func.sum(func.length(SavedCalculation.packed_fields)), 0))
    with db.write(user.id) as session:
        if token := session.scalar(select(SavedCalculation.token).filter_by(**same)):
            return token
        count, size = session.execute(usage.where(SavedCalculation.user_id == user.id)).one()
        if count >= MOST_ITEMS or size + len(packed) > MOST_MEGABYTES * MEGABYTE:
            message = Text(
                "Not saved: an account holds at most @items calculations and @size MB, compressed. Delete some first."
            )
            raise Refusal(message(items=MOST_ITEMS, size=MOST_MEGABYTES), "title")
        token = secrets.token_urlsafe(16)
        session.add(SavedCalculation(token=token, at=now, **same))
    return token


def load(db: Database, token: str) -> tuple[SavedCalculation, Fields]:
    with db.read() as session:
        found = session.get(SavedCalculation, token, options=[undefer(SavedCalculation.packed_fields)])
    if not found:
        raise NotSaved
    return found, unpacked(found.packed_fields)


def unpacked(packed_fields: bytes) -> Fields:
    return json.loads(gzip.decompress(packed_fields))


def of_user(db: Database, user: User) -> Sequence[SavedCalculation]:
    with db.read() as session:
        return session.scalars(
            select(SavedCalculation).filter_by(user_id=user.id).order_by(SavedCalculation.at.desc())
        ).all()


def delete(db: Database, user: User, token: str) -> None:
    with db.write(user.id) as session:
        if not (found := session.scalar(select(SavedCalculation).filter_by(token=token, user_id=user.id))):
            raise NotSaved
        session.delete(found)
