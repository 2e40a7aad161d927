"""Ng (2009): let likely coreferent pairs pull each other to the same side of a minimum cut.

Every mention is tied to a source, "anaphoric", by its anaphoricity p, and to a sink, "new", by
1 - p. Two mentions that score above the threshold are tied to each other by that score. The
cheapest set of ties that parts source from sink labels all the mentions at once. Those on the
source's side are then resolved.

We could check only the paper's abstract and the survey's account, so the weights are as we
understand them. `anaphoricity_threshold` tilts the first two, and `coupling` scales the third.
A cut takes polynomial time, so it needs no bound. Weights are rounded to five decimals.

>>> from dataclasses import replace
>>> scores = PairScores.from_matrix([[0, 0.1, 0.1], [0, 0, 0.9], [0, 0, 0]])
>>> minimum_cut(replace(scores, anaphoricity=np.array([0.1, 0.9, 0.4]))).clusters
[[0], [1, 2]]
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from coreflib.arrays import Array
from coreflib.clustering.greedy import best_first
from coreflib.clustering.joint.pipeline import checked_anaphoricity, filtered
from coreflib.clustering.scores import Clustering, PairScores, Step
from coreflib.errors import CoreflibError

_UNITS = 100_000  # SciPy's flows are 32-bit integers
_MAX_COUPLING = 1000


def minimum_cut(
    scores: PairScores,
    threshold: float = 0.5,
    *,
    anaphoricity_threshold: float = 0.5,
    coupling: float = 1.0,
    clustering: Callable[[PairScores, float], Clustering] = best_first,
) -> Clustering:
    """Label the mentions by a minimum cut, and give the anaphoric ones to `clustering`."""
    anaphoricity = checked_anaphoricity(scores, threshold, anaphoricity_threshold)
    if not 0 <= coupling <= _MAX_COUPLING:
        raise CoreflibError(f"`coupling` must be from 0 to {_MAX_COUPLING}, not {coupling}.")
    is_anaphoric = _source_side(
        to_source=2 * anaphoricity * (1 - anaphoricity_threshold),
        to_sink=2 * (1 - anaphoricity) * anaphoricity_threshold,
        ties=replace(scores, values=coupling * scores.values * (scores.values > threshold)),
    )
    anaphors = np.flatnonzero(is_anaphoric).tolist()
    steps = [Step("anaphoric", (j,), float(anaphoricity[j])) for j in anaphors]
    linked = clustering(filtered(scores, is_anaphoric), threshold)
    return replace(linked, steps=(*steps, *linked.steps))


def _source_side(to_source: Array, to_sink: Array, ties: PairScores) -> Array:
    """Push as much as will flow from source to sink. What the source still reaches is its side."""
    mentions, source, sink = np.arange(ties.size), ties.size, ties.size + 1
    tails = np.concatenate([np.full(ties.size, source), mentions, ties.antecedents, ties.anaphors])
    heads = np.concatenate([mentions, np.full(ties.size, sink), ties.anaphors, ties.antecedents])
    weights = np.concatenate([to_source, to_sink, ties.values, ties.values])
    capacities = np.rint(weights * _UNITS).astype(np.int32)
    graph = csr_matrix((capacities, (tails, heads)), shape=(sink + 1, sink + 1))
    graph.eliminate_zeros()
    has_room = (graph - maximum_flow(graph, source, sink).flow) > 0
    return np.isin(mentions, breadth_first_order(has_room, source, return_predecessors=False))
