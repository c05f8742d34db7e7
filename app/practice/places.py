"""Where in a declaration a problem lies, so that its author is sent to that line."""

from collections.abc import Iterator
from contextlib import contextmanager

from app.problems import Problem, Refusal
from app.text import Text

WORDING = "wording"
# In the order that an attempt at drawing meets them.
_STAGES = ("draw", "calculator", "compute", "where", WORDING, "answer", "slips", "answers", "solution")


class Misdeclared(Refusal):
    """`place` is a key such as `answers.slope.slips`."""

    def __init__(self, message: Text, place: str) -> None:
        super().__init__(message)
        self.place = place


@contextmanager
def at(place: str) -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        raise Misdeclared(problem.message, place_of(problem) or place) from problem


def place_of(problem: Problem) -> str:
    return problem.place if isinstance(problem, Misdeclared) else ""


def progress(problem: Problem) -> int:
    """How far an attempt got. What stopped the furthest one is the obstacle; the rest failed by chance."""
    stage = place_of(problem).partition(".")[0]
    return _STAGES.index(stage) if stage in _STAGES else 0
