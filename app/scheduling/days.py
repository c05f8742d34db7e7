"""Study days, which turn at night in the student's own time zone."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

DAY_TURNS_AT = 4
BEFORE_ANY_REVIEW = datetime(2025, 1, 1, tzinfo=UTC)
"""Statcards is younger, so an earlier time comes from a clock that has been reset."""


def calendar_day(moment: datetime, time_zone: str) -> date:
    return moment.astimezone(ZoneInfo(time_zone)).date()


def study_day(moment: datetime, time_zone: str) -> date:
    return (moment.astimezone(ZoneInfo(time_zone)) - timedelta(hours=DAY_TURNS_AT)).date()


def day_start(day: date, time_zone: str) -> datetime:
    return datetime.combine(day, time(DAY_TURNS_AT), ZoneInfo(time_zone)).astimezone(UTC)


def credible_time(claimed: datetime | None, now: datetime) -> datetime:
    """When a device says that something was done, if it can have been."""
    return claimed if claimed and BEFORE_ANY_REVIEW <= claimed <= now else now


def credible_days(today: date) -> tuple[date, date]:
    """The first and last day that a stored review can have. A change of time zone can put one a day ahead."""
    first = BEFORE_ANY_REVIEW.date()
    return first if first <= today else date.min, today + timedelta(days=1)
