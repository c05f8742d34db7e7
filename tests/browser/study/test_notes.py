"""Notes and signing out, where another tab or device has got there first."""

from playwright.sync_api import expect


def test_a_note_that_merging_makes_too_long_is_kept_in_view_until_it_is_discarded(page, sign_up, laptop):
    sign_up(page).goto("cards/kepler", wait_until="networkidle")
    for letter in "abcd":
        laptop().api("PATCH", "marks/kepler", {"note": letter * 4999, "note_was": ""})
    page.get_by_text("Your private note").click()
    kept = page.locator("#refused-notes textarea")

    for text in ("equal areas", "equal areas in equal times"):
        page.locator("[data-note]").fill(text)
        expect(kept).to_have_value(text)
    page.goto("exam")
    page.locator("#refused-notes").get_by_role("link").click()
    page.wait_for_url("**/cards/kepler")
    expect(kept).to_have_value("equal areas in equal times")
    expect(page.locator("#refused-notes")).to_contain_text("At most 20 000 characters")

    page.get_by_role("button", name="Discard this text").click()
    expect(kept).to_have_count(0)
    assert "equal areas" not in page.evaluate("JSON.stringify(localStorage)")


def test_two_tabs_write_one_line_of_a_note_and_either_signs_out(page, sign_up, laptop):
    sign_up(page).goto("cards/kepler", wait_until="networkidle")
    other = page.context.new_page()
    other.goto("cards/kepler", wait_until="networkidle")
    page.get_by_text("Your private note").click()

    with page.expect_request("**/marks/kepler") as first:
        page.get_by_role("textbox").fill("equal")
    expect(other.get_by_role("textbox")).to_have_value("equal")
    with other.expect_response(lambda reply: "areas" in (reply.request.post_data or "")):
        other.get_by_role("textbox").fill("equal areas")
    sent_again = laptop().api("PATCH", "marks/kepler", first.value.post_data_json)
    assert sent_again.json["note"] == "equal areas"

    for tab in (page, other):
        tab.goto("settings", wait_until="networkidle")
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()
    sign_up(page, "neighbour")
    other.get_by_role("button", name="Sign out").click()
    expect(other.get_by_role("link", name="Sign in")).to_be_visible()
