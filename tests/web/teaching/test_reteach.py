from uuid import uuid4

import pytest

from app.practice.checks import pose
from app.services.accounts import groups
from app.services.study import check_answers, exercises
from app.services.teaching.class_report import all_groups
from tests.checked_card import CARD, add_card

EXERCISE = """---
id: double
exercise:
  draw: {x: {from: 3, to: 9}}
  answer: 2*x
  slips: {halved: x/2}
---
# What is a double?

Two of it.

/// exercise
Double {{ x }}.
///

/// slip | halved
You have halved {{ x }}.
///
"""


@pytest.fixture
def served(app, content, resync):
    (add_card(content) / "2-orbits/double.md").write_text(EXERCISE)
    assert not [fault for fault in resync().faults if not fault.warning]
    return app.extensions["site"].library.course


@pytest.fixture
def choose(served, db, clock):
    def answer(client, words):
        options = pose(served(), served().cards["fit"], "noise", 0, "en").options
        place = next(place for place, option in enumerate(options) if words in option.text)
        given = check_answers.Given(id=uuid4(), card="fit", name="noise", answer=place)
        check_answers.record(db, served(), client.user, given, clock())
        return given.id

    return answer


def counts(ranked, *names):
    return [(*(getattr(each, name) for name in names), each.students, each.out_of, each.times) for each in ranked]


def test_points_are_counted_without_undone_reviews_outsiders_or_old_wording(
    served, enrol, student, report, content, resync, instructor, address
):
    first, second = (point.key for point in served().cards["fit"].points("en"))
    anna, boris, vera, gleb = (enrol(name, name) for name in "abvg")
    for client, missed in (anna, [first, second]), (anna, [second]), (boris, [second]), (vera, []), (student, [first]):
        client.grade("fit", 1, missed_points=missed)
    for client in (boris, gleb):
        client.api("DELETE", f"reviews/{client.grade('fit', 1, missed_points=[first]).json['id']}")
    anna.api("DELETE", f"reviews/{uuid4()}")

    assert counts(report().misses.points, "point") == [(1, 2, 3, 3), (0, 1, 3, 1)]
    assert [(each.students, each.tries, each.misses) for each in report().misses.cards] == [(3, 4, 4)]
    assert [each.answers_this_week for each in report().students] == [2, 1, 0, 1]
    page = instructor.get(f"{address}/reteach").text
    assert "Noise never lowers" in page and "Students: 2 of 3; times: 3" in page and 'href="/cards/fit"' in page

    add_card(content, CARD.replace("- Sums of squares are divided", "- New.\n- Sums are divided"))
    resync()
    assert counts(report().misses.points, "point") == [(2, 2, 3, 3)]


def test_wrong_options_are_counted_while_they_are_wrong(choose, enrol, report, content, resync, instructor, address):
    anna, boris, vera = (enrol(name, name) for name in "abv")
    for client, words in (anna, "Nothing"), (anna, "Nothing"), (boris, "Nothing"), (boris, "The fit"), (vera, "Plain"):
        choose(client, words)
    vera.api("DELETE", f"reviews/{choose(vera, 'The fit')}")

    assert counts(report().misses.options, "option") == [(2, 2, 3, 3), (0, 1, 3, 1)]
    assert "Nothing changes." in instructor.get(f"{address}/reteach").text

    add_card(content, CARD.replace("[x] Plain", "[ ] Plain").replace("[ ] Nothing", "[x] Nothing"))
    resync()
    assert counts(report().misses.options, "option") == [(0, 1, 3, 1)]


def test_a_slip_is_counted_on_a_first_attempt_only(served, enrol, report, instructor, address):
    x = exercises.task_of(served(), served().cards["double"], 1).exercise.drawn["x"]
    anna, boris = enrol("a", "A"), enrol("b", "B")
    for client, answer in (anna, x / 2), (boris, 2 * x), (boris, x / 2):
        client.submit("/exercises/double/1", answer=str(answer))

    assert counts(report().misses.slips, "name") == [("halved", 1, 2, 1)]
    assert "You have halved …" in instructor.get(f"{address}/reteach").text


def test_one_view_counts_each_student_of_my_current_groups_once(served, enrol, signed_in, instructor, db, clock):
    colleague, both = signed_in("colleague", instructor=True), enrol("both", "Both")
    for owner, name in (instructor, "Second"), (instructor, "Archived"), (colleague, "Foreign"):
        link = f"/join/{groups.create(db, owner.user, groups.NewGroup(name=name)).invitation}"
        for client in (both, signed_in(name)):
            client.submit(link, listed_name=name)
            client.grade("kepler", 1)
    instructor.submit("/teach/groups/3/archive")

    reports, misses = all_groups(db, served(), instructor.user, clock())

    assert [(each.group.name, len(each.students)) for each in reports] == [("Astro 1", 1), ("Second", 2)]
    assert [(each.students, each.misses) for each in misses.cards] == [(2, 4)]
    assert "4 of 4; students: 2" in instructor.get("/teach/groups").text


def test_bars_are_explained_only_when_there_are_some(served, enrol, instructor):
    anna = enrol("a", "A")
    for card, rating, is_explained in ("fit", 3, False), ("double", 1, True):
        anna.api("POST", "reviews", {"id": str(uuid4()), "card": card, "rating": rating})
        page = instructor.get("/teach/groups").text
        assert ("a bar is the share" in page) == ('class="bars' in page) == is_explained
