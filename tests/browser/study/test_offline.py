import pytest
from playwright.sync_api import expect
from werkzeug.exceptions import ServiceUnavailable

from tests.browser.keys import grade
from tests.fixtures import PASSWORD


@pytest.fixture
def signal(app):
    """Cuts the page off at the server too: the browser's offline switch does not reach a service worker."""
    answer = app.wsgi_app

    def refuse_browsers(environ, respond):
        return (ServiceUnavailable() if "Chrome" in environ.get("HTTP_USER_AGENT", "") else answer)(environ, respond)

    def switch(page, on):
        app.wsgi_app = answer if on else refuse_browsers
        page.context.set_offline(not on)

    return switch


KEPT_PAGE = """async () => {
  const [page, figure] = await Promise.all(
    ["study", "figures/1-sky/moon.svg"].map((address) => caches.match(address, { ignoreVary: true })));
  return page && figure ? page.text() : "";
}"""


def until_kept(page, is_ready=bool):
    for _ in range(150):
        if is_ready(page.evaluate(KEPT_PAGE)):
            return
        page.wait_for_timeout(100)
    pytest.fail("the page of cards was not kept")


def test_a_day_offline_survives_reloads_and_merges_with_another_device(open_page, sign_up, signal, pass_time, app):
    page = sign_up(open_page(cdn=False))
    until_kept(page)
    signal(page, on=False)

    page.reload()
    page.keyboard.press("Space")
    page.wait_for_function("() => document.querySelector('.asked img').naturalWidth > 0")
    page.get_by_text("Your private note").click()
    page.get_by_role("textbox").fill("ask about eclipses")
    page.locator(".grades [value='3']").click()
    page.keyboard.press("Space")
    page.get_by_role("button", name="Suspend").click()
    page.reload()
    expect(page.locator(".asked")).to_have_attribute("data-card", "kepler")
    expect(page.locator("h1 math")).to_be_visible()
    grade(page, 2)

    pass_time(page, hours=2)
    laptop = app.test_client()
    laptop.submit("/login", username="student", password=PASSWORD)
    laptop.grade("kepler", 1)
    signal(page, on=True)
    expect(page.locator(".asked")).to_have_attribute("data-card", "kepler")
    expect(page.locator("[data-state=waiting]")).to_be_hidden()

    log = [(review["card"], review["rating"], review["at"][11:13]) for review in laptop.reviews()]
    assert log == [("moon-phases", 3, "12"), ("kepler", 2, "12"), ("kepler", 1, "14")]
    assert "ask about eclipses" in laptop.get("/cards/moon-phases").text
    assert "Bring back" in laptop.get("/cards/seasons").text


def test_a_note_and_a_suspension_sent_before_the_signal_went_survive_a_reload(page, sign_up, signal):
    until_kept(sign_up(page))
    page.keyboard.press("Space")
    page.get_by_role("button", name="Suspend").click()
    page.keyboard.press("Space")
    page.get_by_text("Your private note").click()
    page.get_by_role("textbox").fill("ask about the tilt")
    page.get_by_role("textbox").blur()
    until_kept(page, lambda text: "ask about the tilt" in text)

    signal(page, on=False)
    page.reload()

    expect(page.locator("#left")).to_have_text("2")
    expect(page.locator(".asked [data-note]")).to_have_value("ask about the tilt")


def test_a_finished_day_is_not_passed_off_as_the_next_one(page, sign_up, signal, pass_time):
    until_kept(sign_up(page))
    for _ in range(3):
        grade(page, 2)
    expect(page.locator("h1")).to_have_text("Done for today")
    page.reload()
    until_kept(page, lambda text: "Done for today" in text)

    signal(page, on=False)
    pass_time(page, days=1)
    page.reload()
    expect(page.locator("h1")).to_have_text("Today's cards need a connection")

    signal(page, on=True)
    expect(page.locator("#left")).to_have_text("3")
    expect(page.locator(".asked")).to_be_visible()


def test_signing_out_waits_for_grades_and_then_leaves_nothing_private(open_page, sign_up, signal, app):
    page = sign_up(open_page())
    until_kept(page)
    settings = page.context.new_page()
    settings.goto("settings")
    signal(page, on=False)
    grade(page, 3)
    expect(page.locator("[data-state=waiting]")).to_be_visible()
    page.close()

    settings.get_by_role("button", name="Sign out").click()
    expect(settings.locator("[data-state=cannot-leave]")).to_be_visible()
    signal(settings, on=True)
    settings.get_by_role("button", name="Sign out").click()
    expect(settings.get_by_role("link", name="Sign in")).to_be_visible()

    laptop = app.test_client()
    laptop.submit("/login", username="student", password=PASSWORD)
    assert len(laptop.reviews()) == 1
    assert settings.evaluate("localStorage.length + sessionStorage.length") == 0
    assert [name for name in settings.evaluate("caches.keys()") if ":files:" not in name] == []


def test_chromium_finds_the_site_installable(page, sign_up):
    until_kept(sign_up(page))
    devtools = page.context.new_cdp_session(page)

    manifest = devtools.send("Page.getAppManifest")

    assert manifest["errors"] == []
    assert manifest["manifest"]["display"] == "kStandalone"
    for icon in manifest["manifest"]["icons"]:
        assert page.request.get(icon["url"]).body().startswith(b"\x89PNG")
