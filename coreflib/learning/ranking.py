"""A maximum-entropy ranker: the rows of a group compete for one unit of probability.

A row's score is the sum of its indicators' weights, and its probability is exp(score) over the sum
of the same for its group. Training raises the probability of each group's right rows together.

>>> rows = np.array([[1.0], [2.0], [3.0], [1.0]])  # two groups of two, described by distance
>>> groups, is_right = np.array([0, 0, 1, 1]), np.array([True, False, False, True])
>>> maximum_entropy_ranker(rows, groups, is_right).probabilities(rows, groups).round(1).tolist()
[0.6, 0.4, 0.4, 0.6]

The structured perceptron with latent antecedents (Fernandes, dos Santos & Milidiú 2012).

Each phrase has one arc, to an earlier phrase or to a root that stands for "new entity", so the arcs
of a document form a tree. An arc is a row, a phrase's arcs are a group, and an arc to the root has
no row and scores 0. The key gives chains and not arcs, so many trees are right. We learn towards
whichever of them the present weights like best: the *latent* tree.

Choosing one of many candidates by matches between two: who meets whom, and who wins in the end.

Candidates are numbered from the closest, and `beats[a][b]` says whether a wins against b. Here 0
beats 1, which beats 2, which beats 0, so the way the matches are arranged decides.

>>> beats = [[0, 1, 0], [0, 0, 1], [1, 0, 0]]
>>> elimination(beats).winner, round_robin(beats).winner
(2, 0)
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, hstack

from coreflib.errors import CoreflibError
from coreflib.learning.arrays import Array
from coreflib.learning.linear import Bins, structured_perceptron

# MERGED learning.ranking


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
    shares, totals = normalise(np.exp(scores - top.repeat(sizes)), sizes, np.exp(none - top))
    return shares, top + np.log(totals)


def normalise(odds: Array, sizes: Array, dummy: Array | float) -> tuple[Array, Array]:
    """Each row's share of its group's odds, to which the dummy's are added; and those totals."""
    totals = np.add.reduceat(odds, sizes.cumsum() - sizes) + dummy
    return odds / totals.repeat(sizes), totals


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


# MERGED learning.latent_trees


class Arcs(NamedTuple):
    """Possible links, each with its anaphor, its label and the number of the anaphor's kind."""

    rows: Array
    anaphors: Array
    is_right: Array
    kinds: Array

    @classmethod
    def joined(cls, documents: Sequence["Arcs"]) -> "Arcs":
        """The arcs of several documents, in which no two anaphors share a number."""
        return cls(*map(np.concatenate, zip(*documents, strict=True)))


def best_tree(scores: Array, anaphors: Array) -> Array:
    """The arcs of the best tree, less those to the root.

    Arcs point backwards, so they can form no cycle, and each phrase may simply take its best.
    """
    best = best_rows(scores, anaphors)
    return best[scores[best] > 0]


def latent_tree(scores: Array, anaphors: Array, is_right: Array) -> Array:
    """The arcs of the best right tree. Only a phrase with no right arc goes to the root."""
    right = np.flatnonzero(is_right)
    return right[best_rows(scores[right], anaphors[right])]


def arc_costs(anaphors: Array, is_right: Array, root_cost: float) -> Array:
    """What each arc costs beyond its phrase's arc to the root.

    A wrong arc costs 1, and a wrong arc to the root costs `root_cost`.
    """
    return ~is_right - root_cost * np.isin(anaphors, anaphors[is_right])


def latent_perceptron(
    documents: Sequence[Arcs],
    kind_count: int = 1,
    *,
    epochs: int = 20,
    margin: float = 100.0,
    root_cost: float = 1.5,
    random_state: int | None = 0,
) -> Ranker:
    """Visit each document `epochs` times, and return the average of the weights along the way."""
    if not (isinstance(epochs, Integral) and epochs > 0):
        raise CoreflibError(f"`epochs` must be a whole number from 1, not {epochs!r}.")
    if not all(isinstance(each, Real) and 0 <= each < np.inf for each in (margin, root_cost)):
        raise CoreflibError("`margin` and `root_cost` must be numbers from 0.")
    bins = Bins.of(np.vstack([arcs.rows for arcs in documents]))
    matrices = [indicators(bins, arcs.rows, arcs.kinds, kind_count) for arcs in documents]
    costs = [margin * arc_costs(arcs.anaphors, arcs.is_right, root_cost) for arcs in documents]

    def correction(index: int, weights: Array) -> Array:
        arcs, matrix = documents[index], matrices[index]
        scores = matrix @ weights
        wanted = latent_tree(scores, arcs.anaphors, arcs.is_right)
        # Mistakes get a head start, so the right tree has to win by a margin.
        predicted = best_tree(scores + costs[index], arcs.anaphors)
        return matrix[wanted].sum(axis=0) - matrix[predicted].sum(axis=0)

    width = matrices[0].shape[1]
    weights = structured_perceptron(correction, len(documents), width, epochs, random_state)
    return Ranker(bins, weights.tolist(), kind_count, may_abstain=True)


# MERGED learning.tournaments

Beats = Sequence[Sequence[int]]


class Outcome(NamedTuple):
    """The overall winner, and the matches that were played, each as (winner, loser)."""

    winner: int
    matches: list[tuple[int, int]]


def elimination(beats: Beats) -> Outcome:
    """The two closest meet, and each match's winner meets the next candidate back."""
    champion, matches = 0, []
    for challenger in _candidates(beats)[1:]:
        matches.append(_match(beats, champion, challenger))
        champion = matches[-1][0]
    return Outcome(champion, matches)


def round_robin(beats: Beats) -> Outcome:
    """Every candidate meets every other, and the most wins decide. A tie goes to the closer."""
    matches = [_match(beats, a, b) for a, b in combinations(_candidates(beats), 2)]
    wins = Counter(winner for winner, _ in matches)
    return Outcome(max(_candidates(beats), key=lambda each: wins[each]), matches)


def training_matches(anaphors: Array, is_right: Array) -> tuple[Array, Array]:
    """Each anaphor's closest right row against each of its wrong rows, as (farther, closer).

    An anaphor's rows stand together, in the order of the text. The anaphors must be ascending.
    """
    right = closest_right(anaphors, is_right)
    wrong = np.flatnonzero(~is_right & np.isin(anaphors, anaphors[right]))
    rivals = right[np.searchsorted(anaphors[right], anaphors[wrong])]
    return np.minimum(rivals, wrong), np.maximum(rivals, wrong)


def twin_rows(rows: Array, farther: Array, closer: Array) -> Array:
    """A row for each match: both candidates' features, and how many places apart they stand."""
    return np.column_stack([rows[farther], rows[closer], (closer - farther).astype(rows.dtype)])


def _match(beats: Beats, closer: int, farther: int) -> tuple[int, int]:
    return (closer, farther) if beats[closer][farther] else (farther, closer)


def _candidates(beats: Beats) -> range:
    if not len(beats) or any(len(row) != len(beats) for row in beats):
        raise CoreflibError("`beats` needs a row and a column for each of one or more candidates.")
    return range(len(beats))
