"""A simulation: how much is forgotten on exam day, at equal effort, by students whose memory is not the model's."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import timedelta

import fsrs
import numpy as np

from app.scheduling.memory import AGAIN, Answer, Memory, after
from app.scheduling.queue import ASK_AGAIN_AFTER, Queue, Sitting, daily_queue, planned_queue
from benchmarks.harness import Row
from benchmarks.readiness import readiness_rows
from benchmarks.students import CARDS, START, Student, noon

HORIZONS = (3, 7, 14, 30, 90)
EFFORTS = (30, 60, 100)
STUDENTS = range(100, 112)
NEW_PER_DAY = 20


Policy = Callable[[Sitting, int, int, int], Queue]


def exam_plan(sitting: Sitting, days_left: int, horizon: int, effort: int) -> Queue:
    return planned_queue(sitting, days_left, effort)


def one_step(sitting: Sitting, days_left: int, horizon: int, effort: int) -> Queue:
    return daily_queue(sitting, NEW_PER_DAY)


def expert(sitting: Sitting, days_left: int, horizon: int, effort: int) -> Queue:
    """New cards spread over the first half of the time, then whatever would be weakest on the day."""
    seen, exam = sitting.seen, sitting.today + timedelta(days_left)
    unseen = [card for card in sitting.cards if card not in seen]
    quota = math.ceil(len(unseen) / max(1, days_left - horizon // 2))
    return Queue(unseen[:quota] + sorted(seen, key=lambda card: seen[card].recall(exam)) + unseen[quota:])


def follow(policy: Policy, horizon: int, effort: int, student: Student) -> float:
    """The share forgotten on the day."""
    exam, course = START + timedelta(horizon), list(map(str, range(CARDS)))
    memories: dict[str, Memory] = {}
    for today in (START + timedelta(offset) for offset in range(horizon)):
        queue = policy(Sitting(course, memories, today), (exam - today).days, horizon, effort)
        cards = list(queue.cards)
        for answers_left in reversed(range(effort)):
            if not cards:
                break
            card = cards.pop(0)
            rating = student.answer(int(card), today)
            memories[card] = after(memories.get(card), Answer(today, rating))
            if rating == AGAIN and queue.repeats_failures:
                cards.insert(min(ASK_AGAIN_AFTER, answers_left - 1), card)
    return student.forgotten(exam)


def anki(horizon: int, effort: int, seed: int) -> float:
    """The library's scheduler with Anki's defaults: steps of 1 and 10 minutes, 90% retention, due cards first."""
    student, scheduler = Student(seed), fsrs.Scheduler(enable_fuzzing=False)
    cards = [fsrs.Card(number, due=noon(START)) for number in range(CARDS)]
    for today in (START + timedelta(offset) for offset in range(horizon)):
        due = sorted((card for card in cards if card.last_review and card.due.date() <= today), key=lambda c: c.due)
        queue = [card.card_id for card in due + [card for card in cards if not card.last_review][:NEW_PER_DAY]]
        for _ in range(effort):
            if not queue:
                break
            card = queue.pop(0)
            cards[card], _ = scheduler.review_card(cards[card], fsrs.Rating(student.answer(card, today)), noon(today))
            if cards[card].due.date() == today:
                queue.insert(ASK_AGAIN_AFTER, card)
    return student.forgotten(START + timedelta(horizon))


def scenario(horizon: int, effort: int) -> np.ndarray:
    runs = [
        [
            follow(exam_plan, horizon, effort, Student(seed)),
            anki(horizon, effort, seed),
            follow(one_step, horizon, effort, Student(seed)),
            follow(expert, horizon, effort, Student(seed)),
        ]
        for seed in STUDENTS
    ]
    return np.array(runs)


def run() -> Iterator[Row]:
    cases = [(horizon, effort) for horizon in HORIZONS for effort in EFFORTS]
    with ProcessPoolExecutor(2) as pool:
        runs = np.array(list(pool.map(scenario, *zip(*cases, strict=True))))
    ours, of_anki, of_one_step, of_expert = runs.mean(axis=1).T
    for case, (horizon, effort) in enumerate(cases):
        peers = f"Anki {of_anki[case]:.1%}, one-step FSRS {of_one_step[case]:.1%}, expert {of_expert[case]:.1%}"
        ratio = ours[case] / of_anki[case]
        work = f"Forgotten after {horizon} days of {effort} answers"
        yield Row(work, f"{ours[case]:.1%}", peers, f"{ratio:.2f}x Anki", "0.45x", ratio <= 0.45)
    for name, peer, goal in (("Anki", of_anki, 0.45), ("one-step FSRS", of_one_step, None), ("expert", of_expert, 1)):
        ratio = float(np.mean(ours / peer))
        yield Row("Mean of the ratios", "", name, f"{ratio:.2f}x", f"{goal}x" if goal else "", goal and ratio <= goal)
    yield from readiness_rows()
