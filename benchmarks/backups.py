"""The memory and processor time of `statcards backup` and `restore`, at the usual size and at ten times it."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from sqlalchemy import insert

from app.cli import main
from app.db.saved import SavedCalculation
from app.paths import CONTENT
from app.services.accounts import users
from app.web.core.context import Site
from benchmarks.harness import Row, duration, peak_resident_megabytes
from benchmarks.installations import installed

REVIEWS, TABLES, TABLE_BYTES, FACTOR = 297_000, 30, 1_150_000, 10
MOST_GROWTH = 1.2
ADD_REVIEWS = """
    WITH RECURSIVE counter(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < ?)
    INSERT INTO reviews (user_id, id, card_id, rating, at, day, mode, correction)
    SELECT ?, printf('%036d', n), 'variance', 3, '2030-03-04 12:00:00.000000', '2030-03-04', 'study', 0 FROM counter
"""


def fill(site: Site, factor: int) -> None:
    user = users.create(site.db, "student", None, site.clock())
    saved = {"user_id": user.id, "title": "", "calculator": "ols", "at": site.clock()}
    with site.db.transaction() as connection:
        connection.exec_driver_sql(ADD_REVIEWS, (REVIEWS * factor, user.id))
        for token in map(str, range(TABLES * factor)):
            table = os.urandom(TABLE_BYTES)  # as incompressible as a packed one
            connection.execute(insert(SavedCalculation), saved | {"token": token, "packed_fields": table})


def command(data_dir: Path, *arguments: str) -> tuple[float, float]:
    os.environ.update(STATCARDS_DATA_DIR=str(data_dir), STATCARDS_DATABASE_URL="")
    main(arguments, standalone_mode=False)
    return peak_resident_megabytes(), time.process_time()


def measure(factor: int) -> Iterator[tuple[float, float]]:
    with installed(CONTENT) as app:
        fill(site := app.extensions["site"], factor)
        here = site.settings.data_dir
        for name, data_dir in (("backup", here), ("restore", here / "new")):
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                yield fresh.submit(command, data_dir, name, str(here / "copy.jsonl.gz")).result()


def run() -> Iterator[Row]:
    for name, usual, large in zip(("backup", "restore"), measure(1), measure(FACTOR), strict=True):
        ours, beside = (f"peak {peak:.0f} MB, {duration(seconds)}" for peak, seconds in (usual, large))
        growth = large[0] / usual[0]
        goal = f"at most {MOST_GROWTH}x"
        yield Row(f"`statcards {name}`", ours, f"at {FACTOR}x: {beside}", f"{growth:.2f}x", goal, growth <= MOST_GROWTH)
