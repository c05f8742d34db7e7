"""The page steps through grades and checks by itself, and must ask what the server would."""

import random
import re

import pytest

CARD = """---
id: c{n}
twins: [c{twin}]
checks: {{first: {{point: 1}}, again: {{point: 1}}, second: {{point: 2}}}}
---
# Question {n}?

/// points
- One.
- Two.
///

The answer.
""" + "".join(
    f"\n/// check | {name}\nWhich?\n\n- [x] This.\n- [ ] That.\n///\n" for name in ("first", "again", "second")
)
SENT = (
    "async () => (await import(document.querySelector('[src*=\"queue.js\"]').src.replace('queue', 'outbox'))).flush()"
)


def add_cards(content, resync, spot):
    for n in range(8):
        (content / f"2-orbits/c{n}.md").write_text(CARD.format(n=n, twin=n ^ 1))
    assert not resync().faults
    spot(c0="again", c3="again", c4="again")


def act(page, rng):
    check, roll = page.locator("#stage .quiz"), rng.random()
    if roll < 0.1:
        page.reload()
        keys = ["KeyZ"] * rng.randrange(3)
    elif roll < 0.2:
        keys = ["KeyZ"]
    elif check.count():
        keys = [rng.choice(["Digit1", "Digit2"]), "Space"]
    else:
        keys = ["Space", *rng.sample(["KeyQ", "KeyW"], rng.choice([0, 0, 1, 2])), f"Digit{rng.choice([1, 2, 3, 3])}"]
    for key in keys:
        page.keyboard.press(key)
    return keys


@pytest.mark.parametrize("has_plan", [True, False])
def test_what_is_left_is_the_same_after_each_random_step(page, sign_up, laptop, content, resync, spot, has_plan):
    add_cards(content, resync, spot)
    sign_up(page).goto("study?chapter=orbits")
    other, rng, checks_met, history = laptop(), random.Random(0), 0, []
    if has_plan:
        other.submit("/exam/plan", exam_date="2030-03-07", minutes=6, chapter="orbits")
        page.reload()

    for _ in range(30):
        history.append(act(page, rng))
        assert page.evaluate(SENT)
        html = other.get("/study?chapter=orbits").text
        left = re.search(r'id="left">(\d+)', html)[1]
        assert page.locator("#left").inner_text() == left, history
        checks_met += page.locator("#stage .quiz").count()
        if left == "0":
            break
    assert checks_met >= 3
