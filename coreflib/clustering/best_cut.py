"""Nicolae & Nicolae's (2006) BestCut: cut the graph of scores until a learned rule says stop.

Pronouns are kept out of the graph, where they would tie entities together. Afterwards each is
linked to its best candidate.

The cut weight and the rule's features are the paper's. Departures:

- The first graphs are the groups that scores above the threshold connect. The paper has one for
  each entity type, and does far worse without types.
- An unlisted pair is no edge, and is left out of every mean. The paper scores all pairs.
- The rule is a logistic regression, where the paper has an SVM tuned for the coreference score.
- It is trained on the cuts that the algorithm proposes, to stop where most pairs across the cut
  corefer. The paper makes its examples from the key: cuts between entities, and cuts within one.
- The one threshold serves for the first graphs, for the rule's probability and for the pronouns.

A graph is a symmetric matrix of scores, with NaN where there is no edge. A cut is a boolean array
that marks the mentions on one side.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression

from coreflib.clustering.linking import Clustering, PairScores, Step, best_first
from coreflib.clustering.optimal import (
    ALMOST_ZERO,
    check_probabilities,
    clusters_of,
    components,
    greedy_labels,
)
from coreflib.document import transitive_closure
from coreflib.errors import CoreflibError, check_bounds
from coreflib.learning.arrays import Array
from coreflib.storage import stored

CUT_FEATURES = 15
_TRAINING_THRESHOLD = 0.2  # low, so that the rule sees many graphs that ought to be cut

StoppingRule = Callable[[list[float], Array, Array], float]
"""From a cut's features and the mentions on its two sides, the probability that it is wrong."""


@dataclass(kw_only=True, eq=False, repr=False)
class BestCut(BaseEstimator):
    """A graph of more than `max_size` mentions is left to greedy correlation clustering."""

    max_size: int = 60

    weights_: Array = stored((CUT_FEATURES + 1,))

    def __call__(self, scores: PairScores, threshold: float = 0.5) -> Clustering:
        if not hasattr(self, "weights_"):
            raise CoreflibError("BestCut is not trained. Call fit(scores, entities).")
        return self._cluster(
            scores, threshold, lambda row, *_: float(expit(self.weights_ @ [*row, 1]))
        )

    def fit(
        self, scores: Sequence[PairScores], entities: Sequence[Sequence[Hashable | None]]
    ) -> Self:
        """Learn when to stop, from each document's scores and each mention's entity or None."""
        if [each.size for each in scores] != [len(each) for each in entities]:
            raise CoreflibError("Give a list of entities for each document, with one per mention.")
        rows: list[list[float]] = []
        stops: list[bool] = []

        def oracle(key: Sequence[Hashable | None]) -> StoppingRule:
            def rule(row: list[float], one: Array, other: Array) -> float:
                corefer = [key[i] is not None and key[i] == key[j] for i in one for j in other]
                rows.append(row)
                stops.append(2 * sum(corefer) > len(corefer))
                return float(stops[-1])

            return rule

        for document, key in zip(scores, entities, strict=True):
            self._cluster(document, _TRAINING_THRESHOLD, oracle(key))
        if not rows:
            raise CoreflibError("BestCut found no graph of nouns to learn from. Add documents.")
        if len(set(stops)) == 1:  # all that these examples can teach is to always do the same
            self.weights_ = np.append(np.zeros(CUT_FEATURES), 1 if stops[0] else -1)
        else:
            model = LogisticRegression().fit(rows, stops)
            self.weights_ = np.append(model.coef_, model.intercept_)
        return self

    def _cluster(self, scores: PairScores, threshold: float, rule: StoppingRule) -> Clustering:
        check_probabilities(scores, threshold)
        check_bounds(max_size=self.max_size)
        is_pronoun = np.zeros(scores.size, dtype=bool)
        if scores.is_pronoun is not None:
            is_pronoun[:] = scores.is_pronoun
        has_pronoun = is_pronoun[scores.antecedents] | is_pronoun[scores.anaphors]
        weights = replace(scores, values=np.where(has_pronoun, -1, scores.values - threshold))
        steps: list[Step] = []
        for members, part in components(weights):
            if part.size > self.max_size:
                groups = (members[group].tolist() for group in clusters_of(greedy_labels(part)))
                steps += [Step("keep greedily", tuple(group), 1.0) for group in groups]
            else:
                graph = np.full((part.size, part.size), np.nan)
                graph[part.antecedents, part.anaphors] = part.values + threshold
                steps += _cut_until_told_to_stop(members, np.fmax(graph, graph.T), rule, threshold)
        steps += [s for s in best_first(scores, threshold).steps if is_pronoun[s.mentions[1]]]
        links = [(s.mentions[0], m) for s in steps if s.action != "cut off" for m in s.mentions]
        clusters = transitive_closure(range(scores.size), links)
        approximate = any(step.action == "keep greedily" for step in steps)
        reason = "left together by the cuts, or a pronoun's best candidate"
        return Clustering.from_clusters(scores, clusters, reason, steps, approximate)


def _cut_until_told_to_stop(
    members: Array, graph: Array, rule: StoppingRule, threshold: float
) -> Iterator[Step]:
    """Each step's score is the rule's probability that the cut would part coreferent mentions."""
    if len(members) == 1:
        return
    side = propose_cut(graph)
    stop = rule(describe_cut(graph, side), members[side], members[~side])
    if stop > threshold:
        yield Step("keep", tuple(members.tolist()), stop)
        return
    yield Step("cut off", tuple(members[side].tolist()), stop)
    for half in (~side, side):
        yield from _cut_until_told_to_stop(members[half], graph[half][:, half], rule, threshold)


# Proposing a cut, and describing it to the rule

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
