"""Throwaway installations for benchmarks."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from flask import Flask

from app.services.content.sync import sync
from app.services.operations.installation import current_time, open_database
from app.settings import Settings
from app.web import create_app
from scripts.servers import STATCARDS


@contextmanager
def installed(content: Path) -> Iterator[Flask]:
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), content_dir=content, database_url=None)
        db = open_database(settings, current_time())
        sync(db, content, current_time())
        db.close()
        app = create_app(settings)
        yield app
        app.extensions["site"].db.close()


def timed_command(content: Path, *arguments: str) -> float:
    """Seconds that a `statcards` command takes on this course, in a process of its own."""
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as data:
        environment = os.environ | {"STATCARDS_CONTENT_DIR": str(content), "STATCARDS_DATA_DIR": data}
        subprocess.run([*STATCARDS, *arguments], env=environment, check=True, capture_output=True)
    return time.perf_counter() - start
