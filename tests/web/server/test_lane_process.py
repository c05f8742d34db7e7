"""Real child processes, around an application that tells where and how it runs."""

import gc
import hashlib
import json
import os
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest

from app.web.core.admission import Interrupted, Lane
from app.web.server import lane_process
from app.web.server.lane_process import LaneProcess
from scripts.servers import wait_until


class Cycle:
    def __init__(self):
        self.itself = self


def load():
    gc.disable()
    both, cycles = threading.Barrier(2, timeout=60), weakref.WeakSet()
    releases = []
    lane_process.QUIET_SECONDS, lane_process.release_memory = 0, lambda: releases.append(True)

    def application(environ, start_response):
        if "meet" in (asked := environ["QUERY_STRING"]) and both.wait() == 0 and "die" in asked:
            os._exit(9)
        if "die" in asked:
            threading.Event().wait(60)
        if asked == "raise":
            raise MemoryError
        found = {"pid": os.getpid(), "nice": os.nice(0), "cycles": len(cycles), "releases": len(releases)}
        cycles.add(Cycle())
        start_response("201 Created", [("Asked", asked)])
        return [json.dumps(found | {"body": hashlib.sha256(environ["wsgi.input"].read()).hexdigest()}).encode()]

    return application


@pytest.fixture
def lane():
    process = LaneProcess(Lane("test", 2, 0), load)
    yield process
    process.stop()


def send(lane, query="", body=b""):
    return lane.reply({"QUERY_STRING": query, "wsgi.input": BytesIO(body)})


def ask(lane, query="", body=b""):
    return json.loads(send(lane, query, body).content)


def test_one_other_process_answers_two_requests_at_once_at_a_lower_priority(lane):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda body: ask(lane, "meet", body), [b"one", b"two"])

    assert first["pid"] == second["pid"] != os.getpid()
    assert first["nice"] == min(os.nice(0) + 5, 19)
    assert [first["body"], second["body"]] == [hashlib.sha256(body).hexdigest() for body in (b"one", b"two")]
    assert (send(lane, "why").status, send(lane, "why").headers) == (201, [("Asked", "why")])


def test_a_large_body_arrives_whole_and_what_it_left_is_freed_before_the_next(lane):
    large = bytes(range(256)) * 5000

    assert [ask(lane)["cycles"] for _ in range(2)] == [0, 1]
    assert ask(lane, body=large)["body"] == hashlib.sha256(large).hexdigest()
    assert ask(lane)["cycles"] == 0


def test_memory_is_given_back_after_short_requests_too(lane):
    assert ask(lane)["releases"] == 0
    wait_until(lambda: ask(lane)["releases"], "the memory to be given back")


def test_an_idle_child_is_ended_but_never_under_a_request_and_the_next_request_starts_another(caplog):
    lane = LaneProcess(Lane("test", 2, 0), load, idle_seconds=0)
    child = lane.start().process
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(ask, lane, "meet")
        wait_until(lambda: len(lane.start().idle_pipes) == 1, "the first request to be under way")
        assert ask(lane)["pid"] == ask(lane, "meet")["pid"] == waiting.result()["pid"] == child.pid
    wait_until(lambda: child.exitcode is not None, "the idle child to end")

    assert ask(lane)["pid"] != child.pid
    assert not caplog.text


def test_a_death_fails_only_the_requests_under_way_and_the_child_is_replaced(lane, caplog):
    first = ask(lane)["pid"]
    with ThreadPoolExecutor(2) as pool:
        dying = [pool.submit(send, lane, "meet and die") for _ in range(2)]
    assert [type(each.exception()) for each in dying] == [Interrupted] * 2
    second = ask(lane)["pid"]
    assert caplog.text.count("the process for test ended") == 1

    with pytest.raises(Interrupted):
        send(lane, "raise")
    third, idle = ask(lane)["pid"], lane.start().process
    idle.kill()
    wait_until(lambda: not idle.is_alive(), "the idle child to die")

    assert len({first, second, third, ask(lane)["pid"]}) == 4
