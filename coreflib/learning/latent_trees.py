"""The structured perceptron with latent antecedents (Fernandes, dos Santos & Milidiú 2012).

Each phrase has one arc, to an earlier phrase or to a root that stands for "new entity", so the arcs
of a document form a tree. An arc is a row, a phrase's arcs are a group, and an arc to the root has
no row and scores 0. The key gives chains and not arcs, so many trees are right. We learn towards
whichever of them the present weights like best: the *latent* tree.
"""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np

from coreflib.arrays import Array
from coreflib.errors import CoreflibError
from coreflib.learning.bins import Bins
from coreflib.learning.ranking import Ranker, best_rows, indicators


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
    weights, total = np.zeros((2, matrices[0].shape[1]))
    random = np.random.default_rng(random_state)
    for _ in range(epochs):
        for index in random.permutation(len(documents)):
            arcs, matrix = documents[index], matrices[index]
            scores = matrix @ weights
            wanted = latent_tree(scores, arcs.anaphors, arcs.is_right)
            # Mistakes get a head start, so the right tree has to win by a margin.
            predicted = best_tree(scores + costs[index], arcs.anaphors)
            weights += matrix[wanted].sum(axis=0) - matrix[predicted].sum(axis=0)
            total += weights
    return Ranker(bins, (total / (epochs * len(documents))).tolist(), kind_count, may_abstain=True)
