"""A real server on a small disk of its own, which fills up or turns read-only."""

import errno
import json
import random
import shutil
import subprocess
import uuid
from contextlib import suppress

import pytest

from app.db.course import CourseFile
from app.services.operations.backup import back_up_daily
from app.settings import Settings
from scripts.servers import Visitor, free_port, statcards_server, wait_until
from tests.fixtures import skip_unless


@pytest.fixture
def disk(tmp_path):
    folder = tmp_path / "disk"
    folder.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", "size=12m", "tmpfs", folder]
    mounted = shutil.which("mount") and subprocess.run(command, capture_output=True).returncode == 0
    skip_unless(mounted, "root, to mount a small tmpfs")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def settings(disk, content):
    return Settings(data_dir=disk, content_dir=content)


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def serve(disk, content, port):
    return lambda: statcards_server(port, disk, content_dir=content)


def fill(disk):
    with pytest.raises(OSError, match="No space"):
        (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).total))


def grade(visitor):
    return visitor.call("POST", "/api/v1/reviews", {"id": str(uuid.uuid4()), "card": "kepler", "rating": 3})[0]


def health(port):
    status, text = Visitor(port).call("GET", "/healthz")
    return status, json.loads(text)["status"]


def test_a_full_disk_fails_health_and_does_not_stop_a_restart(serve, disk, port, content):
    with serve():
        student = Visitor(port).sign_up("student")
        assert grade(student) == 200
        wait_until((disk / "spare-space").exists, "the spare space")
        fill(disk)
        wait_until(lambda: health(port) == (503, "full"), "health to fail")
        wait_until(lambda: grade(student) >= 500, "grades to fail")
        stored = student.review_ids()
    with suppress(OSError), (disk / "more").open("wb") as more:  # into whatever stopping has freed
        more.write(bytes(shutil.disk_usage(disk).total))
    (content / "1-sky/large.png").write_bytes(random.Random(0).randbytes(3_000_000))

    with serve():
        assert student.review_ids() == stored
        assert student.call("GET", "/cards/kepler")[0] == 200
        (disk / "filler").unlink()
        wait_until(lambda: health(port) == (200, "ok"), "health to return")
        wait_until(lambda: grade(student) == 200, "grades to return")


def test_health_fails_when_the_database_can_only_be_read(db, client, clock):
    assert client.get("/healthz").status_code == 200
    clock.advance(seconds=1)

    # A disk with open files cannot be remounted read-only, but one file on it can.
    subprocess.run(["mount", "--bind", "-o", "ro", db.file, db.file], check=True)

    assert (client.get("/healthz").status_code, client.get("/healthz").json["status"]) == (503, "unusable")


def test_strangers_tables_stop_long_before_the_disk_is_full(signed_in, student, client, disk):
    def is_saved(stranger):
        numbers = random.Random(stranger.user.id)
        table = "y\n" + "\n".join(str(numbers.random()) for _ in range(50_000))
        return stranger.submit("/calc/describe/save", title="Noise", table=table, y="y").status_code == 303

    saved = next(count for count in range(30) if not is_saved(signed_in(f"stranger{count}")))

    assert saved >= 2 and shutil.disk_usage(disk).free > shutil.disk_usage(disk).total / 2
    assert student.grade("kepler").status_code == client.get("/healthz").status_code == 200


def test_a_daily_backup_leaves_room_for_grades(db, student, disk, clock):
    with db.write() as session:
        session.add(CourseFile(path=".large", content=random.Random(0).randbytes(3_500_000)))
    db.erase_deleted()

    with pytest.raises(OSError, match="too little of the disk") as refusal:
        back_up_daily(db, disk / "backups", clock())

    assert (refusal.value.errno, list((disk / "backups").iterdir())) == (errno.ENOSPC, [])
    assert student.grade("kepler").status_code == 200
