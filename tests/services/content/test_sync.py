import os
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from app.calculators.framework import Calculator
from app.db.course import CardRecord
from app.services.content import library
from app.services.content.library import Library
from app.services.content.sync import sync
from app.services.operations.background_jobs import FolderWatcher
from app.services.study import schedules


@pytest.fixture
def seasons(content):
    return content / "1-sky/2-seasons.md"


def test_a_second_sync_changes_nothing(resync):
    assert (resync().changed, resync().faults) == ([], [])


def test_readers_keep_the_old_course_while_one_of_them_builds_the_new(db, content, clock, seasons, monkeypatch):
    shelf, building, finish = Library(db), threading.Event(), threading.Event()
    old, build = shelf.course(), library.build_course
    seasons.write_text(seasons.read_text().replace("is tilted", "leans"))
    sync(db, content, clock())

    def slowly(files):
        building.set()
        finish.wait(30)
        return build(files)

    monkeypatch.setattr(library, "build_course", slowly)
    monkeypatch.setattr(library, "CHECK_EVERY_SECONDS", -1)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(shelf.course)
        assert building.wait(30) and shelf.course() is old
        finish.set()

    assert shelf.course() is first.result() is not old


def test_files_from_notepad_are_the_same_cards(content, resync):
    for file in [*content.rglob("*.md"), content / "course.yml"]:
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"  \r\n") + b"\r\n")

    assert (resync().changed, resync().faults) == ([], [])


def test_an_edited_renumbered_and_moved_card_keeps_its_history(student, seasons, content, resync, served, db, clock):
    student.grade("seasons")
    (content / "2-orbits/tilt.md").write_text(
        seasons.read_text().replace("number: 2", "number: 9").replace("What", "Which")
    )
    seasons.unlink()

    assert resync().faults == []

    card = served().cards["seasons"]
    assert (card.number, card.chapter, card.original.title) == (9, "orbits", "Which causes the seasons?")
    assert list(schedules.memories_of(db, student.user, clock().date())) == ["seasons"]


def test_a_removed_card_retires_and_comes_back_whole(student, seasons, resync, served, db, clock):
    student.grade("seasons", 4)
    text, before = seasons.read_text(), schedules.memories_of(db, student.user, clock().date())

    seasons.unlink()
    seasons.with_name("index.md").unlink()  # it links to the card
    resync()
    with db.read() as session:
        assert session.scalars(select(CardRecord.id).where(CardRecord.retired)).all() == ["seasons"]
    assert student.get("/cards/seasons").status_code == 404

    seasons.write_text(text)
    resync()
    assert "seasons" in served().cards
    assert schedules.memories_of(db, student.user, clock().date()) == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: b"",
        lambda text: text[:15],
        lambda text: text + b"$\\frac{",
        lambda text: text + b"\xff",
        lambda text: text.replace(b"id: seasons", b"id: kepler"),
        lambda text: text.replace(b"number: 2", b"try: {calculator: nothing}"),
    ],
    ids=["empty", "half-saved", "bad-tex", "not-utf-8", "anothers-id", "bad-preset"],
)
def test_a_broken_file_leaves_its_last_good_version_up(damage, seasons, resync, served, instructor):
    before = seasons.read_bytes()
    seasons.write_bytes(damage(before))

    for result in (resync(), resync()):
        assert result.changed == []
        assert {fault.path for fault in result.faults} == {"1-sky/2-seasons.md"}
    assert list(served().cards) == ["moon-phases", "seasons", "kepler"]
    assert f"1-sky/2-seasons.md:{result.faults[0].line}" in instructor.get("/teach").text

    seasons.write_bytes(before)
    resync()
    assert "No faults were found" in instructor.get("/teach").text


def test_a_copy_of_a_file_does_not_take_over_its_card(seasons, content, resync, served):
    shutil.copy(seasons, content / "1-sky/0-copy.md")

    assert [fault.path for fault in resync().faults] == ["1-sky/0-copy.md"]
    assert served().cards["seasons"].original.path == "1-sky/2-seasons.md"


def test_a_broken_course_file_keeps_the_title_and_macros(content, resync, served):
    (content / "course.yml").write_text("title: [")

    assert [fault.path for fault in resync().faults] == ["course.yml"]
    assert served().title.say("en") == "Astronomy"


@pytest.mark.parametrize("emptied", [True, False])
def test_an_empty_or_missing_folder_retires_nothing(emptied, content, resync, served):
    shutil.rmtree(content)
    if emptied:
        content.mkdir()

    assert "no cards" in resync().faults[0].say("en")
    assert len(served().cards) == 3


def test_drafts_and_editors_files_are_not_cards(seasons, resync):
    for name in ("_draft.md", ".#2-seasons.md", "2-seasons.md~", "README.md"):
        shutil.copy(seasons, seasons.with_name(name))

    assert (resync().changed, resync().faults) == ([], [])


def test_the_watcher_follows_a_folder_that_is_replaced_whole(db, content, served, tmp_path):
    watcher = FolderWatcher(db, content)
    watcher.look()
    replacement = shutil.copytree(content, tmp_path / "next")
    (replacement / "2-orbits/kepler.md").unlink()
    (replacement / "glossary.md").unlink()
    shutil.rmtree(content)
    watcher.look()
    replacement.rename(content)

    watcher.look()

    assert list(served().cards) == ["moon-phases", "seasons"]


def test_data_sets_reach_a_worker_through_the_database(content, resync, served):
    (content / "data").mkdir()
    (content / "data/planets.csv").write_text("a\n1\n")
    resync()
    assert served().data_files.by_name == {"planets.csv": b"a\n1\n"}

    (content / "data/planets.csv").unlink()
    resync()
    assert served().data_files.by_name == {}


def test_a_data_set_may_have_spaces_in_its_name(content, resync, client):
    (content / "data").mkdir()
    (content / "data/Цены (2024) май.csv").write_text("y\n2\n4\n9\n")
    card = "---\nid: new\ntry: {calculator: describe, data: Цены (2024) май.csv}\n---\n# Q\nA"
    (content / "1-sky/new.md").write_text(card)

    assert resync().faults == []
    assert client.post("/api/v1/calculators/describe", json={"data": "Цены (2024) май.csv"}).json["values"]["mean"] == 5


@pytest.mark.parametrize(("name", "text"), [("set.csv", ""), ("set.yml", "title: ["), ("set.yml", "title: 2030-13-45")])
def test_a_broken_data_set_leaves_its_last_good_version_up(content, resync, client, name, text):
    (content / "data").mkdir()
    (content / "data/set.csv").write_text("y\n2\n4\n9\n")
    resync()
    (content / "data" / name).write_text(text)

    assert [fault.path for fault in resync().faults] == [f"data/{name}"]
    assert client.post("/api/v1/calculators/describe", json={"data": "set.csv"}).json["values"]["mean"] == 5


def test_a_calculator_that_crashes_on_one_card_holds_up_no_other(content, resync, monkeypatch, take_logged_bugs):
    monkeypatch.setattr(Calculator, "compute", lambda *_: [][0])
    (content / "1-sky/odd.md").write_text('---\nid: odd\ntry: {calculator: describe, data: "y\\n1\\n2"}\n---\n# Q\nA')
    (content / "1-sky/plain.md").write_text("---\nid: plain\n---\n# Another\nA")

    result = resync()

    assert result.changed == ["1-sky/plain.md"]
    assert [(fault.path, "in the program" in fault.say("en")) for fault in result.faults] == [("1-sky/odd.md", True)]
    assert "1-sky/odd.md: IndexError" in "".join(take_logged_bugs())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not allow such names")
def test_a_file_name_that_is_not_utf8_holds_up_no_other_file(content, resync, instructor):
    (content / "1-sky" / os.fsdecode("луна.md".encode("cp1251"))).write_text("---\nid: odd\n---\n# Q\nA")
    (content / "1-sky/plain.md").write_text("---\nid: plain\n---\n# Another\nA")

    assert resync().changed == ["1-sky/plain.md"]
    assert "1-sky/????.md" in instructor.get("/teach").text
