"""What a worker does beforehand must not keep it from starting."""

import gc

import pytest
from sqlalchemy import text

from app.services.content.sync import sync
from app.web import server


@pytest.mark.parametrize(
    ("damage", "repair"),
    [
        ("UPDATE course_files SET content = :broken WHERE path = 'course.yml'", "DELETE FROM course_files"),
        ("ALTER TABLE course_files RENAME TO away", "ALTER TABLE away RENAME TO course_files"),
    ],
    ids=["unreadable course", "failing database"],
)
def test_a_worker_starts_with_no_course_and_serves_it_once_it_is_back(
    app, db, settings, clock, monkeypatch, damage, repair
):
    monkeypatch.setattr(server, "_load", lambda _: app)
    monkeypatch.setattr(gc, "freeze", lambda: None)
    with db.transaction() as connection:
        connection.execute(text(damage), {"broken": b"\xff"})

    started = server._load_for_calculations(settings)
    assert started.extensions["site"].library.revision is None

    with db.transaction() as connection:
        connection.execute(text(repair))
    sync(db, settings.content_dir, clock())
    assert started.test_client().get("/healthz").json["cards"] == 3
