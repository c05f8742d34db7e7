import re
from uuid import uuid4


def queue(client, query=""):
    return re.findall(r'data-card="([^"]+)"', client.get(f"/study{query}").text)


def test_new_cards_come_in_course_order_up_to_the_daily_number(student, clock):
    student.submit("/settings", new_per_day=2, time_zone="UTC")
    assert queue(student) == ["moon-phases", "seasons"]

    student.grade("moon-phases")
    student.grade("seasons")
    assert queue(student) == []
    assert queue(student, "?more=10") == ["kepler"]

    clock.advance(days=1)
    assert queue(student) == ["kepler"]


def test_a_card_comes_back_on_the_day_that_its_button_named(student, clock):
    labels = re.findall(r"<small[^>]*>([^<]+)</small>", student.get("/study?chapter=orbits").text)
    assert labels == ["today", "1\u00a0day", "2\u00a0days", "8\u00a0days"]
    student.grade("kepler", 3)

    clock.advance(days=1, hours=15, minutes=58)
    assert queue(student, "?chapter=orbits") == []
    clock.advance(minutes=3)
    assert queue(student, "?chapter=orbits") == ["kepler"]


def test_a_failed_card_is_asked_again_after_the_others(student):
    student.grade("moon-phases", 1)

    assert queue(student) == ["seasons", "kepler", "moon-phases"]


def test_only_the_numbered_cards_can_be_studied(student):
    student.submit("/settings", new_per_day=20, time_zone="UTC", numbered_only="on")

    assert queue(student) == ["moon-phases", "seasons"]


def test_plain_forms_grade_once_and_undo_even_the_last_card(student):
    review_id = str(uuid4())
    student.grade("moon-phases")
    student.grade("seasons")

    for _ in range(2):
        student.submit("/study", id=review_id, card="kepler", rating=2)
    assert len(student.reviews()) == 3
    assert "Next review tomorrow: 1\u00a0card." in student.get("/study").text

    student.submit("/study/undo", id=review_id)
    assert queue(student) == ["kepler"]


def test_a_typo_fix_is_quiet_and_a_marked_correction_brings_the_card_back(student, signed_in, content, resync, clock):
    file, newcomer = content / "2-orbits/kepler.md", signed_in("newcomer")
    student.grade("kepler", 4)
    clock.advance(days=1)

    file.write_text(file.read_text().replace("In years", "With time in years"))
    resync()
    assert "kepler" not in queue(student)

    marked = file.read_text().replace("id: kepler", "id: kepler\ncorrection: 1")
    file.write_text(marked + "\n/// correction\nThe power was wrong.\n///\n")
    resync()
    assert queue(student)[0] == "kepler"
    assert "The power was wrong." in student.get("/study").text
    assert "The power was wrong." not in newcomer.get("/study").text

    student.grade("kepler", correction=0)  # from a page that was opened before the correction
    assert "kepler" in queue(student)
    student.grade("kepler")
    assert "kepler" not in queue(student)


def test_bad_settings_are_refused_and_stay_typed(student):
    reply = student.submit("/settings", new_per_day="9999", time_zone="Europe/Moscow")

    assert reply.status_code == 422
    assert 'value="9999"' in reply.text
    assert "<option selected>Europe/Moscow" in reply.text
    assert student.submit("/settings", new_per_day=5, time_zone="../etc").status_code == 422
