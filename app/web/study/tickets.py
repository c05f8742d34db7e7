"""A mock oral exam: draw a ticket, prepare against the clock, mark yourself, see the summary."""

from dataclasses import dataclass
from uuid import UUID, uuid4

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from flask_login import login_required

from app.course.course import Card
from app.problems import Refusal
from app.services.errors import NotFound
from app.services.study import daily_queue, exercises, tickets
from app.services.study.exercises import SEEDS, Task, Verdict
from app.services.study.tickets import Mark
from app.text import Text
from app.web.core.context import course, db, now, user
from app.web.core.forms import go_to, show_outcome, submit

bp = Blueprint("tickets", __name__, url_prefix="/exam/ticket")


@dataclass(frozen=True, slots=True)
class Ticket:
    id: UUID
    questions: list[Card]
    task: Task | None
    seconds_left: int

    def verdict(self) -> Verdict | None:
        typed = request.values.get("answer", "")
        if not self.task:
            return None
        return exercises.mark(self.task, typed) if typed.strip() else Verdict(False)

    def marks(self) -> dict[str, Mark]:
        marks = {
            card.id: mark
            for card in self.questions
            for mark in tickets.POINTS
            if request.values.get(f"mark-{card.id}") == mark
        }
        if len(marks) < len(self.questions):
            raise Refusal(Text("Mark every question."), "marks")
        return marks

    def returning(self) -> dict[str, Mark]:
        """The marks, and a missed exercise as a miss of its card."""
        marks, verdict = self.marks(), self.verdict()
        if self.task and verdict and not verdict.correct:
            marks[self.task.card.id] = "missed"
        return marks


@bp.route("", methods=["GET", "POST"])
@login_required
def draw() -> ResponseReturnValue:
    day = daily_queue.day_of(db(), course(), user(), now())

    def start() -> ResponseReturnValue:
        count = min(max(request.form.get("questions", 3, type=int), 1), tickets.MOST_QUESTIONS)
        cards = [card for card in day.cards if "seen_only" not in request.form or card.id in day.memories]
        if not cards:
            message = Text("There are no such cards to ask yet.")
            raise Refusal(message, "seen_only")
        ticket = uuid4()
        questions, with_exercise = tickets.draw(cards, count, ticket)
        until = int(now().timestamp()) + _seconds_for(len(questions) + bool(with_exercise))
        ids = [card.id for card in questions]
        return go_to(".page", ticket_id=ticket, card=ids, exercise=with_exercise and with_exercise.id, until=until)

    return submit(start, lambda: render_template("study/exam/ticket_start.html", day=day, rules=tickets))


@bp.route("/<uuid:ticket_id>", methods=["GET", "POST"])
@login_required
def page(ticket_id: UUID) -> ResponseReturnValue:
    ticket = _ticket(ticket_id)

    def hand_in() -> ResponseReturnValue:
        verdict = ticket.verdict()
        if ticket.task and verdict:
            exercises.record(db(), user(), ticket.task, verdict, now())
        return show_outcome()

    def finish() -> ResponseReturnValue:
        tickets.finish(db(), course(), user(), ticket.id, ticket.returning(), now())
        return show_outcome()

    def marking() -> str:
        return render_template("study/exam/ticket_marking.html", ticket=ticket, verdict=ticket.verdict())

    def summary() -> str:
        marks, verdict = ticket.marks(), ticket.verdict()
        points = sum(tickets.POINTS[mark] for mark in marks.values()) + bool(verdict and verdict.correct)
        missed = [card_id for card_id, mark in ticket.returning().items() if mark != "knew"]
        return render_template(
            "study/exam/ticket_summary.html", ticket=ticket, marks=marks, verdict=verdict, points=points, missed=missed
        )

    if "finish" in request.form:
        return submit(finish, marking)
    if "finish" in request.args:
        return summary()
    if "answered" in request.args:
        return marking()
    return submit(hand_in, lambda: render_template("study/exam/ticket.html", ticket=ticket))


def _ticket(ticket_id: UUID) -> Ticket:
    cards = course().cards
    named = list(dict.fromkeys(request.args.getlist("card")))[: tickets.MOST_QUESTIONS]
    questions = [cards[card_id] for card_id in named if card_id in cards]
    if not questions:
        raise NotFound
    card = cards.get(request.args.get("exercise", ""))
    task = exercises.task_of(course(), card, ticket_id.int % SEEDS) if card and card.exercise else None
    seconds_left = request.args.get("until", 0, type=int) - int(now().timestamp())
    return Ticket(ticket_id, questions, task, min(max(seconds_left, 0), _seconds_for(len(questions) + bool(task))))


def _seconds_for(parts: int) -> int:
    return 60 * tickets.MINUTES_PER_PART * parts
