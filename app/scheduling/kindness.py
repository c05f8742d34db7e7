"""How many of their failures a student grades as passes, judged by the checks that followed a fair sample of passes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from app.scheduling.memory import Memory, Track
from app.scheduling.outlook import Floats

# Assumed, not measured: how often a check is failed on a card that is known, and how often the answer, which has just
# been read, is enough to pass it on one that was not.
SLIP, JUST_READ = 0.07, 0.15
SHARES = np.linspace(0, 0.9, 19)
CHECKS_FOR_HALF_WEIGHT = 4
FEWEST_CHECKS_TO_TELL, CLEARLY_KIND, SURE = 10, 0.15, 0.95


class Tally(NamedTuple):
    """Spot checks that were alike."""

    at_first_sight: bool
    chance: float
    right: bool
    is_recent: bool
    times: int


@dataclass(frozen=True, slots=True)
class SpotChecks:
    tallies: Sequence[Tally] = ()

    @property
    def asked(self) -> int:
        return sum(tally.times for tally in self.tallies)

    @property
    def missed(self) -> int:
        return sum(tally.times for tally in self.tallies if not tally.right)

    @property
    def recent(self) -> "SpotChecks":
        return SpotChecks([tally for tally in self.tallies if tally.is_recent])

    def kindness(self, track: Track) -> float:
        """The share of failures that were passed. With no checks, the grades are taken at their word."""
        if not self.tallies:
            return 0.0
        return float(self._posterior(track) @ SHARES) * self.asked / (self.asked + CHECKS_FOR_HALF_WEIGHT)

    def show_kindness(self, memories: Collection[Memory]) -> bool:
        """Whether slips and bad luck can hardly explain the misses."""
        if self.asked < FEWEST_CHECKS_TO_TELL:
            return False
        return bool(self._posterior(Track.of(memories))[SHARES >= CLEARLY_KIND].sum() >= SURE)

    def _posterior(self, track: Track) -> Floats:
        """Of each share. Far more cards are failed at first sight than later, so the two are weighed apart."""
        cards, reviews, lapses, _, failed_at_first_sight = track
        at_first_sight, chance, right, _, times = np.array(list(zip(*self.tallies, strict=True)), float)
        admitted = np.array([(lapses + 1) / (reviews + 10), (failed_at_first_sight + 2) / (cards + 4)])
        odds = admitted / np.maximum(1 - admitted, 0.01)
        false_passes = np.minimum(odds[:, None] * (SHARES / (1 - SHARES)), 0.95)
        unguessed = false_passes * (1 - JUST_READ) + (1 - false_passes) * SLIP
        miss = unguessed[at_first_sight.astype(int)] * (1 - chance)[:, None]
        log_likelihood = times @ np.log(np.where(right[:, None], 1 - miss, miss))
        weights = np.exp(log_likelihood - log_likelihood.max())
        return weights / weights.sum()
