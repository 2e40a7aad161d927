"""An integer linear program that makes the pair decisions transitive.

After Klenner (2007) and Finkel & Manning (2008). Each listed pair has a variable that is 1 if it
corefers, and the program maximises the probability of all the decisions together. Transitivity is
x(a,b) + x(b,c) - x(a,c) <= 1. Few such constraints ever matter, so they are added once violated.

Departures from Finkel & Manning, who score every pair and state every constraint at the outset: an
unlisted pair has no variable, so a constraint may run along a longer path than a-b-c, and a
threshold other than 0.5 shifts the odds of every pair alike. Klenner's linguistic constraints are
left out, and his paper was not checked.

>>> scores = PairScores.from_matrix([[0, 0.9, 0.1], [0, 0, 0.7], [0, 0, 0]])
>>> TransitiveILP()(scores).clusters
[[0, 1], [2]]
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from time import monotonic

import numpy as np
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import breadth_first_order, connected_components
from sklearn.base import BaseEstimator

from coreflib.arrays import Array
from coreflib.clustering.components import Solution, by_component, together
from coreflib.clustering.correlation import greedy_labels
from coreflib.clustering.probabilities import log_odds
from coreflib.clustering.scores import Clustering, PairScores
from coreflib.settings import check_bounds

_MAX_ROUNDS = 30


@dataclass(kw_only=True, eq=False, repr=False)
class TransitiveILP(BaseEstimator):
    """A component that needs more than `max_constraints` is searched greedily instead.

    So is every one still unsolved after `max_seconds`. Real scores seldom meet that second bound,
    which makes the result depend on the machine.
    """

    max_constraints: int = 1000
    max_seconds: int = 20

    def __call__(self, scores: PairScores, threshold: float = 0.5) -> Clustering:
        check_bounds(**self.get_params())
        solve = partial(self._solve, deadline=monotonic() + self.max_seconds)
        reason = "in the most probable set of transitive decisions"
        return by_component(log_odds(scores, threshold), solve, reason)

    def _solve(self, weights: PairScores, deadline: float) -> Solution:
        chosen = weights.values > 0  # the optimum without constraints
        cycles: list[list[int]] = []
        for _ in range(_MAX_ROUNDS):
            room = self.max_constraints - len(cycles)
            violated = list(islice(_violated_cycles(weights, chosen), room + 1))
            if not violated:
                labels = connected_components(_graph(weights, chosen), directed=False)[1]
                return Solution(f"solve with constraints: {len(cycles)}", labels)
            cycles += violated
            seconds = deadline - monotonic()
            if len(violated) > room or seconds <= 0:
                break
            if (optimum := _optimum(weights.values, cycles, seconds)) is None:
                break
            chosen = optimum
        return Solution("search greedily", greedy_labels(weights), approximate=True)


def _violated_cycles(weights: PairScores, chosen: Array) -> Iterator[list[int]]:
    """Each rejected pair that a path of chosen pairs joins: its row, then the rows of that path."""
    graph = _graph(weights, chosen)
    labels = connected_components(graph, directed=False)[1]
    row_of = {(i, j): row for row, (i, j, _) in enumerate(weights.pairs())}
    for row in np.flatnonzero(together(weights, labels) & ~chosen).tolist():
        start, path = weights.antecedents[row], [weights.anaphors[row]]
        came_from = breadth_first_order(graph, start)[1]
        while path[-1] != start:
            path.append(came_from[path[-1]])
        yield [row, *(row_of[min(step), max(step)] for step in pairwise(path))]


def _optimum(weights: Array, cycles: list[list[int]], seconds: float) -> Array | None:
    """The best decisions in which no cycle has its path chosen and its first pair rejected."""
    used, columns = np.unique(np.concatenate(cycles), return_inverse=True)
    lengths = np.array([len(cycle) for cycle in cycles])
    starts = np.append(0, np.cumsum(lengths))
    signs = np.ones(len(columns))
    signs[starts[:-1]] = -1
    result = milp(
        -weights[used],  # milp minimises
        constraints=LinearConstraint(csr_matrix((signs, columns, starts)), ub=lengths - 2),
        integrality=1,
        bounds=(0, 1),
        options={"time_limit": seconds, "mip_rel_gap": 0},
    )
    if not result.success:
        return None
    chosen = weights > 0  # a pair in no constraint follows its own weight
    chosen[used] = result.x > 0.5
    return chosen


def _graph(weights: PairScores, chosen: Array) -> csr_matrix:
    ends = weights.antecedents[chosen], weights.anaphors[chosen]
    one_way = csr_matrix((np.ones(len(ends[0])), ends), shape=(weights.size, weights.size))
    return one_way + one_way.T
