import errno
import gzip
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta
from threading import Event

import pytest
from sqlalchemy import text
from sqlalchemy.exc import DatabaseError

from app import paths
from app.atomic_file import atomic_file
from app.db import schema
from app.db.schema import NewerSchema
from app.services.accounts import users
from app.services.operations import backup
from app.services.operations.installation import open_database
from app.services.study import schedules
from tests.fixtures import everything


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """Installs a release that has one more migration."""

    def install(statement):
        folder, latest = shutil.copytree(paths.MIGRATIONS, tmp_path / "migrations"), schema.versions()[-1]
        head = f"import sqlalchemy as sa\nfrom alembic import op\nrevision, down_revision = 'next', '{latest}'\n"
        (folder / "versions/next.py").write_text(f"{head}def upgrade():\n    {statement}\n")
        monkeypatch.setattr(paths, "MIGRATIONS", folder)

    return install


def test_backups_taken_during_grading_are_consistent(db, student, tmp_path, restore, clock):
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
        restore(tmp_path / f"{index}.gz")
        scheduled = set(schedules.memories_of(db, student.user, clock().date()))
        assert {row["card"] for row in student.reviews()} == scheduled >= {"kepler"}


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
    assert not list(file.parent.glob(".statcards-*"))


def test_data_from_a_newer_release_is_refused_untouched(db, settings, file, clock, restore):
    with db.transaction() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    backup.back_up(db, file)
    before = everything(db)

    with pytest.raises(NewerSchema):
        open_database(settings, clock())
    with pytest.raises(NewerSchema):
        restore(file)

    assert everything(db) == before


def test_an_older_database_is_migrated_after_a_backup_that_restores(db, settings, next_release, clock, restore):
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
    restore(kept)
    assert (everything(db), mottoes()) == (before, [("veteran", "Onward")])


def test_a_migration_that_fails_changes_nothing(db, settings, next_release, clock):
    before = everything(db)
    next_release('op.drop_table("voids"); op.drop_table("no_such_table")')

    with pytest.raises(DatabaseError, match="no_such_table"):
        open_database(settings, clock())

    assert everything(db) == before


def test_a_year_of_daily_backups_is_thinned_to_days_weeks_and_months(db, tmp_path, monkeypatch):
    folder, last = tmp_path / "backups", datetime(2030, 6, 12)
    folder.mkdir()
    (folder / "before-restore-2020-01-01-000000.jsonl.gz").touch()
    monkeypatch.setattr(backup, "write_dump", lambda *_: 0)  # only the names matter

    for ago in reversed(range(400)):
        today = last - timedelta(ago)
        if not date(2029, 12, 25) <= today.date() <= date(2030, 1, 8):  # the machine is off over the holidays
            backup.back_up_daily(db, folder, today)
            assert len(list(folder.glob("daily-*"))) <= 7 + 4 + 12

    days = [f"2030-06-{day:02}" for day in range(6, 13)]
    sundays = ["2030-05-26", "2030-06-02"]
    months = "2029-07-31 2029-08-31 2029-09-30 2029-10-31 2029-11-30 2029-12-24"
    months += " 2030-01-31 2030-02-28 2030-03-31 2030-04-30 2030-05-31"
    assert {file.name[6:16] for file in folder.glob("daily-*")} == {*days, *sundays, *months.split()}
    assert len(list(folder.glob("before-*"))) == 1


def test_backups_dated_ahead_by_a_wrong_clock_push_out_no_real_one(db, tmp_path, clock):
    for day in range(1, 9):
        (tmp_path / f"daily-2035-01-0{day}.jsonl.gz").touch()

    for _ in range(3):
        backup.back_up_daily(db, tmp_path, clock())
        clock.advance(days=1)

    assert len(list(tmp_path.glob("daily-2030-*"))) == 3


def test_the_draft_of_a_killed_backup_is_removed_but_not_that_of_a_running_one(db, tmp_path, clock):
    folder = tmp_path / "backups"
    backup.back_up_daily(db, folder, clock())
    whole = set(folder.iterdir())
    killed = "with atomic_file(Path(sys.argv[1])): os.kill(os.getpid(), 9)"
    script = f"import os, sys; from pathlib import Path; from app.atomic_file import atomic_file\n{killed}"
    assert subprocess.run([sys.executable, "-c", script, folder / "killed"]).returncode == -signal.SIGKILL
    (folder / ".writing-0_1draft").touch()
    assert len(set(folder.iterdir()) - whole) == 2

    backup.back_up_daily(db, folder, clock())
    assert set(folder.iterdir()) == whole

    with atomic_file(folder / "slow") as slow:
        backup.back_up(db, folder / "quick")
        slow.write(b"whole")
    assert (folder / "slow").read_bytes() == b"whole"
