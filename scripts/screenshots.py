"""`python -m scripts.screenshots` takes the README's pictures, of a student with five simulated days behind them."""

import random
import tempfile
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from scripts.browser import PHONE, answer_for_cdn, launch
from scripts.servers import HOST, ROOT, Visitor, free_port, statcards_server

FOLDER = ROOT / "docs" / "pictures"
PASSWORD = "correct horse"


def study_for_days(student: Visitor, cards: list[str]) -> None:
    rng = random.Random(1)
    for day in range(5):
        at = datetime.now(UTC) - timedelta(5 - day)
        for card in cards[16 * day : 16 * day + 16] + rng.sample(cards[: 16 * day], min(16 * day, 20)):
            grade = {"id": str(uuid.uuid4()), "card": card, "rating": rng.choice([1, 2, 3, 3, 4]), "at": at.isoformat()}
            student.call("POST", "/api/v1/reviews", grade)


def save(page: Page, name: str) -> None:
    page.wait_for_load_state("networkidle")
    page.wait_for_timeout(500)
    page.screenshot(path=FOLDER / f"{name}.png")


port = free_port()
with tempfile.TemporaryDirectory() as name, statcards_server(port, Path(name, "data")), sync_playwright() as playwright:
    context = launch(playwright).new_context(base_url=f"http://{HOST}:{port}", device_scale_factor=1.5, **PHONE)
    answer_for_cdn(context)
    page = context.new_page()
    cards = [card["id"] for card in page.request.get("api/v1/cards").json()["cards"]]
    study_for_days(Visitor(port).sign_up("student", PASSWORD), cards)
    page.goto("login")
    page.fill("#username", "student")
    page.fill("#password", PASSWORD)
    page.press("#password", "Enter")
    page.goto("exam/plan")
    page.fill("#exam_date", f"{datetime.now(UTC) + timedelta(12):%Y-%m-%d}")
    page.press("#exam_date", "Enter")
    save(page, "exam")
    page.goto("study?lang=ru&chapter=inference&first=slope-standard-error&more=100")
    page.click(".reveal > summary")
    save(page, "study")
    page = context.new_page()  # with no way back to Study
    page.goto("calc/ols?card=slope-standard-error")
    save(page, "calculator")
