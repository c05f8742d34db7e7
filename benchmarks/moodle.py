"""Homework for Moodle: a usual download, ten times it, and one past the limit."""

import time
from collections.abc import Iterator

from app.paths import CONTENT
from app.problems import Refusal
from app.services.content.checking import load_folder
from app.services.exports.moodle.bank import download
from app.services.exports.moodle.items import Order
from benchmarks.harness import Row, duration

HOMEWORK = ["exercises:inference"]
USUAL_VARIANTS = 10
MOST_GROWTH = 12


def run() -> Iterator[Row]:
    course = load_folder(CONTENT)[0]

    def timed(variants: int) -> tuple[float, bytes]:
        start = time.process_time()
        file = download(course, Order(variants=variants, all_of=HOMEWORK, item=[]))
        return time.process_time() - start, file.getvalue()

    timed(1)
    usual, large = timed(USUAL_VARIANTS), timed(10 * USUAL_VARIANTS)
    for seconds, file in (usual, large):
        work = f"{file.count(b'<name>')} questions with {file.count(b'<file ')} charts, {len(file) / 1e6:.1f} MB"
        if file is usual[1]:
            yield Row(work, duration(seconds))
        else:
            growth = seconds / usual[0]
            yield Row(work, duration(seconds), ratio=f"{growth:.1f}x", goal="linear", met=growth <= MOST_GROWTH)
    start = time.process_time()
    try:
        download(course, Order(variants=100, all_of=[f"exercises:{name}" for name in course.chapters], item=[]))
    except Refusal:
        yield Row("Refusing 100 variants of every exercise", duration(time.process_time() - start))
