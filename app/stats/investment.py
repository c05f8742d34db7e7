"""Investment planning by dynamic programming, for a risk-neutral investor and independent years."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.problems import Problem
from app.stats.arrays import Mask, Vector
from app.text import Text


class NotProbabilities(Problem):
    wording = Text(
        "In year @year the probabilities must be non-negative and add up to 1. Their sum is @total, the least @least."
    )


class ImpossibleLoss(Problem):
    wording = Text(
        "In year @year a rate of return is @rate, but no more than the stake can be lost. Write −20% as −0.2."
    )


@dataclass(frozen=True, slots=True)
class Market:
    """One year's conditions: with each probability, a rate of return."""

    probabilities: Vector
    returns: Vector

    @property
    def mean_return(self) -> float:
        """Exactly zero for a fair bet, so that rounding never decides to invest."""
        gains = self.probabilities * self.returns
        return 0.0 if abs(gains.sum()) <= 1e-14 * np.abs(gains).sum() else float(gains.sum())

    @property
    def possible_returns(self) -> Vector:
        return self.returns[self.probabilities > 0]


@dataclass(frozen=True, slots=True)
class Plan:
    """`multipliers` are the a in each value function f(x) = a·x. They and the paths run one past the last year."""

    mean_returns: Vector
    invest: Mask
    multipliers: Vector
    expected: Vector
    worst: Vector
    best: Vector


def plan_investment(capital: float, markets: Sequence[Market]) -> Plan:
    """The value function is linear, so each year's best stake is all or nothing; a tie keeps the money."""
    for year, market in enumerate(markets, 1):
        total, least = float(market.probabilities.sum()), float(market.probabilities.min())
        if least < 0 or not math.isclose(total, 1, abs_tol=1e-6):
            raise NotProbabilities(year=year, total=total, least=least)
        if market.returns.min() < -1:
            raise ImpossibleLoss(year=year, rate=float(market.returns.min()))
    means = np.array([market.mean_return for market in markets])
    multipliers = np.ones(len(markets) + 1)
    for year in reversed(range(len(markets))):
        multipliers[year] = multipliers[year + 1] * max(1 + means[year], 1)

    def path(returns: Vector | list[float]) -> Vector:
        return capital * np.cumprod([1, *(1 + np.where(means > 0, returns, 0))])

    worst = path([np.min(market.possible_returns) for market in markets])
    best = path([np.max(market.possible_returns) for market in markets])
    return Plan(means, means > 0, multipliers, path(means), worst, best)
