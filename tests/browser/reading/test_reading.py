import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("script", [True, False])
def test_answers_open_one_by_one_or_all_at_once(open_page, script):
    page = open_page(java_script_enabled=script)
    page.goto("cards")
    shown = page.locator(".listed > .prose").locator("visible=true")
    expect(shown).to_have_count(0)

    page.get_by_text("What causes the seasons?").click()
    expect(shown).to_have_count(1)
    page.get_by_role("link", name="Show answers").click()
    expect(shown).to_have_count(3)
    page.get_by_role("link", name="Hide answers").click()
    expect(shown).to_have_count(0)


def test_an_answer_that_could_not_be_fetched_says_so_and_comes_at_the_next_try(page):
    page.route("**/cards?answers*", lambda route: route.abort())
    page.goto("cards")
    question = page.get_by_text("What causes the seasons?")

    question.click()
    expect(page.get_by_role("alert")).to_contain_text("did not load")
    page.unroute("**/cards?answers*")
    question.dblclick()

    expect(page.locator(".listed[open] > .prose")).to_contain_text("tilted")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_stalled_answer_is_given_up_and_comes_with_the_signal(page):
    page.route("**/cards?answers*", lambda route: None)
    with page.expect_request("**/cards?answers*"):
        page.goto("cards")
    page.get_by_text("What causes the seasons?").click()

    page.clock.fast_forward(21_000)
    expect(page.get_by_role("alert")).to_contain_text("did not load")
    page.route("**/cards?answers*", lambda route: route.continue_())
    page.evaluate("dispatchEvent(new Event('online'))")

    expect(page.locator(".listed[open] > .prose")).to_contain_text("tilted")


def test_a_card_that_has_gone_since_the_list_came_is_not_blamed_on_the_connection(page, content, resync):
    page.route("**/cards?answers*", lambda route: route.abort())
    page.goto("cards")
    question = page.get_by_text("depend on the orbit?")
    question.click()
    expect(page.get_by_role("alert")).to_contain_text("did not load")
    for name in ("2-orbits/kepler.md", "glossary.md"):
        (content / name).unlink()
    resync()
    page.unroute("**/cards?answers*")

    question.dblclick()

    expect(page.get_by_role("alert")).to_contain_text("Reload it")


def test_a_reader_jumps_by_number_and_switches_language_in_place(open_page):
    page = open_page(locale="ru-RU")
    page.goto("cards")

    page.get_by_label("Номер вопроса").fill("1")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Почему у Луны есть фазы?")
    page.get_by_role("link", name="EN", exact=True).click()

    expect(page.locator("h1")).to_have_text("Why does the Moon have phases?")


@pytest.mark.bundled_course
def test_the_print_buttons_print_once(page):
    page.add_init_script("window.printed = 0; window.print = () => window.printed++")
    page.goto("print?chapter=basics&answers=none")
    page.locator("[data-print]").click()
    assert page.evaluate("printed") == 1
    page.get_by_label("With short answers").check()
    expect(page.locator(".sheet")).to_be_hidden()
    expect(page.locator("[data-print]")).to_be_hidden()

    page.goto("calc/ols?open=share")
    page.locator("form.calculator").evaluate("form => { form.action += '/report'; form.submit(); }")
    page.wait_for_url("**/report")
    page.locator("[data-print]").click()
    assert page.evaluate("printed") == 1
