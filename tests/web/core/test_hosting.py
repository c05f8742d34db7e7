import re
from pathlib import Path

import pytest
from pydantic import SecretStr
from sqlalchemy import event

from app.settings import Settings
from scripts.servers import free_port
from tests.fixtures import PASSWORD


@pytest.mark.parametrize("passed_on", ["/econ", ""])
def test_under_a_sub_path_every_address_and_cookie_stays_there(make_app, passed_on):
    client = make_app(public_url="https://school.test/econ").test_client()

    page = client.get(f"{passed_on}/cards/moon-phases")
    cookies = [client.get(passed_on + path).headers["Set-Cookie"] for path in ("/login", "/language/ru")]

    assert {address[:6] for address in re.findall(r'(?:href|src|action)="([^"#]+)', page.text)} == {"/econ/"}
    assert client.get(f"{passed_on}/study").location == "/econ/login?next=/econ/study"
    assert all({"Secure", "HttpOnly", "Path=/econ/", "SameSite=Lax"} <= set(cookie.split("; ")) for cookie in cookies)


def test_forwarded_headers_are_ignored_unless_configured(client):
    reply = client.get("/login", headers={"X-Forwarded-Proto": "https", "X-Forwarded-Prefix": "/other"})

    assert "Secure" not in reply.headers["Set-Cookie"] and "/other" not in reply.text


def test_scripts_come_only_from_the_site_and_the_configured_katex(make_app):
    reply = make_app(katex_url="https://mirror.test/katex").test_client().get("/")

    assert "script-src 'self' https://mirror.test/katex/;" in reply.headers["Content-Security-Policy"]
    assert "jsdelivr" not in reply.text


def test_only_the_current_version_of_a_static_file_is_cached_for_good(client):
    address = re.search(r'href="([^"]*base\.css)"', client.get("/").text)[1]

    current = client.get(address, headers={"Accept-Encoding": "gzip"}).headers
    assert ("immutable" in current["Cache-Control"], current["Content-Encoding"]) == (True, "gzip")
    assert "immutable" not in client.get("/static/old/css/base.css").headers["Cache-Control"]


def test_an_oversized_form_is_refused_with_the_limit(client):
    reply = client.submit("/login", username="x" * 1_100_000, password=PASSWORD)

    assert (reply.status_code, "1 MB" in reply.text) == (413, True)


def test_an_unreachable_database_gives_a_clear_error(make_app, client, caplog):
    cut_off = make_app(database_url=SecretStr(f"postgresql://me:hunter2@127.0.0.1:{free_port()}/db")).test_client()

    assert client.get("/healthz").json["status"] == "ok"
    assert cut_off.get("/healthz").json == {"status": "unusable"}
    for address in ("/", "/api/v1/cards?lang=en"):
        reply = cut_off.get(address)
        assert (reply.status_code, "nothing was saved" in reply.text) == (503, True)
    assert "database error" in caplog.text and "hunter2" not in caplog.text


@pytest.mark.parametrize("database_url", [None])
def test_a_full_disk_never_acknowledges_a_grade(app, student):
    engine = app.extensions["site"].db.engine
    engine.dispose()
    # SQLite then fails exactly as it does when the file cannot grow.
    event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA max_page_count=1"))

    replies = [student.grade("kepler") for _ in range(80)]

    assert {reply.status_code for reply in replies} == {200, 503}
    assert {reply.json["id"] for reply in replies if reply.status_code == 200} == {
        row["id"] for row in student.reviews()
    }


def test_a_crash_is_logged_by_its_route_and_not_its_secret_address(client, monkeypatch, caplog):
    monkeypatch.setattr("app.services.accounts.users.awaiting_reset", lambda *_: 1 / 0)

    assert client.get("/reset/the-secret").status_code == 500
    assert "/reset/<secret>" in caplog.text and "the-secret" not in caplog.text


@pytest.mark.parametrize("database_url", [None])
def test_only_the_servers_user_can_read_the_database_and_the_key(app, settings):
    assert {(settings.data_dir / name).stat().st_mode & 0o777 for name in ("statcards.db", "secret-key")} == {0o600}


def test_the_hosting_guide_lists_every_setting():
    guide = (Path(__file__).parents[3] / "docs/hosting.md").read_text(encoding="utf-8")

    assert set(re.findall(r"(?m)^\| `STATCARDS_(\w+)`", guide)) == {name.upper() for name in Settings.model_fields}
