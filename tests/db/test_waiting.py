"""How long a writer waits for SQLite."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from sqlalchemy.exc import TimeoutError

from app.db.database import Database


def test_a_writer_does_not_wait_for_ever_behind_another_thread(tmp_path):
    def write():
        with db.transaction():
            return "written"

    with closing(Database(f"sqlite:///{tmp_path}/any.db", busy_seconds=0)) as db, ThreadPoolExecutor(1) as pool:
        with db.transaction():
            assert isinstance(pool.submit(write).exception(30), TimeoutError)
        assert pool.submit(write).result(30) == "written"
