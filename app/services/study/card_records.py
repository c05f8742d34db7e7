"""The cards that a student's records may name."""

from sqlalchemy import Connection, select

from app.course.front_matter import MAX_ID_LENGTH
from app.db.course import CardRecord
from app.problems import Refusal
from app.text import Text


def require_card(connection: Connection, card_id: str) -> None:
    """A retired card counts: it may have gone while a grade or a note waited on a phone."""
    if not connection.scalar(select(CardRecord.id).where(CardRecord.id == card_id)):
        raise Refusal(Text("There is no card “@id”.")(id=card_id[:MAX_ID_LENGTH]), "card")
