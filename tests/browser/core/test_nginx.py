"""The hosting guide's own nginx block, in a real nginx."""

import json
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from app.calculators.framework.inputs import LONGEST_LIST
from app.services.accounts import users
from app.services.study import reviews
from scripts.browser import ARGUMENTS, PLAIN_HOST, find_chromium
from scripts.servers import free_port, running
from tests.fixtures import skip_unless

GUIDE = Path(__file__).parents[3] / "docs/hosting.md"


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def origin():
    return "http://127.0.0.1"


@pytest.fixture
def app(make_app, origin, port):
    return make_app(public_url=f"{origin}:{port}/econ", trusted_proxies=1)


@pytest.fixture(scope="module")
def browser(browser):
    """One that takes the test's own certificate. A page's option to do so does not reach its service worker."""
    arguments = [*ARGUMENTS, "--ignore-certificate-errors"]
    with browser.browser_type.launch(executable_path=find_chromium(), args=arguments) as trusting:
        yield trusting


@pytest.fixture
def listen(origin, port, tmp_path):
    """The directives of nginx's server block that come before the guide's."""
    if origin.startswith("http:"):
        return f"listen 127.0.0.1:{port};"
    request = f"req -x509 -newkey rsa:2048 -nodes -subj /CN={PLAIN_HOST} -keyout site.key -out site.crt"
    openssl = skip_unless(shutil.which("openssl"), "openssl")
    subprocess.run([openssl, *request.split()], cwd=tmp_path, check=True, capture_output=True)
    return f"listen 127.0.0.1:{port} ssl; ssl_certificate site.crt; ssl_certificate_key site.key;"


@pytest.fixture
def nginx(live_url, listen, port, tmp_path):
    """Starts nginx for as long as a `with` block lasts."""
    program = skip_unless(shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin"), "nginx")
    block = re.search(r"```nginx\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)[1]
    folders = "".join(f"{name}_temp_path {name};" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log outside.log; {folders}"
        f"server {{ {listen} {block.replace('http://127.0.0.1:8000', live_url)} }} }}"
    )
    command = (program, "-p", str(tmp_path), "-c", "nginx.conf", "-e", "stderr")
    return lambda: running(command, port, tmp_path / "nginx.log")


# Under a name other than loopback's, only HTTPS lets the browser run a service worker.
@pytest.mark.parametrize("origin", ["http://127.0.0.1", f"https://{PLAIN_HOST}"])
def test_studying_under_a_sub_path_online_and_with_the_server_gone(
    nginx, open_page, sign_up, origin, port, db, tmp_path
):
    page = open_page(base_url=f"{origin}:{port}/econ/")
    card = page.locator("#stage .asked")
    with nginx():
        sign_up(page).keyboard.press("Space")
        expect(page.get_by_alt_text("The Moon at first quarter")).to_have_js_property("naturalWidth", 80)
        page.evaluate(
            "async () => { while (!(await caches.match('/econ/study'))) await new Promise(r => setTimeout(r, 50)); }"
        )
        with page.expect_response("**/econ/api/v1/reviews"):
            page.keyboard.press("Digit3")
        assert page.evaluate("async () => (await navigator.serviceWorker.ready).scope").endswith("/econ/")

    page.reload()
    expect(card).to_have_attribute("data-card", "seasons")
    page.keyboard.press("Space")
    expect(card.locator("math")).to_be_visible()
    page.keyboard.press("Digit4")
    expect(page.locator("[data-state=waiting]")).to_be_visible()

    with nginx():
        expect(page.locator("[data-state=waiting]")).to_be_hidden()

    log = reviews.log_of(db, users.named(db, "student"))
    assert [(row.card, row.rating) for row in log] == [("moon-phases", 3), ("seasons", 4)]
    assert {(cookie["path"], cookie["secure"]) for cookie in page.context.cookies()} == {("/econ/", "https" in origin)}
    # Only requests outside the guide's block are logged, and the one allowed is the check that nginx is up.
    assert set(re.findall(r'"[A-Z]+ (\S+)', (tmp_path / "outside.log").read_text())) == {"/healthz"}


def test_a_link_with_the_most_dragged_points_opens_and_survives_a_change_of_language(
    nginx, open_page, port, content, resync
):
    x, y = "Стаж работы, лет", "Заработная плата"
    rows = range(LONGEST_LIST // 2)
    (content / "data").mkdir(exist_ok=True)
    (content / "data/pay.csv").write_text(
        f"{x};{y}\n" + "".join(f"{row};{row % 7}\n" for row in rows), encoding="utf-8"
    )
    resync()
    moved = [[row, name, 1000.123456 + slope * row] for row in rows for name, slope in ((x, 1), (y, 73.19))]
    query = {"data": "pay.csv", "y": y, "x": x, "moved": json.dumps(moved, ensure_ascii=False, separators=(",", ":"))}
    page = open_page(base_url=f"http://127.0.0.1:{port}/econ/")

    with nginx():
        assert page.goto(f"calc/ols?{urlencode(query)}").status == 200
        expect(page.locator(".results")).to_contain_text("73.19")
        page.get_by_role("link", name="RU", exact=True).click()
        expect(page.locator(".results")).to_contain_text("73,19")
