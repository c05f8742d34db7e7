"""What some students miss most: cards, exercises, key points, options of checks, and slips.

Undone answers do not count. Nor does a point, an option or a slip that its card no longer has in those words.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

from sqlalchemy import Select, SQLColumnExpression, String, case, cast, func

from app.course.checks import Check
from app.course.course import Card, Course
from app.db.database import Database
from app.db.preparation import ExerciseAttempt
from app.db.reviews import IS_FAILED, MISSES_POINTS, CheckAnswer, Review
from app.services.teaching.class_counts import Condition, Counts, Lines, Log, count

RANKING_PRIOR = 5  # imagined successes, so that one miss in one try does not head the list


@dataclass(frozen=True, slots=True)
class Misses:
    card: Card
    students: int
    tries: int
    misses: int

    @property
    def share(self) -> float:
        return self.misses / self.tries

    @property
    def weight(self) -> float:
        return self.misses / (self.tries + RANKING_PRIOR)


@dataclass(frozen=True, slots=True)
class Stumble:
    """One thing on a card that students get wrong."""

    card: Card
    students: int  # who did
    out_of: int  # who answered the card, its check or its exercise
    times: int

    @property
    def share(self) -> float:
        return self.students / self.out_of

    @property
    def weight(self) -> tuple[float, int]:
        return self.students / (self.out_of + RANKING_PRIOR), self.times


@dataclass(frozen=True, slots=True)
class MissedPoint(Stumble):
    point: int  # an index into the card's


@dataclass(frozen=True, slots=True)
class WrongOption(Stumble):
    check: Check
    option: int | None  # an index into the check's; none for a formula or an order


@dataclass(frozen=True, slots=True)
class Slip(Stumble):
    name: str


class _Counted(NamedTuple):
    tries: Counts
    misses: Counts
    listed: Counts  # the items of a JSON list


Ranked = TypeVar("Ranked", Misses, MissedPoint, WrongOption, Slip)


@dataclass(frozen=True)
class ClassMisses:
    """What is counted is named by words with spaces between them: a card's id, then a key or a name."""

    db: Database
    course: Course
    members: Select  # their ids

    @cached_property
    def cards(self) -> list[Misses]:
        return self._misses(self._of_reviews)

    @cached_property
    def exercises(self) -> list[Misses]:
        return self._misses(self._of_attempts)

    @cached_property
    def points(self) -> list[MissedPoint]:
        students, times = self._of_reviews.listed
        return _ranked(
            MissedPoint(each.card, students[item], max(each.students, students[item]), times[item], place)
            for each in self.cards
            for place, point in enumerate(each.card.points(self.course.languages[0]))
            if times[item := f"{each.card.id} {point.key}"]
        )

    @cached_property
    def options(self) -> list[WrongOption]:
        mistake = case((CheckAnswer.correct, ""), else_=" " + func.coalesce(CheckAnswer.option, ""))
        line = CheckAnswer.card_id + " " + CheckAnswer.name + mistake
        with self.db.snapshot() as connection:
            [(students, times)] = count(connection, self.members, CheckAnswer, Lines(line, items=_check_and_mistake))
        return _ranked(
            WrongOption(card, students[item], answered, times[item], check, place)
            for card in self.course.cards.values()
            for name, check in card.checks.items()
            if (answered := students[f"{card.id} {name}"])
            for place, key in _wrong_options(check)
            if times[item := f"{card.id} {name} {key}"]
        )

    @cached_property
    def slips(self) -> list[Slip]:
        students, times = self._of_attempts.listed
        return _ranked(
            Slip(each.card, students[item], max(each.students, students[item]), times[item], name)
            for each in self.exercises
            if each.card.exercise
            for name in each.card.original.slips
            if times[item := f"{each.card.id} {name}"]
        )

    @cached_property
    def _of_reviews(self) -> _Counted:
        return self._counted(Review, IS_FAILED, Review.missed_points, MISSES_POINTS)

    @cached_property
    def _of_attempts(self) -> _Counted:
        slips = ExerciseAttempt.slips
        return self._counted(ExerciseAttempt, ~ExerciseAttempt.correct, slips, slips.is_not(None))

    def _counted(self, log: Log, is_miss: Condition, listed: SQLColumnExpression, has_list: Condition) -> _Counted:
        items = Lines(log.card_id + " " + cast(listed, String), has_list, _each_listed)
        with self.db.snapshot() as connection:
            return _Counted(
                *count(connection, self.members, log, Lines(log.card_id), Lines(log.card_id, is_miss), items)
            )

    def _misses(self, counted: _Counted) -> list[Misses]:
        (students, tries), misses = counted.tries, counted.misses.times
        tried = (card for card in self.course.cards.values() if tries[card.id])
        return _ranked(Misses(card, students[card.id], tries[card.id], misses[card.id]) for card in tried)


def _each_listed(line: str) -> list[str]:
    card, listed = line.split(" ", 1)
    return [f"{card} {item}" for item in json.loads(listed) or ()]


def _check_and_mistake(line: str) -> set[str]:
    return {" ".join(line.split(" ")[:2]), line}


def _wrong_options(check: Check) -> list[tuple[int | None, str]]:
    """Each one's place and key. Any option of a reading is wrong for some draw."""
    if check.kind in ("formula", "order"):
        return [(None, "")]
    return [(place, key) for place, key in enumerate(check.option_keys) if place != check.original.right]


def _ranked(found: Iterable[Ranked]) -> list[Ranked]:
    return sorted(sorted(found, key=lambda each: each.card.id), key=lambda each: each.weight, reverse=True)
