"""How BestCut proposes a cut, and describes it to the rule that decides whether to make it.

A graph is a symmetric matrix of scores, with NaN where there is no edge. A cut is a boolean array
that marks the mentions on one side.
"""

from collections.abc import Iterator

import numpy as np

from coreflib.arrays import Array
from coreflib.clustering.probabilities import ALMOST_ZERO

CUT_FEATURES = 15
_ALONE = 0.5  # how strongly a mention is tied to a side that holds no other


def propose_cut(graph: Array) -> Array:
    """The cut that places most mentions correctly. A tie goes to the one with weaker edges."""
    return max(
        phase_cuts(graph),
        key=lambda side: (correctly_placed(graph, side), -_mean(graph[side][:, ~side])),
    )


def phase_cuts(graph: Array) -> Iterator[Array]:
    """Stoer & Wagner's phases, with the mean score in place of the sum as a measure of tightness.

    A phase grows a set by the vertex most tightly tied to it. The last vertex, against all the
    others, is the phase's cut. It is then merged with the one before it. The paper does not say
    what a merged vertex's edges weigh; here a tie is the mean over all the pairs of mentions.
    """
    edges = np.stack([np.nan_to_num(graph), ~np.isnan(graph)])  # the sums, and the counts
    vertices = np.eye(len(graph), dtype=bool)  # the mentions that each vertex stands for
    while len(vertices) > 1:
        ties, taken = np.zeros((2, len(vertices))), np.zeros(len(vertices))
        previous = last = 0
        for _ in range(len(vertices) - 1):
            ties += edges[:, last]
            taken[last] = -np.inf
            previous, last = last, int((ties[0] / np.maximum(ties[1], 1) + taken).argmax())
        yield vertices[last].copy()
        vertices[previous] |= vertices[last]
        edges[:, previous] += edges[:, last]
        edges[:, :, previous] += edges[:, :, last]
        vertices = np.delete(vertices, last, axis=0)
        edges = np.delete(np.delete(edges, last, axis=1), last, axis=2)


def correctly_placed(graph: Array, side: Array) -> float:
    """The paper's cut weight: how many mentions are tied more strongly to their own side.

    They are counted once by their mean edge and once by their strongest, and the counts averaged.
    """
    return float(_is_well_placed(graph, side).sum()) / 2


def _is_well_placed(graph: Array, side: Array) -> Array:
    """A row by means and a row by maxima, with a column for each mention."""
    scores, is_edge, same = np.nan_to_num(graph), ~np.isnan(graph), side[:, None] == side

    def ties(among: Array) -> Array:
        counts = np.maximum((is_edge & among).sum(axis=1), 1)
        return np.array([(scores * among).sum(axis=1) / counts, (scores * among).max(axis=1)])

    return np.where(same.sum(axis=1) == 1, _ALONE, ties(same)) > ties(~same)


def describe_cut(graph: Array, side: Array) -> list[float]:
    """What the stopping rule sees: the paper's Table 2, in order. All are between 0 and 1."""
    is_edge, same = np.triu(~np.isnan(graph), k=1), side[:, None] == side
    edges, cut, kept = graph[is_edge], graph[is_edge & ~same], graph[is_edge & same]
    smaller, larger = sorted((side.sum(), (~side).sum()))
    mean, harmonic = _mean(cut), _harmonic_mean(cut)
    return [
        smaller / larger,
        len(cut) / max(1, len(edges)),
        cut.min() if len(cut) else 0.0,
        cut.max(initial=0),
        mean,
        harmonic,  # which the weak edges dominate
        1 - _harmonic_mean(1 - cut) if len(cut) else 0.0,  # which the strong ones do
        _share_below(cut, mean),
        _share_below(cut, harmonic),
        _mean(kept),
        _mean(edges),
        *(~_is_well_placed(graph, side)).mean(axis=1),
        float(_share_below(cut, mean) < _share_below(kept, mean)),
        float(_mean(edges) > _mean(kept) + ALMOST_ZERO),
    ]


def _mean(scores: Array) -> float:
    return float(np.nansum(scores) / max(1, np.count_nonzero(~np.isnan(scores))))


def _harmonic_mean(scores: Array) -> float:
    return 1 / _mean(1 / np.maximum(scores, ALMOST_ZERO)) if len(scores) else 0.0


def _share_below(scores: Array, level: float) -> float:
    return _mean(scores < level - ALMOST_ZERO)  # rounding must not put a score below its own mean
