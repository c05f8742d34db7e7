"""What a student or an admin waits for: a page, a mark, a command, the server's start."""

import compileall
import http.client
import io
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from html.parser import HTMLParser
from itertools import count
from pathlib import Path
from urllib.parse import urlencode

import pandas as pd
import statsmodels.api as sm
from matplotlib.figure import Figure
from werkzeug.datastructures import MultiDict

from app.paths import CONTENT
from benchmarks.harness import Row, duration, median_times, speedup
from scripts.servers import HOST, ROOT, STATCARDS, Visitor, free_port, statcards_server

INSTANT = 0.1
WAGES = CONTENT / "data" / "wages.csv"
PEER_SCRIPT = f"""
import pandas, statsmodels.api as sm
table = pandas.read_csv({str(WAGES)!r})
print(sm.OLS(table.wage, sm.add_constant(table[["schooling", "experience"]])).fit().summary())
"""


class FormFields(HTMLParser):
    """What a browser would send for a page's form."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self.fields: MultiDict[str, str] = MultiDict()
        self.within = ""
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        name, value = given.get("name") or "", given.get("value") or ""
        if tag in ("select", "textarea"):
            self.within = name
        elif tag == "option" and "selected" in given:
            self.fields.add(self.within, value)
        elif tag == "input" and name and (given.get("type") not in ("checkbox", "radio", "file") or "checked" in given):
            self.fields.add(name, value)

    def handle_data(self, data: str) -> None:
        if self.lasttag == "textarea" and self.within:
            self.fields.add(self.within, data.removeprefix("\n"))
            self.within = ""


def summary_and_chart(table: pd.DataFrame) -> None:
    fit = sm.OLS(table.wage, sm.add_constant(table[["schooling"]])).fit()
    fit.summary().as_html()
    figure = Figure()
    axes = figure.subplots()
    axes.scatter(table.schooling, table.wage)
    axes.plot(table.schooling, fit.fittedvalues)
    axes.set(xlabel="schooling", ylabel="wage")
    figure.savefig(io.StringIO(), format="svg")


class Reader:
    """Asks as a Russian browser does, over one connection."""

    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection(HOST, port)

    def ask(self, path: str, body: str | None = None, kind: str = "application/json", packing: str = "br") -> bytes:
        headers = {"Accept-Encoding": packing, "Accept-Language": "ru", "Content-Type": kind}
        self.connection.request("GET" if body is None else "POST", path, body and body.encode(), headers)
        reply = self.connection.getresponse()
        assert reply.status == 200, path
        return reply.read()

    def text(self, path: str, body: str | None = None) -> str:
        return self.ask(path, body, packing="identity").decode()

    def seconds(self, path: str, sent: object) -> float:
        start = time.perf_counter()
        self.ask(path, json.dumps(sent))
        return time.perf_counter() - start


def calculator_pages(reader: Reader, cards: list[dict]) -> Iterator[Row]:
    peer, runs = partial(summary_and_chart, pd.read_csv(WAGES)), count()

    # Each request has a number of its own, or the last result would be used again.
    def open_page(address: str) -> None:
        reader.ask(f"{address}&run={next(runs)}")

    def update(calculator: str, form: str) -> None:
        reader.ask(f"/calc/{calculator}/update", f"{form}&run={next(runs)}", "application/x-www-form-urlencoded")

    pages, updates, baselines = {}, {}, []
    for turn, card in enumerate(each for each in cards if each["try_url"]):
        form = urlencode(list(FormFields(reader.text(card["try_url"])).fields.items(multi=True)))
        calls = partial(open_page, card["try_url"]), partial(update, card["calculator"], form)
        pages[card["id"]], updates[card["id"]] = median_times(*calls, seconds=0.1)
        if turn % 10 == 0:
            baselines += median_times(peer, seconds=0)
    baseline = statistics.median(baselines)

    def row(work: str, ours: float, goal: float) -> Row:
        beside, ratio = f"statsmodels and matplotlib: {duration(baseline)}", ours / baseline
        return Row(work, duration(ours), beside, f"{ratio:.3g}x as long", f"at most {goal}x", ratio <= goal)

    for work, times in (("A card's calculator page", pages), ("A live update", updates)):
        slowest = max(times, key=times.__getitem__)
        yield row(f"{work}, median of {len(times)} cards", statistics.median(times.values()), 0.15)
        yield row(f"{work}, slowest card (`{slowest}`)", times[slowest], 1)


def instant(work: str, times: list[float]) -> Row:
    most = statistics.quantiles(times, n=20, method="inclusive")[-1]
    found = f"median {duration(statistics.median(times))}, 95% within {duration(most)}"
    return Row(f"{work}, {len(times)} times", found, goal=f"95% in {duration(INSTANT)}", met=most <= INSTANT)


def checks(reader: Reader) -> Iterator[Row]:
    listed, seeds = json.loads(reader.text("/api/v1/checks"))["checks"], count(1)
    for work, kind, answer in (
        ("Marking a choice", "choice", 0),
        ("Marking a wrong formula", "formula", "2/3"),
        ("Marking a formula of 299 characters", "formula", "1+" * 149 + "1"),
        ("Drawing and marking a reading", "reading", 0),
    ):
        addresses = [f"/api/v1/checks/{each['card']}/{each['name']}" for each in listed if each["kind"] == kind]
        yield instant(work, [reader.seconds(each, {"answer": answer, "seed": next(seeds)}) for each in addresses])


def lists(reader: Reader, cards: list[dict]) -> Iterator[Row]:
    """Each question joins the titles of two cards. No list is sent twice."""
    titles, draw, address = [card["question"] for card in cards], random.Random(0), "/api/v1/lists/match"

    def pasted(size: int) -> dict[str, str]:
        return {"text": "\n".join(f"{number + 1}. {' '.join(draw.sample(titles, 2))}" for number in range(size))}

    yield Row("The first list after a start, 150 questions", duration(reader.seconds(address, pasted(150))))
    for size in (150, 500):
        assert len(json.loads(reader.text(address, json.dumps(pasted(size))))["questions"]) == size
        times = [reader.seconds(address, pasted(size)) for _ in range(20)]
        yield instant(f"Matching a list of {size} questions", times)


def pages() -> Iterator[Row]:
    port = free_port()
    with tempfile.TemporaryDirectory() as folder, statcards_server(port, Path(folder, "data")):
        reader = Reader(port)
        cards = json.loads(reader.text("/api/v1/cards"))["cards"]
        yield from calculator_pages(reader, cards)
        yield from checks(reader)
        yield from lists(reader, cards)


def compile_as_pip_does() -> None:
    """Or, where Python may write no bytecode, each start would compile our source and not the peer's."""
    compileall.compile_dir(ROOT / "app", quiet=1)


def commands() -> Iterator[Row]:
    def running(*command: str) -> partial[object]:
        return partial(subprocess.run, command, check=True, capture_output=True)

    compile_as_pip_does()
    ours = running(*STATCARDS, "calc", "ols", str(WAGES), "y=wage", "x=schooling,experience")
    peer = running(sys.executable, "-c", PEER_SCRIPT)
    yield speedup("`statcards calc ols`", *median_times(ours, peer, seconds=12), "a statsmodels script", 2)
    yield Row("`statcards --help`", duration(*median_times(running(*STATCARDS, "--help"))))


def descendants(pid: int) -> list[int]:
    listed = Path("/proc", str(pid)).glob("task/*/children")
    children = [int(child) for file in listed for child in file.read_text().split()]
    return [each for child in children for each in (child, *descendants(child))]


def megabytes(pids: list[int], file: str, field: str) -> float:
    """On Linux."""
    texts = (Path("/proc", str(pid), file).read_text() for pid in pids)
    return sum(int(size) for text in texts for size in re.findall(rf"(?m)^{field}:\s*(\d+)", text)) / 1024


def worker_memory(server_pid: int) -> float:
    """Resident megabytes of the only worker together with its child processes."""
    return megabytes(descendants(server_pid), "status", "VmRSS")


def memory(pids: list[int]) -> str:
    """The first sum counts a page that two processes share twice, and the second divides it between them."""
    resident, proportional = (megabytes(pids, "smaps_rollup", kind) for kind in ("Rss", "Pss"))
    return f"{resident:.0f} MB resident, {proportional:.0f} MB proportional"


def at_rest(after: str, server_pid: int) -> Row:
    work, is_met = f"A worker and its children at rest, after {after}", worker_memory(server_pid) < 200
    return Row(work, memory(descendants(server_pid)), goal="200 MB", met=is_met)


def server() -> Iterator[Row]:
    compile_as_pip_does()
    with tempfile.TemporaryDirectory() as folder:
        port, data_dir, start = free_port(), Path(folder, "data"), time.perf_counter()
        with statcards_server(port, data_dir):
            yield Row("First start, with migration and sync", duration(time.perf_counter() - start))
        port, start = free_port(), time.perf_counter()
        with statcards_server(port, data_dir) as process:
            yield Row("A later start", duration(time.perf_counter() - start))
            start = time.perf_counter()
            assert Visitor(port).call("GET", "/calc/ols")[0] == 200
            yield Row("The first calculator page, right after that", duration(time.perf_counter() - start))
            student = Visitor(port).sign_up("student")
            for path in ("/study", "/exam", "/cards", "/cards?lang=en", "/search?q=ols", "/calc/ols"):
                assert student.call("GET", path)[0] == 200
            yield at_rest("all cards, search and `ols`", process.pid)
            for path in re.findall(r'"try_url":"([^"]+)"', student.call("GET", "/api/v1/cards")[1]):
                assert student.call("GET", path)[0] == 200
            yield at_rest("every card's calculator", process.pid)
            for path in set(re.findall(r'href="(/chapters/[^"#?]+)', student.call("GET", "/")[1])):
                assert student.call("GET", path)[0] == 200
            yield at_rest("every lesson too", process.pid)
            yield Row("The server's own process", memory([process.pid]))


def run() -> Iterator[Row]:
    yield from pages()
    yield from commands()
    yield from server()
