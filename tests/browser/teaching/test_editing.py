from io import BytesIO

from PIL import Image
from playwright.sync_api import expect

from tests.editing import Editor
from tests.fixtures import PASSWORD

ADDRESS = "teach/edit/cards/seasons"


def enter(page, username):
    page.goto(f"login?next=/{ADDRESS}")
    page.fill("#username", username)
    page.fill("#password", PASSWORD)
    page.press("#password", "Enter")
    page.wait_for_selector(".numbered")


def retype(page, old, new):
    page.fill("#text", page.input_value("#text").replace(old, new))


def save(page):
    page.get_by_role("button", name="Save").click()


def test_a_draft_outlasts_no_signal_a_reload_and_an_ended_sign_in_and_is_only_its_authors(phone, instructor, signed_in):
    signed_in("colleague", instructor=True)
    enter(phone, "instructor")
    phone.wait_for_load_state("networkidle")
    phone.context.set_offline(True)
    retype(phone, "tilted", "inclined")
    save(phone)
    expect(phone.get_by_text("The server does not answer. Save again")).to_be_visible()
    phone.context.set_offline(False)
    phone.reload()
    expect(phone.get_by_text("Your unsaved draft is back.")).to_be_visible()

    phone.goto("settings")
    phone.once("dialog", lambda dialog: dialog.dismiss())
    with phone.expect_event("dialog", lambda dialog: "What causes the seasons?" in dialog.message):
        phone.get_by_role("button", name="Sign out").click()
    phone.get_by_role("link", name="What causes the seasons?").click()
    expect(phone.get_by_text("Your unsaved draft is back.")).to_be_visible()

    phone.context.clear_cookies()
    save(phone)
    expect(phone.get_by_text("Your sign-in has ended.")).to_be_visible()
    other_tab = phone.context.new_page()
    enter(other_tab, "colleague")
    assert "inclined" not in other_tab.input_value("#text")
    with phone.expect_response("**/api/v1/session"):
        save(phone)
    expect(phone.get_by_role("button", name="Save")).to_be_enabled()
    assert "tilted" in instructor.get("/cards/seasons").text

    phone.context.clear_cookies()
    enter(other_tab, "instructor")
    assert "inclined" in other_tab.input_value("#text")
    save(phone)
    expect(phone.get_by_text("Saved. Students see it now.")).to_be_visible()
    expect(phone.locator("article")).to_contain_text("inclined")
    phone.get_by_role("link", name="Edit").click()
    phone.wait_for_selector(".numbered")
    expect(phone.locator("#restored")).to_be_hidden()


def test_faults_a_photograph_and_a_colleagues_clash_as_they_are_met(page, instructor):
    enter(page, "instructor")
    retype(page, "the Sun", r"$\sun$")
    expect(page.locator(".lined .faulty")).to_contain_text("The axis")
    page.get_by_role("link", name="Line 7").click()
    page.keyboard.type(" So.")
    retype(page, r"\sun", "S")
    expect(page.locator("#preview")).to_contain_text("through the year. So.")

    photo = BytesIO()
    Image.new("RGB", (3200, 800)).save(photo, "JPEG")
    page.set_input_files("#picture", {"name": "board.jpg", "mimeType": "image/jpeg", "buffer": photo.getvalue()})
    expect(page.locator("#preview img")).to_have_js_property("naturalWidth", 1600)

    Editor(instructor, "cards/seasons").replace("tilted", "inclined").replace("causes", "makes").save()
    save(page)
    expect(page.locator("#problem")).to_contain_text("Not saved yet")
    page.reload()
    expect(page.locator(".clash")).to_contain_text("inclined")
    page.get_by_label("Keep my text in these places").check()
    save(page)
    expect(page.locator("h1")).to_have_text("What makes the seasons?")
    expect(page.locator("article")).to_contain_text("tilted")
    expect(page.locator("article img")).to_have_count(1)
