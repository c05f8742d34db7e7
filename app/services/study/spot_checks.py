"""Reading from the logs what the spot checks say of students' grades."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache

from sqlalchemy import BigInteger, ColumnElement, Integer, Select, String, and_, cast, func, select
from sqlalchemy.orm import Session

from app.db.reviews import CheckAnswer, Schedule
from app.scheduling.kindness import SpotChecks, Tally

RECENT_DAYS = 14
PARTS_OF_A_CHANCE = 10**12


def spot_checks_of(session: Session, students: Select | Sequence[int], today: date) -> dict[int, SpotChecks]:
    """By student, for those who have answered any."""
    return {
        user_id: SpotChecks([Tally(*_decoded(code), times) for code, times in Counter(codes.split(",")).items()])
        for user_id, codes in session.execute(_coded(students, today))
    }


def _coded(students: Select | Sequence[int], today: date) -> Select:
    """Each check as a number, and a student's as one text: a class's take longer to group in the database."""
    at_first_sight = CheckAnswer.day <= Schedule.first_day
    is_recent = CheckAnswer.day > today - timedelta(RECENT_DAYS)
    code: ColumnElement[int] = cast(CheckAnswer.chance * PARTS_OF_A_CHANCE, BigInteger)
    for flag in (at_first_sight, CheckAnswer.correct, is_recent):
        code = 2 * code + cast(flag, Integer)
    query = select(CheckAnswer.user_id, func.aggregate_strings(cast(code, String), ","))
    of_its_card = and_(Schedule.user_id == CheckAnswer.user_id, Schedule.card_id == CheckAnswer.card_id)
    # Undone answers stay, since it is the misses that get undone. Starting over leaves them before the first day.
    query = query.join(Schedule, of_its_card).where(CheckAnswer.day >= Schedule.first_day)
    return query.where(CheckAnswer.user_id.in_(students), CheckAnswer.reason == "spot").group_by(CheckAnswer.user_id)


@cache
def _decoded(code: str) -> tuple[bool, float, bool, bool]:
    chance, flags = divmod(int(code), 8)
    return bool(flags & 4), chance / PARTS_OF_A_CHANCE, bool(flags & 2), bool(flags & 1)
