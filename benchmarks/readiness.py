"""A simulation: what checks cost, and how true the forecast is for students who pass some of their failures."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from itertools import product
from typing import NamedTuple

import numpy as np

from app.scheduling.calibration import Calibration
from app.scheduling.kindness import SpotChecks, Tally
from app.scheduling.memory import AGAIN, GOOD, HARD, Answer, Memory, after
from app.scheduling.outlook import Deck
from app.scheduling.queue import ASK_AGAIN_AFTER, Sitting, planned_queue
from app.scheduling.spot_checks import spot_check
from benchmarks.harness import Row
from benchmarks.students import CARDS, HARD_MATERIAL, SAME_DAY_CHANCE, START, USUAL, Student

DAYS, EFFORT = 14, 50
STUDENTS = range(1000, 1060)  # none of those that the forecast was fitted on
MATERIALS = {"usual": USUAL, "hard": HARD_MATERIAL}
KINDNESS = (0, 0.3, 0.6)
COST_OF_A_CHECK = 0.5  # in cards
CHANCES = (0, 0.25, 0.25, 0.25, 0.25, 1 / 3, 1 / 3)
COURSE = list(map(str, range(CARDS)))


class Outcome(NamedTuple):
    true: float
    forecast: float
    by_grades_alone: float
    is_told: bool


class Term:
    """One student follows the plan. A check teaches them nothing, so it is only a cost."""

    def __init__(self, seed: int, ease: float, kindness: float, cost: float | None) -> None:
        """`cost` is None for a course with no checks."""
        self.seed, self.student, self.kindness, self.cost = seed, Student(seed, ease), kindness, cost
        self.rng = np.random.default_rng([seed, 1])
        self.slip, self.just_read = self.rng.lognormal(np.log(0.07), 0.5), self.rng.uniform(0, 0.3)
        self.points = self.rng.choice([2, 3, 4], CARDS, p=[0.3, 0.6, 0.1]).tolist()
        self.memories: dict[str, Memory] = {}
        self.tallies: list[Tally] = []

    def outcome(self) -> Outcome:
        exam = START + timedelta(DAYS)
        for offset in range(DAYS):
            self.study(START + timedelta(offset), DAYS - offset)
        plain = Deck.of([self.memories.get(card) for card in COURSE], exam).recall_in(0)
        checks, memories = SpotChecks(self.tallies), self.memories.values()
        forecasts = (1 - Calibration.of(memories, used)(plain).mean() for used in (checks, SpotChecks()))
        return Outcome(self.student.forgotten(exam), *forecasts, checks.show_kindness(memories))

    def study(self, today: date, days_left: int) -> None:
        queue = planned_queue(Sitting(COURSE, self.memories, today), days_left, EFFORT)
        cards, left = list(queue.cards), float(EFFORT)
        while cards and left > 0:
            card = cards.pop(0)
            before = self.memories.get(card)
            truth = self.student.answer(int(card), today)
            rating = GOOD if truth == AGAIN and self.rng.random() < self.kindness else truth
            self.memories[card] = after(before, Answer(today, rating))
            checks = self.checks(card, before, today, truth, rating) if self.cost else []
            left -= 1 + len(checks) * (self.cost or 0)
            if not all(checks):
                self.memories[card] = after(self.memories[card], Answer(today, AGAIN, failed_check=True))
            if not all(checks) or (rating == AGAIN and not checks and queue.repeats_failures):
                cards.insert(max(min(ASK_AGAIN_AFTER, int(left) - 1), 0), card)

    def checks(self, card: str, before: Memory | None, today: date, truth: int, rating: int) -> list[bool]:
        """Whether each check that the grade leads to is passed."""
        points = self.points[int(card)]
        if rating == AGAIN:
            missed = self.rng.integers((points + 1) // 2, points + 1)
        else:
            missed = rating == HARD and points > 2 and self.rng.random() < 0.5
        passed = [self.passes(SAME_DAY_CHANCE, self.rng.choice(CHANCES)) for _ in range(missed)]
        is_first_today = not before or before.last_day < today
        if rating != AGAIN and is_first_today and spot_check(self.seed, card, today, ["any"]):
            chance = self.rng.choice(CHANCES)
            passed.append(self.passes(self.just_read if truth == AGAIN else 1 - self.slip, chance))
            self.tallies.append(Tally(not before, chance, passed[-1], is_recent=True, times=1))
        return passed

    def passes(self, knows: float, guesses: float) -> bool:
        return bool(self.rng.random() < knows or self.rng.random() < guesses)


def mean_outcome(ease: float, kindness: float, cost: float | None) -> Outcome:
    return Outcome(*np.mean([Term(seed, ease, kindness, cost).outcome() for seed in STUDENTS], axis=0))


def readiness_rows() -> Iterator[Row]:
    cases = [(ease, kindness, COST_OF_A_CHECK) for ease, kindness in product(MATERIALS.values(), KINDNESS)]
    cases += [(ease, 0, cost) for ease, cost in product(MATERIALS.values(), (None, 1))]
    with ProcessPoolExecutor(2) as pool:
        found = dict(zip(cases, pool.map(mean_outcome, *zip(*cases, strict=True)), strict=True))
    for (name, ease), kindness in product(MATERIALS.items(), KINDNESS):
        outcome = found[ease, kindness, COST_OF_A_CHECK]
        work = f"Forecast of the forgotten share: {name} material, {kindness:.0%} of failures passed"
        beside = f"true {outcome.true:.1%}, by grades alone {outcome.by_grades_alone:.1%}"
        beside += f"; {outcome.is_told:.0%} are told that they grade kindly"
        error = 100 * (outcome.forecast - outcome.true)
        yield Row(work, f"{outcome.forecast:.1%}", beside, f"{error:+.1f} points", "3 points", abs(error) <= 3)
    for (name, ease), cost in product(MATERIALS.items(), (COST_OF_A_CHECK, 1)):
        ours, without = found[ease, 0, cost].true, found[ease, 0, None].true
        work = f"Forgotten by an honest student: {name} material, a check costing {cost:g} of a card"
        yield Row(
            work, f"{ours:.1%}", f"no checks {without:.1%}", f"{ours / without:.2f}x", "1.1x", ours <= 1.1 * without
        )
