"""The order of turns, on a clock that only the work moves."""

import asyncio
from itertools import count

import pytest

from app.web.core.admission import Busy, Lane
from app.web.server.fair_queue import FairQueue, Sender, Unwanted

SCHOOL, HOME = "192.0.2.1", "192.0.2.2"


class Desk:
    """A queue one wide, whose first request lasts until `work_through`."""

    def __init__(self, most_waiting=100):
        self.time, self.served, self.refused = 0, [], {}
        self.queue = FairQueue(Lane("desk", 1, most_waiting), lambda: self.time)
        self.opened, self.tasks, self.numbers = asyncio.Event(), [], count()
        self.ask(None, address="elsewhere", seconds=0)

    def ask(self, name, address=SCHOOL, browser=None, page=None, seconds=1, number=None, then=None):
        sender = Sender(address, browser or name, page, next(self.numbers) if number is None else number)
        gone = asyncio.Event()

        async def request():
            try:
                async with self.queue.turn(sender, gone.wait):
                    await self.opened.wait()
                    self.time += seconds
                    self.served += [name] if name else []
                    if then:
                        then()
                    await asyncio.sleep(0)
            except (Busy, Unwanted) as reason:
                self.refused[name] = type(reason)

        self.tasks.append(asyncio.create_task(request()))
        return gone

    async def settle(self):
        for _ in range(10):
            await asyncio.sleep(0)

    async def work_through(self):
        await self.settle()
        self.opened.set()
        while self.tasks:
            await self.tasks.pop()
        return self.served


async def test_a_whole_class_at_one_address_is_served_in_the_order_it_came():
    desk = Desk(most_waiting=120)
    for student in range(1, 121):
        desk.ask(student)

    assert await desk.work_through() == list(range(1, 121))


async def test_one_browsers_backlog_does_not_delay_a_classmate():
    desk = Desk()
    for name in ("a1", "a2", "a3"):
        desk.ask(name, browser="a")
    desk.ask("b")

    assert await desk.work_through() == ["a1", "b", "a2", "a3"]


async def test_many_browsers_at_one_address_do_not_delay_another_address():
    desk = Desk()
    for name in "abc":
        desk.ask(name)
    desk.ask("z", address=HOME)

    assert await desk.work_through() == ["a", "z", "b", "c"]


async def test_time_is_shared_rather_than_turns():
    desk = Desk()
    for name in ("heavy1", "heavy2"):
        desk.ask(name, browser="heavy", seconds=3.5)
    for name in range(1, 6):
        desk.ask(name, browser="light")

    assert await desk.work_through() == ["heavy1", 1, 2, 3, 4, "heavy2", 5]


async def test_a_stream_of_newcomers_does_not_starve_someone_who_has_had_a_turn():
    desk, newcomers = Desk(), iter(range(1, 50))

    def another():
        if name := next(newcomers, None):
            desk.ask(name, then=another)

    desk.ask("first", browser="regular")
    desk.ask("second", browser="regular")
    another()

    assert (await desk.work_through()).index("second") < 6


async def test_a_newer_update_takes_the_place_of_its_own_pages_waiting_one():
    desk = Desk()
    desk.ask("old", browser="a", page="a")
    desk.ask("other", page="b")
    desk.ask("new", browser="a", page="a")
    await desk.settle()

    assert desk.refused == {"old": Unwanted}
    assert await desk.work_through() == ["new", "other"]


async def test_an_older_update_that_arrives_late_replaces_nothing():
    desk = Desk()
    desk.ask("new", browser="a", page="a", number=8)
    desk.ask("old", browser="a", page="a", number=7)

    assert (await desk.work_through(), desk.refused) == (["new"], {"old": Unwanted})


async def test_a_full_queue_at_once_refuses_whoever_filled_it():
    desk = Desk(most_waiting=3)
    for name in ("a1", "a2", "a3"):
        desk.ask(name, browser="a")
    desk.ask("b")
    await desk.settle()

    assert desk.refused == {"a3": Busy}
    assert await desk.work_through() == ["a1", "b", "a2"]


async def test_a_request_stops_waiting_when_its_sender_goes_or_its_time_is_up(monkeypatch):
    desk = Desk()
    desk.ask("gone").set()
    desk.ask("patient")
    await desk.settle()
    monkeypatch.setattr(desk.queue, "_lane", Lane("desk", 1, 100, longest_wait=0))
    desk.ask("late")

    assert (await desk.work_through(), desk.refused) == (["patient"], {"gone": Unwanted, "late": Busy})
    desk.ask("afterwards")
    assert await desk.work_through() == ["patient", "afterwards"]


@pytest.mark.parametrize("steps", range(6))
async def test_a_request_cancelled_at_any_moment_leaves_its_turn_to_the_next(steps):
    desk = Desk()
    desk.ask("cancelled")
    cancelled = desk.tasks.pop()
    desk.ask("next")
    await desk.settle()
    desk.opened.set()
    for _ in range(steps):
        await asyncio.sleep(0)
    cancelled.cancel()
    await desk.settle()

    assert desk.served[-1:] == ["next"]
