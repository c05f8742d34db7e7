"""What a student does on a calculator's page, and what the page then shows."""

import numpy as np
from playwright.sync_api import Locator, Page, expect

from scripts.servers import wait_until

TABLE = "a;b;c\n1;4;9\n3;2;5\n6;8;1\n7;3;3\n9;9;8\n12;5;4"
OTHER_TABLE = "p;q\n1;2\n2;5\n3;5\n4;9"
UPDATES = "**/update?*"
IS_KEPT = """async () => {
  const { recall } = await import(document.querySelector("link[href*='memory.js']").href);
  const kept = await recall(new URLSearchParams(location.search).get("kept"));
  const { table, moved } = document.querySelector("form.calculator").elements;
  return kept?.state.table === table.value && (kept.state.fields.moved?.[0] ?? "") === moved.value;
}"""
SNAPSHOT = """() => {
  const results = document.querySelector(".results").cloneNode(true);
  for (const repeated of results.querySelectorAll(".drawn")) repeated.remove();
  const controls = document.querySelectorAll(".calculator :is(select, textarea, [type=text], :checked)[name]");
  return { results: results.textContent, form: [...controls].map(({ name, value }) => [name, value]) };
}"""


def wide_table(columns: int) -> str:
    """`v1`, `v2` and so on hold numbers, and the last column, `region`, holds two categories."""
    numbers = np.random.default_rng(5).integers(10, 99, (40, columns - 1))
    rows = [[*map(str, row), "north" if place % 2 else "south"] for place, row in enumerate(numbers)]
    return "\n".join(map(";".join, [[*(f"v{j}" for j in range(1, columns)), "region"], *rows]))


def settled(page: Page) -> None:
    expect(page.locator("form.calculator:not([aria-busy], .stale, :has([aria-busy]))")).to_have_count(1)


def open_panel(page: Page, calculator: str) -> None:
    page.goto(f"calc/{calculator}")
    page.click(".own-table > summary")


def unfold_panel(page: Page) -> None:
    """It folds by itself when a table that was brought whole has been read."""
    settled(page)
    if not page.locator(".own-table[open]").count():
        page.click(".own-table > summary")


def open_section(page: Page, name: str) -> Locator:
    fold = page.locator(f"[data-section={name}]")
    for closed in (f".question:not([open]):has([data-section={name}])", f"[data-section={name}]:not([open])"):
        settled(page)
        if page.locator(closed).count():
            page.click(f"{closed} > summary")
    return fold


def paste(page: Page, text: str) -> None:
    if not page.is_visible("[name=table]"):
        unfold_panel(page)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.press("[name=table]", "ControlOrMeta+a")
    page.press("[name=table]", "ControlOrMeta+v")


def start_with(page: Page, calculator: str, table: str = TABLE) -> None:
    open_panel(page, calculator)
    paste(page, table)
    shows(page, table)
    unfold_panel(page)


def shows(page: Page, table: str) -> None:
    """Waits until the page holds this table, with its results and an address that names it."""
    expect(page.locator("[name=table]")).to_have_value(table)
    settled(page)
    is_kept(page)


def is_kept(page: Page) -> None:
    """Waits for the browser to finish writing, which a test can outrun."""
    wait_until(lambda: page.evaluate(IS_KEPT), "the table to be kept")


def snapshot(page: Page) -> dict[str, object]:
    settled(page)
    return page.evaluate(SNAPSHOT)


def ticked(page: Page, name: str = "x") -> list[str]:
    settled(page)
    return page.locator(f"[name={name}]:checked").evaluate_all("all => all.map(box => box.value)")


def cell(page: Page, row: int, column: int) -> Locator:
    return page.get_by_label(f"Row {row}, column {column}", exact=True)
