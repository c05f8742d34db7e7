"""A mock oral exam: draw a ticket, prepare against the clock, mark yourself, see the summary."""

from uuid import UUID, uuid4

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from flask_login import login_required

from app.services.study import daily_queue, exercises, tickets
from app.web.core.context import course, db, now, user
from app.web.core.forms import go_to, read_form, read_query, show_outcome, submit

bp = Blueprint("tickets", __name__, url_prefix="/exam/ticket")


@bp.route("", methods=["GET", "POST"])
@login_required
def draw() -> ResponseReturnValue:
    day = daily_queue.day_of(db(), course(), user(), now())

    def start() -> ResponseReturnValue:
        ticket_id = uuid4()
        address = tickets.draw(day, read_form(tickets.Wish), ticket_id, now())
        return go_to(".page", ticket_id=ticket_id, **address.model_dump())

    return submit(start, lambda: render_template("study/exam/ticket_start.html", day=day, rules=tickets))


@bp.route("/<uuid:ticket_id>", methods=["GET", "POST"])
@login_required
def page(ticket_id: UUID) -> ResponseReturnValue:
    ticket = tickets.ticket_at(course(), ticket_id, read_query(tickets.Address), now())
    sent = request.args.to_dict() | request.form.to_dict()  # what has just been marked outranks the address
    answer = sent.get("answer", "")
    marks = {card.id: sent.get(f"mark-{card.id}") for card in ticket.questions}

    def hand_in() -> ResponseReturnValue:
        tickets.hand_in(db(), user(), ticket, answer, now())
        return show_outcome()

    def finish() -> ResponseReturnValue:
        tickets.finish(db(), course(), user(), ticket.outcome(marks, answer), now())
        return show_outcome()

    def questions() -> str:
        return render_template("study/exam/ticket.html", ticket=ticket)

    def marking() -> str:
        if ticket.task and not exercises.recorded(db(), user(), ticket.task):
            return questions()  # the key is shown only once the attempt is spent
        verdict = ticket.verdict(answer)
        return render_template("study/exam/ticket_marking.html", ticket=ticket, verdict=verdict, marks=marks)

    def summary() -> str:
        outcome = ticket.outcome(marks, answer)
        if not tickets.is_saved(db(), user(), outcome):
            return marking()
        rule = daily_queue.day_of(db(), course(), user(), now()).rule
        waiting = [card_id for card_id in outcome.missed if rule.is_urgent(card_id)]
        return render_template("study/exam/ticket_summary.html", ticket=ticket, outcome=outcome, waiting=waiting)

    if "finish" in request.form:
        return submit(finish, marking)
    if "finish" in request.args:
        return summary()
    if "answered" in request.args:
        return marking()
    return submit(hand_in, questions)
