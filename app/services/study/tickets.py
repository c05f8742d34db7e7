"""A mock oral exam. A ticket lives in its address; only its outcome is stored, as reviews."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Literal
from uuid import UUID, uuid5

from app.course.course import Card, Course
from app.db.accounts import User
from app.db.database import Database
from app.scheduling.memory import AGAIN, GOOD
from app.services.study import reviews

Mark = Literal["knew", "partly", "missed"]
POINTS: dict[Mark, float] = {"knew": 1, "partly": 0.5, "missed": 0}
MOST_QUESTIONS = 6
MINUTES_PER_PART = 5


def draw(cards: Sequence[Card], questions: int, ticket: UUID) -> tuple[list[Card], Card | None]:
    """Questions from different chapters while there are enough of them, and a card with an exercise."""
    rng = random.Random(ticket.int)
    turn: dict[str, int] = defaultdict(int)
    rounds = []
    for card in rng.sample(cards, len(cards)):
        rounds.append((turn[card.chapter], card))
        turn[card.chapter] += 1
    ordered = [card for _, card in sorted(rounds, key=lambda entry: entry[0])]
    asked, rest = ordered[:questions], ordered[questions:]
    return asked, next((card for card in rest + asked if card.exercise), None)


def finish(db: Database, course: Course, user: User, ticket: UUID, marks: Mapping[str, Mark], now: datetime) -> None:
    """A miss is a real lapse and brings the card back. A success is practice, and lengthens no interval."""
    for card_id, mark in marks.items():
        knew = mark == "knew"
        grade = reviews.Grade(
            id=uuid5(ticket, card_id),
            card=card_id,
            rating=GOOD if knew else AGAIN,
            mode="practice" if knew else "study",
        )
        reviews.record(db, course, user, grade, now)
