from urllib.parse import urljoin

from playwright.sync_api import expect

from tests.browser.keys import grade
from tests.browser.study.pages import until_kept
from tests.fixtures import PASSWORD


def test_a_card_is_typed_with_nothing_lost_and_studied_with_no_signal(phone, sign_up, signal, laptop):
    page = sign_up(phone)
    page.goto("exam/list")
    page.fill("#text", "1. Quasars")
    page.get_by_role("button", name="Find the cards").click()
    page.get_by_role("button", name="Write my own card").click()
    page.fill("#answer", "Bright cores, $L > 1$ \n")
    expect(page.locator("#preview math")).to_be_attached()

    page.reload()
    expect(page.locator("#restored")).to_be_visible()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("The card is saved.")).to_be_visible()
    expect(page.locator("#restored")).to_be_hidden()

    page.get_by_role("link", name="Go back").click()
    expect(page.locator("#answered")).to_have_text("1")
    page.get_by_role("button", name="Use this list").click()
    page.fill("#exam_date", "2030-03-20")
    page.get_by_role("button", name="Save the plan").click()
    page.wait_for_url("**/exam")
    page.goto("study")
    until_kept(page, lambda text: "Bright cores" in text)
    signal(page, on=False)
    page.reload()
    expect(page.locator("#stage h1")).to_have_text("Quasars")
    grade(page, 3)

    with page.expect_response("**/api/v1/reviews"):
        signal(page, on=True)
    assert [review["card"][:3] for review in laptop().reviews()] == ["my-"]


def test_signing_in_over_another_account_leaves_none_of_its_cards_in_the_browser(page, sign_up, signed_in):
    kept = """async (addresses) => {
      const copies = await Promise.all(addresses.map((address) => caches.match(address, { ignoreVary: true })));
      const texts = await Promise.all(copies.map((copy) => copy?.text() ?? ""));
      return [...texts, JSON.stringify(localStorage)].map((text) => text.includes("Zeppelin"));
    }"""
    signed_in("neighbour")
    study = sign_up(page).url
    addresses = [study, urljoin(study, "exam/pass")]
    page.goto("exam/list")
    page.fill("#text", "1. Quasars")
    page.get_by_role("button", name="Find the cards").click()
    page.get_by_role("button", name="Write my own card").click()
    page.fill("#answer", "Zeppelin")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("The card is saved.")).to_be_visible()
    page.fill("#answer", "Zeppelin, and a draft")
    expect(page.locator("#preview")).to_contain_text("a draft")
    page.goto("study")
    until_kept(page, lambda text: "Zeppelin" in text)
    page.goto("exam/pass")
    until_kept(page, lambda _: all(page.evaluate(kept, addresses)))

    page.goto("login")
    page.fill("#username", "neighbour")
    page.fill("#password", PASSWORD)
    page.once("dialog", lambda question: question.accept())  # whether the draft may go
    page.press("#password", "Enter")
    page.wait_for_url("**/study")
    until_kept(page, lambda text: "neighbour" in text)

    assert page.evaluate(kept, addresses) == [False, False, False]
