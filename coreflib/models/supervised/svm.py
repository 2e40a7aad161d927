"""A structural SVM, trained by cutting planes (Tsochantaridis et al. 2004).

It minimises `|w|² / 2 + cost * mean(slack)`. A document's slack is the most by which any answer's
loss exceeds the truth's lead over it. There are far too many answers to list, so we keep only the
*rivals* that were once the worst offenders, and solve the problem for those.
"""

from collections.abc import Sequence

import numpy as np

from coreflib.arrays import Array
from coreflib.errors import CoreflibError
from coreflib.models.supervised.graphs import Graph
from coreflib.settings import check_bounds

_SWEEPS = 50  # over the known rivals, which costs far less than a search for new ones


def train_svm(
    graphs: Sequence[Graph], cost: float, epochs: int, seed: int | None = 0, tolerance: float = 1e-4
) -> Array:
    """Look for rivals until none is worse than the slack allows for, or the epochs run out."""
    check_bounds(epochs=epochs, graphs=len(graphs))
    if not 0 < cost < np.inf:
        raise CoreflibError(f"`cost` must be positive and finite, not {cost}.")
    random = np.random.default_rng(seed)
    weights = np.zeros(graphs[0].rows.shape[1])
    rivals = [_Rivals(len(weights), cost / len(graphs)) for _ in graphs]
    for _ in range(epochs):
        settled = True
        for index in random.permutation(len(graphs)):
            graph, known = graphs[index], rivals[index]
            worst = graph.best(weights, reward_for_error=1)
            correction, loss = graph.correction(worst), graph.loss(worst)
            if loss - correction @ weights > known.slack(weights) + tolerance:
                known.add(correction, loss)
                weights += known.rebalance(weights)
                settled = False
        if settled:
            break
        for _ in range(_SWEEPS):
            for index in random.permutation(len(graphs)):
                weights += rivals[index].rebalance(weights)
    return weights


class _Rivals:
    """One document's constraints, with their shares of its budget, which are the dual variables.

    The weights are always the sum of all corrections, each times its share. The first rival is
    the truth itself: it corrects nothing, and holds what is left of the budget.
    """

    def __init__(self, width: int, budget: float) -> None:
        self.corrections, self.losses = np.zeros((1, width)), np.zeros(1)
        self.shares = np.array([budget])

    def add(self, correction: Array, loss: float) -> None:
        self.corrections = np.vstack([self.corrections, correction])
        self.losses, self.shares = np.append(self.losses, loss), np.append(self.shares, 0)

    def slack(self, weights: Array) -> float:
        """Once they are balanced, all rivals that have a share are violated by this much."""
        return float(np.average(self.losses - self.corrections @ weights, weights=self.shares))

    def rebalance(self, weights: Array) -> Array:
        """Move the best amount from the least violated rival to the most. Returns w's change."""
        violations = self.losses - self.corrections @ weights
        most, least = violations.argmax(), np.where(self.shares > 0, violations, np.inf).argmin()
        direction = self.corrections[most] - self.corrections[least]
        ideal = (violations[most] - violations[least]) / max(direction @ direction, 1e-30)
        amount = min(ideal, self.shares[least])
        self.shares[least] -= amount
        self.shares[most] += amount
        return amount * direction
