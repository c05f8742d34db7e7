import os
import shutil
import sqlite3
import subprocess
from datetime import UTC, datetime

import pytest

from app.db.database import Database
from app.services.accounts import users
from app.services.operations import installation
from app.web import server
from scripts.servers import STATCARDS, free_port
from tests.fixtures import PASSWORD, everything
from tests.released import unpacked


def test_an_instructor_is_made_with_a_link_and_no_password(statcards, client, clock):
    clock.set(datetime.now(UTC))
    link = statcards("user", "add", "petrova", "--instructor", PUBLIC_URL="https://school.test/econ/").stdout.strip()

    assert client.submit("/login", username="petrova", password="").status_code == 422
    assert link.startswith("https://school.test/econ/reset#")
    client.submit("/reset", link=link, password=PASSWORD)
    assert client.get("/teach").status_code == 200

    statcards("user", "role", "petrova", "student")
    assert client.get("/teach").status_code == 403
    assert statcards("user", "list").stdout.startswith("petrova\tstudent\t")


def test_deleting_an_account_asks_first_and_takes_its_reviews(statcards, student, db):
    student.grade("kepler")

    assert statcards("user", "delete", "student").exit_code == 1
    assert users.named(db, "student")
    statcards("user", "delete", "student", "--yes")

    assert everything(db)["reviews"] == []
    assert "There is no account student" in statcards("user", "reset", "student").output


def test_backup_and_restore_onto_a_new_machine(statcards, student, db, tmp_path):
    student.grade("kepler")

    statcards("backup", tmp_path / "b.gz")
    assert "exists" in statcards("backup", tmp_path / "b.gz").output
    said = statcards("restore", tmp_path / "b.gz", DATA_DIR=tmp_path / "new", DATABASE_URL=None).output

    assert f"course is in {tmp_path}/new/restored-course" in said and f"follows {tmp_path}/content instead" in said
    restored, original = everything(Database(f"sqlite:///{tmp_path}/new/statcards.db")), everything(db)
    assert len(restored.pop("users")) == len(original.pop("users"))  # each with a new sign-in token
    assert restored == original


def test_backing_up_the_wrong_folder_is_not_a_success(statcards, tmp_path):
    result = statcards("backup", tmp_path / "b.gz")

    assert (result.exit_code, "is empty" in result.output, (tmp_path / "b.gz").exists()) == (1, True, False)


@pytest.mark.parametrize("database_url", [None])
def test_move_copies_sqlite_to_the_configured_database(statcards, db, clock, new_postgres_url):
    url = new_postgres_url()
    users.create(db, "student", None, clock())
    db.close()

    assert statcards("move", DATABASE_URL=url).exit_code == 0
    assert statcards("user", "list", DATABASE_URL=url).stdout.startswith("student\t")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SIGNUP", "maybe"),
        ("WORKERS", "-7"),
        ("SECRET_KEY", "hunter2"),
        ("DATABASE_URL", "mysql://me:hunter2@db"),
        ("PUBLIC_URL", "school.test"),
    ],
)
def test_a_bad_setting_is_named_and_its_value_is_not_shown(statcards, name, value):
    result = statcards("user", "list", **{name: value})

    assert (result.exit_code, f"STATCARDS_{name}" in result.output, value in result.output) == (1, True, False)


def test_an_unreachable_database_is_explained_without_its_password(statcards):
    result = statcards("user", "list", DATABASE_URL=f"postgresql://me:hunter2@127.0.0.1:{free_port()}/db")

    assert (result.exit_code, "cannot be used" in result.output, "hunter2" in result.output) == (1, True, False)


@pytest.mark.parametrize("name", ["what?", "100%25", "a#b &c", "Мои данные"])
def test_the_database_is_inside_a_data_folder_of_any_name(statcards, tmp_path, name):
    place = {"DATA_DIR": tmp_path / "parent" / name, "DATABASE_URL": None}

    statcards("user", "add", "student", **place)

    assert statcards("user", "list", **place).stdout.startswith("student\t")
    assert [folder.name for folder in (tmp_path / "parent").iterdir()] == [name]
    assert (place["DATA_DIR"] / "statcards.db").stat().st_size


def test_a_database_that_the_first_release_put_outside_its_folder_stays_in_use(statcards, tmp_path):
    (tmp_path / "what").write_bytes(unpacked("sqlite.db"))
    (tmp_path / "what?/backups").mkdir(parents=True)

    assert "instructor" in statcards("user", "list", DATA_DIR=tmp_path / "what?", DATABASE_URL=None).stdout
    assert statcards("user", "list", DATA_DIR=tmp_path / "what?new", DATABASE_URL=None).stdout == ""


@pytest.mark.parametrize("database_url", [None])
def test_an_old_sqlite_is_refused_but_its_data_can_be_taken_out(statcards, db, tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")

    assert "has SQLite 3.34.1, and Statcards needs 3.35" in statcards("user", "list").output
    assert statcards("backup", tmp_path / "b.gz").exit_code == 0


def test_a_report_sent_to_a_file_is_utf_8_whatever_the_code_page():
    command = (*STATCARDS, "calc", "describe", "--lang", "ru")

    report = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}).decode()

    assert "исперсия" in report


@pytest.mark.parametrize("database_url", [None])
def test_a_deleted_accounts_note_is_in_no_file_of_the_database(statcards, student, db):
    def holders():
        # Another process reads: closing a file here would drop this one's locks on it.
        files = list(db.file.parent.glob("statcards.db*"))
        return subprocess.run(["grep", "-l", "my secret", *files], capture_output=True).stdout

    for note in ("my secret " * 400, "my secret"):
        student.submit("/cards/kepler/mark", note=note)
    assert holders()

    statcards("user", "delete", "student", "--yes")

    assert not holders()


@pytest.mark.parametrize("database_url", [None])
def test_a_server_that_waited_for_a_restore_serves_its_course(statcards, content, settings, monkeypatch):
    open_database, served = installation.open_database, []

    def open_after_a_restore(*arguments):
        shutil.copytree(content, settings.data_dir / "restored-course")
        return open_database(*arguments)

    monkeypatch.setattr(installation, "open_database", open_after_a_restore)
    monkeypatch.setattr(server, "serve", lambda settings, *_: served.append(settings.content_dir.name))
    monkeypatch.setattr(server, "configure_logging", lambda _: None)

    statcards("serve", "--port", free_port(), CONTENT_DIR=None, DAILY_BACKUPS="false")

    assert served == ["restored-course"]
