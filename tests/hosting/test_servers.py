"""`statcards serve` as a real process."""

import json
import os
import socket
import subprocess
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from http.client import HTTPException

import pytest

from app.db.database import Database
from app.services.accounts import users
from scripts.servers import HOST, STATCARDS, Visitor, free_port, is_listening, statcards_server, wait_until


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def serve(tmp_path, content, database_url, port):
    return lambda **more: statcards_server(
        port, tmp_path / "data", content_dir=content, database_url=database_url, **more
    )


def grade(visitor, review_id):
    return visitor.call("POST", "/api/v1/reviews", {"id": review_id, "card": "kepler", "rating": 3})[0]


def shows(visitor, text):
    """Ten new connections, so that every worker is likely to be asked."""
    return all(text in visitor.call("GET", "/cards/seasons")[1] for _ in range(10))


def test_a_saved_file_goes_live_in_every_worker(serve, port, content, tmp_path):
    file = content / "1-sky/2-seasons.md"
    with serve(workers=2):
        assert not shows(Visitor(port), "The axis leans")
        file.write_text(file.read_text().replace("is tilted", "leans"))
        wait_until(lambda: shows(Visitor(port), "The axis leans"), "the edit")

        second = subprocess.run((*STATCARDS, "serve", "--port", str(port)), capture_output=True, text=True, timeout=60)
        assert (second.returncode, f"Cannot listen on 127.0.0.1:{port}" in second.stderr) == (1, True)

    assert f"http://127.0.0.1:{port}/" in (tmp_path / "server.log").read_text()
    assert len(list((tmp_path / "data/backups").glob("daily-*"))) == 1


def test_acknowledged_grades_and_the_sign_in_survive_kill_9(serve, port, tmp_path):
    acknowledged, enough = [], threading.Event()

    def keep_grading():
        with suppress(OSError, HTTPException):
            while grade(student, review_id := str(uuid.uuid4())) == 200:
                acknowledged.append(review_id)
                if len(acknowledged) >= 40:
                    enough.set()

    with serve() as server, ThreadPoolExecutor(6) as pool:
        student = Visitor(port).sign_up("student", "a secret phrase")
        for _ in range(6):
            pool.submit(keep_grading)
        reached = enough.wait(60)
        server.kill()
    wait_until(lambda: not is_listening(port), "the workers to go")

    with serve():
        assert reached
        assert set(acknowledged) <= set(student.review_ids())
    log = (tmp_path / "server.log").read_text()
    assert "account 1 created" in log
    assert "a secret phrase" not in log and (tmp_path / "data/secret-key").read_text() not in log


def test_restore_is_refused_beside_a_server_and_works_once_that_is_killed(serve, port, tmp_path, database_url):
    def statcards(*arguments):
        # With PostgreSQL the command shares nothing but the database, as on another machine.
        folder = tmp_path / ("elsewhere" if database_url else "data")
        settings = {"STATCARDS_DATA_DIR": str(folder), "STATCARDS_DATABASE_URL": database_url or ""}
        return subprocess.run((*STATCARDS, *arguments), env=os.environ | settings, capture_output=True, text=True)

    first, second = str(uuid.uuid4()), str(uuid.uuid4())
    with serve() as server:
        student = Visitor(port).sign_up("student")
        grade(student, first)
        statcards("backup", tmp_path / "b.gz")

        refused = statcards("restore", tmp_path / "b.gz")

        assert (refused.returncode, "is using the database" in refused.stderr) == (1, True)
        assert (grade(student, second), student.review_ids()) == (200, [first, second])
        server.kill()
    wait_until(lambda: not is_listening(port), "the workers to go")

    assert statcards("restore", tmp_path / "b.gz").returncode == 0
    with serve():
        assert student.review_ids() == [first]


def test_two_servers_share_one_course_and_one_log_on_postgresql(new_postgres_url, tmp_path, content, port):
    shared = {"database_url": new_postgres_url(), "secret_key": "k" * 32}
    other_port, file = free_port(), content / "1-sky/2-seasons.md"
    ids = [str(uuid.uuid4()) for _ in range(20)]
    with (
        statcards_server(port, tmp_path / "a", content_dir=content, **shared),
        statcards_server(other_port, tmp_path / "b", content_dir=tmp_path / "none", sync=False, **shared),
        ThreadPoolExecutor(8) as pool,
    ):
        here, there = Visitor(port).sign_up("student"), Visitor(other_port)
        there.headers = here.headers

        assert set(pool.map(grade, [here, there] * 20, sorted(ids * 2))) == {200}
        assert sorted(there.review_ids()) == sorted(ids)

        file.write_text(file.read_text().replace("is tilted", "leans"))
        wait_until(lambda: shows(there, "The axis leans"), "the edit on the second server")
        assert json.loads(there.call("GET", "/healthz")[1])["cards"] == 3


def test_a_class_is_served_while_uploads_stall_and_grades_wait_for_a_locked_database(
    serve, port, tmp_path, database_url
):
    unfinished = b"POST /api/v1/calculators/ols HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n\r\n{"
    with serve(), ExitStack() as held, ThreadPoolExecutor(140) as pool:
        student = Visitor(port).sign_up("student")
        for _ in range(20):
            held.enter_context(socket.create_connection((HOST, port))).sendall(unfinished)
        db = held.enter_context(closing(Database(database_url or f"sqlite:///{tmp_path}/data/statcards.db")))
        with db.transaction(users.named(db, "student").id):
            grades = [pool.submit(grade, student, str(uuid.uuid4())) for _ in range(20)]
            pages = pool.map(lambda _: student.call("GET", "/calc/describe")[0], range(120))

            assert {*pages, student.call("GET", "/cards/kepler")[0]} == {200}
            assert not any(each.done() for each in grades)
        assert {each.result() for each in grades} == {200}
