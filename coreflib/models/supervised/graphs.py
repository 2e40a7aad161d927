"""What supervised clustering learns from: pairs with features, and the true partition. No text."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from coreflib.arrays import Array
from coreflib.clustering import PairScores, heaviest_partition
from coreflib.errors import CoreflibError


@dataclass(frozen=True, eq=False)
class Graph:
    """One training document. An answer for it is a mask that says which pairs are together.

    If `transitive`, only partitions are answers. If not, any mask is, and so a learner that is
    given the graph is an ordinary classifier of pairs.
    """

    antecedents: Array
    anaphors: Array
    rows: Any  # each pair's features, as an array or a sparse matrix
    truth: Array
    transitive: bool = True

    def __post_init__(self) -> None:
        if not len(self.anaphors) == self.rows.shape[0] == len(self.truth) > 0:
            raise CoreflibError("A graph needs pairs, with one row and one truth value for each.")

    def best(self, weights: Array, reward_for_error: float = 0.0) -> Array:
        """The answer with the highest score, which is the sum over the pairs that it joins.

        With a reward this is loss-augmented inference. Joining a pair adds an error if the two
        are truly apart and removes one if not, so the reward only shifts each pair's score.
        """
        values = self.rows @ weights + np.where(self.truth, -reward_for_error, reward_for_error)
        if not self.transitive:
            return values > 0
        size = int(self.anaphors.max()) + 1
        found = heaviest_partition(PairScores(size, self.antecedents, self.anaphors, values))
        labels = np.empty(size, dtype=np.intp)
        for label, cluster in enumerate(found.clusters):
            labels[cluster] = label
        return labels[self.antecedents] == labels[self.anaphors]

    def correction(self, answer: Array) -> Array:
        """The truth's features less the answer's, per pair, so that length gives no more say."""
        return self.rows.T @ (self.truth.astype(float) - answer) / len(answer)

    def loss(self, answer: Array) -> float:
        """The share of pairs that an answer gets wrong."""
        return float(np.mean(answer != self.truth))
