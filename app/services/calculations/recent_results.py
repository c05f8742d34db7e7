"""Doing a calculation once for everyone who asks for it at about the same time."""

import hashlib
from collections.abc import Callable
from threading import Condition
from typing import Generic, TypeVar

from cachetools import TTLCache, cached

KEPT_SECONDS = 60

Result = TypeVar("Result")


class RecentResults(Generic[Result]):
    """Results are shared as they are, so nobody may change one. Their weights add up to `room` at most."""

    def __init__(self, room: int, weight: Callable[[Result], int]) -> None:
        results: TTLCache = TTLCache(room, KEPT_SECONDS, getsizeof=weight)
        self._once = cached(results, key=lambda digest, _work: digest, condition=Condition())(lambda _, work: work())

    def answer(self, question: object, work: Callable[[], Result]) -> Result:
        """`question` is plain data, and holds all that the result depends on. If it is being worked on, this waits."""
        return self._once(hashlib.sha256(ascii(question).encode()).digest(), work)
