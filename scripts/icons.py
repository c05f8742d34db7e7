"""`python -m scripts.icons` draws static/icon.svg as the PNG files that phones want for a home screen."""

from playwright.sync_api import sync_playwright

from app.paths import STATIC
from app.web.study.offline import ICON_SIZES
from scripts.browser import launch

# A phone crops the icon to its own shape, so the drawing keeps to the middle of a full square.
PAGE = '<body style="margin:0;padding:12%;overflow:hidden;background:#1d5c96">' + (STATIC / "icon.svg").read_text()

with sync_playwright() as playwright:
    browser = launch(playwright)
    for size in ICON_SIZES:
        page = browser.new_page(viewport={"width": size, "height": size})
        page.set_content(PAGE)
        page.screenshot(path=STATIC / f"icon-{size}.png")
