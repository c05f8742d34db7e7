import re
from html import unescape
from urllib.parse import parse_qs, urlsplit
from uuid import UUID, uuid4

import pytest

from app.course.course import build_course
from app.practice.checks import pose
from app.services.study import exercises
from tests.checked_card import CARD, add_card


def onward(page):
    return unescape(re.search(r'id="onward" href="([^"]+)"', page.text)[1])


def asked_in(page):
    name, seed = re.search(r'data-name="(\w+)".*?name="seed" value="(\d+)"', page.text, re.DOTALL).groups()
    return name, int(seed)


@pytest.fixture
def fit(content, resync, app):
    """The card, whose first point has the check `adjusted` and whose second has `noise`."""
    add_card(content)
    resync()
    return build_course({path.relative_to(content).as_posix(): path.read_bytes() for path in content.rglob("*.*")})


def mark_fit(student, fit, *missed, address=None):
    points = fit.cards["fit"].points("en")
    fields = {"mark-fit": "points", "missed-fit": [points[index].key for index in missed]}
    return student.submit(address or f"/exam/ticket/{uuid4()}?card=fit&answered=", finish="", **fields).location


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
    key = exercises.task_of(course, course.cards["sample-variance"], 5).exercise.keys[""].shown("ru")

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

    check = student.get(student.submit(marking, finish="", **{f"mark-{query['card'][0]}": "points"}).location)
    summary = student.get(onward(check)).text
    assert "<h1>1 of 2</h1>" in summary
    assert '<span class="card-number">0</span><span>An exercise on: ' in summary
    assert "First in today&#39;s queue: 1\u00a0card." in summary


@pytest.mark.bundled_course
def test_a_tickets_address_shows_the_key_only_once_it_is_handed_in(student):
    address = student.submit("/exam/ticket", questions="1").location
    assert 'id="verdict"' not in student.get(f"{address}&answered=").text

    assert 'id="verdict"' in student.get(student.submit(address, answered="").location).text


def test_a_ticket_keeps_to_the_ticked_chapters_and_offers_them_again(student):
    address = student.submit("/exam/ticket", questions="6", part="chapters", chapter="orbits").location
    summary = student.get(student.submit(address, finish="", **{"mark-kepler": "knew"}).location).text

    assert parse_qs(urlsplit(address).query)["card"] == ["kepler"]
    assert 'href="/exam/ticket?part=chapters&amp;chapter=orbits"' in summary
    assert student.submit("/exam/ticket", part="chapters").status_code == 422


@pytest.mark.parametrize(("missed", "name"), [(0, "noise"), (1, "adjusted")])
def test_the_check_is_of_a_point_that_was_claimed(student, fit, missed, name):
    assert {asked_in(student.get(mark_fit(student, fit, missed)))[0] for _ in range(4)} == {name}


def test_the_summary_counts_points_and_names_the_missed_ones(student, fit):
    address = mark_fit(student, fit, 0)
    posed = pose(fit, fit.cards["fit"], *asked_in(student.get(address)), "en")
    summary = student.get(onward(student.get(student.submit(address, answer=posed.key[0]).location))).text

    assert all(part in summary for part in ("<h1>0.5 of 1", "made: 1 of 2.", "Sums of squares", "Check passed."))
    assert "Noise never" not in summary


def test_a_failed_check_takes_its_point_back_comes_first_and_has_no_second_try(student, fit):
    address = mark_fit(student, fit, 1)
    assert 'role="alert">' in student.get(student.submit(address, answer="1-(").location).text
    summary = onward(student.get(student.submit(address, answer="RSS/TSS").location))
    again = student.get(student.submit(address, answer="1-(RSS/(n-k))/(TSS/(n-1))").location)
    assert "counts, and it was wrong" in again.text
    assert "made: 0 of 2." in student.get(summary).text

    # Marked anew from the summary's own address, with the box unticked: only the failed check is left against it.
    page = student.get(mark_fit(student, fit, address=summary)).text
    assert all(part in page for part in ("made: 1 of 2.", "Not borne out", "queue: 1\u00a0card"))
    assert sorted((review["rating"], review["mode"]) for review in student.reviews()) == [(1, "study"), (3, "practice")]
    assert re.search(r'data-card="([\w-]+)"', student.get("/study").text)[1] == "fit"
    assert "not the marks that are saved" in student.get(summary).text


def test_a_missed_point_that_is_reworded_is_marked_again_and_not_counted_as_made(student, fit, content, resync):
    check = mark_fit(student, fit, 0)
    add_card(content, CARD.replace("Sums of squares are", "Both sums are"))
    resync()

    late = {"mark-fit": "points", "missed-fit": fit.cards["fit"].points("en")[0].key}
    refused = student.submit(f"/exam/ticket/{uuid4()}?card=fit&answered=", finish="", **late)
    assert (refused.status_code, "reworded since" in refused.text) == (422, True)
    assert "not the marks that are saved" in student.get(check, follow_redirects=True).text
    assert [review["rating"] for review in student.reviews()] == [1]


def test_a_failed_check_of_no_one_point_shows_as_the_half_that_it_counts_for(student, content, resync):
    add_card(content, CARD.replace("    point: 1\n", "").replace("  noise: {point: 2}\n", ""))
    resync()
    ticket = f"/exam/ticket/{UUID(int=1)}?card=fit&answered="
    check = student.submit(ticket, finish="", **{"mark-fit": "points"}).location
    summary = student.get(onward(student.get(student.submit(check, give_up="").location))).text

    assert all(part in summary for part in ("<h1>0.5 of 1", '"card-number">½<', "Check failed."))


def test_a_released_address_with_whole_marks_opens_its_summary(student, fit):
    address = f"/exam/ticket/{uuid4()}?card=fit&until=1&answered="
    student.submit(address, finish="", **{"mark-fit": "partly"})

    assert "<h1>0.5 of 1" in student.get(f"{address}&mark-fit=partly&finish=").text
