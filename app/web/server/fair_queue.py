"""Whose request runs next: that of the address, and then of the browser there, that has had the least time."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from app.web.core.admission import Busy, Lane


class Unwanted(Exception):
    """Nobody needs the answer: the page has sent a newer update, or its visitor has gone."""


@dataclass(frozen=True, slots=True)
class Sender:
    """An address may be a whole class, so it has a share of the time but no limit of its own."""

    address: str
    browser: Hashable
    page: Hashable | None = None
    number: int = 0  # in the order that requests began, which a slow body does not change


class _Share:
    """The time that one party has had, and its division among the party's members."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.requests = 0
        self._even_share = 0.0
        self._members: dict[Hashable, _Share] = {}

    def enter(self, name: Hashable) -> "_Share":
        member = self._members.setdefault(name, _Share())
        if not member.requests:
            member.seconds = max(member.seconds, self._even_share)  # staying away earns nothing
        member.requests += 1
        return member

    def leave(self, member: "_Share", seconds: float) -> None:
        self._even_share += seconds / sum(each.requests > 0 for each in self._members.values())
        member.seconds += seconds
        member.requests -= 1
        self._members = {
            name: each for name, each in self._members.items() if each.requests or each.seconds > self._even_share
        }


@dataclass(frozen=True, slots=True)
class _Ticket:
    place: Hashable
    number: int
    address: _Share
    browser: _Share
    called: asyncio.Future[None]


class FairQueue:
    """For use on one event loop. A request that waits holds no thread."""

    def __init__(self, lane: Lane, clock: Callable[[], float] = time.perf_counter) -> None:
        self._lane, self._free, self._clock = lane, lane.threads, clock
        self._everyone = _Share()
        self._waiting: dict[Hashable, _Ticket] = {}

    @asynccontextmanager
    async def turn(self, sender: Sender, departure: Callable[[], Awaitable[object]]) -> AsyncIterator[None]:
        """Raises `Busy` or `Unwanted` instead of entering. `departure` returns if the sender stops waiting."""
        address = self._everyone.enter(sender.address)
        browser = address.enter(sender.browser)
        ticket = _Ticket(sender.page or object(), sender.number, address, browser, asyncio.Future())
        started = None
        try:
            if self._free:
                self._free -= 1
            else:
                await self._wait(ticket, departure)
            started = self._clock()
            yield
        finally:
            seconds = 0 if started is None else self._clock() - started
            address.leave(browser, seconds)
            self._everyone.leave(address, seconds)
            if started is not None:
                self._call_next()

    async def _wait(self, ticket: _Ticket, departure: Callable[[], Awaitable[object]]) -> None:
        self._line_up(ticket)
        timer = asyncio.get_running_loop().call_later(self._lane.longest_wait, self._dismiss, ticket, Busy)
        watch = asyncio.ensure_future(departure())
        watch.add_done_callback(lambda _: self._dismiss(ticket, Unwanted))
        try:
            await asyncio.shield(ticket.called)
        except asyncio.CancelledError:
            self._dismiss(ticket, Unwanted)
            if not ticket.called.exception():  # its turn had just come
                self._call_next()
            raise
        finally:
            timer.cancel()
            watch.cancel()

    def _line_up(self, ticket: _Ticket) -> None:
        if rival := self._waiting.get(ticket.place):
            if rival.number > ticket.number:
                raise Unwanted
            rival.called.set_exception(Unwanted)
        self._waiting[ticket.place] = ticket  # a newer update keeps the older one's place
        if len(self._waiting) > self._lane.most_waiting:
            # Whoever has filled the queue makes room in it.
            newest_first = reversed(self._waiting.values())
            self._dismiss(max(newest_first, key=lambda each: (each.address.requests, each.browser.requests)), Busy)

    def _dismiss(self, ticket: _Ticket, reason: type[Exception]) -> None:
        if not ticket.called.done():
            self._waiting.pop(ticket.place).called.set_exception(reason)

    def _call_next(self) -> None:
        if self._waiting:
            ticket = min(self._waiting.values(), key=lambda each: (each.address.seconds, each.browser.seconds))
            self._waiting.pop(ticket.place).called.set_result(None)
        else:
            self._free += 1
