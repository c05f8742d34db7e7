"""Whether a grade would be stored now, found by storing something."""

import logging
import threading
from collections.abc import Callable
from contextlib import closing
from datetime import datetime, timedelta

from sqlalchemy import delete, false, insert, select
from sqlalchemy.exc import DBAPIError

from app.db.course import CourseFile, CourseState
from app.db.database import Database, is_locked
from app.db.reviews import Review
from app.db.space import space_of
from app.services.operations.storage_limits import STRANGERS_RECORDS
from app.settings import Settings

PATIENCE_SECONDS = 2
FRESH_FOR = timedelta(seconds=0.25)  # anyone may ask, and their probes must not crowd out grades
PROBE = {"path": ".health", "content": b"probe" * 10_000}  # more than a grade writes

log = logging.getLogger(__name__)


class HealthCheck:
    def __init__(self, db: Database, settings: Settings, clock: Callable[[], datetime]) -> None:
        # Connections of its own, which do not queue behind waiting requests.
        self._db = Database(db.engine.url, PATIENCE_SECONDS)
        self._settings, self._clock = settings, clock
        self._one_probe = threading.Lock()
        self._last: tuple[datetime, str | None] | None = None

    def trouble(self) -> str | None:
        with self._one_probe:
            if not self._last or abs(self._clock() - self._last[0]) > FRESH_FOR:
                found = self._probe()
                self._last = self._clock(), found
            return self._last[1]

    def _probe(self) -> str | None:
        try:
            with closing(self._db), self._db.transaction() as connection:
                if not self._db.file:
                    connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{PATIENCE_SECONDS}s'")
                if not STRANGERS_RECORDS.fits(space_of(connection), self._settings):
                    return "full"
                # These two touch no row, but need the locks and rights that a grade does.
                connection.execute(select(CourseState.id).where(false()))
                connection.execute(delete(Review).where(false()))
                connection.execute(insert(CourseFile), PROBE)
                connection.execute(delete(CourseFile).filter_by(path=PROBE["path"]))
        except DBAPIError as error:
            log.error("health check: %s", error.orig)
            return "locked" if is_locked(error) else "unusable"
        return None
