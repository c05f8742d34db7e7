"""Firefox and WebKit as Debian ships them, reaching only loopback. Playwright can drive only its own builds of them.

Both take WebDriver's commands: WebKit's driver over HTTP, and Firefox itself over a socket, as Marionette.
"""

import base64
import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from PIL import Image, ImageGrab

from scripts.servers import HOST, PATIENCE_SECONDS, free_port, is_listening, wait_until

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # WebDriver's key for a reference to an element
# Marionette's name for each command, and the path that takes it over HTTP.
ROUTES = {
    "Navigate": "url",
    "SetWindowRect": "window/rect",
    "ExecuteScript": "execute/sync",
    "ElementClick": "element/{id}/click",
    "ElementSendKeys": "element/{id}/value",
    "PerformActions": "actions",
}
SHOWN = "return [...document.querySelectorAll(arguments[0])].find((each) => each.getClientRects().length) ?? null"
PAGE_ON_SCREEN = "return [0, outerHeight - innerHeight, innerWidth, outerHeight]"


class DriverError(RuntimeError):
    pass


@dataclass(frozen=True)
class Window:
    send: Callable[..., Any]
    screenshot: Callable[[], Image.Image]
    """The part of the page that is in view."""

    def open(self, url: str) -> None:
        self.send("Navigate", url=url)

    def run(self, script: str, *arguments: object) -> Any:
        return self.send("ExecuteScript", script=script, args=arguments)

    def wait_for(self, selector: str) -> dict[str, str]:
        """The first such element that is shown."""

        def find() -> Any:
            with suppress(DriverError):  # the page is being replaced
                return self.run(SHOWN, selector)
            return None

        return wait_until(find, selector)

    def click(self, selector: str) -> None:
        self.send("ElementClick", id=self.wait_for(selector)[ELEMENT])

    def type(self, selector: str, text: str) -> None:
        self.send("ElementSendKeys", id=self.wait_for(selector)[ELEMENT], text=text)

    def drag(self, x: int, y: int, right: int, down: int) -> None:
        steps = [
            {"type": "pointerMove", "x": x, "y": y},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", "origin": "pointer", "x": right, "y": down, "duration": 100},
            {"type": "pointerUp", "button": 0},
        ]
        self.send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])


def find_firefox() -> str | None:
    return shutil.which("firefox-esr") or shutil.which("firefox")


def find_webkit() -> str | None:
    return shutil.which("Xvfb") and shutil.which("WebKitWebDriver")


@contextmanager
def firefox(home: Path) -> Iterator[Window]:
    with ExitStack() as stack:
        port, nowhere = free_port(), stack.enter_context(_closed_port())
        preferences = {
            "marionette.port": port,
            "network.proxy.type": 1,  # loopback is exempt
            "network.proxy.http": HOST,
            "network.proxy.http_port": nowhere,
            "network.proxy.ssl": HOST,
            "network.proxy.ssl_port": nowhere,
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            "network.dns.disabled": True,
            "network.trr.mode": 5,
            "network.captive-portal-service.enabled": False,
            "network.connectivity-service.enabled": False,
        }
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
        (home / "user.js").write_text("".join(lines))
        command = [str(find_firefox()), "--headless", "--marionette", "--no-remote", "--profile", str(home)]
        stack.enter_context(_process(command, home))
        wait_until(lambda: is_listening(port), "Firefox")
        connection = stack.enter_context(socket.create_connection((HOST, port), PATIENCE_SECONDS))
        replies = stack.enter_context(connection.makefile("rb"))
        _read_packet(replies)  # a greeting

        def send(command: str, **parameters: object) -> Any:
            packet = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
            connection.sendall(b"%d:%s" % (len(packet), packet))
            _, _, error, result = _read_packet(replies)
            if error:
                raise DriverError(error["message"])
            return result and result.get("value")

        send("NewSession")
        yield Window(send, lambda: Image.open(BytesIO(base64.b64decode(send("TakeScreenshot", full=False)))))


@contextmanager
def webkit(home: Path) -> Iterator[Window]:
    with ExitStack() as stack:
        port, nowhere = free_port(), f"{HOST}:{stack.enter_context(_closed_port())}"
        screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"]
        display = stack.enter_context(_process(screen, home, subprocess.PIPE)).stdout.readline().decode().strip()
        driver = [str(find_webkit()), f"--port={port}"]
        stack.enter_context(_process(driver, home, DISPLAY=f":{display}", WEBKIT_DISABLE_COMPOSITING_MODE="1"))
        wait_until(lambda: is_listening(port), "WebKit's driver")
        proxy = {"proxyType": "manual", "httpProxy": nowhere, "sslProxy": nowhere, "noProxy": [HOST]}
        opened = _request(port, "POST", "/session", {"capabilities": {"alwaysMatch": {"proxy": proxy}}})
        session = f"/session/{opened['sessionId']}"
        stack.callback(_request, port, "DELETE", session, {})

        def send(command: str, **parameters: object) -> Any:
            return _request(port, "POST", f"{session}/{ROUTES[command].format(**parameters)}", parameters)

        def screenshot() -> Image.Image:
            # From the screen, because the driver's own command now and then never answers.
            return ImageGrab.grab(send("ExecuteScript", script=PAGE_ON_SCREEN, args=[]), xdisplay=f":{display}")

        yield Window(send, screenshot)


def _read_packet(replies: BinaryIO) -> Any:
    length = b""
    while (digit := replies.read(1)).isdigit():
        length += digit
    return json.loads(replies.read(int(length)))


def _request(port: int, method: str, path: str, body: object) -> Any:
    connection = http.client.HTTPConnection(HOST, port, timeout=PATIENCE_SECONDS)
    try:
        connection.request(method, path, json.dumps(body) if method == "POST" else None)
        reply = connection.getresponse()
        value = json.load(reply)["value"]
    finally:
        connection.close()
    if reply.status != http.HTTPStatus.OK:
        raise DriverError(f"{value['error']}: {value['message']}")
    return value


@contextmanager
def _closed_port() -> Iterator[int]:
    """A proxy that refuses every connection: its port is held, and nothing listens on it."""
    with socket.socket() as held:
        held.bind((HOST, 0))
        yield held.getsockname()[1]


@contextmanager
def _process(
    command: Sequence[str], home: Path, stdout: int | None = None, **environment: str
) -> Iterator[subprocess.Popen]:
    variables = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8", **environment}
    with (
        (home / "browser.log").open("a") as log,
        subprocess.Popen(command, env=variables, stdout=stdout or log, stderr=log, start_new_session=True) as process,
    ):
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)  # a browser is several processes
