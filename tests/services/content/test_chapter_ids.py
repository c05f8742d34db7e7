import shutil

import pytest

from app.db.groups import Group
from app.services.accounts import groups
from app.services.content.checking import check_folder
from app.services.study import exams

LOST = "have no cards in the course now, so they do not count: sky."


def declare(folder, chapter_id):
    lesson = folder / "index.md"
    text = lesson.read_text().rpartition("---\n")[2] if lesson.exists() else "# Title\n"
    lesson.write_text(f"---\nid: {chapter_id}\n---\n{text}")


def folders(course):
    return {chapter.id: chapter.original.folder for chapter in course.chapters.values()}


@pytest.fixture
def examined(db, clock, served, student, instructor):
    """Sets a plan and a group's exam on the first chapter. Gives the cards that each has now."""
    student.submit("/exam/plan", exam_date="2030-03-20", minutes=25, chapter="sky")
    group = groups.create(db, instructor.user, groups.NewGroup(name="A"))
    instructor.submit(f"/teach/groups/{group.id}", name="A", exam_date="2030-03-20", chapter="sky")

    def cards():
        plan = exams.upcoming(db, student.user, clock().date())
        with db.read() as session:
            assert session.get(Group, group.id).chapters == list(plan.scope.chapters)
        return [card.id for card in plan.scope.cards(served())]

    assert cards() == ["moon-phases", "seasons"]
    return cards


@pytest.mark.parametrize("declared", [True, False])
def test_a_renamed_chapter_stays_in_exams_links_and_print(declared, content, resync, examined, client, served):
    if declared:
        declare(content / "1-sky", "sky")
    for old, new in (("1-sky", "3-heavens"), ("3-heavens", "Небо")):
        (content / old).rename(content / new)

        assert (resync().faults, resync().changed) == ([], [])
        assert folders(served()) == {"orbits": "2-orbits", "sky": new}
        assert examined() == ["moon-phases", "seasons"]
        assert "Half of the Moon" in client.get("/chapters/sky").text
        paper = client.get("/print?chapter=sky&answers=full").text
        assert "The axis is tilted" in paper and "Jupiter" not in paper


@pytest.mark.parametrize("step", [shutil.copytree, shutil.move], ids=["copied-first", "away-for-a-while"])
def test_a_chapter_renamed_in_two_steps_is_recognised(step, content, resync, examined, tmp_path):
    halfway = content / "3-heavens" if step is shutil.copytree else tmp_path / "away"
    step(content / "1-sky", halfway)
    resync()
    shutil.rmtree(content / "1-sky", ignore_errors=True)
    halfway.rename(content / "3-heavens")

    assert resync().faults == []
    assert examined() == ["moon-phases", "seasons"]


def test_a_new_folder_with_a_renamed_chapters_old_name_is_another_chapter(content, resync, served):
    (content / "1-sky").rename(content / "1-heavens")
    (content / "3-sky").mkdir()
    (content / "3-sky/blue.md").write_text("---\nid: blue\n---\n# Why blue?\nScattering.")

    assert (resync().faults, resync().changed) == ([], [])
    assert folders(served()) == {"sky": "1-heavens", "orbits": "2-orbits", "sky-2": "3-sky"}


@pytest.mark.parametrize("declared", [True, False])
def test_folders_that_differ_only_in_order_are_one_chapter(declared, content, resync, served):
    if declared:
        declare(content / "1-sky", "above")
    (content / "2-orbits").rename(content / "2-sky")
    resync()

    assert [len(chapter.cards) for chapter in served().chapters.values()] == [3]


@pytest.mark.parametrize("while_away", [False, True])
def test_exams_follow_a_chapter_that_is_given_another_id(while_away, content, resync, examined, served, tmp_path):
    shutil.move(content / "1-sky", tmp_path / "away")
    if while_away:
        resync()
    declare(tmp_path / "away", "above")
    shutil.move(tmp_path / "away", content / "1-sky")
    resync()

    assert list(served().chapters) == ["above", "orbits"]
    assert examined() == ["moon-phases", "seasons"]


@pytest.mark.parametrize("keeper", ["2-orbits/index.md", "2-orbits/"])
def test_a_shared_id_names_both_holders_and_the_earlier_keeps_it(keeper, content, resync, examined):
    if keeper.endswith(".md"):
        declare(content / "2-orbits", "orbits")
        resync()
    declare(content / "1-sky", "orbits")

    assert [fault.say("en") for fault in resync().faults] == [f"1-sky/index.md:2: the id `orbits` is also in {keeper}"]
    assert examined() == ["moon-phases", "seasons"]
    assert any("the id `orbits` is also in" in fault.say("en") for fault in check_folder(content)[1])


@pytest.mark.parametrize("written", ["a/b", "..", "[a]", "true"])
def test_an_id_that_cannot_be_in_an_address_is_a_fault(written, content):
    declare(content / "1-sky", written)

    assert [(fault.path, fault.line) for fault in check_folder(content)[1]] == [("1-sky/index.md", 2)]


def test_an_exam_whose_chapter_is_gone_says_so_until_it_returns(
    content, resync, examined, student, instructor, tmp_path
):
    def told():
        pages = [*map(student.get, ["/", "/exam", "/exam/plan"]), *map(instructor.get, ["/teach", "/teach/groups/1"])]
        return [LOST in page.text for page in pages]

    shutil.move(content / "1-sky", tmp_path / "away")
    resync()
    assert (examined(), told()) == ([], [True] * 5)

    shutil.move(tmp_path / "away", content / "1-sky")
    resync()
    assert (len(examined()), told()) == (2, [False] * 5)
