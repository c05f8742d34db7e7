"""A reply changes the page in place, and what is in view first."""

import pytest
from playwright.sync_api import expect

from tests.browser.calculators.actions import SNAPSHOT, settled, snapshot

pytestmark = pytest.mark.bundled_course

WITH_WORKING = "calc/distribution?card=p-value"
# Gives what is on the screen when the reply is first painted, and again when the page has come to rest.
MOVE = """async (share) => {
  const form = document.querySelector("form.calculator"), range = form.querySelector(".dock [type=range]");
  const inView = (selector) => [...form.querySelectorAll(selector)].filter((element) => {
    const { width, top, bottom } = element.getBoundingClientRect();
    return width && bottom > 0 && top < innerHeight;
  });
  const seen = () => inView(".results section > *").map((block) => block.textContent);
  const updated = new Promise((done) => form.addEventListener("updated", done));
  range.value = Number(range.min) + share * (range.max - range.min);
  range.dispatchEvent(new Event("input", { bubbles: true }));
  await updated;
  await new Promise(requestAnimationFrame);
  const [first, behind] = [seen(), form.querySelectorAll("[aria-busy]").length];
  const digits = (element) => element && element.textContent.replace(/\\D/g, "").split("").sort().join("");
  const formulas = inView(".results .math").map((formula) => [...formula.children].map(digits));
  while (form.querySelector("[aria-busy]")) await new Promise(requestAnimationFrame);
  return { first, behind, formulas, last: seen() };
}"""
MOVE_UNSEEN = """() => new Promise((done) => {
  const range = document.querySelector(".dock [type=range]");
  range.form.addEventListener("updated", () => done());
  range.value = range.max;
  range.dispatchEvent(new Event("input", { bubbles: true }));
})"""


def test_what_is_below_the_screen_follows_and_ends_as_on_a_fresh_page(phone, open_page):
    phone.goto("calc/panel?card=panel-model-choice", wait_until="networkidle")

    for share in (0.9, 0, 0.3):
        move = phone.evaluate(MOVE, share)
        assert move["behind"] > 0
        assert move["first"] == move["last"]

    fresh = open_page()
    fresh.goto(phone.url)
    assert snapshot(phone) == snapshot(fresh)


def test_a_print_or_a_reload_straight_after_a_move_has_its_results(phone):
    phone.goto("calc/panel?card=panel-model-choice")
    before = snapshot(phone)
    phone.evaluate("window.requestAnimationFrame = () => {}")  # as in a hidden tab

    phone.evaluate(MOVE_UNSEEN)
    assert phone.locator(".results [aria-busy]").count() > 0
    phone.evaluate("dispatchEvent(new Event('beforeprint'))")
    printed = phone.evaluate(SNAPSHOT)
    phone.reload()

    assert printed == snapshot(phone) != before


def test_a_changed_formula_in_view_is_drawn_by_katex_with_its_new_numbers_at_once(phone, node_modules):
    phone.goto(WITH_WORKING)
    working = phone.locator(".results .working").first
    working.evaluate("working => working.scrollIntoView({ block: 'center' })")
    expect(working.locator(".math:not(:has(.katex))")).to_have_count(0)

    moves = [phone.evaluate(MOVE, share) for share in (0.7, 0.6, 0.2)]

    assert moves[0]["formulas"] != moves[1]["formulas"]
    for move in moves:
        assert move["first"] == move["last"]
        assert [drawn for drawn, _ in move["formulas"]] == [read for _, read in move["formulas"]]


def test_a_slider_writes_its_value_with_the_decimal_mark_of_the_language(page):
    for language, written in (("en", "1.5"), ("ru", "1,5")):
        page.goto(f"{WITH_WORKING}&lang={language}")
        page.locator(".dock [type=range]").first.fill("1.5")
        settled(page)
        expect(page.locator(".dock .slider [type=text]").first).to_have_value(written)
