import gzip
import json
import tempfile
import tracemalloc
from datetime import UTC, datetime

import genanki
import pytest
from anki.collection import Collection, ImportAnkiPackageRequest
from click.testing import CliRunner

from app.cli import main
from app.db.models import metadata
from app.services.calculations import saved
from tests.checked_card import CARD, add_card
from tests.fixtures import PASSWORD


@pytest.fixture
def anki(tmp_path):
    collection = Collection(str(tmp_path / "collection.anki2"))
    yield collection
    collection.close()


def import_deck(anki, file):
    anki.import_anki_package(ImportAnkiPackageRequest(package_path=str(file)))


def test_anki_takes_an_edited_deck_and_keeps_the_schedule(anki, client, content, resync, clock, tmp_path):
    deck = tmp_path / "deck.apkg"
    deck.write_bytes(client.get("/export/anki").data)
    import_deck(anki, deck)
    (kepler,) = anki.find_cards("Jupiter")
    anki.sched.set_due_date([kepler], "17!")
    before = anki.get_card(kepler)

    assert anki.card_count() == 3
    assert r"\(T\)" in before.question()
    assert r"\[\def\au" in before.answer()
    assert anki.media.have("statcards-1-sky-moon.svg")

    file = content / "2-orbits" / "kepler.md"
    file.rename(content / "1-sky" / "9-kepler.md").write_text("---\nid: kepler\n---\n# Third law?\n\nSaturn.\n")
    resync()
    clock.advance(hours=1)
    deck.write_bytes(client.get("/export/anki").data)
    import_deck(anki, deck)
    after = anki.get_card(kepler)

    assert anki.card_count() == 3
    assert "Saturn" in after.answer()
    assert (after.due, after.ivl, after.type) == (before.due, 17, before.type)


@pytest.fixture
def take_deck(anki, client, tmp_path):
    def take(language="en"):
        (tmp_path / "deck.apkg").write_bytes(client.get(f"/export/anki?lang={language}").data)
        import_deck(anki, tmp_path / "deck.apkg")

    return take


def test_a_students_edits_outlive_the_change_of_another_card(anki, take_deck, content, resync, clock):
    clock.set(datetime(2025, 1, 1, tzinfo=UTC))  # Anki dates an edit by the real clock
    take_deck()
    note = anki.get_note(*anki.find_notes("Jupiter"))
    note["Answer"] += "My mnemonic."
    anki.update_note(note)
    anki.models.update_dict(note.note_type() | {"css": "/* mine */"})

    (seasons,) = content.glob("*/*seasons.md")
    seasons.write_text(seasons.read_text() + "\nA new remark.\n")
    resync()
    clock.advance(days=36500)
    take_deck()

    assert len(anki.find_notes("mnemonic")) == len(anki.find_notes("remark")) == 1
    assert anki.models.by_name("Statcards")["css"] == "/* mine */"


def test_each_language_is_a_deck_of_its_own_and_the_main_one_keeps_the_released_ids(anki, take_deck, course):
    main_language, other = course.languages
    take_deck(main_language)
    first = {note.guid: note.fields for note in map(anki.get_note, anki.find_notes(""))}
    take_deck(other)
    both = {note.guid: note.fields for note in map(anki.get_note, anki.find_notes(""))}

    assert set(first) == {genanki.guid_for("statcards", card_id) for card_id in course.cards}
    assert len(both) == 6
    assert first.items() <= both.items()
    assert len({anki.get_card(card).did for card in anki.find_cards("")}) == 4


def test_commands_that_mathjax_lacks_are_defined(anki, take_deck, content, resync):
    (content / "2-orbits" / "tangent.md").write_text("---\nid: tangent\n---\n# Tangent?\n\n$\\tg\\bm x+\\theta$\n")
    resync()
    take_deck()

    answer = anki.get_note(*anki.find_notes("Tangent?"))["Answer"]
    assert r"\(\def\tg{\operatorname{tg}}\def\bm{\boldsymbol}\tg\bm x+\theta\)" in answer


def test_building_a_deck_leaves_no_file_behind(client, tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))

    assert client.get("/export/anki").status_code == 200
    assert list((tmp_path / "temporary").iterdir()) == []


def test_the_command_exports_the_course_with_links_to_its_calculators(anki, tmp_path, monkeypatch):
    monkeypatch.setenv("STATCARDS_DATA_DIR", str(tmp_path / "data"))
    printed = CliRunner().invoke(main, ["export", "anki", str(tmp_path / "deck.apkg"), "--url", "https://a.test/econ/"])
    import_deck(anki, tmp_path / "deck.apkg")

    assert printed.exit_code == 0
    assert anki.card_count() == len(anki.find_cards("https://a.test/econ/calc/".replace(":", r"\:"))) >= 141
    assert anki.find_cards('"<math"') == []


def test_the_command_needs_no_data_folder(anki, content, tmp_path, monkeypatch):
    (tmp_path / "a file").touch()
    monkeypatch.setenv("STATCARDS_DATA_DIR", str(tmp_path / "a file" / "data"))
    monkeypatch.setenv("STATCARDS_CONTENT_DIR", str(content))

    printed = CliRunner().invoke(main, ["export", "anki", str(tmp_path / "deck.apkg")])
    import_deck(anki, tmp_path / "deck.apkg")

    assert (printed.exit_code, anki.card_count()) == (0, 3)
    assert "every card counts as changed" in printed.output


def test_the_print_view_has_the_chosen_chapters_with_or_without_answers(client):
    with_answers = client.get("/print?chapter=orbits&answers=full").text
    without = client.get("/print?chapter=orbits&answers=none").text

    assert (with_answers.count("<h3>"), "Jupiter" in with_answers) == (1, True)
    assert (without.count("<h3>"), "Jupiter" in without) == (1, False)


MISTAKE = "/// mistake\n- [ ] It always rises.\n- [x] It can fall.\n///\n\nThe whole answer."


def test_a_note_gains_its_points_in_place_and_keeps_its_mistake_box(anki, take_deck, content, resync, clock):
    add_card(content, "---\nid: fit\n---\n# How well does a line fit?\n\nThe whole answer.\n")
    resync()
    take_deck()
    (note_id,) = anki.find_notes('"a line fit"')
    add_card(content, CARD.replace("The whole answer.", MISTAKE))
    resync()
    clock.advance(hours=1)
    take_deck()

    answer = anki.get_note(note_id)["Answer"]
    parts = ("Compare its", r"<li>Noise never lowers", r"\(R^2\)", "A common mistake", "Wrong", "Right", "The whole")
    places = [answer.index(part) for part in parts]
    assert (places, anki.card_count()) == (sorted(places), 4)


def test_print_offers_what_the_course_has_blocks_for(client, content, resync):
    plain = client.get("/print?answers=sheet").text
    assert ('value="sheet"' in plain, 'value="points"' in plain, "Jupiter" in plain) == (False, False, True)

    add_card(content, CARD.replace("The whole answer.", MISTAKE) + "\n/// sheet\n- Fit: $R^2$\n///\n")
    resync()
    sheet, points, full = (client.get(f"/print?answers={layout}").text for layout in ("sheet", "points", "full"))

    assert (sheet.count("<section"), "<p>Fit: " in sheet) == (1, True)
    assert "nothing to print" in client.get("/print?answers=sheet&chapter=sky").text
    assert ("Noise never" in points, "The whole answer" in points, "Jupiter" in points) == (True, False, True)
    assert '<details open class="mistake"' in full


def test_a_student_downloads_their_own_data_and_no_credentials(student, signed_in):
    signed_in("another").grade("seasons")
    student.grade("kepler")
    student.api("PATCH", "marks/kepler", {"note": "куб"})

    reply = student.get("/export/my-data")

    assert [review["card_id"] for review in reply.json["reviews"]] == ["kepler"]
    assert reply.json["card_marks"][0]["note"] == "куб"
    assert [user["username"] for user in reply.json["users"]] == ["student"]
    assert student.user.password_hash not in reply.text
    assert student.user.sign_in_token not in reply.text


def test_a_saved_table_is_readable_in_the_download(student, db, clock):
    saved.save(db, student.user, saved.Label(title="Mine"), "describe", [("data", "цена\n1,5\n")], clock())

    (calculation,) = student.get("/export/my-data").json["saved_calculations"]
    assert calculation["fields"] == [["data", "цена\n1,5\n"]]


def test_the_download_unpacks_one_saved_table_at_a_time(student, db, clock):
    fields = [["data", "1" * 10**6]]
    for index in range(40):
        saved.save(db, student.user, saved.Label(title=str(index)), "describe", fields, clock())

    tracemalloc.start()
    reply = student.get("/export/my-data", headers={"Accept-Encoding": "br, gzip"})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert (peak < 20e6, reply.content_encoding) == (True, "gzip")
    assert [each["fields"] for each in json.loads(gzip.decompress(reply.data))["saved_calculations"]] == [fields] * 40


def test_deleting_an_account_takes_the_password_and_leaves_nothing(student, db):
    student.grade("kepler")
    student.api("PATCH", "marks/kepler", {"note": "cube"})
    student.submit("/exam/plan", exam_date="2030-04-01", minutes="15")

    assert student.submit("/settings/delete", deleting_password="guess").status_code == 422
    assert len(student.reviews()) == 1

    student.submit("/settings/delete", deleting_password=PASSWORD)
    with db.snapshot() as connection:
        left = {table.name for table in metadata.sorted_tables if connection.execute(table.select()).first()}
    assert left <= {"cards", "course_files", "course_state", "sent_forms"}  # the last belongs to no account
    assert student.get("/api/v1/reviews").status_code == 401
