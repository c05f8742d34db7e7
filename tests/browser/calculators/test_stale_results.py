"""Numbers that no longer match the form cannot be read."""

import pytest
from playwright.sync_api import expect

from tests.browser.calculators.actions import UPDATES, settled

SLIDE_AND_WATCH = """async () => {
  const form = document.querySelector("form.calculator");
  const slider = form.querySelector("[data-field=statistic] [type=range]");
  let wasHidden = false;
  form.addEventListener("stale", () => (wasHidden = true));
  for (let step = 1; step <= 30; step++) {
    slider.value = step / 10;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise((resume) => setTimeout(resume, 50));
  }
  return wasHidden;
}"""
P_VALUE_AT_3 = "0.007076"  # two-sided, Student's distribution with 20 degrees of freedom


@pytest.fixture
def statistic(page):
    page.goto("calc/distribution?family=t&df=20&alternative=two-sided")
    return page.locator("[name=statistic]")


def test_a_reason_unfolds_beside_its_field_and_the_old_numbers_go(phone):
    phone.goto("calc/ols")
    phone.locator("[name=alpha]").evaluate(
        """box => {
          box.value = "7";
          box.dispatchEvent(new Event("input", { bubbles: true }));
        }"""
    )
    expect(phone.locator("[data-field=alpha] + .reason")).to_be_in_viewport(ratio=1)
    expect(phone.locator(".results :is(.values, .conclusion)")).to_have_count(0)

    phone.fill("[name=alpha]", "0.1")
    expect(phone.locator(".reason")).to_have_count(0)
    expect(phone.locator(".results .values").first).to_be_visible()


def test_a_slow_update_hides_the_results_until_it_comes(page, statistic):
    held = []
    page.route(UPDATES, lambda route: held.append(route))
    statistic.fill("3")
    expect(page.locator(".results")).to_be_hidden()
    expect(page.locator(".live-status")).to_have_text("Calculating…")
    held[0].continue_()
    expect(page.get_by_text(P_VALUE_AT_3).first).to_be_visible()


def test_a_reply_that_comes_in_the_middle_of_a_press_does_not_lose_it(page, statistic):
    held = []
    page.route(UPDATES, lambda route: held.append(route), times=1)
    statistic.fill("3")
    expect(page.locator(".live-status")).to_have_text("Calculating…")
    reply = held[0].fetch()
    page.hover("[data-section=share] > summary")
    page.mouse.down()
    with page.expect_event("requestfinished"):
        held[0].fulfill(response=reply)
    page.evaluate("new Promise(requestAnimationFrame)")
    page.mouse.up()

    expect(page.locator("[data-section=share] .files")).to_be_visible()


def test_a_refused_update_hides_the_results_and_can_be_tried_again(page, statistic):
    page.route(UPDATES, lambda route: route.fulfill(status=500, body="<h1>Error</h1><p>Our fault.</p>"), times=1)
    statistic.fill("3")
    expect(page.locator(".live-status")).to_have_text("Our fault.")
    expect(page.locator(".results")).to_be_hidden()
    page.click(".veil button")
    expect(page.locator(".results")).to_contain_text(P_VALUE_AT_3)


def test_the_last_value_is_calculated_even_if_the_server_calls_it_replaced(page, statistic):
    ids = []
    page.on("request", lambda request: request.method == "POST" and ids.append(request.headers["x-page-id"]))
    page.route(UPDATES, lambda route: route.fulfill(status=409, body="replaced"), times=2)
    statistic.fill("3")
    expect(page.locator(".results")).to_contain_text(P_VALUE_AT_3)
    assert len(ids) == 3
    assert len(set(ids)) == 1

    page.reload()
    statistic.fill("2")
    settled(page)
    assert len(set(ids)) == 2


def test_a_moving_slider_does_not_flicker_and_ends_on_its_last_position(page, statistic):
    # The reply is ready-made, so that a busy machine cannot make it late.
    with page.expect_response(UPDATES) as first:
        statistic.fill("1")
    reply = first.value.text()
    settled(page)
    sent = []
    page.route(UPDATES, lambda route: (sent.append(route.request.post_data), route.fulfill(body=reply)))

    assert page.evaluate(SLIDE_AND_WATCH) is False
    settled(page)
    assert 'name="statistic"\r\n\r\n3\r\n' in sent[-1]
