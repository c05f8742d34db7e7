from playwright.sync_api import expect

from app.services.accounts import users
from tests.fixtures import PASSWORD

KEPT = """async () => {
  const scripts = new URL("..", document.querySelector("script[src$='site.js']").src);
  const { recall } = await import(new URL("calculators/memory.js", scripts));
  const { Shelf } = await import(new URL("core/storage.js", scripts));
  return [(await recall("id"))?.state.table, new Shelf("place").get("card"), await caches.has("statcards:/:private")];
}"""
KEEP = """async () => {
  const scripts = new URL("..", document.querySelector("script[src$='site.js']").src);
  await (await import(new URL("calculators/memory.js", scripts))).keep("id", "ols", { fields: {}, table: "y,x" });
  new (await import(new URL("core/storage.js", scripts))).Shelf("place").put("card", "kepler");
  await caches.open("statcards:/:private");
}"""
ERASED = """async () => {
  const resultOf = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
  const database = await resultOf(indexedDB.open("statcards:/"));
  const [tables] = database.objectStoreNames;
  const count = () => resultOf(database.transaction(tables).objectStore(tables).count());
  for (let tries = 0; tries < 300; tries++) {
    if (!localStorage.length && !(await count()) && !(await caches.has("statcards:/:private"))) return true;
    await new Promise((done) => setTimeout(done, 50));
  }
}"""


def test_the_browser_erases_nothing_until_the_server_has_deleted_the_account(page, student):
    page.goto("settings")
    page.fill("#username", "student")
    page.fill("#password", PASSWORD)
    page.press("#password", "Enter")
    page.locator("summary", has_text="Delete the account").click()
    page.evaluate(KEEP)

    page.fill("#deleting_password", "a wrong guess")
    page.press("#deleting_password", "Enter")
    expect(page.get_by_text("This is not your current password.")).to_be_visible()
    assert page.evaluate(KEPT) == ["y,x", "kepler", True]

    page.fill("#deleting_password", PASSWORD)
    page.press("#deleting_password", "Enter")
    expect(page.get_by_text("The account has been deleted.")).to_be_visible()
    assert page.evaluate(ERASED)


def test_a_reset_links_secret_is_in_no_address_or_header_that_a_proxy_could_log(open_page, app, db, clock):
    secret = users.issue_reset(db, users.create(db, "made", None, clock()).id, clock())
    serve, heads = app.wsgi_app, []
    app.wsgi_app = lambda environ, start_response: heads.append(str(environ)) or serve(environ, start_response)
    page = open_page(timezone_id="Asia/Omsk")

    page.goto(f"reset#{secret}")
    expect(page.get_by_label("Username")).to_have_value("made")
    page.get_by_role("link", name="RU", exact=True).click()
    expect(page.get_by_label("Имя пользователя")).to_have_value("made")
    page.fill("#password", PASSWORD)
    page.press("#password", "Enter")

    expect(page.locator(".masthead .account")).to_have_text("made")
    assert secret not in page.url and heads and secret not in str(heads)
    assert users.named(db, "made").time_zone == "Asia/Omsk"

    page.goto(f"reset#{secret}")
    expect(page.locator("#dead-link")).to_be_visible()
    expect(page.locator("#password")).to_be_hidden()


def test_signing_in_returns_to_the_address_as_a_script_left_it(page, student):
    page.goto("cards")
    page.evaluate("history.replaceState(null, '', '?chosen=1')")

    page.get_by_role("link", name="Sign in").click()
    page.fill("#username", "student")
    page.fill("#password", PASSWORD)
    page.press("#password", "Enter")

    expect(page).to_have_url("cards?chosen=1")


def test_only_somebody_elses_reset_link_warns_of_a_change_of_account(page, sign_up, db, clock):
    sign_up(page)
    users.create(db, "made", None, clock())
    for name, warns in [("made", True), ("student", False)]:
        secret = users.issue_reset(db, users.named(db, name).id, clock())
        for address in (f"reset#{secret}", f"reset/{secret}"):
            page.goto(address)
            expect(page.get_by_label("Username")).to_have_value(name)
            expect(page.get_by_text("Entering another account")).to_be_visible(visible=warns)
