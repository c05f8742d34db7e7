"""Keeps calculations from taking every thread of a worker, so that a grade never waits behind them."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import BoundedSemaphore

from app.problems import Problem
from app.text import Text

RUNNING = 2
WAITING = 3
LONGEST_WAIT_SECONDS = 10

_admitted = BoundedSemaphore(RUNNING + WAITING)
_running = BoundedSemaphore(RUNNING)


class Busy(Problem):
    wording = Text("The server is busy with other calculations. Try again in a few seconds.")


@contextmanager
def _holding(semaphore: BoundedSemaphore, seconds: float) -> Iterator[None]:
    if not semaphore.acquire(timeout=seconds):
        raise Busy
    try:
        yield
    finally:
        semaphore.release()


@contextmanager
def slot() -> Iterator[None]:
    with _holding(_admitted, 0), _holding(_running, LONGEST_WAIT_SECONDS):
        yield
