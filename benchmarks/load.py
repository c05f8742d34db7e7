"""A class of 300 grading at once, with no pause to think, against `statcards serve` on loopback."""

import asyncio
import json
import random
import re
import shutil
import statistics
import sys
import tempfile
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path

from app import paths
from benchmarks.harness import Row, duration
from benchmarks.raw_http import JSON, Answer, ask_once, connected
from scripts.servers import Visitor, free_port, is_listening, running, statcards_server, wait_until

STUDENTS = 300
ROUNDS, SECONDS = 3, 4.0
THINKING_SECONDS = 5.0  # in the run that measures what one student feels
CALCULATING = 8


def noise_table(rows: int, columns: int) -> dict[str, object]:
    draw, names = random.Random(1), [f"x{index}" for index in range(columns)]
    lines = (",".join(f"{draw.gauss(0, 1):.4f}" for _ in range(columns + 1)) for _ in range(rows))
    return {"data": "\n".join([",".join(["y", *names]), *lines]), "y": "y", "x": names}


def heavy_work() -> list[tuple[str, dict[str, object]]]:
    """Calculations at their stated limits of work, and one on a large table."""
    return [
        ("spurious", {"n": 100, "replications": 10_000}),
        ("ensemble", noise_table(500, 4) | {"size": 500}),
        ("boosting", noise_table(2000, 4) | {"stages": 500, "max_depth": 3}),
        ("ols", noise_table(100_000, 20)),
    ]


@dataclass
class Outcome:
    acknowledged: list[str] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)
    errors: int = 0
    seconds: float = 0.0

    @property
    def rate(self) -> float:
        return len(self.acknowledged) / self.seconds

    @property
    def usual_wait(self) -> float:
        """95% took no longer."""
        return statistics.quantiles(self.waits, n=20, method="inclusive")[-1]

    @property
    def latency(self) -> str:
        median = statistics.median(self.waits)
        return f"median {duration(median)}, 95% within {duration(self.usual_wait)}, {self.errors} errors"


def card_ids(port: int) -> list[str]:
    return [card["id"] for card in json.loads(Visitor(port).call("GET", "/api/v1/cards")[1])["cards"]]


def signed_up(port: int, count: int) -> list[Visitor]:
    with ThreadPoolExecutor(16) as pool:
        return list(pool.map(lambda index: Visitor(port).sign_up(f"student{index}"), range(count)))


async def keep_grading(
    student: Visitor, port: int, cards: list[str], goes_on: Callable[[], bool], pause: float, out: Outcome
) -> None:
    """With a pause, it first asks for the card's intervals, which Study does about once a minute."""
    choose, headers = random.Random(), student.headers | JSON
    asking: list[asyncio.Future[Answer]] = []  # the page does not wait for them
    try:
        await asyncio.sleep(pause * choose.random())
        async with connected(port) as connection:
            while goes_on():
                grade = {"id": str(uuid.uuid4()), "card": choose.choice(cards), "rating": choose.randint(1, 4)}
                if pause:
                    asking.append(asyncio.ensure_future(ask_once(port, f"/study/cards/{grade['card']}", None, headers)))
                answer = await connection.ask("/api/v1/reviews", json.dumps(grade).encode(), headers)
                out.waits.append(answer.seconds)
                if answer.status == 200:
                    out.acknowledged.append(grade["id"])
                else:
                    out.errors += 1
                await asyncio.sleep(pause)
        for answer in await asyncio.gather(*asking):
            out.errors += answer.status != 200
    except (OSError, asyncio.IncompleteReadError):
        out.errors += 1


def grade_together(students: list[Visitor], port: int, cards: list[str], seconds: float, pause: float = 0) -> Outcome:
    outcome, start = Outcome(), time.perf_counter()

    def goes_on() -> bool:
        return time.perf_counter() < start + seconds

    async def everyone() -> None:
        await asyncio.gather(*(keep_grading(each, port, cards, goes_on, pause, outcome) for each in students))

    asyncio.run(everyone())
    outcome.seconds = time.perf_counter() - start
    return outcome


@contextmanager
def heavy_calculations(port: int) -> Iterator[Counter[int]]:
    statuses, stop = Counter[int](), threading.Event()

    def calculate(name: str, inputs: dict) -> None:
        body = json.dumps(inputs).encode()  # once: it would stop the threads that time the grades
        while not stop.is_set():
            # An address of its own, or the last result would be used again.
            status = asyncio.run(ask_once(port, f"/api/v1/calculators/{name}?run={uuid.uuid4()}", body, JSON)).status
            statuses[status] += 1
            stop.wait(0 if status == 200 else 1)

    with ThreadPoolExecutor(CALCULATING) as pool:
        jobs = [pool.submit(calculate, *work) for work in islice(cycle(heavy_work()), CALCULATING)]
        try:
            yield statuses
        finally:
            stop.set()
    for job in jobs:
        job.result()


def rate_rows(students: list[Visitor], port: int, cards: list[str], folder: Path) -> tuple[list[Row], list[Outcome]]:
    bare_port = free_port()
    command = (sys.executable, "-m", "benchmarks.bare_endpoint", f"sqlite:///{folder}/bare.db", str(bare_port))
    with running(command, bare_port, folder / "bare.log"):
        rounds = [[grade_together(students, each, cards, SECONDS) for each in (port, bare_port)] for _ in range(ROUNDS)]
    ours, bare = zip(*rounds, strict=True)
    rate, bare_rate = (statistics.median(each.rate for each in side) for side in (ours, bare))
    errors, ratio = sum(each.errors for each in ours), rate / bare_rate
    beside = f"one bare commit: {bare_rate:.0f} a second"
    return [
        Row(f"{STUDENTS} students grading", f"{rate:.0f} a second", beside, f"{ratio:.2f}x", "0.5x", ratio >= 0.5),
        Row("Errors among them", str(errors), goal="0", met=errors == 0),
    ], list(ours)


def edit_row(folder: Path) -> Row:
    """From saving a card until two workers both serve it."""
    port, content = free_port(), shutil.copytree(paths.CONTENT, folder / "content")
    file, waits = next(content.glob("*/*-variance.md")), []
    text = file.read_text(encoding="utf-8")
    address = "/cards/" + re.findall(r"(?m)^id: (\S+)", text)[0]
    with statcards_server(port, folder / "edited", content_dir=content, workers=2):
        for mark in (uuid.uuid4().hex for _ in range(8)):
            start = time.perf_counter()
            file.write_text(f"{text}\n{mark}\n", encoding="utf-8")
            wait_until(lambda: all(mark in Visitor(port).call("GET", address)[1] for _ in range(8)), "the edit")  # noqa: B023
            waits.append(time.perf_counter() - start)
    return Row("A saved card goes live, the slowest of 8", duration(max(waits)), goal="2 s", met=max(waits) <= 2)


def run() -> Iterator[Row]:
    port = free_port()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with statcards_server(port, folder / "data") as server:
            cards, students = card_ids(port), signed_up(port, STUDENTS)
            rows, outcomes = rate_rows(students, port, cards, folder)
            yield from rows

            calm = grade_together(students, port, cards, 2 * THINKING_SECONDS, THINKING_SECONDS)
            yield Row(f"A grade, each student answering every {THINKING_SECONDS:g} s", calm.latency)
            with heavy_calculations(port) as statuses:
                busy = grade_together(students, port, cards, 3 * THINKING_SECONDS, THINKING_SECONDS)
            done, refused = statuses.pop(200, 0), statuses.pop(503, 0)
            calculations = f"calculations: {done} done, {refused} asked to retry, {statuses.total()} failed"
            calculations += f" with HTTP {sorted(statuses)}" if statuses else ""
            yield Row(f"The same while {CALCULATING} visitors run heavy calculations", busy.latency, calculations)

            threading.Timer(SECONDS / 2, server.kill).start()
            killed = grade_together(students, port, cards, SECONDS)
        wait_until(lambda: not is_listening(port), "the killed server's workers to go")
        with statcards_server(port, folder / "data"):
            stored = {review for student in students for review in student.review_ids()}
        acknowledged = {review for outcome in (*outcomes, calm, busy, killed) for review in outcome.acknowledged}
        lost = len(acknowledged - stored)
        yield Row("Acknowledged grades lost to `kill -9`", f"{lost} of {len(acknowledged)}", goal="0", met=lost == 0)
        yield edit_row(folder)
