"""Receiving the bodies of requests with no thread, and with bounded memory and disk."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import IO

from app.tables.limits import MEGABYTE
from app.web.core.admission import Busy, Stalled
from app.web.server.asgi import Receive

MOST_IN_MEMORY = 32_000  # bytes of one body; a longer one goes to a temporary file
MOST_ON_DISK = 1024 * MEGABYTE
MOST_ARRIVING = 1000
LONGEST_SILENCE_SECONDS = 30


@dataclass(eq=False, slots=True)
class Body:
    file: IO[bytes]
    size: int = 0


class Uploads:
    """For use on one event loop."""

    def __init__(self) -> None:
        self._arriving: dict[Body, asyncio.Timeout] = {}  # the one that has been silent longest is first
        self._on_disk: set[Body] = set()

    @contextmanager
    def new_body(self) -> Iterator[Body]:
        body = Body(SpooledTemporaryFile(MOST_IN_MEMORY))  # noqa: SIM115
        try:
            yield body
        finally:
            self._on_disk.discard(body)
            with suppress(OSError):  # closing tries once more to write what the disk had no room for
                body.file.close()

    async def fill(self, body: Body, receive: Receive, limit: int) -> None:
        """Reads to the end, or until the size is past the limit. Raises `Stalled` or `Busy`."""
        try:
            async with asyncio.timeout(None) as deadline:
                while body.size <= limit and await self._take_part(body, receive, deadline):
                    pass
            body.file.seek(0)  # which writes out the buffer
        except TimeoutError:
            raise (Stalled if body in self._arriving else Busy) from None
        except OSError:  # no room for temporary files
            raise Busy from None
        finally:
            self._arriving.pop(body, None)

    async def _take_part(self, body: Body, receive: Receive, deadline: asyncio.Timeout) -> bool:
        """Whether more is to come."""
        deadline.reschedule(asyncio.get_running_loop().time() + LONGEST_SILENCE_SECONDS)
        self._arriving[body] = deadline
        if len(self._arriving) > MOST_ARRIVING:
            self._drop(next(iter(self._arriving)))
        message = await receive()
        if message["type"] == "http.disconnect":
            raise Stalled
        body.size += body.file.write(message.get("body", b""))
        if body.size > MOST_IN_MEMORY and body in self._arriving:
            self._on_disk.add(body)
            if sum(each.size for each in self._on_disk) > MOST_ON_DISK:
                self._drop(max(self._arriving, key=lambda each: each.size))
        if not self._arriving.pop(body, None):
            raise Busy
        return message.get("more_body", False)

    def _drop(self, body: Body) -> None:
        self._on_disk.discard(body)
        if not (deadline := self._arriving.pop(body)).expired():
            deadline.reschedule(0)
