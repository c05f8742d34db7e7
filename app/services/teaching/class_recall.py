"""What each student of a class is expected to recall, worked out for them all at once."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, Select, String, cast, func, select
from sqlalchemy.orm import Session

from app.db.private_cards import WrittenCard
from app.db.reviews import Schedule
from app.scheduling.calibration import NO_CHECKS, Calibration
from app.scheduling.days import credible_days
from app.scheduling.memory import Track
from app.scheduling.outlook import Floats, recall
from app.services.study.schedules import memories_in
from app.services.study.spot_checks import spot_checks_of

PARTS_OF_A_DAY = 10**9  # whole numbers are written and read several times as fast as fractions


class Started(NamedTuple):
    """One student's cards. Each list is one text with commas: a row for each card costs more than all the rest."""

    track: Track
    cards: str
    stabilities: str
    last_days: str


def class_recall(
    session: Session, members: Select, students: Sequence[int], cards: Sequence[str], today: date, day: date
) -> tuple[NDArray[np.bool_], Floats]:
    """By student and card: whether it is started, and the chance of recalling it on `day` with no more study."""
    rows = {user_id: row for row, user_id in enumerate(students)}
    columns = _Columns({card: column for column, card in enumerate(cards)})
    checks = spot_checks_of(session, members, today)
    # A last column takes the cards that the exam leaves out.
    shape = len(rows), len(cards) + 1
    started, stability, elapsed = np.zeros(shape, bool), np.zeros(shape), np.zeros(shape)
    days_since = _DaysUntil(day)
    for user_id, own in _started(session, members, today).items():
        if (row := rows.get(user_id)) is not None and own.cards:
            at = np.fromiter(map(columns.__getitem__, own.cards.split(",")), np.intp)
            days = np.fromiter(map(days_since.__getitem__, own.last_days.split(",")), float)
            started[row, at] = True
            stability[row, at] = np.fromstring(own.stabilities, np.int64, sep=",") / PARTS_OF_A_DAY
            # A calibration stretches time by its pace.
            elapsed[row, at] = Calibration.on(own.track, checks.get(user_id, NO_CHECKS)).pace * days
    chances = np.zeros(shape)
    chances[started] = recall(stability[started], elapsed[started])
    return started[:, :-1], chances[:, :-1]


def private_cards(members: Select) -> Select:
    """Those that students have written, which count in no figure of a report."""
    return select(WrittenCard.card_id).where(WrittenCard.user_id.in_(members))


class _Columns(dict[str, int]):
    def __missing__(self, card: str) -> int:
        return -1


class _DaysUntil(dict[str, int]):
    """From an ISO date. A class has few different ones."""

    def __init__(self, day: date) -> None:
        self._day = day

    def __missing__(self, earlier: str) -> int:
        return self.setdefault(earlier, max((self._day - date.fromisoformat(earlier)).days, 0))


def _started(session: Session, members: Select, today: date) -> dict[int, Started]:
    first, last = credible_days(today)
    sums = map(func.sum, (Schedule.reviews, Schedule.lapses, Schedule.expected_lapses))
    track = func.count(), *sums, func.count().filter(Schedule.failed_at_first_sight)
    listed = Schedule.card_id, cast(Schedule.stability * PARTS_OF_A_DAY, BigInteger), Schedule.last_day
    lists = (func.aggregate_strings(cast(column, String), ",") for column in listed)
    query = select(Schedule.user_id, func.min(Schedule.first_day), func.max(Schedule.last_day), *track, *lists)
    query = query.where(Schedule.user_id.in_(members))
    if private := set(session.scalars(private_cards(members))):
        query = query.where(Schedule.card_id.not_in(private_cards(members)))
    found: Sequence[Any] = session.execute(query.group_by(Schedule.user_id)).all()
    return {
        user_id: Started(Track(*rest[: len(track)]), *rest[len(track) :])
        if first <= earliest and latest <= last
        else _without_wrong_clocks(session, user_id, private, today)
        for user_id, earliest, latest, *rest in found
    }


def _without_wrong_clocks(session: Session, user_id: int, private: set[str], today: date) -> Started:
    every = memories_in(session.connection(), user_id, today)
    known = {card: memory for card, memory in every.items() if card not in private}
    stabilities = (str(round(memory.stability * PARTS_OF_A_DAY)) for memory in known.values())
    last_days = (memory.last_day.isoformat() for memory in known.values())
    return Started(Track.of(known.values()), ",".join(known), ",".join(stabilities), ",".join(last_days))
