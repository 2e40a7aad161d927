"""A small neural network that ranks an anaphor's candidates, written out in NumPy.

It is a maximum-entropy ranker with two hidden layers, which find combinations of features. Its
inputs are `Ranges`, its activation is the ReLU, and the dummy antecedent always scores 0. Training
maximises the marginal log-likelihood of all right antecedents, so it never has to be told which of
them is the best.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np

from coreflib.learning.arrays import Array
from coreflib.learning.linear import Ranges
from coreflib.learning.ranking import normalise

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
        cls, X: Array, y: Array, anaphors: Array, count: int, epochs: int, seed: int | None
    ) -> Self:
        """Train on candidates that are sorted by their anaphor."""
        ranges, random = Ranges.of(X), np.random.default_rng(seed)
        task = ranges.packed(X), len(ranges), y, anaphors, epochs
        return cls(ranges, [_trained(*task, random) for _ in range(count)])

    def scores(self, X: Array) -> Array:
        """For each row, the log-odds of that candidate against the dummy antecedent."""
        found = [np.empty(0)]
        for chunk in self.ranges.inputs(X):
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
    layers: Layers, inputs: Array, y: Array, sizes: Array, keep: Array | float = 1.0
) -> Layers:
    """The gradient of the loss for anaphors that have `sizes` candidates each."""
    values = _forward(layers, inputs, keep)
    odds = np.exp(values[-1][:, 0].clip(-30, 30))
    # Each candidate's probability now, less what it would be if only right ones were possible.
    believed, wanted = normalise(odds, sizes, 1)[0], normalise(odds * y, sizes, 1e-20)[0]
    slope = (believed - wanted)[:, None] / len(sizes)
    found: Layers = []
    for depth in reversed(range(len(layers))):
        found.insert(0, np.vstack([values[depth].T @ slope, slope.sum(axis=0)]))
        if depth:
            slope = (slope @ layers[depth][:-1].T) * (values[depth] > 0)
            slope *= keep if depth == 1 else 1
    return found


def _trained(
    packed: Array, width: int, y: Array, anaphors: Array, epochs: int, random: Any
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
        slopes = gradients(layers, inputs, y[rows], n, np.repeat(kept, n, axis=0))
        for layer, slope, mean, square in zip(layers, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.002 * (slope**2 - square)
            move = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.998**step)) + 1e-8)
            layer -= _RATE * (1 - (step - 1) / len(batches)) * (move + _DECAY * layer)
    return [layer.astype(float).round(4).astype(np.float32) for layer in layers]  # as when saved
