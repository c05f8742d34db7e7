from datetime import UTC, datetime

import pytest

from app.db.database import Database
from app.services.accounts import users
from scripts.servers import free_port
from tests.fixtures import PASSWORD, everything


def test_an_instructor_is_made_with_a_link_and_no_password(statcards, client, clock):
    clock.set(datetime.now(UTC))
    link = statcards("user", "add", "petrova", "--instructor", PUBLIC_URL="https://school.test/econ/").stdout.strip()

    assert client.submit("/login", username="petrova", password="").status_code == 422
    client.submit(link.removeprefix("https://school.test/econ"), password=PASSWORD)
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
    statcards("restore", tmp_path / "b.gz", DATA_DIR=tmp_path / "new", DATABASE_URL=None)

    assert everything(Database(f"sqlite:///{tmp_path}/new/statcards.db")) == everything(db)


def test_backing_up_the_wrong_folder_is_not_a_success(statcards, tmp_path):
    result = statcards("backup", tmp_path / "b.gz")

    assert (result.exit_code, "is empty" in result.output, (tmp_path / "b.gz").exists()) == (1, True, False)


@pytest.mark.parametrize("database_url", [None])
def test_move_copies_sqlite_to_the_configured_database(statcards, student, new_postgres_url):
    url = new_postgres_url()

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
