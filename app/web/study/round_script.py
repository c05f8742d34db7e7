"""What the Study page tells static/js/study/round.js, which steps through a round but schedules nothing."""

from typing import Any

from app.scheduling.memory import AGAIN
from app.scheduling.plan import ANSWERS_PER_NEW_CARD
from app.scheduling.queue import ASK_AGAIN_AFTER, Queue
from app.scheduling.twins import CARDS_BETWEEN
from app.services.study.daily_queue import Day, Question
from app.services.study.follow_ups import CHECK_AFTER, FollowUp, leads_of
from app.services.study.rounds import Round, Step
from app.web.core.server_time import milliseconds


def round_for_script(asked: Round) -> dict[str, Any]:
    day, queue = asked.day, asked.queue
    return {
        "start": milliseconds(day.start),
        "end": milliseconds(day.end),
        "chapters": list(day.chapters),
        "cards": list(map(_card, asked.questions + asked.reserve)),
        "followUps": list(map(_follow_up, asked.follow_ups)),
        "steps": list(map(_step, asked.steps)),
        "done": 0 if asked.practised else sum(review.rating != AGAIN for review in day.answers),
        "plan": None if queue.answers_left is None else _plan(queue),
        "newLeft": asked.new_left,
    }


def _plan(queue: Queue) -> dict[str, Any]:
    return {"answersLeft": queue.answers_left, "answersToExam": queue.answers_to_exam, "unseen": queue.unseen}


def days_for_script(rounds: list[Round], questions: list[Question]) -> dict[int, dict[str, Any]]:
    """What the rounds of one day have in common, by its start."""
    one_a_day = {each.day.start: each for each in rounds}
    return {milliseconds(start): _day(each, questions) for start, each in one_a_day.items()}


def _day(asked: Round, questions: list[Question]) -> dict[str, Any]:
    day, cards = asked.day, [] if asked.practised else [question.card for question in questions]
    checks = [answer.id for answer in asked.trail.answers if answer.day == day.today]
    return {
        "known": [review.id for review in day.reviews] + checks,
        "answered": day.rule.answered,
        "leads": {card.id: _leads(day, card.id) for card in cards if card.checks},
        "checkAfter": CHECK_AFTER,
        "askAgainAfter": ASK_AGAIN_AFTER,
        "answersPerNewCard": ANSWERS_PER_NEW_CARD,
        "twins": {card.id: sorted(day.course.twins[card.id]) for card in cards if card.id in day.course.twins},
        "cardsBetween": CARDS_BETWEEN,
    }


def _leads(day: Day, card_id: str) -> dict[str, Any]:
    card = day.course.cards[card_id]
    leads = leads_of(day, card)
    point_of = {name: check.point for name, check in card.checks.items() if check.point is not None}
    return {"chapter": card.chapter, "spot": leads.spot, "points": leads.points, "pointOf": point_of}


def _card(question: Question) -> dict[str, Any]:
    memory, rule = question.memory, question.rule
    marks = {
        "isNew": not memory,
        "isRepeat": memory and memory.failed and memory.last_day >= rule.today,
        "failedCheck": rule.failed_its_check(question.card.id),
    }
    return {"id": question.card.id, "urgent": question.urgent} | {name: True for name in marks if marks[name]}


def _follow_up(check: FollowUp) -> dict[str, Any]:
    return {
        "card": check.card.id,
        "name": check.name,
        "reason": check.reason,
        "review": check.review_id,
        "wait": check.wait,
        "afterAgain": check.after_again,
    }


def _step(step: Step) -> dict[str, Any]:
    told = {"card": step.card_id, "review": step.review_id, "counts": step.counts, "cardWasAsked": step.card_was_asked}
    if not (check := step.check):
        return told | {"isFirstSight": step.is_first_sight, "reopens": list(map(_follow_up, step.reopens))}
    return told | {"isCheck": True, "name": check.name, "reason": check.reason, "grade": check.review_id}
