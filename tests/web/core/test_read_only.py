"""What needs no storing goes on working while the database takes no writes."""

import pytest
from sqlalchemy import event

from tests.web.core.test_repeated_forms import EXERCISE


@pytest.fixture
def stop_writes(app):
    def run():
        db = app.extensions["site"].db
        statement = "PRAGMA query_only = ON" if db.file else "SET default_transaction_read_only = on"

        @event.listens_for(db.engine, "connect")
        def read_only(connection, _):
            connection.execute(statement)
            connection.commit()

        db.close()

    return run


def test_signing_out_leaves_the_browser_and_says_what_was_not_done(student, stop_writes):
    stop_writes()
    assert student.grade("kepler").status_code == 503
    assert student.post("/logout").status_code == 400

    page = student.get(student.submit("/logout").location).text

    assert "could not record it" in page and 'name="departed"' in page
    assert student.get("/api/v1/session").status_code == 401


def test_a_guests_answer_is_marked(client, content, resync, stop_writes):
    (content / "2-orbits/mean.md").write_text(EXERCISE)
    resync()
    stop_writes()

    reply = client.submit("/exercises/mean/1", answer="1")

    assert (reply.status_code, client.get(reply.location).status_code) == (303, 200)


def test_the_anki_deck_is_built(client, stop_writes):
    stop_writes()

    assert client.get("/export/anki").status_code == 200


def test_a_stale_page_signs_out_too(student, stop_writes):
    stop_writes()

    page = student.post("/logout", headers={"Origin": "http://localhost"}, follow_redirects=True).text

    assert "could not record it" in page
    assert student.get("/api/v1/session").status_code == 401
