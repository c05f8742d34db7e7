"""Whatever migrations are added, the first release's database and backup open whole."""

import re
from contextlib import closing

import pytest
from sqlalchemy import MetaData, select

from app.db import schema
from app.db.accounts import User
from app.db.reviews import Schedule
from app.services.accounts import users
from app.services.operations.installation import connect, open_database
from app.services.operations.restoring import restore
from tests.fixtures import PASSWORD
from tests.released import BACKUP, DELETED_ACCOUNT_ID, STUDENT, install_released_database

# Each "table.column" that a migration rewrites or drops on purpose. A test below must then show what became of it.
REWRITTEN = {"study_groups.owner_id"}
ENDED_BY_RESTORE = {"users.sign_in_token", "users.reset_digest", "users.reset_expires_at"}


def rows_of(db):
    with db.snapshot() as connection:
        found = MetaData()
        found.reflect(connection)
        tables = [table for table in found.sorted_tables if table.name != "alembic_version"]
        return {table.name: connection.execute(select(table)).mappings().all() for table in tables}


@pytest.fixture(params=["database", "backup"])
def released_rows(request, settings, tmp_path, clock):
    """Puts the released data into the test's installation, by an upgrade or by a restore."""
    beside = settings.model_copy(update={"data_dir": tmp_path / "original", "database_url": None})
    original = settings if request.param == "database" else beside
    install_released_database(original)
    with closing(connect(original)) as db:
        rows = rows_of(db)
    if request.param == "backup":
        with closing(connect(settings)) as db:
            restore(db, BACKUP, settings, clock())
    return rows


@pytest.fixture
def db(released_rows, settings, clock):
    """Not synced: the course too must come from what was stored."""
    with closing(open_database(settings, clock())) as database:
        yield database


@pytest.fixture
def sign_in(app):
    def run(username):
        client = app.test_client()
        assert client.submit("/login", username=username, password=PASSWORD).status_code == 303
        return client

    return run


def test_every_row_of_every_table_is_kept(db, released_rows, request):
    now = rows_of(db)
    changed = REWRITTEN | (ENDED_BY_RESTORE if request.node.callspec.params["released_rows"] == "backup" else set())

    with db.snapshot() as connection:
        assert schema.version_of(connection) == schema.versions()[-1]
    assert len(released_rows) == 15 and all(released_rows.values())
    for table, rows in released_rows.items():
        if kept := [name for name in rows[0] if f"{table}.{name}" not in changed]:
            before, after = (sorted(repr([row[name] for name in kept]) for row in each) for each in (rows, now[table]))
            assert after == before, table


def test_the_migrated_schedules_know_which_cards_were_failed_at_first_sight(db):
    failed = select(Schedule.card_id, Schedule.failed_at_first_sight).join(User).where(User.username == STUDENT)

    with db.read() as session:
        assert dict(session.execute(failed).all()) == {"kepler": True, "tides": False}


def test_the_student_finds_their_work_and_carries_on(sign_in):
    student = sign_in(STUDENT)
    history = [("kepler", 1), ("kepler", 3), ("tides", 4), ("kepler", 4), ("moon-phases", 2)]

    assert [(review["card"], review["rating"]) for review in student.reviews()] == history
    assert "of the axis 🪐" in student.get("/cards/kepler").text
    plan = student.get("/exam/plan").text
    assert 'value="2030-05-20"' in plan and len(re.findall(r'<input[^>]*name="chapter"[^>]*checked', plan)) == 1
    saved = student.get(re.search(r"/saved/[\w-]{22}", student.get("/saved").text)[0]).text
    assert "Домашняя работа" in saved and "доход" in saved
    assert student.get("/study").status_code == student.get("/exam").status_code == 200
    assert student.grade("kepler").status_code == 200
    assert len(student.reviews()) == len(history) + 1


def test_the_instructor_finds_the_group_and_the_report(sign_in):
    instructor = sign_in("instructor")
    group = instructor.get("/teach/groups/1").text

    assert "Первый в списке" in instructor.get("/teach/groups/1/students").text and 'value="2030-06-15"' in group
    assert len(re.findall(r'<input[^>]*name="chapter"[^>]*checked', group)) == 1
    assert "Опечатка в ответе" in instructor.get("/teach").text
    assert "Delete the group" in instructor.get("/teach/groups/1/manage").text  # as its owner alone may


def test_the_report_stays_with_its_instructor_and_the_groups_id_is_not_given_again(sign_in, signed_in):
    instructor, colleague = sign_in("instructor"), signed_in("colleague", instructor=True)

    instructor.submit("/teach/groups/1/delete", sure="on")
    instructor.submit("/teach", name="Next term")

    assert instructor.get("/teach/groups/1").status_code == 404
    assert ["Опечатка в ответе" in each.get("/teach").text for each in (instructor, colleague)] == [True, False]


def test_a_deleted_accounts_id_is_not_given_again(db, clock):
    assert users.create(db, "newcomer", None, clock()).id > DELETED_ACCOUNT_ID
