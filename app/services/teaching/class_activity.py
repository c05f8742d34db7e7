"""When the students of a class studied."""

from bisect import bisect, bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import cache

from sqlalchemy import Connection, Select, String, and_, cast, func, select

from app.db.accounts import User
from app.db.preparation import ExerciseAttempt
from app.db.private_cards import WrittenCard
from app.db.reviews import IS_VOIDED, Review, Void
from app.scheduling.days import credible_days, day_start, study_day
from app.services.teaching.class_counts import of_each, undone_in


def answers_by_day(connection: Connection, members: Select, first: date, today: date) -> dict[int, dict[date, int]]:
    """To cards and exercises, since the day `first`. The last exercise before it counts too.

    Reviews are counted on the index alone. The undone ones and those of private cards are few, and are taken off.
    """
    _, last = credible_days(today)
    days = [first + timedelta(offset) for offset in range((last - first).days + 1)]
    written, own_days = {day.isoformat(): day for day in days}, func.aggregate_strings(cast(Review.day, String), ",")
    logged = select(own_days).where(Review.user_id == User.id, Review.day.between(first, last))
    answers: dict[int, Counter[date]] = defaultdict(Counter)
    for user_id, text in connection.execute(of_each(members, logged)):
        if text:
            answers[user_id].update({written[day]: times for day, times in Counter(text.split(",")).items()})
    of_its_card = and_(Review.user_id == WrittenCard.user_id, Review.card_id == WrittenCard.card_id, ~IS_VOIDED)
    private = select(WrittenCard.user_id).outerjoin(Review, of_its_card).where(WrittenCard.user_id.in_(members))
    for uncounted in undone_in(Review, members).group_by(Void.user_id), private.group_by(WrittenCard.user_id):
        for user_id, text in connection.execute(uncounted.add_columns(own_days)):
            answers[user_id].subtract(filter(None, map(written.get, (text or "").split(","))))
    for user_id, tried in _attempts(connection, members, days):
        answers[user_id].update(tried)
    return {user_id: {day: times for day, times in own.items() if times > 0} for user_id, own in answers.items()}


def _attempts(connection: Connection, members: Select, days: list[date]) -> Iterator[tuple[int, list[date]]]:
    """The study day of each attempt on these days, and of the last one before them."""

    @cache
    def starts(time_zone: str) -> list[str]:
        """As the database writes moments, so that none of those need be parsed."""
        return [f"{day_start(day, time_zone):%Y-%m-%d %H:%M:%S}" for day in (*days, days[-1] + timedelta(1))]

    query = select(User.id, User.time_zone, func.aggregate_strings(cast(ExerciseAttempt.at, String), ","))
    query = query.join(ExerciseAttempt).where(User.id.in_(members)).group_by(User.id)
    for user_id, time_zone, text in connection.execute(query):
        moments, bounds = sorted(text.split(",")), starts(time_zone)
        begin, end = bisect_left(moments, bounds[0]), bisect_left(moments, bounds[-1])
        earlier = [study_day(datetime.fromisoformat(f"{moments[begin - 1]}Z"), time_zone)] if begin else []
        yield user_id, earlier + [days[bisect(bounds, moment) - 1] for moment in moments[begin:end]]
