from uuid import UUID

import pytest

from app.practice.typed_answer import NotAnAnswer
from app.problems import Refusal
from app.services.accounts import users
from app.services.errors import NotFound
from app.services.study import daily_queue, exercises, reviews, tickets
from app.services.study.tickets import Address, Wish

TICKET = UUID(int=5)
CARDS = ["moon-phases", "seasons", "kepler"]


@pytest.fixture
def user(db, clock):
    return users.create(db, "student", None, clock())


@pytest.fixture
def draw(db, course, user, clock):
    def drawn(ticket_id=TICKET, **wish):
        now = clock()
        address = tickets.draw(daily_queue.day_of(db, course, user, now), Wish(**wish), ticket_id, now)
        return tickets.ticket_at(course, ticket_id, address, now)

    return drawn


@pytest.fixture
def ticket_at(course, clock):
    return lambda **address: tickets.ticket_at(course, TICKET, Address(**address), clock())


def test_no_chapter_is_asked_twice_before_another_is_asked_once(draw):
    for number in range(20):
        assert {card.chapter for card in draw(UUID(int=number), questions=2).cards} == {"sky", "orbits"}


@pytest.mark.parametrize(("wanted", "given"), [("0", 1), ("2", 2), ("99", 3), ("many", 3)])
def test_each_question_gets_five_minutes(draw, wanted, given):
    ticket = draw(questions=wanted)

    assert (len(ticket.questions), ticket.seconds_left) == (given, given * 300)


def test_a_ticket_can_keep_to_cards_that_were_started(draw, db, course, user, clock):
    with pytest.raises(Refusal) as refused:
        draw(seen_only=True)
    assert refused.value.field == "seen_only"

    reviews.record(db, course, user, reviews.Grade(id=UUID(int=1), card="seasons", rating=3), clock())
    assert [card.id for card in draw(seen_only=True).cards] == ["seasons"]


def test_an_edited_address_gives_no_more_than_a_draw_could(ticket_at):
    ticket = ticket_at(card=["kepler", "gone", "kepler"], exercise="seasons", until=10**12)

    assert ([card.id for card in ticket.cards], ticket.task, ticket.seconds_left) == (["kepler"], None, 300)
    assert ticket_at(card=CARDS, until=1).seconds_left == 0
    with pytest.raises(NotFound):
        ticket_at(card=["gone"])


@pytest.mark.parametrize("marks", [{}, {"kepler": "perfect"}, {"kepler": "points"}, {"seasons": "knew"}])
def test_every_question_needs_a_mark(ticket_at, marks):
    with pytest.raises(Refusal, match="Mark every question"):
        ticket_at(card=["kepler"]).outcome(marks, [])


def test_only_what_was_not_fully_known_lapses_and_only_once(ticket_at, db, course, user, clock):
    outcome = ticket_at(card=CARDS).outcome({"moon-phases": "knew", "seasons": "partly", "kepler": "missed"}, [])
    for _ in range(2):
        tickets.finish(db, course, user, outcome, clock())

    assert (outcome.points, outcome.missed) == (1.5, ["seasons", "kepler"])
    logged = sorted((review.card, review.rating, review.mode) for review in reviews.log_of(db, user))
    assert logged == [("kepler", 1, "study"), ("moon-phases", 3, "practice"), ("seasons", 1, "study")]


@pytest.mark.bundled_course
def test_the_exercise_is_a_point_and_a_miss_returns_its_card(ticket_at, db, user, clock):
    ticket = ticket_at(card=["sample-variance"], exercise="sample-variance", until=10**12)
    marks = {"sample-variance": "knew"}
    solved, blank = ticket.outcome(marks, [ticket.task.exercise.keys[""].shown("en")]), ticket.outcome(marks, [" "])

    assert ticket.seconds_left == 600
    assert (solved.points, solved.missed) == (2, [])
    assert (blank.points, blank.missed) == (1, ["sample-variance"])

    with pytest.raises(NotAnAnswer):
        tickets.hand_in(db, user, ticket, ["plenty"], clock())
    assert exercises.scores_of(db, user) == {}
    tickets.hand_in(db, user, ticket, [""], clock())
    assert exercises.scores_of(db, user) == {"sample-variance": (0, 1)}
