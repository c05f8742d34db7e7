"""Chromium that reaches only loopback, with the CDN's address answered from the npm package."""

import shutil
from pathlib import Path

from playwright.sync_api import Browser, BrowserContext, Playwright, Route

from app.settings import KATEX_CDN

NODE_MODULES = Path(__file__).parents[1] / "node_modules"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
# A name that reaches loopback but, unlike it, is not a secure context: what a site on plain HTTP gets.
PLAIN_HOST = "statcards.test"
# The first is Chromium without a window's machinery, which opens a page in far less time.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--font-render-hinting=none",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, PROGRAMS)), None)


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=find_chromium(), args=ARGUMENTS)


def answer_for_cdn(context: BrowserContext, reachable: bool = True) -> None:
    def answer(route: Route) -> None:
        file = NODE_MODULES / "katex/dist" / route.request.url.removeprefix(f"{KATEX_CDN}/")
        if reachable and file.exists():
            route.fulfill(path=file, headers={"Access-Control-Allow-Origin": "*"})
        else:
            route.abort()

    context.route(f"{KATEX_CDN}/**", answer)
