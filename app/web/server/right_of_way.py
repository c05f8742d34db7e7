"""Threads share one interpreter evenly, so a grade is quick only if other work does not start beside it."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_YIELD_SECONDS = 0.1  # grades that never stop, or that wait for a locked database, must not stop the rest


class RightOfWay:
    """For use on one event loop."""

    def __init__(self, longest_yield: float = LONGEST_YIELD_SECONDS) -> None:
        self._longest_yield = longest_yield
        self._holders: set[asyncio.Future[None]] = set()

    @contextmanager
    def taken(self) -> Iterator[None]:
        passed: asyncio.Future[None] = asyncio.Future()
        self._holders.add(passed)
        try:
            yield
        finally:
            self._holders.remove(passed)
            passed.set_result(None)

    async def give_way(self) -> None:
        """To those who hold it now, and not to any who come later."""
        if self._holders:
            await asyncio.wait(self._holders, timeout=self._longest_yield)
