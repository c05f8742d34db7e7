"""Real server processes on loopback, and a plain HTTP client for them: for hosting tests and benchmarks."""

import http.client
import json
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

HOST = "127.0.0.1"
PATIENCE_SECONDS = 90
STATCARDS = (sys.executable, "-c", "from app.cli import main; main()")
ROOT = Path(__file__).parents[1]


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition: Callable[[], Any], what: str) -> Any:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.05)
    return found


def is_listening(port: int) -> bool:
    with suppress(OSError), socket.create_connection((HOST, port), timeout=1):
        return True
    return False


@contextmanager
def running(command: Sequence[str], port: int, log: Path, **environment: str) -> Iterator[subprocess.Popen]:
    """Enters when the process answers on the port, and stops it on leaving."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("STATCARDS_")}
    with log.open("a") as output:
        process = subprocess.Popen(command, cwd=ROOT, env=inherited | environment, stdout=output, stderr=output)
    try:
        wait_until(lambda: process.poll() is not None or is_listening(port), f"port {port}")
        if process.returncode is not None:
            raise RuntimeError(f"the server did not start:\n{log.read_text()}")
        Visitor(port).call("GET", "/healthz")
        yield process
    finally:
        process.terminate()
        process.wait(PATIENCE_SECONDS)


def statcards_server(port: int, data_dir: Path, **settings: object) -> AbstractContextManager[subprocess.Popen]:
    """`statcards serve`, logging to `server.log` beside its data folder."""
    environment = {f"STATCARDS_{name.upper()}": str(value) for name, value in settings.items() if value is not None}
    command = (*STATCARDS, "serve", "--port", str(port))
    return running(command, port, data_dir.with_name("server.log"), STATCARDS_DATA_DIR=str(data_dir), **environment)


class Visitor:
    """Keeps a session's cookie and CSRF token. Each call is a new connection, so it may reach any worker."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.headers: dict[str, str] = {}

    def call(self, method: str, path: str, body: object = None, form: dict[str, str] | None = None) -> tuple[int, str]:
        kind = "application/x-www-form-urlencoded" if form else "application/json"
        content = urlencode(form) if form else None if body is None else json.dumps(body)
        connection = http.client.HTTPConnection(HOST, self.port, timeout=PATIENCE_SECONDS)
        try:
            connection.request(method, path, content, self.headers | {"Content-Type": kind})
            reply = connection.getresponse()
            text = reply.read().decode()
        finally:
            connection.close()
        if cookie := re.search(r"statcards=[^;]*", reply.getheader("Set-Cookie", "")):
            self.headers["Cookie"] = cookie[0]
        return reply.status, text

    def sign_up(self, username: str, password: str = "correct horse") -> "Visitor":
        token = re.findall(r'name="csrf_token" value="([^"]+)"', self.call("GET", "/signup")[1])[0]
        status, _ = self.call("POST", "/signup", form={"username": username, "password": password, "csrf_token": token})
        if status != http.HTTPStatus.SEE_OTHER:
            raise RuntimeError(f"sign-up answered {status}")
        self.headers["X-CSRFToken"] = json.loads(self.call("GET", "/api/v1/session")[1])["csrf_token"]
        return self

    def review_ids(self) -> list[str]:
        return [review["id"] for review in json.loads(self.call("GET", "/api/v1/reviews")[1])["reviews"]]
