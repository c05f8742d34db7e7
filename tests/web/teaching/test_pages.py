import re
from datetime import date, timedelta
from io import BytesIO

import openpyxl
import pytest
from sqlalchemy import event

from app.db.preparation import ExerciseAttempt
from app.services.accounts import groups
from app.services.teaching.class_report import class_report


@pytest.fixture
def group(db, instructor):
    return groups.create(db, instructor.user, groups.NewGroup(name="Astro 1"))


@pytest.fixture
def enrol(group, signed_in):
    def make(username, listed_name):
        client = signed_in(username)
        client.submit(f"/join/{group.invitation}", listed_name=listed_name)
        return client

    return make


@pytest.fixture
def report(db, course, instructor, group, clock):
    return lambda: class_report(db, course, instructor.user, group.id, clock())


@pytest.fixture
def address(group):
    return f"/teach/groups/{group.id}"


def test_a_student_is_told_what_the_instructor_sees_and_joins_once(student, instructor, report, group, address):
    link = re.search(r'value="http://localhost(/join/[^"]+)"', instructor.get(address).text)[1]

    assert "notes and tables stay private" in student.get(link).text
    assert student.submit(link, listed_name="  ").status_code == 422
    student.submit(link, listed_name="Ivanova")
    student.submit(link, listed_name="Ivanova Maria")

    assert [each.name for each in report().students] == ["Ivanova Maria"]


def test_the_report_counts_the_group_and_nobody_else(enrol, student, report, instructor, address, db, clock):
    keen, _idle = enrol("keen", "Anna"), enrol("idle", "Boris")
    keen.grade("seasons", 1, at=(clock() - timedelta(days=10)).isoformat())
    keen.api("DELETE", f"reviews/{keen.grade('moon-phases', 1).json['id']}")
    keen.grade("kepler", 4)
    student.grade("kepler", 1)
    with db.write() as session:
        for seed, (user, correct) in enumerate([(keen.user, False), (keen.user, True), (student.user, False)]):
            session.add(ExerciseAttempt(user_id=user.id, card_id="kepler", seed=seed, correct=correct, at=clock()))
    instructor.submit(address, name="Astro 1", exam_date="2030-03-12", chapter="orbits")

    found = report()

    today = date(2030, 3, 4)
    assert [(each.name, each.last_day, each.answers_this_week, each.started) for each in found.students] == [
        ("Anna", today, 1, 1),
        ("Boris", None, 0, 0),
    ]
    # Easy gives a stability of 8.3 days, and stability is the time at which recall is 90%.
    assert [each.readiness for each in found.students] == pytest.approx([0.9, 0], abs=0.005)
    assert found.by_chapter == pytest.approx([0.45], abs=0.005)
    assert {day for day, count in found.studying.items() if count} == {today, today - timedelta(days=10)}
    assert [(each.card.id, each.misses, each.tries) for each in found.hard_cards] == [
        ("seasons", 1, 1),
        ("kepler", 0, 1),
    ]
    assert [(each.card.id, each.share) for each in found.hard_exercises] == [("kepler", 0.5)]


def test_a_students_name_stays_text_on_the_page_and_in_the_spreadsheet(enrol, instructor, address):
    name = '=HYPERLINK("<script>")'
    enrol("joker", name).grade("kepler", 1)

    book = openpyxl.load_workbook(BytesIO(instructor.get(f"{address}/report.xlsx").data))

    assert (book["Students"]["A2"].value, book["Students"]["A2"].data_type) == (name, "s")
    assert [cell.data_type for cell in book["Students"][2]][2:] == ["d", *"nnnnn"]
    assert [cell.value for cell in book["Cards"][2]][2:] == [1, 1, 1, 100, "2-orbits/kepler.md"]
    assert "<script>" not in instructor.get(address).text


def test_the_instructor_never_sees_a_private_note(enrol, instructor, address):
    member = enrol("member", "Anna")
    member.submit("/cards/kepler/mark", note="my private note")
    member.grade("kepler", 1)
    assert "my private note" in member.get("/cards/kepler").text

    book = openpyxl.load_workbook(BytesIO(instructor.get(f"{address}/report.xlsx").data))
    shown = [instructor.get(page).text for page in (address, "/teach", "/cards/kepler")]

    assert "my private note" not in str([*shown, *(list(sheet.values) for sheet in book)])


def test_a_removed_or_departed_student_keeps_their_progress(enrol, instructor, address, report, group):
    removed, departed = enrol("a", "A"), enrol("b", "B")
    removed.grade("kepler")

    instructor.submit(f"{address}/students/{removed.user.id}/remove")
    departed.submit(f"/groups/{group.id}/leave")

    assert (report().students, len(removed.reviews())) == ([], 1)


@pytest.mark.parametrize("change", ["archive", "new-link"])
def test_archiving_or_renewing_turns_the_link_off(change, instructor, student, address, group):
    instructor.submit(f"{address}/{change}")

    assert student.submit(f"/join/{group.invitation}", listed_name="Late").status_code == 404
    assert instructor.get(address).status_code == 200


def test_a_bad_date_changes_nothing_and_stays_typed(instructor, address, report):
    reply = instructor.submit(address, name="Renamed", exam_date="31.02.2030")

    assert (reply.status_code, 'value="Renamed"' in reply.text, report().group.name) == (422, True, "Astro 1")


def test_a_reported_mistake_reaches_the_instructor_with_the_file_that_was_read(enrol, instructor, student):
    enrol("member", "Anna").submit("/cards/moon-phases/report?lang=ru", text="Опечатка <b>")
    student.submit("/cards/seasons/report?lang=ru", text="From outside")

    page = instructor.get("/teach").text
    for expected in ("1-sky/1-moon-phases.ru.md", "Опечатка &lt;b&gt;", "Anna", "1-sky/2-seasons.md", "in no group"):
        assert expected in page

    for action in re.findall(r'action="([^"]*/resolve)"', page):
        instructor.submit(action)
    assert "No open reports" in instructor.get("/teach").text


def test_reports_are_limited_and_a_refused_one_stays_typed(student):
    assert "x" * 2001 in student.submit("/cards/kepler/report", text="x" * 2001).text

    statuses = [student.submit("/cards/kepler/report", text="again").status_code for _ in range(31)]

    assert statuses == [303] * 30 + [422]


def test_instructors_reset_no_passwords_by_default(enrol, instructor, address):
    assert instructor.submit(f"{address}/students/{enrol('a', 'A').user.id}/reset").status_code == 404


@pytest.mark.settings(instructor_resets=True)
def test_when_allowed_an_instructor_resets_a_students_password_but_not_a_colleagues(
    enrol, instructor, signed_in, client, address, group
):
    colleague = signed_in("colleague", instructor=True)
    colleague.submit(f"/join/{group.invitation}", listed_name="Colleague")

    page = instructor.submit(f"{address}/students/{enrol('a', 'A').user.id}/reset").text

    assert client.submit(re.search(r"/reset/[\w-]+", page)[0], password="a new one").status_code == 303
    assert instructor.submit(f"{address}/students/{colleague.user.id}/reset").status_code == 404


def test_no_pages_query_count_grows_with_students_or_cards(app, enrol, instructor, address, content, resync):
    member, queries = enrol("first", "First"), []
    event.listen(app.extensions["site"].db.engine, "before_cursor_execute", lambda *call: queries.append(call[2]))

    def counts():
        found = []
        for client, page in [
            (instructor, "/teach"),
            (instructor, address),
            *((member, page) for page in ("/", "/study", "/cards", "/chapters/sky")),
        ]:
            queries.clear()
            assert client.get(page).status_code == 200
            found.append(sum("course_state.revision \nFROM" not in query for query in queries))
        return found

    member.grade("kepler")
    few = counts()
    for index in range(8):
        (content / f"1-sky/more-{index}.md").write_text(f"---\nid: more-{index}\n---\n# Q{index}\nA")
        resync()
        for client in (member, enrol(f"s{index}", f"S{index}")):
            client.grade(f"more-{index}", 1)
            client.submit(f"/cards/more-{index}/report", text="Wrong")

    assert counts() == few
