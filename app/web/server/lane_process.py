"""A lane that a child process answers, so that its long work shares no interpreter with grades and pages."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from multiprocessing.connection import Connection
from multiprocessing.context import ForkContext, SpawnContext
from multiprocessing.process import BaseProcess
from wsgiref.types import WSGIApplication, WSGIEnvironment

from app.services.calculations.release import release_memory
from app.web.core.admission import Interrupted, Lane, names_heavy_table
from app.web.core.security import MAX_REQUEST_BYTES
from app.web.server.asgi import Reply, reply_of

NICENESS = 5  # a quarter of a core that something else wants too: less would starve a class on a busy machine
PART_BYTES = 256_000
QUIET_SECONDS = 10  # sooner than this, the next request is likely to want the same memory

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Child:
    process: BaseProcess
    idle_pipes: list[Connection]


class LaneProcess:
    """The child has its own application, made by `load`, and a thread and a pipe for each of the lane's threads.

    After `idle_seconds` with no request it is ended, which frees all its memory, and the next request starts another.
    """

    def __init__(self, lane: Lane, load: Callable[[], WSGIApplication], idle_seconds: float | None = None) -> None:
        self._lane, self._load, self._idle_seconds = lane, load, idle_seconds
        self._lock = threading.RLock()
        self._child: _Child | None = None
        self._under_way = 0
        self._countdown: threading.Timer | None = None

    def start(self, load_if_forked: Callable[[], WSGIApplication] | None = None) -> _Child:
        """Unless it is running. Where it is safe to fork, `load_if_forked` builds on what this process has loaded."""
        with self._lock:
            if self._child and not self._child.process.is_alive():
                log.error("the process for %s ended with status %s", self._lane.name, self._child.process.exitcode)
                self._child = None
            self._child = self._child or self._spawn(load_if_forked)
            return self._child

    def stop(self) -> None:
        with self._lock:
            if self._child:
                self._end(self._child)
                self._child = None

    def reply(self, environ: WSGIEnvironment) -> Reply:
        """Raises `Interrupted` if the child dies. The request is not tried again, since it may be the cause."""
        with self._in_use(), self._pipe() as pipe:
            pipe.send({name: value for name, value in environ.items() if name not in ("wsgi.input", "wsgi.errors")})
            while part := environ["wsgi.input"].read(PART_BYTES):
                pipe.send_bytes(part)
            pipe.send_bytes(b"")
            return pipe.recv()

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        with self._lock:
            self._under_way += 1
            if self._countdown:
                self._countdown.cancel()
                self._countdown = None
        try:
            yield
        finally:
            with self._lock:
                self._under_way -= 1
                if not self._under_way and self._idle_seconds is not None:
                    self._countdown = threading.Timer(self._idle_seconds, self._stop_if_idle)
                    self._countdown.daemon = True
                    self._countdown.start()

    def _stop_if_idle(self) -> None:
        with self._lock:
            if self._countdown is threading.current_thread():  # or a request came as the time ran out
                self.stop()

    @contextmanager
    def _pipe(self) -> Iterator[Connection]:
        child = self.start()
        pipe = child.idle_pipes.pop()
        try:
            yield pipe
        except (EOFError, OSError):
            self._end(child)
            self.start()  # which logs the death
            raise Interrupted from None
        finally:
            child.idle_pipes.append(pipe)

    def _spawn(self, load_if_forked: Callable[[], WSGIApplication] | None) -> _Child:
        context: ForkContext | SpawnContext = multiprocessing.get_context("spawn")
        load = self._load
        # A fork copies the locks that other threads hold, and macOS's libraries do not survive one.
        if sys.platform == "linux" and load_if_forked and threading.active_count() == 1:
            context, load = multiprocessing.get_context("fork"), load_if_forked
        ours, theirs = zip(*(context.Pipe() for _ in range(self._lane.threads)), strict=True)
        process = context.Process(target=_serve, args=(load, theirs), name=self._lane.name, daemon=True)
        process.start()
        for pipe in theirs:
            pipe.close()  # or the child's death would not close it
        return _Child(process, list(ours))

    def _end(self, child: _Child) -> None:
        with self._lock:
            child.process.kill()
            child.process.join()


def exit_with_parent() -> None:
    """A process that outlived a killed server would keep the database, and perhaps the port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _serve(load: Callable[[], WSGIApplication], pipes: tuple[Connection, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process, and the worker ends this one
    application = load()
    if sys.platform != "win32":
        os.nice(NICENESS)  # before the threads start: on Linux each has its own, which it inherits
    for pipe in pipes:
        threading.Thread(target=_keep_answering, args=(application, pipe), daemon=True).start()
    exit_with_parent()


def _keep_answering(application: WSGIApplication, pipe: Connection) -> None:
    has_spare_memory = False
    try:
        while True:
            if has_spare_memory and not pipe.poll(QUIET_SECONDS):
                release_memory()
            is_heavy, has_spare_memory = _answer_one(application, pipe), True  # a simulation's input is short
            if is_heavy:
                # A caught exception ties the table into a cycle, and the collector counts objects, not bytes.
                gc.collect()
    except (EOFError, ConnectionError):
        pass  # the worker has gone
    except BaseException:
        log.exception("crash in the process for %s", multiprocessing.current_process().name)
    os._exit(1)  # or the worker would wait for this thread for ever


def _answer_one(application: WSGIApplication, pipe: Connection) -> bool:
    """Returns whether the request was a heavy one."""
    environ = pipe.recv()
    with BytesIO() as body:
        size = sum(map(body.write, iter(pipe.recv_bytes, b"")))
        body.seek(0)
        pipe.send(reply_of(application, environ | {"wsgi.input": body, "wsgi.errors": sys.stderr}))
    return size > MAX_REQUEST_BYTES or names_heavy_table(environ)
