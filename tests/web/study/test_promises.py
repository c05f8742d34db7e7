"""What the pages say about a card's return is what Study then does."""

import json
import random
import re
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from app.services.content.scope import Scope

CARDS = ["moon-phases", "seasons", "kepler"]
CHECK = "\n/// points\n- One.\n///\n\n/// check | which\nWhich?\n\n- [x] This. | So.\n- [ ] That. | Not so.\n///\n"
NEVER_ASKED = ("is suspended", "is not reviewed")


def queue(client, query=""):
    return re.findall(r'class="asked" data-card="([\w-]+)"', client.get(f"/study{query}").text)


def promises(client, card):
    return client.get(f"/study/cards/{card}").json


def mark_ticket(client, card, mark, ticket=None):
    address = f"/exam/ticket/{ticket or uuid4()}?card={card}"
    client.submit(address, finish="", **{f"mark-{card}": mark})
    return f"{address}&mark-{card}={mark}&finish="  # its summary, past any check


@pytest.fixture
def with_checks(content, resync):
    """Each card gets a check, and the first two become twins."""
    for file in content.glob("*/*.md"):
        if file.name != "index.md":
            file.write_text(file.read_text().replace("id: seasons", "id: seasons\ntwins: [moon-phases]") + CHECK)
    assert not resync().faults


@pytest.fixture
def correct_kepler(content, resync):
    file = content / "2-orbits/kepler.md"
    text, corrections = file.read_text() + "\n/// correction\nThe power was wrong.\n///\n", iter(range(1, 1000))

    def correct():
        file.write_text(text.replace("id: kepler", f"id: kepler\ncorrection: {next(corrections)}"))
        resync()

    return correct


class History:
    """A student who acts at random, and remembers only what the screen has told them."""

    def __init__(self, client, clock, correct_kepler, seed):
        self.client, self.clock, self.correct_kepler, self.rng = client, clock, correct_kepler, random.Random(seed)
        self.promised, self.seen, self.urgent, self.suspended = {}, set(), set(), set()
        self.failed_checks, self.promises_checked, self.returns_checked = set(), 0, 0

    def grade(self, card):
        rating = self.rng.choice([1, 1, 2, 3, 3, 4])
        label = promises(self.client, card)["intervals"][rating - 1]
        self.client.grade(card, rating)
        self.seen.add(card)
        self.urgent.discard(card)
        self.failed_checks.discard(card)
        self.promised.pop(card, None)
        if days := re.fullmatch(r"today|(\d+)\sdays?", label):
            self.promised[card] = self.clock().date() + timedelta(int(days[1] or 0))

    def answer_a_check(self, card):
        """A failed one is followed by "the card comes back today". One that is undone leaves every promise standing."""
        sent = {"id": str(uuid4()), "card": card, "name": "which", "answer": self.rng.randrange(2), "reason": "spot"}
        is_right = self.client.api("POST", "check-answers", sent).json["right"]
        if self.rng.random() < 0.3:
            self.client.api("DELETE", f"reviews/{sent['id']}")
        elif not is_right and card in self.seen:
            self.failed_checks.add(card)
            self.promised.pop(card, None)

    def sleep(self, _card):
        self.clock.advance(days=self.rng.choice([1, 1, 2, 5]))

    def miss_in_a_ticket(self, card):
        summary = self.client.get(mark_ticket(self.client, card, "missed")).text
        assert ("First in today" in summary) == (card not in self.suspended)
        self.seen.add(card)
        self.urgent.add(card)

    def meet_a_correction(self, _card):
        self.correct_kepler()
        self.urgent |= self.seen & {"kepler"}

    def suspend_or_bring_back(self, card):
        self.suspended ^= {card}
        self.client.api("PATCH", f"marks/{card}", {"suspended": card in self.suspended})

    def change_what_is_studied(self, _card):
        """The student's own choice releases the site from what it had promised."""
        self.promised.clear()
        if self.rng.random() < 0.5:
            day, chapter = self.clock().date() + timedelta(self.rng.randrange(4)), self.rng.choice(["sky", "orbits"])
            self.client.submit("/exam/plan", exam_date=day.isoformat(), minutes=2, chapter=chapter)
        else:
            numbered_only = self.rng.choice([{}, {}, {"numbered_only": "on"}])
            self.client.submit("/settings", new_per_day=self.rng.choice([1, 20]), time_zone="UTC", **numbered_only)

    def step(self):
        rare = [self.miss_in_a_ticket, self.meet_a_correction, self.suspend_or_bring_back, self.change_what_is_studied]
        usual = [self.grade] * 7 + [self.sleep, self.answer_a_check] * 3
        self.rng.choice(usual + rare)(self.rng.choice(CARDS))

    def check(self):
        asked, urgent = queue(self.client), self.urgent - self.suspended
        assert set(asked[: len(urgent)]) == urgent
        assert not self.suspended.intersection(asked)
        for card in self.failed_checks - self.suspended:
            assert card in asked
            self.returns_checked += 1
        for card in self.promised.keys() - urgent - self.suspended:
            assert (card in asked) == (self.promised[card] <= self.clock().date())
            self.promises_checked += 1
        for card in CARDS:
            said = promises(self.client, card)["returns"]
            if "in today" in said:
                assert card in asked
            elif "Next review" in said or any(words in said for words in NEVER_ASKED):
                assert card not in asked


@pytest.mark.parametrize("seed", [1, 2, 4])
def test_every_promise_is_kept_in_a_random_history(with_checks, student, clock, correct_kepler, seed):
    history = History(student, clock, correct_kepler, seed)
    for _ in range(50):
        history.step()
        history.check()

    assert history.promises_checked >= 5 and history.returns_checked


def test_a_correction_and_a_ticket_miss_come_first_outside_the_exam_and_after_the_last_answer(student, correct_kepler):
    student.submit("/exam/plan", exam_date="2030-03-20", minutes=2, chapter="sky")
    for card in [*CARDS, *CARDS]:
        student.grade(card)
    assert queue(student) == []

    correct_kepler()
    mark_ticket(student, "seasons", "partly")
    assert queue(student) == ["seasons", "kepler"]

    student.grade("seasons")
    student.grade("kepler")
    assert queue(student) == []


def test_marking_a_ticket_again_is_saved_and_an_old_summary_does_not_claim_to_be(student, signed_in):
    ticket = uuid4()
    student.grade("kepler", 4)
    for mark, is_asked in [("missed", True), ("knew", False), ("missed", True), ("missed", True), ("knew", False)]:
        summary = mark_ticket(student, "kepler", mark, ticket)
        assert ("kepler" in queue(student)) == ("First in today" in student.get(summary).text) == is_asked
        assert len(student.reviews()) == 2

    assert "not the marks that are saved" in student.get(summary.replace("knew", "missed")).text
    assert "not the marks that are saved" in signed_in("other").get(summary).text


def test_a_lesson_promises_no_review_of_a_card_that_is_not_asked(student):
    student.submit("/exam/plan", exam_date="2030-03-20", minutes=2, chapter="orbits")
    assert set(re.findall(r"<small>([^<]*)</small>\s*</button>", student.get("/chapters/sky").text)) == {""}
    student.grade("moon-phases")
    assert "not reviewed until the exam is over" in student.get("/chapters/sky").text

    student.api("PATCH", "marks/moon-phases", {"suspended": True})
    assert "until you bring it back" in student.get("/chapters/sky").text


def test_after_midnight_the_pages_go_by_the_calendar(student, clock):
    student.grade("kepler", 2)
    clock.set(datetime(2030, 3, 5, 1, 14, tzinfo=UTC))
    assert "Next review this morning" in student.get("/study?chapter=orbits").text

    student.submit("/exam/plan", exam_date="2030-03-05", minutes=2)
    assert "The exam is today" in student.get("/exam").text


def test_a_ticked_chapter_with_no_numbered_cards_stays_in_the_plan_and_on_paper(student, course):
    ticks = {"part": "chapters", "chapter": ["sky", "orbits"], "numbered_only": "on"}
    student.submit("/exam/plan", exam_date="2030-03-20", minutes=2, **ticks)

    assert queue(student) == CARDS
    assert "Print 3\u00a0cards" in student.get("/print", query_string={"answers": "none", **ticks}).text
    assert [card.id for card in Scope(numbered_only=True).cards(course)] == CARDS[:2]


def test_unticking_every_chapter_is_refused(student):
    plan = student.submit("/exam/plan", exam_date="2030-03-20", minutes=2, part="chapters")

    for reply in (plan, student.get("/print?answers=none&part=chapters")):
        assert (reply.status_code, "Tick at least one chapter." in reply.text) == (422, True)
        assert 'value="chapters" checked' in reply.text


def test_plain_undo_takes_back_a_suspension_before_an_earlier_grade(student):
    def undo():
        form = re.search(r'id="undo".*?name="(id|card)" value="([^"]+)"', student.get("/study").text, re.DOTALL)
        student.submit("/study/undo", **{form[1]: form[2]})

    student.grade("moon-phases")
    student.submit("/cards/seasons/mark", suspended="true")
    undo()
    assert queue(student) == ["seasons", "kepler"]
    undo()
    assert queue(student) == CARDS


def test_the_kept_page_has_the_cards_that_tomorrows_plan_will_ask(student, clock):
    student.submit("/exam/plan", exam_date="2030-03-20", minutes=2)
    for card, rating in zip(CARDS, (4, 2, 3), strict=True):
        student.grade(card, rating)
    rounds = json.loads(re.search(r'id="rounds">(.*?)</script>', student.get("/study/kept").text)[1])

    clock.advance(days=1)
    for kept, query in zip(rounds[3:], ("", "?chapter=sky", "?chapter=orbits"), strict=True):
        assert [card["id"] for card in kept["cards"]] == queue(student, query) != CARDS


def test_cards_that_are_rendered_once_for_all_hold_nothing_of_a_student_or_an_older_course(
    student, signed_in, content, resync
):
    student.api("PATCH", "marks/seasons", {"note": "private"})
    assert "private<" in student.get("/study").text
    page = signed_in("other").get("/study").text
    assert "private<" not in page
    assert "csrf_token" not in "".join(re.findall(r"<template.*?</template>", page, re.DOTALL))

    file = content / "2-orbits/kepler.md"
    file.write_text(file.read_text() + "\nA new line.\n")
    resync()
    assert "A new line." in student.get("/study").text
    assert "Show the answer" not in student.get("/study?lang=ru").text
