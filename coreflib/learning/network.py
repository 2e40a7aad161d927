"""A small neural network that ranks an anaphor's candidates, written out in NumPy.

It is a maximum-entropy ranker with two hidden layers, which find combinations of features. "No
antecedent" always scores 0. Training maximises the summed probability of all right antecedents,
so it never has to be told which of them is the best.

Features as a network's inputs: each input says whether one feature lies in one range.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np

from coreflib.learning.arrays import Array

# MERGED learning.ranges

_CHUNK = 10_000  # rows
_QUANTILES = (0.05, 0.15, 0.3, 0.45, 0.6, 0.7, 0.8, 0.87, 0.93, 0.97, 0.99)
_HIGHEST = 1e30  # stands for infinity, which JSON lacks


@dataclass(frozen=True, eq=False)
class Ranges:
    """Input k is on if feature `column[k]` is between `low[k]` and `high[k]`."""

    column: Array
    low: Array
    high: Array

    @classmethod
    def of(cls, rows: Array) -> Self:
        """The ranges that suit some training rows."""
        column, low, high = zip(*_ranges(rows), strict=True)
        return cls(np.array(column), np.array(low, np.float32), np.array(high, np.float32))

    def inputs(self, rows: Array) -> Iterator[Array]:
        """The inputs for some thousands of rows at a time, since there are many for each row."""
        for start in range(0, len(rows), _CHUNK):
            values = rows[start : start + _CHUNK, self.column]
            yield (values >= self.low) & (values <= self.high)

    def packed(self, rows: Array) -> Array:
        """The inputs for all the rows, eight to a byte."""
        return np.vstack([np.packbits(chunk, axis=1) for chunk in self.inputs(rows)])

    def __len__(self) -> int:
        return len(self.column)


def _ranges(rows: Array) -> Iterator[tuple[int, float, float]]:
    """An input for each value of a category, and one for each step up a scale."""
    for column, values in enumerate(rows.T):
        distinct, counts = np.unique(values, return_counts=True)
        if len(distinct) <= 50 and (2 * distinct % 1 == 0).all():
            common = distinct[counts > len(values) / 3000]
            yield from ((column, v, v) for v in (distinct[1:] if len(distinct) == 2 else common))
        else:
            steps = np.unique(np.quantile(values, _QUANTILES, method="lower"))
            yield from (
                (column, low, _HIGHEST) for low in distinct[1:][np.isin(distinct[:-1], steps)]
            )


# MERGED learning.network

_HIDDEN = (96, 32)
_BATCH = 64  # anaphors
_RATE, _DECAY, _DROPOUT = 4e-3, 0.12, 0.2

Layers = list[Array]  # a matrix for each layer, whose last row is the bias


@dataclass(frozen=True, eq=False)
class RankingNetworks:
    """Several networks, whose scores are averaged."""

    ranges: Ranges
    networks: Sequence[Layers]

    @classmethod
    def fit(
        cls, rows: Array, labels: Array, anaphors: Array, count: int, epochs: int, seed: int | None
    ) -> Self:
        """Train on candidates that are sorted by their anaphor."""
        ranges, random = Ranges.of(rows), np.random.default_rng(seed)
        task = ranges.packed(rows), len(ranges), labels, anaphors, epochs
        return cls(ranges, [_trained(*task, random) for _ in range(count)])

    def scores(self, rows: Array) -> Array:
        """For each row, the log-odds of that candidate against having no antecedent."""
        found = [np.empty(0)]
        for chunk in self.ranges.inputs(rows):
            inputs = chunk.astype(np.float32)
            found.append(np.mean([_forward(n, inputs)[-1][:, 0] for n in self.networks], axis=0))
        return np.concatenate(found)


def _forward(layers: Layers, inputs: Array, keep: Array | float = 1.0) -> list[Array]:
    """The values of every layer. `keep` switches some of the first hidden units off."""
    values = [inputs]
    for depth, layer in enumerate(layers):
        total = values[-1] @ layer[:-1] + layer[-1]
        values.append(total if layer is layers[-1] else np.maximum(total, 0))
        if depth == 0:
            values[-1] *= keep
    return values


def gradients(
    layers: Layers, inputs: Array, labels: Array, sizes: Array, keep: Array | float = 1.0
) -> Layers:
    """The slope of the loss for anaphors that have `sizes` candidates each."""
    values = _forward(layers, inputs, keep)
    odds, starts = np.exp(values[-1][:, 0].clip(-30, 30)), sizes.cumsum() - sizes
    of_all = np.repeat(np.add.reduceat(odds, starts) + 1, sizes)
    of_right = np.repeat(np.add.reduceat(odds * labels, starts), sizes)
    # Each candidate's probability now, less what it would be if only right ones were possible.
    slope = (odds / of_all - odds * labels / (of_right + 1e-20))[:, None] / len(sizes)
    found: Layers = []
    for depth in reversed(range(len(layers))):
        found.insert(0, np.vstack([values[depth].T @ slope, slope.sum(axis=0)]))
        if depth:
            slope = (slope @ layers[depth][:-1].T) * (values[depth] > 0)
            slope *= keep if depth == 1 else 1
    return found


def _trained(
    packed: Array, width: int, labels: Array, anaphors: Array, epochs: int, random: Any
) -> Layers:
    """The Adam optimiser, with weight decay and a rate that falls to zero."""
    shapes = pairwise([width, *_HIDDEN, 1])
    layers = [random.normal(0, 0.12, (m + 1, n)).astype(np.float32) for m, n in shapes]
    layers[-1][-1] = -3  # most candidates are wrong
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    _, starts, sizes = np.unique(anaphors, return_index=True, return_counts=True)
    order = np.concatenate([random.permutation(len(starts)) for _ in range(epochs)])
    batches = np.array_split(order, -(-len(order) // _BATCH))
    for step, batch in enumerate(batches, 1):
        n = sizes[batch]
        rows = np.repeat(starts[batch] - (n.cumsum() - n), n) + np.arange(n.sum())
        inputs = np.unpackbits(packed[rows], axis=1, count=width).astype(np.float32)
        kept = (random.random((len(batch), _HIDDEN[0])) > _DROPOUT) / np.float32(1 - _DROPOUT)
        slopes = gradients(layers, inputs, labels[rows], n, np.repeat(kept, n, axis=0))
        for layer, slope, mean, square in zip(layers, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.002 * (slope**2 - square)
            move = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.998**step)) + 1e-8)
            layer -= _RATE * (1 - (step - 1) / len(batches)) * (move + _DECAY * layer)
    return [layer.astype(float).round(4).astype(np.float32) for layer in layers]  # as when saved
