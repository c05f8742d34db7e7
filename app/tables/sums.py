"""Finds the rows that are sums of their neighbours, from the numbers alone."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.tables.table import Floats, Rows

Flags = NDArray[np.bool_]
DEEPEST_NESTING = 6
MOST_SEARCHED = 4
FIRST_LOOK = 100
MOST_PARTS = 60
# Two numbers share a divisor as large as this in about one pair of as many.
RARE = 200
# Sums count as found when chance would give them in one table of 10 to this power.
SURE = 3.5
# And they are pointed out at this power.
LIKELY = 1.5


class Match(NamedTuple):
    """A total's place, the digits that agree, the number of its members, and the digits that count as proof."""

    place: int
    digits: float
    size: int
    proof: float


class Sums:
    """Small whole numbers add up by chance all the time, so a match is weighed by the digits that agree."""

    def __init__(self, columns: list[Floats]) -> None:
        self.columns = columns
        self.steps, self.rounding = np.array([precision(values) for values in columns]).T
        self.needed = SURE + math.log10(len(columns[0]))
        self.sizes = np.array([np.abs(values).mean() for values in columns]) / self.steps
        finest = np.argsort(-self.sizes).tolist()
        # A running sum that never falls passes each value once, so it is the surer and the quicker to search.
        self.rising = [column for column in finest if columns[column].min() >= 0]
        # Half of the columns must agree, so one of any larger half does.
        enough = len(columns) // 2 + 1
        self.searched = self.rising[: min(enough, MOST_SEARCHED)]
        if len(self.rising) < enough:
            self.searched.append(next(column for column in finest if column not in self.rising))

    @cached_property
    def is_evidence(self) -> Flags:
        return independent(self.columns, self.rounding)

    @cached_property
    def in_order(self) -> list[Floats]:
        """Equal neighbours count once, since a group of one repeats its member."""
        return [np.sort(values[np.diff(values, prepend=np.inf) != 0]) for values in self.columns]

    def nested_totals(self) -> tuple[list[int], list[int]]:
        """The proved ones and the likely ones. Totals of totals show once the inner ones are taken out."""
        totals: list[int] = []
        unproved: list[int] = []
        likely: list[int] = []
        rows, evidence = np.arange(len(self.columns[0])), 0.0
        for _ in range(DEEPEST_NESTING):
            if len(rows) < 3:
                break
            above, below = list(self.blocks(rows)), list(self.blocks(rows[::-1]))
            found = max(above, below, key=lambda blocks: sum(block.digits for block in blocks))
            likely = likely if unproved else beyond_chance(found, len(rows))
            # Blocks that follow one another to the end of the table vouch for each other, and their own total for all.
            left = len(rows) - sum(block.size + 1 for block in found)
            is_tiling = left <= 1 if len(found) > 1 else evidence > 0 and not left
            # One proved total shows that the table is of the kind that has them.
            has_totals = any(block.proof >= self.needed for block in found)
            level = [block.place for block in found if is_tiling or (has_totals and block.digits >= self.needed)]
            if not level or (unproved and not is_tiling):
                break
            evidence = evidence + sum(block.proof + 1 for block in found) if is_tiling else 0
            unproved += level
            if evidence >= SURE or not is_tiling:
                totals, unproved, likely = totals + unproved, [], []
            rows = rows[~np.isin(rows, level)]
        return totals, likely

    def blocks(self, rows: Rows) -> Iterator[Match]:
        """Those that do not overlap, from the end."""
        numbers = [values[rows] for values in self.columns]
        starts, ends = self.candidates(numbers)
        if not starts.size:
            return
        sums = np.array([between(values, starts, ends) for values in numbers])
        members = np.array([between(values != 0, starts, ends) for values in numbers])
        totals = np.array([values[starts] for values in numbers])
        neighbours = np.array([next_filled(values, starts) for values in numbers])
        digits, proof = self.agreement(totals.T, neighbours.T, sums.T, members.T, ends - starts == len(rows) - 1)
        agree = (digits > 0) & ~in_runs(starts, starts[digits > 0])
        matches = list(map(Match, *(each[agree].tolist() for each in (starts, digits, ends - starts, proof))))
        is_repeated = np.logical_and.reduce([values[:-1] == values[1:] for values in numbers])
        taken = len(rows)
        for match in sorted(tiling(matches, is_repeated) or matches, reverse=True):
            if match.place + match.size < taken:
                taken = match.place
                yield match._replace(place=int(rows[taken]))

    def candidates(self, numbers: list[Floats]) -> tuple[Rows, Rows]:
        """The places of a total and of its last member, wherever one of the searched columns adds up."""
        length = len(numbers[0])
        too_small = np.zeros(length - 2, np.uint8)
        for column in self.rising:
            values = numbers[column]
            too_small += (values[:-2] + 3 * self.rounding[column]) * (1 + 1e-9) < values[1:-1] + values[2:]
        possible, found = np.flatnonzero(too_small <= len(numbers) // 2), []
        for column in self.searched:
            values, starts, order = numbers[column], possible, np.arange(length)
            running = values.cumsum()
            wanted = running + values + self.steps[column] / 2
            if column not in self.rising and self.sizes[column] ** 2 > length:
                starts, order = starts[np.argsort(wanted[starts])], np.argsort(running)
            elif column not in self.rising:
                # It comes back to each value too often to show where a group ends, so only the whole is tried.
                starts, order = starts[:1], order[-1:]
            after = np.searchsorted(running[order], wanted[starts])
            for ends in (order.take(after - 1, mode="clip"), order.take(after, mode="clip")):
                sizes = ends - starts
                fits = within(values[starts], running[ends] - running[starts], sizes.clip(0), self.rounding[column])
                found.append((starts * length + ends)[fits & (sizes > 1)])
        pairs = np.sort(np.concatenate(found))
        return np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], length)

    def agreement(self, totals: Floats, neighbours: Floats, sums: Floats, members: Floats, is_whole: Flags) -> Floats:
        """Most columns must agree. Each that does not, as a rate or a rank would not, costs a digit.

        A unit that a total and its neighbour are both multiples of proves nothing, nor does one equal number among
        zeros. A group could have ended at any of its members, which makes a match likelier, unless it `is_whole`.

        Gives the digits, and those that count as proof: one at most for each number summed, since a law may tie a
        few numbers to their last digit, as in ln 2 + ln 3 = ln 6.
        """
        fits = within(totals, sums, members, self.rounding)
        agree = 2 * fits.sum(axis=1) >= fits.shape[1]
        if not agree.any():
            return np.zeros((2, len(agree)))
        totals, neighbours, sums, members, fits = (each[agree] for each in (totals, neighbours, sums, members, fits))
        misses = np.abs(totals - sums)
        in_steps = np.rint(np.array([totals, neighbours]) / self.steps).astype(np.int64)
        steps = self.steps * common_units(*np.abs(in_steps))
        chances = np.where(is_whole[agree, None], 1, members.clip(1))
        odds = np.minimum(np.abs(totals) / (steps + 2 * misses), self.rarity(totals)) / chances
        odds = np.where(self.is_evidence & (members > 1), odds, 1)
        digits = np.where(fits, np.log10(np.maximum(odds, 1)), np.where(totals == 0, 0, -1))
        found = np.zeros((2, len(agree)))
        found[:, agree] = digits.sum(axis=1), np.minimum(digits, members).sum(axis=1)
        return found

    def rarity(self, totals: Floats) -> Floats:
        """A value that one row in ten has is hit by chance as often, however many digits it has."""
        rarities = np.full(totals.shape, np.inf)
        for rarity, values, known in zip(rarities.T, totals.T, self.in_order, strict=True):
            others = np.searchsorted(known, values, "right") - np.searchsorted(known, values) - 1
            np.divide(len(self.columns[0]), others, out=rarity, where=others > 0)
        return rarities


def beyond_chance(blocks: list[Match], length: int) -> list[int]:
    """The totals that so many rows would seldom give by chance, if together they are `LIKELY`."""
    spare = {block.place: block.digits - math.log10(length) for block in blocks}
    rare = {place: digits for place, digits in spare.items() if digits > 0}
    return list(rare) if sum(rare.values()) >= LIKELY else []


def in_runs(starts: Rows, summing: Rows) -> Flags:
    """Three sums in a row follow a law, as Fibonacci's numbers do. Totals have members between them."""
    middles = summing[np.isin(summing - 1, summing) & np.isin(summing + 1, summing)]
    return np.isin(starts, [middles - 1, middles, middles + 1])


def next_filled(values: Floats, starts: Rows) -> Floats:
    filled = values != 0
    return np.append(values[filled], 0)[filled.cumsum()[starts]]


def common_units(totals: NDArray[np.int64], neighbours: NDArray[np.int64]) -> Floats:
    """A thousand for round numbers, the price for sales of one product, a third for means of three marks."""
    divisors = np.gcd(totals, neighbours).clip(1)
    units = np.where(divisors < RARE, np.gcd(divisors, 10**6), divisors).astype(float)
    # Rounding hides a unit. Any two numbers are near some fraction, so it must be far simpler than chance gives.
    is_fine = totals > RARE * units
    wholes, parts, found = totals[is_fine].astype(float), neighbours[is_fine].astype(float), units[is_fine]
    for count in range(MOST_PARTS, 1, -1) if found.size else ():
        times = np.rint(parts * count / wholes).clip(1)
        is_near = np.abs(parts * count - times * wholes) <= (count + times) / 2
        found = np.where(is_near & (wholes > RARE * count * times.clip(count)), wholes / count, found)
    units[is_fine] = found
    return units


def between(values: Floats | Flags, starts: Rows, ends: Rows) -> Floats:
    """The sums from after each start up to its end."""
    running = values.cumsum()
    return running[ends] - running[starts]


def within(totals: Floats, sums: Floats, members: Rows | Floats, rounding: Floats) -> Flags:
    return (np.abs(totals - sums) <= rounding * np.sqrt(members) + 1e-9 * np.abs(totals)) & (totals != 0)


def tiling(matches: list[Match], is_repeated: Flags) -> list[Match]:
    """Blocks that follow one another from the second row, or the first, to the end. A chance match may cross them.

    A row that `is_repeated` in the next is a group of one, which fills its place and proves nothing.
    """
    best = {match.place: match for match in sorted(matches)}
    for first in (1, 0):
        start, blocks = first, []
        while start in best or (start < len(is_repeated) and is_repeated[start]):
            blocks.append(best.get(start, Match(start, -1, 1, -1)))
            start += blocks[-1].size + 1
        if start > len(is_repeated) and sum(block.size > 1 for block in blocks) > max(first, len(blocks) / 2):
            return blocks
    return []


def independent(columns: list[Floats], rounding: Floats) -> Flags:
    """False for a column that follows from those before it, as a tax from a wage: it adds up whenever they do."""
    flags = []
    basis: list[Floats] = []
    for values, moved in zip(columns, rounding, strict=True):
        largest = np.abs(values).max()
        rest = values / largest
        for direction in basis:
            rest -= (direction @ rest) * direction
        flags.append(not basis or np.abs(rest).max() > 2 * moved / largest + 1e-9)
        if flags[-1]:
            basis.append(rest / np.linalg.norm(rest))
    return np.array(flags)


def precision(values: Floats) -> tuple[float, float]:
    """The step that all the numbers are multiples of, and how far rounding may have moved one of them."""
    largest = np.abs(values).max()
    for decimals in range(7):
        scale = 10**decimals
        misses = (np.abs(np.rint(part * scale) / scale - part).max() for part in (values[:FIRST_LOOK], values))
        if largest * scale < 1e15 and all(miss <= 1e-14 * largest for miss in misses):
            are_counts = not decimals and largest < 1000
            return np.gcd.reduce(np.rint(values * scale).astype(np.int64)) / scale, 0 if are_counts else 1 / scale
    return largest * 1e-9, 0
