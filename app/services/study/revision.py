"""The cards to go over before an exam, outside the day's queue: in a ticket, or in a quick pass."""

from datetime import timedelta

from app.course.course import Card
from app.services.content.scope import Scope, TickedScope
from app.services.study import exams
from app.services.study.daily_queue import Day

NEAR_DAYS = 3


def scope_of(day: Day, ticked: TickedScope) -> Scope:
    """With nothing ticked, what the student studies: their plan's cards, if they have one."""
    if ticked.part or ticked.chapter:
        return ticked.scope(day.course, day.listed)
    return day.exam.scope if day.exam else Scope((), day.user.numbered_only)


def cards_in(day: Day, scope: Scope) -> list[Card]:
    return [card for card in scope.cards(day.course) if card.id not in day.rule.suspended]


def weakest_first(day: Day, scope: Scope) -> list[Card]:
    """By recall at the exam. Cards that were never started lead, in course order."""
    then = day.today + timedelta(exams.days_ahead(day.exam.day if day.exam else None, day.today))
    recall = {card_id: memory.recall(then) for card_id, memory in day.memories.items()}
    return sorted(cards_in(day, scope), key=lambda card: recall.get(card.id, 0))


def exam_is_near(day: Day) -> bool:
    return day.exam is not None and (day.exam.day - day.today).days <= NEAR_DAYS
