"""A simulation: how much is forgotten on exam day, at equal effort, by students whose memory is not the model's."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, date, datetime, time, timedelta

import fsrs
import numpy as np
from fsrs.scheduler import DEFAULT_PARAMETERS, LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS

from app.scheduling.calibration import Calibration
from app.scheduling.memory import AGAIN, EASY, GOOD, HARD, Answer, Memory, after
from app.scheduling.outlook import Deck
from app.scheduling.queue import ASK_AGAIN_AFTER, Queue, Sitting, daily_queue, planned_queue
from benchmarks.harness import Row

CARDS = 141
HORIZONS = (3, 7, 14, 30, 90)
EFFORTS = (30, 60, 100)
STUDENTS = range(100, 112)
START = date(2030, 1, 1)
NEW_PER_DAY = 20
SAME_DAY_CHANCE = 0.85


def noon(day: date) -> datetime:
    return datetime.combine(day, time(12), UTC)


class Student:
    """FSRS with each parameter off by about 15%, and cards whose hidden ease scales every gain in stability."""

    def __init__(self, seed: int, mean_ease: float = 0.8) -> None:
        self.rng = np.random.default_rng(seed)
        perturbed = np.multiply(DEFAULT_PARAMETERS, self.rng.lognormal(0, 0.15, len(DEFAULT_PARAMETERS)))
        parameters = np.clip(perturbed, LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS).tolist()
        self.model = fsrs.Scheduler(parameters, learning_steps=(), relearning_steps=(), enable_fuzzing=False)
        self.ease = self.rng.lognormal(math.log(mean_ease), 0.5, CARDS).tolist()
        self.cards = [fsrs.Card(number, due=noon(START)) for number in range(CARDS)]

    def recall(self, card: int, day: date) -> float:
        return self.model.get_card_retrievability(self.cards[card], noon(day))

    def answer(self, card: int, day: date) -> int:
        before, ease = self.cards[card], self.ease[card]
        chance = ease / (1 + ease) if before.stability is None else self.recall(card, day)
        known, manner = self.rng.random(2)
        known = known < (SAME_DAY_CHANCE if before.last_review == noon(day) else chance)
        rating = AGAIN if not known else HARD if manner < 0.15 else EASY if manner > 0.92 else GOOD
        self.cards[card], _ = self.model.review_card(before, fsrs.Rating(rating), noon(day))
        old, new = before.stability or 0, self.cards[card].stability or 0
        self.cards[card].stability = old + ease * (new - old) if new > old else new
        return rating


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


def follow(policy: Policy, horizon: int, effort: int, student: Student) -> list[float]:
    """The share truly forgotten, the model's forecast of it, and that forecast corrected."""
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
    forecast = Deck.of([memories.get(card) for card in course], exam).recall_in(0)
    return [forgotten(student, exam), 1 - forecast.mean(), 1 - Calibration.of(memories.values())(forecast).mean()]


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
    return forgotten(student, START + timedelta(horizon))


def forgotten(student: Student, day: date) -> float:
    return 1 - float(np.mean([student.recall(card, day) for card in range(CARDS)]))


def scenario(horizon: int, effort: int) -> np.ndarray:
    runs = [
        [
            *follow(exam_plan, horizon, effort, Student(seed)),
            anki(horizon, effort, seed),
            follow(one_step, horizon, effort, Student(seed))[0],
            follow(expert, horizon, effort, Student(seed))[0],
        ]
        for seed in STUDENTS
    ]
    return np.array(runs)


def run() -> Iterator[Row]:
    cases = [(horizon, effort) for horizon in HORIZONS for effort in EFFORTS]
    with ProcessPoolExecutor(2) as pool:
        runs = np.array(list(pool.map(scenario, *zip(*cases, strict=True))))
    ours, _, _, of_anki, of_one_step, of_expert = runs.mean(axis=1).T
    for case, (horizon, effort) in enumerate(cases):
        peers = f"Anki {of_anki[case]:.1%}, one-step FSRS {of_one_step[case]:.1%}, expert {of_expert[case]:.1%}"
        ratio = ours[case] / of_anki[case]
        work = f"Forgotten after {horizon} days of {effort} answers"
        yield Row(work, f"{ours[case]:.1%}", peers, f"{ratio:.2f}x Anki", "0.45x", ratio <= 0.45)
    for name, peer, goal in (("Anki", of_anki, 0.45), ("one-step FSRS", of_one_step, None), ("expert", of_expert, 1)):
        ratio = float(np.mean(ours / peer))
        yield Row("Mean of the ratios", "", name, f"{ratio:.2f}x", f"{goal}x" if goal else "", goal and ratio <= goal)
    for name, ease in (("usual", 0.8), ("hard", 0.25)):
        true, plain, corrected = np.mean([follow(exam_plan, 21, 50, Student(seed, ease)) for seed in STUDENTS], axis=0)
        work = f"Forecast of the forgotten share, {name} material"
        yield Row(work, f"{corrected:.1%}", f"true {true:.1%}, uncorrected {plain:.1%}")
