from urllib.parse import parse_qs, urlsplit

import pytest

from app.services.study import exercises


@pytest.mark.bundled_course
def test_a_ticket_spans_chapters_and_has_an_exercise(student, course):
    for _ in range(10):
        ticket = parse_qs(urlsplit(student.submit("/exam/ticket", questions="4").location).query)

        assert len({course.cards[card].chapter for card in ticket["card"]}) == 4
        assert course.cards[ticket["exercise"][0]].exercise


def test_misses_return_to_the_queue_once_and_successes_move_nothing(student, clock):
    for card in ("moon-phases", "seasons", "kepler"):
        student.grade(card, 4)
    clock.advance(days=1)
    address = student.submit("/exam/ticket", questions="3").location
    marks = {"mark-moon-phases": "knew", "mark-seasons": "knew", "mark-kepler": "partly"}

    assert student.submit(address, finish="", **{"mark-kepler": "knew"}).status_code == 422
    for _ in range(2):
        assert "2.5 of 3" in student.get(student.submit(address, finish="", **marks).location).text

    added = {(review["card"], review["mode"]) for review in student.reviews()[3:]}
    assert len(student.reviews()) == 6
    assert added == {("kepler", "study"), ("seasons", "practice"), ("moon-phases", "practice")}
    assert student.get("/study").text.count('data-card="') == 1


@pytest.mark.bundled_course
def test_only_the_first_real_answer_to_an_exercise_counts(student, db, course):
    address = "/exercises/sample-variance/5"
    key = exercises.task_of(course, course.cards["sample-variance"], 5).exercise.key.shown("ru")

    assert student.submit(address, answer="1_0").status_code == 422
    assert exercises.scores_of(db, student.user) == {}

    student.submit(address, answer="-1")
    assert "Верно." in student.get(student.submit(address, answer=key).location).text
    assert exercises.scores_of(db, student.user) == {"sample-variance": (0, 1)}


@pytest.mark.bundled_course
def test_the_other_language_stays_on_an_exercise_whose_answer_was_refused(client):
    page = client.submit("/exercises/sample-variance/5", answer="много")

    assert 'href="/language/en?next=/exercises/sample-variance/5"' in page.text


@pytest.mark.bundled_course
def test_a_ticket_goes_from_its_questions_to_its_summary(student):
    address = student.submit("/exam/ticket", questions="1").location + "&lang=en"
    query = parse_qs(urlsplit(address).query)

    refused = student.submit(address, answered="", answer="plenty")
    assert (refused.status_code, 'value="plenty"' in refused.text) == (422, True)

    marking = student.submit(address, answered="", answer="").location
    assert f'name="mark-{query["card"][0]}"' in student.get(marking).text

    summary = student.get(student.submit(marking, finish="", **{f"mark-{query['card'][0]}": "knew"}).location).text
    assert "<h1>1 of 2</h1>" in summary
    assert '<span class="card-number">0</span><span>Exercise: ' in summary
    assert "First in today&#39;s queue: 1\u00a0card." in summary


@pytest.mark.bundled_course
def test_a_tickets_address_shows_the_key_only_once_it_is_handed_in(student):
    address = student.submit("/exam/ticket", questions="1").location
    assert 'id="verdict"' not in student.get(f"{address}&answered=").text

    assert 'id="verdict"' in student.get(student.submit(address, answered="").location).text
