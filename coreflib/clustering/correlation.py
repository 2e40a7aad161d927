"""Correlation clustering (Bansal, Blum & Chawla 2002): agree with as much evidence as possible.

Every pair has a signed weight, and a partition earns the weights of the pairs that it puts
together. An unlisted pair weighs nothing. Finding the best partition is NP-hard, so a component of
more than `EXACT_LIMIT` mentions is searched greedily. That search stands in for the paper's
approximation algorithms, and has none of their guarantees.

>>> scores = PairScores.from_matrix([[0, 0.9, 0.1], [0, 0, 0.7], [0, 0, 0]])
>>> correlation_clustering(scores).clusters
[[0, 1], [2]]
"""

import heapq
from collections import defaultdict
from dataclasses import replace
from itertools import count

import numpy as np

from coreflib.arrays import Array
from coreflib.clustering.components import Solution, all_partitions, by_component, together
from coreflib.clustering.scores import Clustering, PairScores

EXACT_LIMIT = 9  # 21,147 partitions
_MAX_SWEEPS = 20


def correlation_clustering(scores: PairScores, threshold: float = 0.5) -> Clustering:
    """Weigh each pair by how far its score is above or below the threshold."""
    return heaviest_partition(replace(scores, values=scores.values - threshold))


def heaviest_partition(weights: PairScores) -> Clustering:
    """The partition whose clusters hold the greatest sum of signed weights."""

    def solve(component: PairScores) -> Solution:
        if component.size > EXACT_LIMIT:
            return Solution("search greedily", greedy_labels(component), approximate=True)
        options = all_partitions(component.size)  # a row of cluster labels for each
        earned = together(component, options) @ component.values
        return Solution("try all", options[np.argmax(earned)])

    return by_component(weights, solve, "in the partition that agrees best with all the scores")


def greedy_labels(weights: PairScores) -> Array:
    """Merge the two clusters that gain most while any do, then move single mentions."""
    neighbours: list[dict[int, float]] = [{} for _ in range(weights.size)]
    for one, other, weight in weights.pairs():
        neighbours[one][other] = neighbours[other][one] = weight
    labels = _merge_clusters([dict(each) for each in neighbours])
    _move_mentions(neighbours, labels)
    return np.unique(labels, return_inverse=True)[1]


def _merge_clusters(between: list[dict[int, float]]) -> list[int]:
    """`between[a][b]` is kept as the total weight between the clusters named a and b."""
    members = {mention: [mention] for mention in range(len(between))}
    queue = [(-w, a, b) for a in members for b, w in between[a].items() if a < b and w > 0]
    heapq.heapify(queue)
    while queue:
        loss, a, b = heapq.heappop(queue)
        if a not in members or between[a].get(b) != -loss:
            continue  # an earlier merge made this entry out of date
        kept, gone = (a, b) if len(between[a]) >= len(between[b]) else (b, a)
        members[kept] += members.pop(gone)
        for other, weight in between[gone].items():
            del between[other][gone]
            if other != kept:
                total = between[kept].get(other, 0) + weight
                between[kept][other] = between[other][kept] = total
                if total > 0:
                    heapq.heappush(queue, (-total, kept, other))
    label_of = {mention: label for label, cluster in members.items() for mention in cluster}
    return [label_of[mention] for mention in range(len(between))]


def _move_mentions(neighbours: list[dict[int, float]], labels: list[int]) -> None:
    unused = count(len(labels))
    for _ in range(_MAX_SWEEPS):
        before = labels.copy()
        for mention, weights in enumerate(neighbours):
            pull = defaultdict(float, {labels[mention]: 0.0, next(unused): 0.0})  # stay, or leave
            for other, weight in weights.items():
                pull[labels[other]] += weight
            labels[mention] = max(pull, key=pull.__getitem__)
        if labels == before:
            return
