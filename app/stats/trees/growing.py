"""CART. All the nodes of one depth, in all the trees, are split by the same few array operations."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from app.stats.arrays import Indices, Matrix, Vector
from app.stats.trees.criteria import Criterion, cut_gains, entropy, outputs_of
from app.stats.trees.nodes import LEAF, Trees

# Gains this close are a tie, which goes to the first feature and its lowest threshold, not to rounding noise.
TIE = 1e-10


@dataclass(frozen=True, slots=True)
class Rules:
    """`features_per_split` features are drawn afresh at each node; if none can be cut, the node is a leaf."""

    max_depth: int | None = None
    min_leaf: int = 1
    criterion: Criterion = "squared"
    features_per_split: int | None = None


@dataclass(frozen=True, slots=True)
class Cuts:
    """Every threshold of one feature at the root, with the size-weighted impurity of the two sides."""

    thresholds: Vector
    impurities: Vector


@dataclass(frozen=True, slots=True)
class _Level:
    """The nodes of one depth. An entry is one row in one tree, with its `node` and its `weight` there."""

    node: Indices
    row: Indices
    weight: Vector
    deviation: Matrix
    size: Vector
    value: Matrix
    impurity: Vector

    def only(self, nodes: Indices) -> "_Level":
        renumbered = np.full(self.size.size, LEAF)
        renumbered[nodes] = np.arange(nodes.size)
        node = renumbered[self.node]
        entries = (node != LEAF).nonzero()[0]
        return _Level(
            *(part.take(entries, axis=-1) for part in (node, self.row, self.weight, self.deviation)),
            *(part.take(nodes, axis=-1) for part in (self.size, self.value, self.impurity)),
        )


_Layer = tuple[Indices, Vector, Matrix, Vector, Vector]


class Grower:
    """Ranks the features once, since boosting grows hundreds of trees on the same ones."""

    def __init__(self, x: Matrix, rules: Rules, rng: Generator | None = None) -> None:
        self.x, self.rules, self.rng = x, rules, rng
        self.ranks = np.array([np.searchsorted(np.sort(column), column) for column in x.T])

    def grow(self, y: Vector, counts: Matrix | None = None) -> Trees:
        """A tree per row of `counts`, which says how many times it sees each observation; by default one tree."""
        if counts is None:
            counts = np.ones((1, y.size))
        return _assemble([layer for _, layer in self._layers(y, counts)])

    def grow_and_fit(self, y: Vector) -> tuple[Trees, Vector]:
        """One regression tree with its fitted values, which growing has found already."""
        fitted, layers = np.empty(y.size), []
        for level, layer in self._layers(y, np.ones((1, y.size))):
            fitted[level.row] = level.value[0][level.node]
            layers.append(layer)
        return _assemble(layers), fitted

    def root_cuts(self, y: Vector) -> list[Cuts]:
        """What the search compares at the root, feature by feature."""
        root = np.zeros(y.size, dtype=np.intp)
        level = self._describe(outputs_of(y, self.rules.criterion), root, np.arange(y.size), np.ones(y.size), 1)
        orders, gains, _, _ = self._score_cuts(level, self.ranks)
        cuts = []
        for column, order, gain in zip(self.x.T, orders, gains, strict=True):
            at = np.flatnonzero(gain > -np.inf)
            impurities = np.maximum(level.impurity[0] - gain[at] / y.size, 0)
            cuts.append(Cuts(_midpoints(column[order[at]], column[order[at + 1]]), impurities))
        return cuts

    def _layers(self, y: Vector, counts: Matrix) -> Iterator[tuple[_Level, _Layer]]:
        outputs = outputs_of(y, self.rules.criterion)
        node, row = counts.nonzero()
        weight, width = counts[node, row], len(counts)
        for depth in itertools.count():
            level = self._describe(outputs, node, row, weight, width)
            feature, threshold = np.full(width, LEAF), np.full(width, np.nan)
            if depth != self.rules.max_depth:
                self._choose_splits(level, feature, threshold)
            yield level, (feature, threshold, level.value, level.size, level.impurity)
            splits = feature != LEAF
            width = 2 * int(np.count_nonzero(splits))
            if not width:
                return
            if width < 2 * splits.size:
                moving = splits[node].nonzero()[0]
                node, row, weight = node[moving], row[moving], weight[moving]
            node = (2 * splits.cumsum() - 2)[node] + (self.x[row, feature[node]] > threshold[node])

    def _describe(self, outputs: Matrix, node: Indices, row: Indices, weight: Vector, width: int) -> _Level:
        size = np.bincount(node, weight).astype(float, copy=False)
        # Measured from one of its own rows, a constant node has an impurity of exactly zero.
        member = np.empty(width, dtype=np.intp)
        member[node] = row
        own = outputs.take(row, axis=1)
        anchor = outputs.take(member, axis=1) if len(outputs) == 1 else np.zeros((len(outputs), width))
        deviation = own - anchor.take(node, axis=1)
        shift = np.array([np.bincount(node, part) for part in deviation * weight]) / size
        deviation -= shift.take(node, axis=1)
        if self.rules.criterion == "entropy":
            impurity = entropy(shift)
        else:
            impurity = np.bincount(node, weight * (deviation * deviation).sum(axis=0)) / size
        return _Level(node, row, weight, deviation, size, anchor + shift, impurity)

    def _choose_splits(self, level: _Level, feature: Indices, threshold: Vector) -> None:
        """Fills in `feature` and `threshold` for each node that can be split."""
        open_nodes = ((level.impurity > 0) & (level.size >= 2 * self.rules.min_leaf)).nonzero()[0]
        if not open_nodes.size:
            return
        if open_nodes.size < level.size.size:
            level = level.only(open_nodes)
        drawn = self._draw_features(open_nodes.size)
        if drawn is None:
            ranks = self.ranks.take(level.row, axis=1)
        else:
            ranks = self.ranks.take((drawn * len(self.x)).take(level.node, axis=1) + level.row)
        order, gains, node, starts = self._score_cuts(level, ranks)
        enough = np.maximum.reduceat(gains.max(axis=0), starts) - TIE * level.size * level.impurity
        # Read feature by feature, the first cut of each node that is good enough is the one that a tie goes to.
        winners = (gains >= enough[node]).ravel().nonzero()[0]
        first = np.full(starts.size, gains.size)
        np.minimum.at(first, node[winners % node.size], winners)
        splits = (enough > -np.inf).nonzero()[0]
        first = first[splits]
        chosen = first // node.size if drawn is None else drawn[first // node.size, splits]
        below, above = self.x[level.row[order.take((first, first + 1))], chosen]
        splits = open_nodes[splits]
        feature[splits], threshold[splits] = chosen, _midpoints(below, above)

    def _draw_features(self, width: int) -> Indices | None:
        """A column of feature numbers per node; None when every node sees them all."""
        wanted, available = self.rules.features_per_split, len(self.ranks)
        if wanted is None or wanted >= available:
            return None
        if self.rng is None:
            raise ValueError("drawing features needs a random generator")
        return self.rng.random((width, available)).argsort(axis=1).T[:wanted].copy()

    def _score_cuts(self, level: _Level, ranks: Indices) -> tuple[Indices, Matrix, Indices, Indices]:
        """Sorts the entries by node, then by each row of `ranks`, and scores the cut that follows each entry.

        Returns that order, the gains (-inf where no cut is allowed), each position's node and each node's start.
        """
        # The entry's number rides in the key's low bits: sorting integers is much faster than an argsort.
        bits = level.node.size.bit_length()
        keys = ranks << bits
        keys += level.node * (len(self.x) << bits) + np.arange(level.node.size)
        keys.sort(axis=1)
        order = keys & ((1 << bits) - 1)
        keys >>= bits
        node = level.node[order[0]]
        starts = node.searchsorted(np.arange(level.size.size))
        left_size = _running_sums(level.weight, level.size, order, starts)
        right_size = level.size[node] - left_size
        least = self.rules.min_leaf
        barred = (right_size if least == 1 else np.minimum(left_size, right_size)) < least
        barred[:, :-1] |= keys[:, :-1] == keys[:, 1:]
        right_size[:, starts - 1] = 1  # after a node's last entry, where it would be a zero divisor
        weighted = level.deviation * level.weight
        totals = np.add.reduceat(weighted.take(order[:1], axis=-1), starts, axis=-1)
        excess = _running_sums(weighted, totals, order, starts)
        shares = level.value[:, None, node] if self.rules.criterion == "entropy" else None
        gains = cut_gains(excess, left_size, right_size, shares)
        np.putmask(gains, barred, -np.inf)
        return order, gains, node, starts


def _running_sums(values: Matrix, totals: Matrix, order: Indices, starts: Indices) -> Matrix:
    """Cumulative sums along each row of `order` that begin again at every node, given the nodes' `totals`."""
    terms = values.take(order, axis=-1)
    if starts.size > 1:
        terms[..., starts[1:]] -= totals[..., :-1]
    return terms.cumsum(axis=-1, out=terms)


def _assemble(layers: list[_Layer]) -> Trees:
    feature, threshold, value, size, impurity = (np.concatenate(parts, axis=-1) for parts in zip(*layers, strict=True))
    widths = [layer[0].size for layer in layers]
    splits = feature != LEAF
    left = np.where(splits, 2 * splits.cumsum() + (widths[0] - 2), LEAF)
    return Trees(feature, threshold, left, value, size, impurity, np.arange(len(layers)).repeat(widths))


def _midpoints(below: Vector, above: Vector) -> Vector:
    """Between neighbouring floats the midpoint rounds to one of them, and it must not be the upper one."""
    middle = below / 2 + above / 2
    return np.where(middle < above, middle, below)
