"""Simulated students, whose memory is not the model's and whose grades may be kinder than the truth."""

import math
from datetime import UTC, date, datetime, time

import fsrs
import numpy as np
from fsrs.scheduler import DEFAULT_PARAMETERS, LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS

from app.scheduling.memory import AGAIN, EASY, GOOD, HARD

CARDS = 141
START = date(2030, 1, 1)
SAME_DAY_CHANCE = 0.85
USUAL, HARD_MATERIAL = 0.8, 0.25


def noon(day: date) -> datetime:
    return datetime.combine(day, time(12), UTC)


class Student:
    """FSRS with each parameter off by about 15%, and cards whose hidden ease scales every gain in stability."""

    def __init__(self, seed: int, mean_ease: float = USUAL) -> None:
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

    def forgotten(self, day: date) -> float:
        return 1 - float(np.mean([self.recall(card, day) for card in range(CARDS)]))
