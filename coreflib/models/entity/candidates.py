"""The clusters that a phrase could join, each described by a row of features.

A cluster is represented by those of its members that are among the phrase's candidate pairs. So a
step costs the same however long the chain has grown, but a member that is far away has no say.

A partition is given as `labels`: for each phrase, a number that it shares with its cluster.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from coreflib.arrays import Array
from coreflib.features import Feature, Pairs, feature_matrix
from coreflib.features.clusters import Predicate, predicates_named
from coreflib.features.statistics import Knowledge
from coreflib.language.noun_phrases import KINDS
from coreflib.learning.ranking import runs

NO_MENTION = -1  # the label of a span that was passed over, which nothing can join


class Options(NamedTuple):
    """Clusters to choose from. Those of one phrase stand together, and its closest comes last."""

    anaphors: Array
    closest: Array  # each cluster's last member before the anaphor
    rows: Array  # the pair features of that member, and then the cluster features
    paths: Array  # which of several partitions each cluster belongs to


@dataclass(frozen=True, eq=False, repr=False)
class CandidateClusters:
    """One document's candidate pairs, in the order of `Pairs.within`, with their features."""

    pairs: Pairs
    pair_values: Array  # read for a cluster's closest member
    member_values: Array  # read for all its members, and summed up by each predicate
    predicates: Sequence[Predicate]
    each_member: bool = False  # offer a cluster once for each member, as if that were its closest

    @classmethod
    def of(
        cls,
        pairs: Pairs,
        features: Sequence[Feature],
        cluster_features: Sequence[Feature],
        predicates: Sequence[str],
        knowledge: Knowledge | None = None,
    ) -> Self:
        """Compute every pair feature once. Only the grouping depends on the partition."""
        distinct = list(dict.fromkeys([*features, *cluster_features]))
        matrix = feature_matrix(distinct, pairs, knowledge)
        values = (
            np.ascontiguousarray(matrix[:, [distinct.index(each) for each in wanted]])
            for wanted in (features, cluster_features)
        )
        return cls(pairs, next(values), next(values), predicates_named(predicates))

    @property
    def size(self) -> int:
        """The number of phrases."""
        return len(self.pairs.phrases)

    @cached_property
    def kinds(self) -> Array:
        """For each phrase, the place of its kind in `KINDS`."""
        return np.array([KINDS.index(phrase.kind) for phrase in self.pairs.phrases], dtype=int)

    def given(self, labels: Array) -> Options:
        """Every phrase's options, if the phrases before it are partitioned as the labels say."""
        theirs = np.asarray(labels)[self.pairs.antecedents]
        pairs = np.flatnonzero(theirs != NO_MENTION)
        clusters = self.pairs.anaphors[pairs] * self.size + theirs[pairs]
        return self._described(pairs, clusters, np.zeros_like(pairs))

    def for_phrase(self, anaphor: int, labels: Array) -> Options:
        """One phrase's options. `labels` may have a row for each of several partitions."""
        first, end = self._bounds[anaphor : anaphor + 2]
        theirs = np.atleast_2d(labels)[:, self.pairs.antecedents[first:end]]
        paths, places = np.nonzero(theirs != NO_MENTION)
        return self._described(first + places, paths * self.size + theirs[paths, places], paths)

    @cached_property
    def _bounds(self) -> Array:
        return np.searchsorted(self.pairs.anaphors, np.arange(self.size + 1))

    def _described(self, pairs: Array, clusters: Array, paths: Array) -> Options:
        order = np.argsort(clusters, kind="stable")
        starts, sizes = runs(clusters[order])
        members = self.member_values[pairs[order]]
        summed_up = [predicate(members, starts, sizes) for predicate in self.predicates]
        chosen = order[starts + sizes - 1]
        if self.each_member:
            chosen, summed_up = order, [columns.repeat(sizes, axis=0) for columns in summed_up]
        rows = np.hstack([self.pair_values[pairs[chosen]], *summed_up], dtype=np.float32)
        in_order = np.argsort(chosen)
        references = pairs[chosen[in_order]]
        ends = self.pairs.anaphors[references], self.pairs.antecedents[references]
        return Options(*ends, rows[in_order], paths[chosen[in_order]])
