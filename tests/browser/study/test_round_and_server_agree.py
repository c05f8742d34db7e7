"""The page's arithmetic alone, which is quick enough for many walks, each of them past the day's last answer."""

import json
import random
import re
from uuid import uuid4

from tests.browser.study.test_page_and_server_agree import add_cards

WALKS, STEPS = 6, 25
PROGRESS = """async ([round, actions]) => {
  const { progressOf } = await import(document.querySelector('[src*="queue.js"]').src.replace("queue", "round"));
  return progressOf(round, actions, () => null, () => false);
}"""


class Walk:
    """Does each thing on the server, and notes it as the page's journal would."""

    def __init__(self, student, clock):
        self.student, self.clock = student, clock
        self.headers = {"X-CSRFToken": student.token()}
        self.reload()

    def fresh_page(self):
        html = self.student.get("/study?chapter=orbits").text
        (asked,), days = (json.loads(re.search(f'id="{name}">(.*?)<', html)[1]) for name in ("rounds", "days"))
        return days[str(asked["start"])] | asked, int(re.search(r'id="left">(\d+)', html)[1])

    def reload(self):
        self.round, self.actions = self.fresh_page()[0], []

    def send(self, method, path, body, **action):
        assert self.student.open(f"/api/v1/{path}", method=method, json=body, headers=self.headers).status_code < 300
        self.actions.append((body or {}) | action | {"at": self.clock().timestamp() * 1000})

    def step(self, rng, progress):
        roll, new_id = rng.random(), str(uuid4())
        queue, checks, steps = progress["queue"], progress["checks"], progress["steps"]
        if roll < 0.15:
            self.reload()
        elif steps and (roll < 0.3 or not (queue or checks)):
            card, review = steps[-1]["card"], steps[-1].get("review")
            if review:
                self.send("DELETE", f"reviews/{review}", None, kind="undo", review=review)
            else:
                self.send("PATCH", f"marks/{card}", {"suspended": False}, kind="restore", card=card)
        elif checks and (roll < 0.6 or not queue):
            check = {name: checks[0][name] for name in ("card", "name", "reason", "review")}
            body = check | {"id": new_id, "answer": 0, "version": "earlier", "right": rng.random() < 0.5}
            self.send("POST", "check-answers", body, kind="check", review=new_id, grade=check["review"])
        elif queue and roll > 0.95:
            card = queue[0]["id"]
            self.send("PATCH", f"marks/{card}", {"suspended": True}, kind="suspend", card=card)
        elif queue:
            card = queue[0]["id"]
            keys = list(self.round["leads"].get(card, {"points": {}})["points"])
            missed = rng.sample(keys, min(rng.choice([0, 0, 1, 2]), len(keys)))
            body = {"id": new_id, "card": card, "rating": rng.choice([1, 1, 2, 3]), "missed_points": missed}
            self.send("POST", "reviews", body, kind="grade", review=new_id)


def test_what_is_left_is_the_same_up_to_a_plans_last_answer(page, sign_up, signed_in, content, resync, spot, clock):
    add_cards(content, resync, spot)
    sign_up(page)
    for seed in range(WALKS):
        student, rng = signed_in(f"walker{seed}"), random.Random(seed)
        exam_date = rng.choice(["2030-03-05", "2030-03-07", "2030-03-09"])
        student.submit("/exam/plan", exam_date=exam_date, minutes=2 + seed % 5, chapter="orbits")
        walk = Walk(student, clock)
        for _ in range(STEPS):
            progress = page.evaluate(PROGRESS, [walk.round, walk.actions])
            assert len(progress["queue"]) + len(progress["checks"]) == walk.fresh_page()[1], (seed, walk.actions)
            walk.step(rng, progress)
