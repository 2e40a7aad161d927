"""A maximum-entropy ranker: the rows of a group compete for one unit of probability.

A row's score is the sum of its indicators' weights, and its probability is exp(score) over the sum
of the same for its group. Training raises the probability of each group's right rows together.

>>> rows = np.array([[1.0], [2.0], [3.0], [1.0]])  # two groups of two, described by distance
>>> groups, is_right = np.array([0, 0, 1, 1]), np.array([True, False, False, True])
>>> maximum_entropy_ranker(rows, groups, is_right).probabilities(rows, groups).round(1).tolist()
[0.6, 0.4, 0.4, 0.6]
"""

from dataclasses import asdict, dataclass
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, hstack

from coreflib.arrays import Array, checked
from coreflib.errors import CoreflibError
from coreflib.learning.bins import Bins


@dataclass(frozen=True)
class Ranker:
    """For each kind of row, a weight for each bin and a bias. Kinds are numbered from 0.

    If it `may_abstain`, each group has one more option, "none of these", whose score is 0.
    """

    bins: Bins
    weights: list[float]
    kind_count: int = 1
    may_abstain: bool = False

    def scores(self, rows: Array, kinds: Array | None = None) -> Array:
        """For each row, the sum of its weights."""
        return indicators(self.bins, rows, kinds, self.kind_count) @ np.array(self.weights)

    def probabilities(self, rows: Array, groups: Array, kinds: Array | None = None) -> Array:
        """Each row's share of its group. What is left over belongs to "none of these"."""
        return softmax(self.scores(rows, kinds), groups, self.may_abstain)[0]

    def as_data(self) -> dict[str, Any]:
        """Plain data, for a model file."""
        return asdict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any], width: int, kind_count: int = 1) -> Self:
        """What `as_data` gave, for rows of `width` features, unless it is damaged."""
        bins = Bins.from_data(data["bins"], width)
        if data["kind_count"] != kind_count:
            raise CoreflibError("its ranker does not fit its settings")
        checked(data["weights"], (kind_count * (bins.size + 1),))
        return cls(bins, data["weights"], kind_count, bool(data["may_abstain"]))


def maximum_entropy_ranker(
    rows: Array,
    groups: Array,
    is_right: Array,
    kinds: Array | None = None,
    *,
    kind_count: int = 1,
    may_abstain: bool = False,
    penalty: float = 1.0,
) -> Ranker:
    """Fit a ranker by L-BFGS, with an L2 penalty. A group's rows must stand together.

    A group with no right row teaches "none of these" if the ranker `may_abstain`, or else nothing.
    """
    if not (isinstance(penalty, Real) and 0 <= penalty < np.inf):
        raise CoreflibError(f"`penalty` must be a number from 0, not {penalty!r}.")
    if not is_right.any():
        raise CoreflibError("Training needs anaphors with antecedents. Add documents with chains.")
    used = slice(None) if may_abstain else np.isin(groups, groups[is_right])
    bins = Bins.of(rows[used])
    matrix = indicators(bins, rows[used], None if kinds is None else kinds[used], kind_count)
    task = (matrix, groups[used], is_right[used], may_abstain, penalty)
    start, options = np.zeros(matrix.shape[1]), {"maxiter": 150, "ftol": 1e-7}
    found = minimize(ranking_loss, start, task, "L-BFGS-B", jac=True, options=options)
    return Ranker(bins, found.x.tolist(), kind_count, may_abstain)


def ranking_loss(
    weights: Array, matrix: Any, groups: Array, is_right: Array, may_abstain: bool, penalty: float
) -> tuple[float, Array]:
    """Minus the log probability of the right rows, plus the penalty; and its gradient."""
    scores = matrix @ weights
    believed, log_all = softmax(scores, groups, may_abstain)
    wanted = np.zeros(len(scores))
    wanted[is_right], log_right = softmax(scores[is_right], groups[is_right])
    # Where "none of these" is right, its score of 0 adds nothing to `log_right`.
    loss = log_all.sum() - log_right.sum() + penalty * weights @ weights / 2
    return loss, matrix.T @ (believed - wanted) + penalty * weights


def softmax(scores: Array, groups: Array, may_abstain: bool = False) -> tuple[Array, Array]:
    """Each row's share of its group's sum of exp(score), and the logarithm of each such sum."""
    starts, sizes = runs(groups)
    none = 0.0 if may_abstain else -np.inf
    top = np.maximum(np.maximum.reduceat(scores, starts), none)  # taken out, against overflow
    raised = np.exp(scores - top.repeat(sizes))
    totals = np.add.reduceat(raised, starts) + np.exp(none - top)
    return raised / totals.repeat(sizes), top + np.log(totals)


def best_rows(scores: Array, groups: Array) -> Array:
    """The index of each group's best row. Of equals, the last wins."""
    starts, sizes = runs(groups)
    is_top = scores == np.maximum.reduceat(scores, starts).repeat(sizes)
    return np.maximum.reduceat(is_top * np.arange(len(scores)), starts)


def closest_right(groups: Array, is_right: Array) -> Array:
    """The index of the last right row in each group that has one."""
    right = np.flatnonzero(is_right)
    return right[best_rows(right, groups[right])]


def runs(groups: Array) -> tuple[Array, Array]:
    """Where each group's rows start, and how many they are."""
    starts = np.flatnonzero(np.append(True, groups[1:] != groups[:-1])[: len(groups)])
    return starts, np.diff(starts, append=len(groups))


def indicators(bins: Bins, rows: Array, kinds: Array | None, kind_count: int) -> csr_array:
    """The bins' indicators and a constant, in a block of columns for each kind of row."""
    block = hstack([bins.indicators(rows), csr_array(np.ones((len(rows), 1)))], format="csr")
    width = block.shape[1]
    if kinds is not None:
        if not np.isin(kinds, range(kind_count)).all():
            raise CoreflibError(f"Kinds must be numbered from 0 to {kind_count - 1}.")
        block.indices += (kinds.astype(np.int32) * width).repeat(np.diff(block.indptr))
    parts = (block.data, block.indices, block.indptr)
    return csr_array(parts, shape=(len(rows), kind_count * width))
