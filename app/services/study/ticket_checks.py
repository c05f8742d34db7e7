"""The examiner's follow-up: one check after each answer of a ticket. Only the first answer to it counts."""

import random
from dataclasses import dataclass, replace
from uuid import UUID, uuid5

from sqlalchemy import select

from app.course.course import Card
from app.db.accounts import User
from app.db.database import Database
from app.db.reviews import CheckAnswer
from app.services.study.exercises import SEEDS
from app.services.study.ticket_marks import Mark, point_keys
from app.services.study.tickets import Outcome


@dataclass(frozen=True, slots=True)
class TicketCheck:
    id: UUID
    """Of its answer. It follows from the ticket's, so marking the ticket again gives no second try."""
    card: Card
    name: str
    right: bool | None = None

    @property
    def seed(self) -> int:
        return self.id.int % SEEDS

    @property
    def point(self) -> str | None:
        return _point_of(self.card, self.name)


def checks_of(db: Database, user: User, outcome: Outcome) -> dict[str, TicketCheck]:
    """By card, in the order of the questions."""
    cards = {uuid5(outcome.ticket.id, f"check of {card.id}"): card for card in outcome.ticket.cards if card.checks}
    query = select(CheckAnswer.id, CheckAnswer.name, CheckAnswer.correct).filter_by(user_id=user.id)
    with db.snapshot() as connection:
        logged = {row.id: row for row in connection.execute(query.where(CheckAnswer.id.in_(list(map(str, cards)))))}
    checks = {}
    for answer_id, card in cards.items():
        answer = logged.get(str(answer_id))
        name = answer.name if answer and answer.name in card.checks else _pick(card, outcome.marks[card.id], answer_id)
        checks[card.id] = TicketCheck(answer_id, card, name, answer.correct if answer else None)
    return checks


def after_checks(outcome: Outcome, checks: dict[str, TicketCheck]) -> Outcome:
    failed = [check for check in checks.values() if check.right is False]
    lowered = {check.card.id: outcome.marks[check.card.id].after_failed_check(check.point) for check in failed}
    return replace(outcome, marks=outcome.marks | lowered)


def _pick(card: Card, mark: Mark, answer_id: UUID) -> str:
    """Of a point that the student claims to have made, if any has a check."""
    claimed = set(mark.points) - set(mark.missed)
    names = [name for name in card.checks if _point_of(card, name) in claimed]
    return random.Random(answer_id.int).choice(names or list(card.checks))


def _point_of(card: Card, name: str) -> str | None:
    index = card.checks[name].point
    return None if index is None else point_keys(card)[index]
