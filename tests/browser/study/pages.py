"""Waiting for the Study page, and for its copy that is kept on the device."""

import pytest
from playwright.sync_api import expect

KEPT_PAGE = """async () => {
  await navigator.serviceWorker.ready;
  const [page, figure] = await Promise.all(
    ["study", "figures/1-sky/moon.svg"].map((address) => caches.match(address, { ignoreVary: true })));
  return page && figure && navigator.serviceWorker.controller ? page.text() : "";
}"""


def shown(page, card):
    expect(page.locator("#stage .asked")).to_have_attribute("data-card", card)


def until_kept(page, is_ready=bool):
    for _ in range(150):
        if is_ready(page.evaluate(KEPT_PAGE)):
            return
        page.wait_for_timeout(100)
    pytest.fail("the page of cards was not kept")
