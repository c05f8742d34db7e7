"""Between ASGI, which the server speaks, and WSGI, which the application does."""

import sys
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIApplication, WSGIEnvironment

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


@dataclass(slots=True)
class Reply:
    status: int
    headers: list[tuple[str, str]] = field(default_factory=list)
    content: bytes = b""

    async def deliver(self, send: Send) -> None:
        headers = [(name.lower().encode("latin-1"), value.encode("latin-1")) for name, value in self.headers]
        await send({"type": "http.response.start", "status": self.status, "headers": headers})
        await send({"type": "http.response.body", "body": self.content})


def environ_of(scope: Message) -> WSGIEnvironment:
    """With an empty body."""
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": BytesIO(),
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }
    for name, value in scope["headers"]:
        if b"_" in name:
            continue  # or `X_Forwarded_For` would pass for the proxy's own header
        # Werkzeug crashes on a cookie that is not UTF-8, and another site on the same host may have set one.
        text = value.decode(errors="replace").encode().decode("latin-1")
        key = name.decode("latin-1").upper().replace("-", "_")
        key = key if key in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{key}"
        environ[key] = f"{environ[key]}{'; ' if key == 'HTTP_COOKIE' else ','}{text}" if key in environ else text
    environ.pop("HTTP_TRANSFER_ENCODING", None)  # the application gets a body whole, with its length
    return environ


def reply_of(application: WSGIApplication, environ: WSGIEnvironment) -> Reply:
    """Collected whole, so that a slow reader holds no thread."""
    reply = Reply(500)

    def start_response(status: str, headers: list[tuple[str, str]], _exc_info: object = None) -> Any:
        reply.status, reply.headers = int(status[:3]), headers

    parts = application(environ, start_response)
    try:
        reply.content = b"".join(parts)
    finally:
        if hasattr(parts, "close"):
            parts.close()
    return reply


async def disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
