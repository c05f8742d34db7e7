"""Greedy choice of regressors by an information criterion. The columns of one term move together."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from app.stats.arrays import Matrix
from app.stats.lazy import lazy
from app.stats.least_squares import solve
from app.stats.ols import Criterion, Regression, fit_ols

Direction = Literal["both", "backward", "forward"]


@dataclass(frozen=True, slots=True)
class Candidate:
    """A model: the numbers of its `terms`, and the one that was added or removed to reach it."""

    terms: frozenset[int]
    changed: int | None
    k: int
    rss: float
    score: float


@dataclass(frozen=True)
class Search:
    """Among the submodels of `full`, which has an intercept. `columns[t]` are the design's columns of term t."""

    full: Regression
    columns: Sequence[Sequence[int]]
    criterion: Criterion = "aic"

    @lazy
    def _compressed(self) -> Matrix:
        """The design and y in the full fit's orthonormal basis: k rows that stand for all n."""
        return self.full.factorization.basis.T @ np.column_stack([self.full.design, self.full.centred(self.full.y)])

    @lazy
    def penalty(self) -> float:
        """What the criterion charges for one coefficient."""
        return (self.full.criterion(self.criterion) + 2 * self.full.log_likelihood) / self.full.k

    def columns_of(self, terms: Iterable[int]) -> list[int]:
        return sorted(column for term in terms for column in self.columns[term])

    def fit(self, candidate: Candidate) -> Regression:
        chosen = self.columns_of(candidate.terms)
        return fit_ols(self.full.design[:, chosen], self.full.y, [self.full.names[column] for column in chosen])

    def candidate(self, terms: frozenset[int], changed: int | None = None) -> Candidate:
        full, chosen = self.full, [0, *self.columns_of(terms)]
        deviance = -2 * full.log_likelihood
        lost = solve(self._compressed[:, chosen], self._compressed[:, -1]).residuals
        extra = float(lost @ lost)
        score = deviance + full.n * math.log1p(extra / full.rss) + self.penalty * len(chosen)
        return Candidate(terms, changed, len(chosen), full.rss + extra, score)

    def neighbours(self, current: Candidate, direction: Direction) -> list[Candidate]:
        """Every model one step away, best first."""
        everything = set(range(len(self.columns)))
        movable = {"both": everything, "backward": everything & current.terms, "forward": everything - current.terms}
        candidates = [self.candidate(current.terms ^ {term}, term) for term in sorted(movable[direction])]
        return sorted(candidates, key=lambda each: each.score)

    def stepwise(self, direction: Direction = "both") -> list[Candidate]:
        """The models visited while the best single change helps: from the empty one if forward, else from the full."""
        trace = [self.candidate(frozenset(() if direction == "forward" else range(len(self.columns))))]
        while (options := self.neighbours(trace[-1], direction)) and options[0].score < trace[-1].score:
            trace.append(options[0])
        return trace

    def growth(self) -> list[Candidate]:
        """From the empty model to the full one, adding the best term each time whether it helps or not."""
        trace = [self.candidate(frozenset())]
        while options := self.neighbours(trace[-1], "forward"):
            trace.append(options[0])
        return trace
