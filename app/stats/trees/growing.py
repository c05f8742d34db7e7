"""CART. All the nodes of one depth, in all the trees, are split by the same few array operations.

A small tree costs more in calls than in arithmetic, so whatever can wait is left to `assemble`.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from app.stats.arrays import Indices, Mask, Matrix, Vector
from app.stats.lazy import lazy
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


class _Entries(NamedTuple):
    """An entry is one `row` in one tree, with its `node` and its `weight` there; no weights mean ones."""

    node: Indices
    row: Indices
    weight: Vector | None


class _Level(NamedTuple):
    """The nodes of one depth. `values` and the entries' weighted `deviations` have an array per output."""

    size: Vector
    values: list[Vector]
    total_impurity: Vector
    deviations: list[Vector]


class _Candidates(NamedTuple):
    """The entries in `order` of node, then of each feature tried, with the cut that follows each position.

    `node` and `last` are a position's node and where that node ends. Nothing here depends on the response.
    """

    order: Indices
    node: Indices
    last: Indices
    starts: Indices
    left_size: Matrix
    right_size: Matrix
    barred: Mask


class Layer(NamedTuple):
    """The nodes of one depth, each cut between the values `below` and `above` unless its feature is LEAF."""

    feature: Indices
    below: Vector
    above: Vector
    size: Vector
    total_impurity: Vector
    values: list[Vector]


class Grower:
    """Ranks the features and sorts the root once, since boosting grows hundreds of trees on the same ones."""

    def __init__(self, x: Matrix, rules: Rules, rng: Generator | None = None) -> None:
        self.rules, self.rng, self.n = rules, rng, len(x)
        self.columns = np.ascontiguousarray(x.T)
        self.ranks = np.array([np.searchsorted(np.sort(column), column) for column in self.columns])
        self.root = _Entries(np.zeros(self.n, dtype=np.intp), np.arange(self.n), None)

    def grow(self, y: Vector, counts: Matrix | None = None) -> Trees:
        """A tree per row of `counts`, which says how many times it sees each observation; by default one tree."""
        entries, width = self.root, 1
        if counts is not None:
            node, row = counts.nonzero()
            entries, width = _Entries(node, row, counts[node, row]), len(counts)
        return assemble([[layer for _, layer in self._layers(y, entries, width)]])

    def grow_and_fit(self, y: Vector) -> tuple[list[Layer], Vector]:
        """One regression tree, yet to be assembled, with its fitted values, which growing has found already."""
        fitted, layers = np.empty(y.size), []
        for entries, layer in self._layers(y, self.root, 1):
            fitted[entries.row] = layer.values[0][entries.node]
            layers.append(layer)
        return layers, fitted

    def root_cuts(self, y: Vector) -> list[Cuts]:
        """What the search compares at the root, feature by feature."""
        level = self._describe(outputs_of(y, self.rules.criterion), self.root, 1)
        candidates, cuts = self._root_candidates, []
        for column, order, gain in zip(self.columns, candidates.order, self._gains(level, candidates), strict=True):
            at = np.flatnonzero(gain > -np.inf)
            impurities = np.maximum(level.total_impurity[0] - gain[at], 0) / y.size
            cuts.append(Cuts(_midpoints(column[order[at]], column[order[at + 1]]), impurities))
        return cuts

    def _layers(self, y: Vector, entries: _Entries, width: int) -> Iterator[tuple[_Entries, Layer]]:
        outputs = outputs_of(y, self.rules.criterion)
        for depth in itertools.count():
            level = self._describe(outputs, entries, width)
            if depth == self.rules.max_depth:
                unused = np.zeros(width)
                feature = np.full(width, LEAF)
                yield entries, Layer(feature, unused, unused, level.size, level.total_impurity, level.values)
                return
            feature, below, above = self._choose_splits(entries, level)
            yield entries, Layer(feature, below, above, level.size, level.total_impurity, level.values)
            node, row, weight = entries
            splits = (feature != LEAF).nonzero()[0]
            if not splits.size:
                return
            if splits.size < width:
                moving = (feature[node] != LEAF).nonzero()[0]
                node, row, weight = node[moving], row[moving], None if weight is None else weight[moving]
            left, width = np.empty(width, dtype=np.intp), 2 * splits.size
            left[splits] = np.arange(0, width, 2)
            goes_right = self.columns.take((feature * self.n)[node] + row) > below[node]
            entries = _Entries(left[node] + goes_right, row, weight)

    def _describe(self, outputs: Sequence[Vector], entries: _Entries, width: int) -> _Level:
        node, row, weight = entries
        size = np.bincount(node, weight).astype(float, copy=False)
        values, deviations = [], []
        squares: list[Vector] = []
        for output in outputs:
            deviation, anchor = output[row], np.zeros(width)
            if len(outputs) == 1:
                # Measured from one of its own rows, a constant node has an impurity of exactly zero.
                anchor[node] = deviation
                deviation -= anchor[node]
            shift = np.bincount(node, deviation if weight is None else deviation * weight) / size
            deviation -= shift[node]
            weighted = deviation if weight is None else deviation * weight
            values.append(anchor + shift)
            deviations.append(weighted)
            squares.append(np.bincount(node, weighted * deviation).astype(float, copy=False))
        total = size * entropy(np.array(values)) if self.rules.criterion == "entropy" else sum(squares[1:], squares[0])
        return _Level(size, values, total, deviations)

    def _choose_splits(self, entries: _Entries, level: _Level) -> tuple[Indices, Vector, Vector]:
        """Each node's feature, or LEAF, and that feature's values on either side of the cut."""
        drawn = self._draw_features(level)
        if drawn is not None:
            ranks = self.ranks.take((drawn * self.n).take(entries.node, axis=1) + entries.row)
            candidates = self._candidates(entries, level.size, ranks)
        elif entries is self.root:
            candidates = self._root_candidates
        else:
            candidates = self._candidates(entries, level.size, self.ranks.take(entries.row, axis=1))
        gains, node = self._gains(level, candidates), candidates.node
        enough = np.maximum.reduceat(np.maximum.reduce(gains), candidates.starts) - TIE * level.total_impurity
        # Read feature by feature, the first cut of each node that is good enough is the one that a tie goes to.
        winners = (gains >= enough[node]).ravel().nonzero()[0][::-1]
        first = np.empty(enough.size, dtype=np.intp)
        first[node.take(winners, mode="wrap")] = winners
        feature = first // node.size
        if drawn is not None:
            feature = drawn[feature, np.arange(feature.size)]
        below = self.columns[feature, entries.row[candidates.order.take(first)]]
        above = self.columns[feature, entries.row[candidates.order.take(first + 1, mode="clip")]]
        feature[(enough == -np.inf) | (level.total_impurity == 0)] = LEAF
        return feature, below, above

    def _draw_features(self, level: _Level) -> Indices | None:
        """A column of feature numbers per node; None when every node sees them all."""
        wanted, available = self.rules.features_per_split, len(self.ranks)
        if wanted is None or wanted >= available:
            return None
        if self.rng is None:
            raise ValueError("drawing features needs a random generator")
        open_nodes = ((level.total_impurity > 0) & (level.size >= 2 * self.rules.min_leaf)).nonzero()[0]
        drawn = np.zeros((wanted, level.size.size), dtype=np.intp)
        drawn[:, open_nodes] = self.rng.random((open_nodes.size, available)).argsort(axis=1).T[:wanted]
        return drawn

    @lazy
    def _root_candidates(self) -> _Candidates:
        return self._candidates(self.root, np.array([float(self.n)]), self.ranks.copy())

    def _candidates(self, entries: _Entries, size: Vector, keys: Indices) -> _Candidates:
        """`keys` has the entries' ranks in each feature tried, and is overwritten."""
        # The entry's number rides in the key's low bits: sorting integers is much faster than an argsort.
        position, bits = np.arange(entries.node.size), entries.node.size.bit_length()
        keys <<= bits
        keys += entries.node * (self.n << bits) + position
        keys.sort()
        order = keys & ((1 << bits) - 1)
        node = entries.node[order[0]]
        bounds = node.searchsorted(np.arange(size.size + 1))
        last = bounds[1:][node] - 1
        keys >>= bits
        barred = np.empty(keys.shape, dtype=bool)
        np.equal(keys.ravel()[:-1], keys.ravel()[1:], out=barred.ravel()[:-1])
        weight, least = entries.weight, self.rules.min_leaf
        # The weights are counts, and a running sum of integers is several times as fast as one of floats.
        rows_after = last - position if weight is None else _sums_after(weight.astype(np.intp), order, last)
        right_size = rows_after.astype(float)
        left_size = size[node] - right_size
        barred |= (right_size if least == 1 else np.minimum(left_size, right_size)) < least
        np.maximum(right_size, 1.0, out=right_size)  # after a node's last entry, where it would be a zero divisor
        return _Candidates(order, node, last, bounds[:-1], left_size, right_size, barred)

    def _gains(self, level: _Level, candidates: _Candidates) -> Matrix:
        """Of the cut that follows each position; -inf where none is allowed."""
        order, node, last, _, left_size, right_size, barred = candidates
        excess = [_sums_after(deviation, order, last) for deviation in level.deviations]
        shares = np.array(level.values)[:, None, node] if self.rules.criterion == "entropy" else None
        gains = cut_gains(excess, left_size, right_size, shares)
        np.putmask(gains, barred, -np.inf)
        return gains


def _sums_after(values: Vector | Indices, order: Indices, last: Indices) -> Matrix:
    """Along each row of `order`, the sum of the values that follow each position in its node."""
    sums = values.take(order)
    np.add.accumulate(sums, axis=1, out=sums)
    return np.subtract(sums.take(last, axis=1), sums, out=sums)


def assemble(grown: Sequence[list[Layer]]) -> Trees:
    """Trees that were grown one after another, side by side in that order."""
    numbered = sorted((pair for layers in grown for pair in enumerate(layers)), key=lambda pair: pair[0])
    depths, layers = zip(*numbered, strict=True)
    *columns, values = zip(*layers, strict=True)
    feature, below, above, size, total_impurity = map(np.concatenate, columns)
    value = np.array([np.concatenate(output) for output in zip(*values, strict=True)])
    depth, splits = np.repeat(depths, [layer.size.size for layer in layers]), feature != LEAF
    left = np.where(splits, 2 * splits.cumsum() + (np.count_nonzero(depth == 0) - 2), LEAF)
    threshold = np.where(splits, _midpoints(below, above), np.nan)
    return Trees(feature, threshold, left, value, size, total_impurity / size, depth)


def _midpoints(below: Vector, above: Vector) -> Vector:
    """Between neighbouring floats the midpoint rounds to one of them, and it must not be the upper one."""
    middle = below / 2 + above / 2
    return np.where(middle < above, middle, below)
