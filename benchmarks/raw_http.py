"""HTTP with no library, so that hundreds of clients take little of the machine from the server."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass

from scripts.servers import HOST

JSON = {"Content-Type": "application/json"}
PART_BYTES = 2**18


@dataclass(frozen=True)
class Answer:
    status: int
    content: bytes
    seconds: float


@dataclass(frozen=True)
class Connection:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    async def ask(self, path: str, body: bytes | None = None, headers: Mapping[str, str] = {}) -> Answer:
        """A GET, or with a body a POST."""
        start, content = time.perf_counter(), body or b""
        fields = {"Host": HOST, "Content-Length": len(content), **headers}
        lines = [f"{'GET' if body is None else 'POST'} {path} HTTP/1.1", *map("{0[0]}: {0[1]}".format, fields.items())]
        self.writer.write("\r\n".join([*lines, "", ""]).encode() + content[:PART_BYTES])
        for offset in range(PART_BYTES, len(content), PART_BYTES):
            await self.writer.drain()
            self.writer.write(content[offset : offset + PART_BYTES])
        head = (await self.reader.readuntil(b"\r\n\r\n")).lower()
        reply = await self.reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        return Answer(int(head.split()[1]), reply, time.perf_counter() - start)


@asynccontextmanager
async def connected(port: int) -> AsyncIterator[Connection]:
    reader, writer = await asyncio.open_connection(HOST, port)
    with closing(writer):
        yield Connection(reader, writer)


async def ask_once(port: int, path: str, body: bytes | None = None, headers: Mapping[str, str] = {}) -> Answer:
    async with connected(port) as connection:
        return await connection.ask(path, body, headers)
