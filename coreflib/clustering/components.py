"""What makes a search over partitions affordable: a document falls apart into small problems.

If no positive weight joins two groups of mentions, a cluster that spans both can be split between
them at no loss. So each connected component of the positive pairs can be solved alone.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from coreflib.arrays import Array
from coreflib.clustering.scores import Clustering, PairScores, Step
from coreflib.errors import CoreflibError
from coreflib.partitions import transitive_closure


class Solution(NamedTuple):
    """How a component was solved, and each mention's cluster label, below the component's size."""

    method: str
    labels: Array
    approximate: bool = False


def by_component(
    weights: PairScores, solve: Callable[[PairScores], Solution], reason: str
) -> Clustering:
    """Solve each component of some signed weights, and put the answers together."""
    if not np.isfinite(weights.values).all():
        raise CoreflibError(
            "This algorithm adds scores up, so they and the threshold must be finite."
        )
    labels, steps, approximate = np.arange(weights.size), [], False
    for members, part in components(weights):
        has_conflict = (part.values < 0).any()
        found = solve(part) if has_conflict else Solution("join all", np.zeros_like(members))
        labels[members] = members[found.labels]
        approximate |= found.approximate
        earned = float(together(part, found.labels) @ part.values)
        steps.append(Step(found.method, tuple(members.tolist()), earned))
    clusters = joined(weights, together(weights, labels) & (weights.values > 0))
    return Clustering.from_clusters(weights, clusters, reason, steps, approximate)


def components(weights: PairScores) -> Iterator[tuple[Array, PairScores]]:
    """Each component of two or more mentions, and the pairs within it, renumbered from 0."""
    if not np.diff(np.sort(weights.anaphors * weights.size + weights.antecedents)).all():
        raise CoreflibError("A pair is listed twice. Give each pair one score.")
    groups = joined(weights, weights.values > 0)
    group_of, place = np.empty((2, weights.size), dtype=np.intp)
    for label, group in enumerate(groups):
        group_of[group], place[group] = label, range(len(group))
    inside = np.flatnonzero(group_of[weights.antecedents] == group_of[weights.anaphors])
    inside = inside[np.argsort(group_of[weights.anaphors[inside]], kind="stable")]
    bounds = np.searchsorted(group_of[weights.anaphors[inside]], np.arange(len(groups) + 1))
    for label, group in enumerate(groups):
        if len(group) == 1:
            continue
        rows = inside[bounds[label] : bounds[label + 1]]
        ends = place[weights.antecedents[rows]], place[weights.anaphors[rows]]
        yield np.array(group), PairScores(len(group), *ends, weights.values[rows])


def joined(scores: PairScores, chosen: Array) -> list[list[int]]:
    """The groups of mentions that the chosen pairs connect."""
    ends = scores.antecedents[chosen].tolist(), scores.anaphors[chosen].tolist()
    return transitive_closure(range(scores.size), zip(*ends, strict=True))


def together(scores: PairScores, labels: Array) -> Array:
    """Whether each pair shares a cluster, under one row of cluster labels or under many."""
    return labels[..., scores.antecedents] == labels[..., scores.anaphors]


def clusters_of(labels: Array) -> list[list[int]]:
    """The clusters that a row of labels stands for."""
    clusters: dict[int, list[int]] = {}
    for mention, label in enumerate(labels.tolist()):
        clusters.setdefault(label, []).append(mention)
    return list(clusters.values())


@cache
def all_partitions(size: int) -> Array:
    """Every partition, as a row that gives each mention's cluster. Joining comes last.

    >>> all_partitions(3).tolist()
    [[0, 1, 2], [0, 1, 1], [0, 1, 0], [0, 0, 1], [0, 0, 0]]
    """
    rows: list[list[int]] = [[]]
    for _ in range(size):
        rows = [[*row, label] for row in rows for label in range(len(set(row)), -1, -1)]
    table = np.array(rows, dtype=np.int8, order="F")
    table.flags.writeable = False
    return table
