import errno
import gzip
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta
from threading import Event

import pytest
from sqlalchemy import select, text
from sqlalchemy.exc import DatabaseError

from app import paths
from app.db import schema
from app.db.database import Database
from app.db.dump import DamagedDump
from app.db.models import metadata
from app.db.schema import NewerSchema
from app.problems import Refusal
from app.services.accounts import groups, users
from app.services.operations import backup
from app.services.operations.installation import open_database
from app.services.study import reviews
from tests.fixtures import everything

SAMPLES = {str: "Ёж\n'\"", int: 1, float: 0.1 + 0.2, bool: True, bytes: b"\0\xff", date: date(2030, 1, 2)}


@pytest.fixture
def full(db, student, clock):
    """A database with a row in every table, whichever tables there are."""
    student.grade("kepler")

    def sample(connection, column):
        if column.foreign_keys:
            return connection.scalar(select(next(iter(column.foreign_keys)).column))
        kind = type(column.type).__name__
        return {"UtcTime": clock(), "JSON": ["a"]}.get(kind) or SAMPLES[column.type.python_type]

    with db.transaction() as connection:
        for table in metadata.sorted_tables:
            if not connection.execute(select(table)).first():
                given = (column for column in table.columns if column is not table.autoincrement_column)
                connection.execute(table.insert(), {column.name: sample(connection, column) for column in given})
    return db


@pytest.fixture
def file(tmp_path):
    return tmp_path / "copy.jsonl.gz"


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """Installs a release that has one more migration."""

    def install(statement):
        folder, latest = shutil.copytree(paths.MIGRATIONS, tmp_path / "migrations"), schema.versions()[-1]
        head = f"import sqlalchemy as sa\nfrom alembic import op\nrevision, down_revision = 'next', '{latest}'\n"
        (folder / "versions/next.py").write_text(f"{head}def upgrade():\n    {statement}\n")
        monkeypatch.setattr(paths, "MIGRATIONS", folder)

    return install


def test_restore_brings_back_every_table_and_keeps_what_it_replaced(full, student, file, tmp_path, clock):
    before = everything(full)
    backup.back_up(full, file)
    student.grade("seasons")
    later = everything(full)

    _, kept = backup.restore(full, file, tmp_path, clock())
    assert everything(full) == before != later
    assert all(before.values())
    assert len(student.reviews()) == 1  # and still signed in

    backup.restore(full, kept, tmp_path, clock())
    assert everything(full) == later
    assert users.create(full, "next", None, clock()).id > student.user.id


def test_backups_taken_during_grading_are_consistent(db, student, tmp_path, clock):
    stop, first = Event(), Event()

    def keep_grading():
        while not stop.is_set():
            student.api("DELETE", f"reviews/{student.grade('seasons').json['id']}")
            student.grade("kepler")
            first.set()

    with ThreadPoolExecutor(1) as pool:
        grading = pool.submit(keep_grading)
        first.wait(30)
        for index in range(5):
            backup.back_up(db, tmp_path / f"{index}.gz")
        stop.set()
        grading.result()

    for index in range(5):
        backup.restore(db, tmp_path / f"{index}.gz", tmp_path, clock())
        assert {row["card"] for row in student.reviews()} == set(reviews.memories_of(db, student.user)) >= {"kepler"}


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
def test_a_damaged_backup_changes_nothing(damage, db, student, file, tmp_path, clock):
    backup.back_up(db, file)
    file.write_bytes(damage(file.read_bytes()))
    before = everything(db)

    with pytest.raises(DamagedDump):
        backup.restore(db, file, tmp_path, clock())

    assert everything(db) == before


def test_a_full_disk_leaves_the_previous_backup_whole(db, student, file, monkeypatch):
    backup.back_up(db, file)
    previous = file.read_bytes()
    student.grade("kepler")

    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(OSError, match="No space"):
        backup.back_up(db, file)

    assert file.read_bytes() == previous
    assert not list(file.parent.glob(".writing-*"))


def test_a_corrupt_sqlite_file_is_set_aside_by_restore(full, file, tmp_path, clock):
    backup.back_up(full, file)
    (tmp_path / "broken.db").write_bytes(b"garbage" * 1000)
    broken = Database(f"sqlite:///{tmp_path}/broken.db")

    _, kept = backup.restore(broken, file, tmp_path, clock())

    assert kept.read_bytes() == b"garbage" * 1000
    assert everything(broken) == everything(full)


def test_restore_refuses_another_programs_database(db, file, tmp_path, clock):
    backup.back_up(db, file)
    foreign = Database(f"sqlite:///{tmp_path}/foreign.db")
    with foreign.transaction() as connection:
        connection.execute(text("CREATE TABLE payroll (id INTEGER)"))

    with pytest.raises(Refusal, match="another program"):
        backup.restore(foreign, file, tmp_path, clock())


def test_data_from_a_newer_release_is_refused_untouched(db, settings, file, tmp_path, clock):
    with db.transaction() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    backup.back_up(db, file)
    before = everything(db)

    with pytest.raises(NewerSchema):
        open_database(settings, clock())
    with pytest.raises(NewerSchema):
        backup.restore(db, file, tmp_path, clock())

    assert everything(db) == before


def test_an_older_database_is_backed_up_and_migrated_and_that_backup_restores(db, settings, next_release, clock):
    users.create(db, "veteran", None, clock())
    before, backups = everything(db), settings.data_dir / "backups"
    next_release('op.add_column("users", sa.Column("motto", sa.String, server_default="Onward"))')

    def mottoes():
        with db.snapshot() as connection:
            return connection.execute(text("SELECT username, motto FROM users")).all()

    open_database(settings, clock()).close()
    assert mottoes() == [("veteran", "Onward")]

    (kept,) = backups.glob("before-migration-*")
    assert b"motto" not in gzip.decompress(kept.read_bytes())
    backup.restore(db, kept, backups, clock())
    assert (everything(db), mottoes()) == (before, [("veteran", "Onward")])


def test_a_migration_that_fails_changes_nothing(db, settings, next_release, clock):
    before = everything(db)
    next_release('op.drop_table("voids"); op.drop_table("no_such_table")')

    with pytest.raises(DatabaseError, match="no_such_table"):
        open_database(settings, clock())

    assert everything(db) == before


def test_daily_backups_are_thinned_to_days_weeks_and_months(db, tmp_path):
    folder, last = tmp_path / "backups", datetime(2030, 6, 12)
    folder.mkdir()
    (folder / "before-restore-2020-01-01-000000.jsonl.gz").touch()
    for ago in range(1, 500):
        (folder / f"daily-{last - timedelta(ago):%Y-%m-%d}.jsonl.gz").touch()

    backup.back_up_daily(db, folder, last)

    days = [f"2030-06-{day:02}" for day in range(6, 13)]
    sundays = ["2030-05-26", "2030-06-02"]
    months = "2029-07-31 2029-08-31 2029-09-30 2029-10-31 2029-11-30 2029-12-31"
    months += " 2030-01-31 2030-02-28 2030-03-31 2030-04-30 2030-05-31"
    assert {file.name[6:16] for file in folder.glob("daily-*")} == {*days, *sundays, *months.split()}
    assert len(list(folder.glob("before-*"))) == 1


def test_an_installation_moves_to_postgresql_whole_and_only_once(full, instructor, new_postgres_url, tmp_path, clock):
    target = Database(new_postgres_url())

    backup.move(full, target, tmp_path, clock())

    assert everything(target) == everything(full)
    assert groups.create(target, instructor.user, groups.NewGroup(name="After the move")).id == 2
    with pytest.raises(Refusal, match="has accounts already"):
        backup.move(full, target, tmp_path, clock())
    target.close()
