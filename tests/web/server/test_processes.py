"""`statcards serve` and the processes below it, as Linux lists them."""

import json
import os
import re
import signal
from contextlib import suppress
from pathlib import Path

import pytest

from scripts.servers import Visitor, free_port, statcards_server, wait_until
from tests.fixtures import skip_unless

MEAN = "/api/v1/calculators/describe"


def status(pid):
    """The fields after the process's name, or none if it has ended."""
    with suppress(OSError):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return [] if fields[0] == "Z" else fields
    return []


def below(pid):
    everyone = [int(each.name) for each in Path("/proc").glob("[0-9]*")]
    return [each for child in everyone if status(child)[1:2] == [str(pid)] for each in (child, *below(child))]


def share_of_memory_shared(pid):
    """Of what it has written, so libraries' files do not count."""
    sizes = dict(re.findall(r"(\w+):\s+(\d+) kB", Path(f"/proc/{pid}/smaps_rollup").read_text()))
    return 1 - int(sizes["Private_Dirty"]) / int(sizes["Anonymous"])


def mean_of(visitor, table):
    return json.loads(visitor.call("POST", MEAN, {"data": table})[1])["values"]["mean"]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL], ids=lambda ending: ending.name)
def test_long_work_has_processes_of_its_own_which_end_with_the_server(tmp_path, content, ending):
    skip_unless(status(os.getpid()), "Linux's list of processes")
    port = free_port()
    with statcards_server(port, tmp_path / "served", content_dir=content) as server:
        student = Visitor(port).sign_up("student")
        assert mean_of(student, "x\n1\n3\n") == 2
        assert mean_of(student, "x\n1\n5\n" + (" " * 100_000 + "\n") * 11) == 3
        processes = below(server.pid)
        yielding = [pid for pid in processes if int(status(pid)[16]) > os.nice(0)]
        assert len(yielding) == 2
        assert max(map(share_of_memory_shared, yielding)) > 0.3

        for pid in yielding:
            os.kill(pid, signal.SIGSTOP)
        try:
            grade = {"id": "5f0c1f0e-6c1b-4a57-9d53-0d6b1c7e2a10", "card": "kepler", "rating": 3}
            assert student.call("POST", "/api/v1/reviews", grade)[0] == student.call("GET", "/study")[0] == 200
        finally:
            for pid in yielding:
                os.kill(pid, signal.SIGCONT)
        server.send_signal(ending)
        wait_until(lambda: not any(map(status, processes)), "every process to end")

    assert not any(word in (tmp_path / "server.log").read_text() for word in ("Traceback", "ERROR"))
