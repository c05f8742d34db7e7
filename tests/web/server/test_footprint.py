"""What each process does not load or wait for. A large library costs its memory in every one of them."""

import os
import subprocess
import sys
import threading

import pytest

from app.course import last_good
from app.services.calculations.held_tables import HELD_SECONDS
from app.services.content.sync import Stored, sync
from app.services.operations import background_jobs
from app.web.server import BULK_IDLE_SECONDS
from scripts.servers import ROOT, wait_until

RARELY_NEEDED = {"alembic", "bs4", "genanki", "lxml", "openpyxl", "PIL", "resvg_py", "xlsxwriter"}
SERVER = """
import app.web.server
from app.services.content.sync import sync
from app.services.operations.background_jobs import background_jobs
from app.services.operations.installation import connect, current_time
assert not sync(connect(settings), settings.content_dir, current_time()).changed
"""
CHILD = """
from app.web.server import _load_for_calculations
client = _load_for_calculations(settings).test_client()
for path in ("/", "/cards", "/search?q=moon", "/calc", "/calc/ols"):
    assert client.get(path).status_code == 200
for test in ("shapiro-wilk", "ks-one"):
    reply = client.post("/api/v1/calculators/tests", json={"data": "y\\n1\\n2\\n4\\n8\\n9", "y": "y", "test": test})
    assert reply.status_code == 200, reply.text
"""


@pytest.mark.parametrize(
    ("work", "unwanted"),
    [(SERVER, {"chardet", "numpy"}), (CHILD, {"granian", "scipy.optimize", "scipy.stats"})],
    ids=["the server with an unchanged course", "pages and calculations"],
)
def test_large_libraries_wait_until_they_are_needed(app, settings, database_url, work, unwanted):
    script = f"import sys\nfrom app.settings import Settings\nsettings = Settings()\n{work}\nprint(*sys.modules)"
    given = {"DATA_DIR": settings.data_dir, "CONTENT_DIR": settings.content_dir, "DATABASE_URL": database_url or ""}
    environment = os.environ | {f"STATCARDS_{name}": str(value) for name, value in given.items()}

    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=environment, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert not (RARELY_NEEDED | unwanted) & set(done.stdout.split())


def test_the_process_for_large_requests_outlives_the_tables_that_it_holds():
    assert BULK_IDLE_SECONDS > HELD_SECONDS


@pytest.mark.parametrize("change", ["none", "a file", "a stricter release"])
def test_a_start_waits_for_the_sync_only_if_the_stored_course_will_not_do(app, db, settings, monkeypatch, change):
    threads = []

    def noted_sync(*arguments):
        result = sync(*arguments)
        threads.append(threading.current_thread())
        return result

    monkeypatch.setattr(background_jobs, "sync", noted_sync)
    monkeypatch.setattr(background_jobs, "AUDIT_AFTER_SECONDS", 0)
    if change == "a file":
        (settings.content_dir / "glossary.md").unlink()
    elif change == "a stricter release":
        monkeypatch.setattr(last_good, "_is_readable", lambda path, _: path != "glossary.md")

    with background_jobs.background_jobs(db, settings.model_copy(update={"daily_backups": False})):
        assert ("glossary.md" in Stored.read(db).files) == (change != "a file")
        first = wait_until(lambda: threads, "the first sync")[0]

    assert (first is threading.current_thread()) == (change != "none")
