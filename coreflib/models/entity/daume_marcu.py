"""Daumé & Marcu (2005): learning as search optimisation, with mentions chosen in the same search.

A beam reads from left to right, and a path scores the sum of its moves' weights. Training runs the
same search. Whenever the right path drops out of the beam, the weights move towards it and away
from the paths that pushed it out, and the search goes on from the right path alone.

Departures: the update is the perceptron's, averaged, where the paper prefers a large-margin one.
Mentions are chosen among candidate spans, not built from words, and have no entity types. The
features are our own. In place of their "intelligent link" we use three of their simpler ones at
once: last, min and max, over a cluster's members among the candidate pairs. A choice is final 30
phrases later.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from coreflib.arrays import Array, checked
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.features import Feature, near_or_alike
from coreflib.features.pairs import Filter
from coreflib.learning.bins import Bins
from coreflib.learning.candidates import WINDOW
from coreflib.mentions.spans import candidate_spans
from coreflib.models.entity.beam import beam_search, learn_by_search
from coreflib.models.entity.candidates import NO_MENTION, CandidateClusters, Options
from coreflib.models.entity.incremental import CLUSTER_FEATURES, PAIR_FEATURES, IncrementalResolver
from coreflib.models.entity.moves import SearchSpace, weight_count
from coreflib.models.entity.online import AveragedWeights
from coreflib.resolver import MentionSource
from coreflib.settings import check_bounds


@dataclass(kw_only=True, eq=False, repr=False)
class DaumeMarcu(IncrementalResolver):
    """With `detect`, the search may also pass a phrase over as no mention, and learns when to.

    After training, `updates_` holds the number of updates in each epoch.
    """

    predicates = ("all", "any", "size")

    features: Sequence[Feature] = PAIR_FEATURES
    cluster_features: Sequence[Feature] = CLUSTER_FEATURES
    detect: bool = False
    beam: int = 4
    epochs: int = 2
    pair_filter: Filter | None = near_or_alike
    window: int | None = WINDOW
    mentions: MentionSource = "learned"
    random_state: int | None = 0

    def learn(self, documents: Sequence[Document]) -> None:
        check_bounds(beam=self.beam, epochs=self.epochs)
        found = [
            (self.candidates(text.document, text.phrases, knowledge), text.entities)
            for text, knowledge in self.training_texts(documents)
        ]
        if not any(len(candidates.pairs) for candidates, _ in found):
            raise CoreflibError("Training needs pairs of phrases. Add documents with chains.")
        self.pair_bins_ = Bins.of(np.vstack([c.pair_values for c, _ in found]))
        self.member_bins_ = Bins.of(np.vstack([c.member_values for c, _ in found]))
        spaces = [(self._space(candidates), entities) for candidates, entities in found]
        texts = [(space, space.right_labels(entities)) for space, entities in spaces]
        weights = AveragedWeights(weight_count(len(self.feature_names())))
        shuffled = check_random_state(self.random_state).permutation
        self.updates_ = [0] * self.epochs
        for epoch in range(self.epochs):
            for space, right in (texts[index] for index in shuffled(len(texts))):
                self.updates_[epoch] += learn_by_search(space, right, weights, self.beam)
        self.weights_ = weights.average

    def score(self, candidates: CandidateClusters, options: Options) -> Array:
        """How much better each join scores than starting a cluster would."""
        ends = np.cumsum([len(self.features), *[len(self.cluster_features)] * 2])
        closest, least, greatest, size = np.split(options.rows, ends, axis=1)
        members = map(self.member_bins_.codes, (least, greatest))
        binned = options._replace(rows=np.hstack([self.pair_bins_.codes(closest), *members, size]))
        space = SearchSpace.of(candidates, self.detect)
        joins = space.joining(binned)
        starts = space.starting(options.anaphors, joins.shape[1])
        return self.weights_[joins].sum(axis=1) - self.weights_[starts].sum(axis=1)

    def search(self, candidates: CandidateClusters) -> tuple[Array, Sequence[str]]:
        check_bounds(beam=self.beam)
        labels = beam_search(self._space(candidates), self.weights_, self.beam)
        reasons = "on the best path", "the best path passes it over, as no mention"
        return labels, [reasons[label == NO_MENTION] for label in labels.tolist()]

    def learned(self) -> dict[str, Any]:
        bins = {"pair_bins": asdict(self.pair_bins_), "member_bins": asdict(self.member_bins_)}
        return super().learned() | bins | {"weights": self.weights_.tolist()}

    def restore(self, learned: dict[str, Any]) -> None:
        self.pair_bins_ = Bins.from_data(learned["pair_bins"], len(self.features))
        self.member_bins_ = Bins.from_data(learned["member_bins"], len(self.cluster_features))
        self.weights_ = checked(learned["weights"], (weight_count(len(self.feature_names())),))
        super().restore(learned)

    def _space(self, candidates: CandidateClusters) -> SearchSpace:
        """Bins keep the order of values, so they can be found once, before ALL and ANY apply."""
        binned = replace(
            candidates,
            pair_values=np.ascontiguousarray(self.pair_bins_.codes(candidates.pair_values)),
            member_values=np.ascontiguousarray(self.member_bins_.codes(candidates.member_values)),
        )
        return SearchSpace.of(binned, self.detect)


def daume_marcu_joint(**changes: Any) -> DaumeMarcu:
    """The model with no detector before it: it is given every candidate span, and chooses."""
    return DaumeMarcu(mentions=candidate_spans, detect=True).set_params(**changes)
