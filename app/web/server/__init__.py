"""Running the application in production: one process looks after the data, and workers answer requests."""

import gc
import logging
import multiprocessing
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from flask import Flask
from sqlalchemy.exc import SQLAlchemyError

from app.course.faults import BrokenFile
from app.locale import LANGUAGES, catalogue, own_name
from app.services.calculations.release import release_memory
from app.settings import Settings
from app.web import create_app
from app.web.core.admission import BULK, CALCULATIONS
from app.web.server.gateway import Gateway
from app.web.server.lane_process import LaneProcess, exit_with_parent

MOST_REQUESTS = 8192  # more than the gateway lets wait, so that it is the one to refuse, with a reason
STOP_SECONDS = 5
BULK_IDLE_SECONDS = 900  # longer than a table is held there
# A grade gives up the interpreter lock at each database call. By default a page would then keep it for 5 ms.
SWITCH_SECONDS = 0.0003
# A worker starts all the same: requests report these until the database is back, or another server has synced.
NO_COURSE = SQLAlchemyError, BrokenFile


def configure_logging(settings: Settings) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    logging.getLogger("app").setLevel(settings.log_level.upper())


def serve(settings: Settings, host: str, port: int, on_start: Callable[[], None]) -> None:
    run_workers(partial(_start_worker, settings), settings.workers, host, port, on_start)


def run_workers(load: Callable[[], Gateway], workers: int, host: str, port: int, on_start: Callable[[], None]) -> None:
    from granian import Granian  # the workers' children import this module, and do not need it
    from granian.constants import Interfaces
    from granian.log import LogLevels

    # Forking would copy this process's threads' locks and database connections.
    multiprocessing.set_start_method("spawn", force=True)
    server = Granian(
        "statcards",
        address=host,
        port=port,
        interface=Interfaces.ASGINL,
        workers=workers,
        backpressure=MOST_REQUESTS,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=STOP_SECONDS,
        log_level=LogLevels.error,
    )
    server.on_startup(on_start)
    server.serve(target_loader=load, wrap_loader=False)


def _start_worker(settings: Settings) -> Gateway:
    _allow_more_open_files()
    app = _load_shared(settings)
    processes = {
        CALCULATIONS: LaneProcess(CALCULATIONS, partial(_load_for_calculations, settings)),
        BULK: LaneProcess(BULK, partial(_load, settings), BULK_IDLE_SECONDS),
    }
    # The other is rarely needed, and starts with its first request.
    processes[CALCULATIONS].start(load_if_forked=partial(_load_for_calculations, settings, app))
    sys.setswitchinterval(SWITCH_SECONDS)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    return Gateway(app, settings, {lane: process.reply for lane, process in processes.items()})


def _load(settings: Settings) -> Flask:
    configure_logging(settings)
    gc.disable()  # loading makes many objects and little garbage
    app = create_app(settings)
    gc.freeze()  # every thread stops while the collector looks, so spare it what is loaded for good
    gc.enable()
    return app


def _load_shared(settings: Settings) -> Flask:
    """With all that both a worker and its calculating child use, so that a forked child needs no copy of it."""
    from app.calculators.run import registry

    app = _load(settings)
    site = app.extensions["site"]
    _compile_templates(app, lambda name: "/" not in name)
    registry.everything()
    for language in LANGUAGES:
        catalogue(language)
        own_name(language)  # with the rest of what Babel knows of it
    with suppress(*NO_COURSE):
        site.library.refresh()
    site.db.close()  # a forked child must open connections of its own
    _settle()
    return app


def _load_for_calculations(settings: Settings, shared: Flask | None = None) -> Flask:
    """Does beforehand what the first student to open a calculator or to paste a list would wait for."""
    from app.course.lists.matching import matcher_of

    app = shared or _load_shared(settings)
    _compile_templates(app, lambda name: name.startswith("calculators/"))
    with suppress(*NO_COURSE):
        matcher_of(app.extensions["site"].library.course())
    _settle()
    return app


def _compile_templates(app: Flask, is_wanted: Callable[[str], bool]) -> None:
    for name in app.jinja_env.list_templates(filter_func=is_wanted):
        app.jinja_env.get_template(name)


def _settle() -> None:
    release_memory()
    gc.freeze()  # the collector writes to what it looks at, which would end the sharing of those pages


def _allow_more_open_files() -> None:
    """The usual 1024 are fewer than the connections of a class."""
    with suppress(ImportError, ValueError, OSError):  # Windows has no such limit
        import resource

        allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * MOST_REQUESTS if ceiling == resource.RLIM_INFINITY else min(2 * MOST_REQUESTS, ceiling)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), ceiling))
