"""The voted perceptron (Freund & Schapire 1999).

A perceptron changes its weights at every mistake. On noisy data it never settles, and its last
weights are an accident of the last few rows. So we keep every version, and let each vote as many
times as it survived rows.

>>> rows, labels = [[0], [1], [2], [3]], ["no", "no", "yes", "yes"]
>>> VotedPerceptron(epochs=20, shuffle=False).fit(rows, labels).predict([[0], [3]]).tolist()
['no', 'yes']
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_random_state

from coreflib.arrays import Array, checked
from coreflib.learning.classifier import BinaryClassifier, no_and_yes
from coreflib.learning.linear import PlainLinear, WithIndicators
from coreflib.settings import at_least

_BATCH = 1024  # rows that are made dense at a time
_LOOK_AHEAD = 48  # rows that are tested at a time for the next mistake


@dataclass(kw_only=True, eq=False, repr=False)
class VotedPerceptron(BinaryClassifier):
    """Its probability is the share of the votes for "yes".

    With `average=True`, the versions' weights are averaged instead, as the paper also proposes, and
    the score is the sigmoid of the margin. Then scoring no longer slows with every mistake made.

    Departures: there is no kernel, and a constant feature is added as a bias.
    """

    _accept_sparse = "csr"

    epochs: int = 3
    average: bool = False
    shuffle: bool = True
    random_state: int | None = None

    def learn(self, rows: Any, labels: Array) -> "PlainVotes | PlainLinear":
        arrange = check_random_state(self.random_state).permutation if self.shuffle else np.arange
        epochs = at_least(1, "epochs", self.epochs)
        order = np.concatenate([arrange(len(labels)) for _ in range(epochs)])
        signed = _with_bias(rows)
        signed.data *= np.repeat(np.where(labels, 1, -1), np.diff(signed.indptr))
        times = np.array(list(mistakes(signed, order)))
        updates = signed[order[times]]
        if self.average:  # an update is part of every version from its own time on
            *weights, bias = (updates.T @ (1 - times / len(order))).tolist()
            return PlainLinear(weights, bias)
        votes = np.diff(times, append=len(order))
        lists = (a.tolist() for a in (updates.data, updates.indices, updates.indptr, votes))
        return PlainVotes(rows.shape[1], *lists)


def voted_perceptron(average: bool = False) -> WithIndicators:
    """Freund & Schapire's (1999) learner on indicators. With many features, choose `average`."""
    return WithIndicators(VotedPerceptron(average=average))


def mistakes(signed: sparse.csr_array, order: Array) -> Iterator[int]:
    """The times at which a perceptron errs, on rows that are multiplied by their labels, ±1."""
    weights = np.zeros(signed.shape[1])
    for start in range(0, len(order), _BATCH):
        rows, at = signed[order[start : start + _BATCH]].toarray(), 0
        while at < len(rows):
            is_wrong = rows[at : at + _LOOK_AHEAD] @ weights <= 0
            if is_wrong.any():
                at += int(is_wrong.argmax())
                weights += rows[at]
                yield start + at
                at += 1
            else:
                at += _LOOK_AHEAD


@dataclass(frozen=True)
class PlainVotes:
    """Version k of the weights is the sum of updates 0 to k, and has `votes[k]` votes.

    Update k has the `values` in the `columns` between `starts[k]` and `starts[k + 1]`.
    """

    width: int
    values: list[float]
    columns: list[int]
    starts: list[int]
    votes: list[int]

    def __post_init__(self) -> None:
        checked(self.values, (self.starts[-1],))
        checked(self.votes, (max(1, len(self.starts) - 1),), least=1)
        self._updates.check_format()

    @cached_property
    def _updates(self) -> sparse.csr_array:
        lists = self.values, self.columns, self.starts
        return sparse.csr_array(lists, shape=(len(self.votes), self.width + 1))

    def predict_proba(self, rows: Any) -> Array:
        """For each row, the shares of the votes for "no" and "yes". An abstention is split."""
        rows, votes = _with_bias(rows), np.array(self.votes)
        weights, balance = np.zeros((1, self.width + 1)), np.zeros(rows.shape[0])
        step = max(1, min(_BATCH, 2**22 // len(balance)))
        for start in range(0, len(votes), step):
            weights = weights[-1] + self._updates[start : start + step].toarray().cumsum(axis=0)
            balance += np.sign(rows @ weights.T) @ votes[start : start + step]
        return no_and_yes((1 + balance / votes.sum()) / 2)


def _with_bias(rows: Any) -> sparse.csr_array:
    parts = rows, np.ones((rows.shape[0], 1))
    return sparse.hstack([sparse.csr_array(part) for part in parts], format="csr", dtype=float)
