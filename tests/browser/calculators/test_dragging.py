"""A point moves only when it is meant to, as far as it is meant to, and says that it has."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.calculators.actions import is_kept, settled, snapshot, start_with


def centre(handle):
    handle.evaluate("point => point.scrollIntoView({ block: 'center' })")
    box = handle.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def moves(page):
    settled(page)
    return json.loads(page.input_value("[name=moved]") or "[]")


def drag(page, start, right, down):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + right, start[1] + down, steps=4)
    page.mouse.up()


def swipe(phone, start, down, hold):
    screen = phone.context.new_cdp_session(phone)

    def touch(kind, *heights):
        points = [{"x": start[0], "y": start[1] + height} for height in heights]
        return screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", 0)
    if hold:
        expect(phone.locator(".handle.held")).to_have_count(1)
    for step in range(1, 4):
        touch("touchMove", down * step / 3)
        settled(phone)
    touch("touchEnd")


def test_a_swipe_from_a_point_scrolls_and_a_hold_moves_it(phone):
    start_with(phone, "ols")
    start = centre(phone.locator(".handle").nth(2))
    top = phone.evaluate("scrollY")
    swipe(phone, start, -90, hold=False)
    assert phone.evaluate("scrollY") > top
    assert moves(phone) == []

    phone.reload()
    settled(phone)
    start = centre(phone.locator(".handle").nth(2))
    top = phone.evaluate("scrollY")
    swipe(phone, start, -45, hold=True)
    assert [move[:2] for move in moves(phone)] == [[2, "a"]]
    assert phone.evaluate("scrollY") == top


@pytest.mark.bundled_course
def test_a_vertical_drag_from_a_points_edge_moves_only_y_and_only_that_far(page):
    page.goto("calc/ols?card=matrix-ols")
    point = page.locator(".handle").nth(2)
    x, y = centre(point)
    page.mouse.click(x + 9, y + 9)
    assert moves(page) == []

    page.mouse.move(x + 9, y + 9)
    page.mouse.down()
    page.mouse.move(x + 15, y - 31, steps=4)
    settled(page)
    assert point.evaluate("point => point.getScreenCTM().f") == pytest.approx(y - 40, abs=3)
    page.mouse.up()
    assert [move[:2] for move in moves(page)] == [[2, "revenue"]]


def test_the_nearer_of_two_points_moves_is_marked_and_can_be_put_back(page):
    start_with(page, "ols", "y;x\n10;50\n10;52\n1;0\n20;100")
    before = snapshot(page)["results"]
    drag(page, centre(page.locator(".handle").first), 0, -50)
    assert [move[:2] for move in moves(page)] == [[0, "y"]]
    expect(page.locator(".handle.moved")).to_have_attribute("data-row", "0")

    page.click("[data-section=share] > summary")
    with page.expect_popup() as opened:
        page.get_by_role("button", name="Open sections").click()
    expect(opened.value.locator(".moves")).to_contain_text("Row 1, y: 10 →")
    expect(opened.value.locator(".handle.moved")).to_have_count(1)

    page.get_by_role("button", name="Put them back").click()
    assert moves(page) == []
    page.click("[data-undo]")
    assert len(moves(page)) == 1
    page.click("[data-undo]")
    assert moves(page) == []
    is_kept(page)
    page.reload()
    assert snapshot(page)["results"] == before
