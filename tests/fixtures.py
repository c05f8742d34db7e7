"""An installation for each test: its own folder, database and clock.

Set STATCARDS_TEST_DATABASE_URL to run the same tests on PostgreSQL; each gets a schema of its own there.
"""

import os
import re
import shutil
import threading
import time
import uuid
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import ClassVar

import pytest
from flask.testing import FlaskClient
from jinja2 import FileSystemBytecodeCache
from sqlalchemy import make_url, select
from werkzeug.routing import Rule
from werkzeug.security import generate_password_hash
from werkzeug.serving import WSGIRequestHandler, make_server

from app import paths
from app.db.database import Database
from app.db.models import metadata
from app.services.accounts import users
from app.services.content.sync import sync
from app.services.operations.installation import open_database
from app.services.study import follow_ups
from app.settings import Settings
from app.web import Application, create_app

PASSWORD = "correct horse"
SMALL_COURSE = Path(__file__).parent / "small_course"


class Clock:
    """Runs from noon on a fixed day, as a browser's clock does beside it, and can be moved."""

    def __init__(self):
        self.set(datetime(2030, 3, 4, 12, tzinfo=UTC))

    def __call__(self):
        return self._start + timedelta(seconds=time.perf_counter() - self._set_at)

    def set(self, moment):
        self._start, self._set_at = moment, time.perf_counter()

    def advance(self, **amount):
        self.set(self() + timedelta(**amount))


class Browserless(FlaskClient):
    """A test client that fills in the CSRF token, as a page would."""

    user = None

    def token(self):
        return re.search(r'name="csrf_token" value="([^"]+)"', self.get("/login").text)[1]

    def submit(self, path, **fields):
        return self.post(path, data={"csrf_token": self.token(), **fields})

    def api(self, method, path, json=None):
        return self.open(f"/api/v1/{path}", method=method, json=json, headers={"X-CSRFToken": self.token()})

    def grade(self, card, rating=3, **more):
        return self.api("POST", "reviews", {"id": str(uuid.uuid4()), "card": card, "rating": rating, **more})

    def reviews(self):
        return self.get("/api/v1/reviews").json["reviews"]


class RuleCompiledOnce(Rule):
    """Compiling the routes is most of the cost of making an app."""

    builders: ClassVar = {}

    def _compile_builder(self, append_unknown=True):
        key = (self.rule, repr(self.defaults), append_unknown)
        if key not in self.builders:
            self.builders[key] = super()._compile_builder(append_unknown)
        return self.builders[key]


class Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


def everything(db):
    """Every row of every table, to compare two moments or two databases."""
    with db.snapshot() as connection:
        found = {name: connection.execute(select(table)) for name, table in metadata.tables.items()}
        # As tuples: a row's own text leaves out the middle of a long value.
        return {name: sorted(repr(tuple(row)) for row in rows) for name, rows in found.items()}


def skip_unless(available, what):
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return available


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith("STATCARDS_") and "_TEST_" not in name]:
        monkeypatch.delenv(name)


@pytest.fixture
def new_postgres_url():
    """Makes empty PostgreSQL databases, as schemas of the test database."""
    url = skip_unless(os.environ.get("STATCARDS_TEST_DATABASE_URL"), "PostgreSQL at STATCARDS_TEST_DATABASE_URL")
    admin, names = Database(url), []

    def make():
        names.append(f"test_{uuid.uuid4().hex}")
        with admin.transaction() as connection:
            connection.exec_driver_sql(f"CREATE SCHEMA {names[-1]}")
        return make_url(url).update_query_dict({"options": f"-csearch_path={names[-1]}"}).render_as_string(False)

    yield make
    with admin.transaction() as connection:
        for name in names:
            connection.exec_driver_sql(f"DROP SCHEMA {name} CASCADE")
    admin.close()


@pytest.fixture
def database_url(request):
    """None, which means SQLite in the data folder, unless the tests were pointed at PostgreSQL."""
    return request.getfixturevalue("new_postgres_url")() if os.environ.get("STATCARDS_TEST_DATABASE_URL") else None


@pytest.fixture
def content(request, tmp_path):
    """A copy of the three-card course, free to edit; or the real course, in tests marked `bundled_course`."""
    if request.node.get_closest_marker("bundled_course"):
        return paths.CONTENT
    return shutil.copytree(SMALL_COURSE, tmp_path / "content")


@pytest.fixture
def settings(request, tmp_path, content, database_url):
    """Change them with `@pytest.mark.settings(signup="closed")`."""
    marker = request.node.get_closest_marker("settings")
    changes = marker.kwargs if marker else {}
    return Settings(data_dir=tmp_path / "data", content_dir=content, database_url=database_url, **changes)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(scope="session", autouse=True)
def _templates_and_routes_compiled_once(tmp_path_factory):
    Application.url_rule_class = RuleCompiledOnce
    Application.jinja_options = {"bytecode_cache": FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))}


@pytest.fixture(scope="session")
def prepared_data(tmp_path_factory):
    """A data folder to copy: migrated, and with the given course in it if there is one."""

    @cache
    def make(course):
        folder = tmp_path_factory.mktemp("prepared") / "data"
        with closing(open_database(Settings(data_dir=folder, database_url=None), Clock()())) as database:
            if course:
                sync(database, course, Clock()())
        return folder

    return make


@pytest.fixture
def db(settings, clock, monkeypatch, prepared_data):
    monkeypatch.setattr(users, "generate_password_hash", lambda text: generate_password_hash(text, "pbkdf2:sha256:1"))
    is_copied = not settings.database_url and not settings.data_dir.exists()
    prepared_course = paths.CONTENT if is_copied and settings.content_dir == paths.CONTENT else None
    if is_copied:
        shutil.copytree(prepared_data(prepared_course), settings.data_dir)
    database = open_database(settings, clock())
    if not prepared_course:
        sync(database, settings.content_dir, clock())
    yield database
    database.close()


@pytest.fixture
def make_app(settings, db, clock):
    """Each call is like one more worker, or a restart, on the same data."""
    with ExitStack() as cleanup:

        def make(**changes):
            app = create_app(settings.model_copy(update=changes), clock)
            app.test_client_class = Browserless
            cleanup.callback(app.extensions["site"].db.close)
            return app

        yield make


@pytest.fixture
def app(make_app):
    return make_app()


@pytest.fixture
def course(app):
    return app.extensions["site"].library.course()


@pytest.fixture
def resync(app, db, content, clock):
    """Call it after editing files under `content`. Returns what changed and the faults."""

    def run():
        result = sync(db, content, clock())
        app.extensions["site"].library.refresh()
        return result

    return run


@pytest.fixture
def spot(monkeypatch):
    """Turns spot checks off. Call it with the check that each card is to get after a pass: `spot(fit="noise")`."""
    chosen = {}
    monkeypatch.setattr(follow_ups, "spot_check", lambda _student, card, *_: chosen.get(card))
    return chosen.update


@pytest.fixture
def client(app):
    """A visitor with no account."""
    return app.test_client()


@pytest.fixture
def signed_in(app, db, clock):
    """Makes an account and returns a client that is signed in to it; the account is `client.user`."""

    def make(username, instructor=False, time_zone="UTC"):
        users.set_instructor(db, users.create(db, username, PASSWORD, clock(), time_zone), instructor)
        client = app.test_client()
        client.submit("/login", username=username, password=PASSWORD)
        client.user = users.named(db, username)
        return client

    return make


@pytest.fixture
def student(signed_in):
    return signed_in("student")


@pytest.fixture
def instructor(signed_in):
    return signed_in("instructor", instructor=True)


@pytest.fixture
def live_url(app):
    """The app on a loopback port, with the test's clock."""
    server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=Quiet)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
