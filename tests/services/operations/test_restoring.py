import gzip
import json
import subprocess
import sys
import tracemalloc
from base64 import b64encode
from contextlib import closing

import pytest
from sqlalchemy import insert, text, update
from sqlalchemy.exc import DatabaseError

from app import paths
from app.db.course import CourseFile, CourseState
from app.db.database import Database, InUse, is_locked
from app.db.dump_reader import DamagedDump
from app.db.saved import SavedCalculation
from app.problems import Refusal
from app.services.accounts import groups, users
from app.services.content.course_folder import read_folder
from app.services.operations import backup, restoring
from app.services.operations.background_jobs import FolderWatcher
from app.services.operations.installation import connect
from app.services.teaching import mistakes
from app.settings import Settings
from tests.fixtures import PASSWORD, everything
from tests.released import BACKUP


def test_restore_brings_back_every_table_and_keeps_what_it_replaced(full, student, file, clock, restore):
    before = everything(full)
    backup.back_up(full, file)
    student.grade("seasons")
    later = everything(full)

    (kept,) = restore(file).kept
    assert everything(full) == before != later
    assert all(before.values())
    assert len(student.reviews()) == 1  # and still signed in

    restore(kept)
    assert everything(full) == later
    assert users.create(full, "next", None, clock()).id > student.user.id


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-20],
        lambda data: b"SQLite format 3",
        lambda data: b"",
        lambda data: gzip.compress(b"".join(gzip.decompress(data).splitlines(True)[:-1])),
        lambda data: gzip.compress(b"[1]\n"),
    ],
    ids=["cut", "not-a-dump", "empty", "no-last-line", "other-json"],
)
def test_a_damaged_backup_changes_nothing(damage, db, student, file, restore):
    backup.back_up(db, file)
    file.write_bytes(damage(file.read_bytes()))
    before = everything(db)

    with pytest.raises(DamagedDump):
        restore(file)

    assert everything(db) == before


def test_a_corrupt_sqlite_file_is_set_aside_by_restore(full, file, tmp_path, clock, settings):
    backup.back_up(full, file)
    (tmp_path / "broken.db").write_bytes(b"garbage" * 1000)
    broken = Database(f"sqlite:///{tmp_path}/broken.db")

    (kept,) = restoring.restore(broken, file, settings, clock()).kept

    assert kept.read_bytes() == b"garbage" * 1000
    restored, original = everything(broken), everything(full)
    assert restored.pop("users") != original.pop("users")  # nothing tells which sign-ins had ended, so all have
    assert restored == original


def test_restore_refuses_another_programs_database(db, file, tmp_path, clock, settings):
    backup.back_up(db, file)
    foreign = Database(f"sqlite:///{tmp_path}/foreign.db")
    with foreign.transaction() as connection:
        connection.execute(text("CREATE TABLE payroll (id INTEGER)"))

    with pytest.raises(Refusal, match="another program"):
        restoring.restore(foreign, file, settings, clock())


def test_a_site_moves_to_postgresql_whole_and_only_once(full, instructor, new_postgres_url, clock, settings, stop_app):
    target = Database(new_postgres_url())
    with pytest.raises(InUse):
        restoring.move(full, target, settings, clock())
    stop_app()

    restoring.move(full, target, settings, clock())

    assert everything(target) == everything(full)
    assert groups.create(target, instructor.user, groups.NewGroup(name="After the move")).id == 2
    with pytest.raises(Refusal, match="has accounts already"):
        restoring.move(full, target, settings, clock())
    target.close()


@pytest.fixture
def new_machine(tmp_path, database_url, request):
    """Gives its settings as a command would read them now."""
    url = database_url and request.getfixturevalue("new_postgres_url")()
    return lambda: Settings(data_dir=tmp_path / "new", database_url=url)


def restored_on(settings, file, clock):
    with closing(connect(settings)) as db:
        return restoring.restore(db, file, settings, clock())


def test_restore_is_refused_while_anyone_is_connected(db, student, file, settings, clock):
    backup.back_up(db, file)
    student.grade("kepler")
    before = everything(db)

    with pytest.raises(InUse):
        restoring.restore(db, file, settings, clock())

    assert everything(db) == before
    assert student.grade("seasons").status_code == 200


@pytest.mark.parametrize("database_url", [None])
def test_a_damaged_file_is_not_taken_from_under_a_running_server(db, settings, clock):
    db.close()
    script = "import sqlite3, sys; c = sqlite3.connect(sys.argv[1]); print(c.execute('PRAGMA schema_version')); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", script, db.file], **pipes) as server:
        server.stdout.readline()
        db.file.write_bytes(b"garbage" * 1000)

        with pytest.raises(InUse):
            restoring.restore(db, BACKUP, settings, clock())
        server.communicate(b"\n")


def test_nobody_connects_between_keeping_the_old_data_and_loading_the_new(db, file, restore, monkeypatch):
    backup.back_up(db, file)
    latecomer, load_dump = Database(db.engine.url, busy_seconds=1), restoring.load_dump

    def load_after_a_knock(*arguments):
        with pytest.raises(DatabaseError) as refusal:
            everything(latecomer)
        assert is_locked(refusal.value)
        load_dump(*arguments)

    monkeypatch.setattr(restoring, "load_dump", load_after_a_knock)
    restore(file)

    assert everything(latecomer) == everything(db)
    latecomer.close()


def test_a_restore_that_fails_half_way_changes_nothing(full, file, restore, settings):
    backup.back_up(full, file)
    file.write_bytes(gzip.compress(gzip.decompress(file.read_bytes()).replace(b'"table": "voids"', b'"table": "?"')))
    before = everything(full)

    with pytest.raises(DamagedDump):
        restore(file)

    assert everything(full) == before


@pytest.mark.parametrize("skipped", [range(1), restoring.SKIPPED_IDS], ids=["by-counters", "as-shipped"])
def test_no_known_id_is_given_again(skipped, db, file, restore, new_machine, clock, monkeypatch):
    monkeypatch.setattr(restoring, "SKIPPED_IDS", skipped)
    deleted = users.create(db, "deleted", None, clock())
    users.remove(db, deleted)
    backup.back_up(db, file)
    later = users.create(db, "later", None, clock())

    restore(file)
    restored_on(new_machine(), file, clock)

    assert users.create(db, "here", None, clock()).id > later.id
    with closing(connect(new_machine())) as there:
        # Only by skipping can a new machine avoid the ids that were given after the backup.
        assert users.create(there, "there", None, clock()).id > (later if skipped[0] else deleted).id


def test_the_instructors_course_comes_back_on_a_new_machine_and_stays(db, content, file, new_machine, clock):
    backup.back_up(db, file)

    course = restored_on(new_machine(), file, clock).course

    assert read_folder(course) == read_folder(content)
    with closing(connect(new_machine())) as there:
        FolderWatcher(there, new_machine().content_dir).look()
        assert everything(there)["course_files"] == everything(db)["course_files"]


def test_restoring_again_keeps_the_edits_made_to_a_restored_course(db, file, restore):
    backup.back_up(db, file)
    course = restore(file).course
    (course / "glossary.md").write_text("# Edited")

    _, earlier = restore(file).kept

    assert (earlier / "glossary.md").read_text() == "# Edited" != (course / "glossary.md").read_text()


@pytest.mark.parametrize("release", ["this", "the first"])
def test_a_site_with_the_bundled_course_goes_on_with_it(release, db, content, file, new_machine, clock, monkeypatch):
    restored_on(new_machine(), BACKUP, clock)
    if release == "this":
        monkeypatch.setattr(paths, "CONTENT", content)
    else:
        with db.write() as session:
            session.execute(update(CourseState).values(revision="aaf55f97ca691ace"))
    backup.back_up(db, file)

    assert restored_on(new_machine(), file, clock).course is None
    assert new_machine().content_dir == paths.CONTENT


def test_a_backup_writes_no_file_outside_the_course(db, file, restore, settings):
    with db.write() as session:
        session.add(CourseFile(path="../outside.md", content=b"# Outside"))
    backup.back_up(db, file)

    with pytest.raises(DamagedDump):
        restore(file)

    assert not (settings.data_dir / "outside.md").exists()


def peak_megabytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def test_backup_and_restore_hold_a_few_tables_in_memory_and_not_all(db, student, file, restore, clock):
    row = {"user_id": student.user.id, "title": "", "calculator": "ols", "packed_fields": bytes(10**6), "at": clock()}
    with db.write() as session:
        session.execute(insert(SavedCalculation), [row | {"token": str(index)} for index in range(40)])

    assert peak_megabytes(lambda: backup.back_up(db, file)) < 20
    assert peak_megabytes(lambda: restore(file)) < 20


def test_a_line_of_the_first_releases_backup_is_not_held_whole(db, file, restore):
    lines = [json.loads(line) for line in gzip.decompress(BACKUP.read_bytes()).splitlines()]
    (rows,) = (line["rows"] for line in lines if line.get("table") == "saved_calculations")
    rows += [[str(index), *rows[0][1:4], b64encode(bytes(10**6)).decode(), rows[0][5]] for index in range(40)]
    lines[-1]["total"] += 40
    file.write_bytes(gzip.compress("\n".join(map(json.dumps, lines)).encode(), 1))

    assert peak_megabytes(lambda: restore(file)) < 20
    with db.read() as session:
        assert session.get(SavedCalculation, "39").packed_fields == bytes(10**6)


def test_a_restore_revives_no_cookie_or_link_that_had_ended(db, app, signed_in, file, restore, clock):
    stays, leaves, changes = clients = [signed_in(name) for name in ("stays", "leaves", "changes")]
    copies = [app.test_client() for _ in clients]
    for client, copy in zip(clients, copies, strict=True):
        copy.set_cookie("statcards", client.get_cookie("statcards").value)
    links = [users.issue_reset(db, client.user.id, clock()) for client in clients]
    backup.back_up(db, file)
    leaves.submit("/logout")
    users.issue_reset(db, leaves.user.id, clock())
    users.reset_password(db, links[2], "another password", "", clock())
    signed_in("later").submit("/logout")

    restore(file)

    assert [copy.get("/api/v1/session").status_code for copy in copies] == [200, 401, 401]
    assert [users.reset_works(db, link, clock()) for link in links] == [True, False, False]
    assert changes.submit("/login", username="changes", password=PASSWORD).status_code == 303
    assert stays.grade("kepler").status_code == 200


def test_group_and_report_ids_skip_ahead_after_a_backup_of_the_first_release(db, restore, course, clock):
    restore(BACKUP)
    instructor = users.named(db, "instructor")

    group = groups.create(db, instructor, groups.NewGroup(name="New"))
    mistakes.report(db, instructor, course.cards["kepler"], "en", mistakes.Mistake(text="New"), clock())

    newest = max(each.report.id for each in mistakes.open_reports(db, instructor))
    assert min(group.id, newest) > restoring.SKIPPED_IDS.start
