"""The cluster-ranking model (Rahman & Ng 2009): the earlier clusters compete for each phrase.

A ranker always has a winner, so something must say which phrases have no antecedent. In a pipeline,
an anaphoricity classifier says so first. In the joint model, "start a new cluster" is one more
option, and the ranker learns when it should win.

Departures: the ranker is maximum entropy, not an SVM. Their option for a new cluster carries the
phrase's own features; ours scores 0 and the other options carry them, which in a linear model comes
to the same. The features are our own, and include those of the cluster's closest member. A cluster
is seen through its members among the candidate pairs. By default, pronouns, names and other phrases
each have their own weights, as in Denis & Baldridge (2008).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coreflib.anaphoricity.classifier import untrained_copy
from coreflib.arrays import Array
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.features import Feature, Pairs, near_or_alike
from coreflib.features.pairs import Filter
from coreflib.language.noun_phrases import KINDS
from coreflib.learning.candidates import WINDOW
from coreflib.learning.instances import labels_of
from coreflib.learning.ranking import Ranker, maximum_entropy_ranker
from coreflib.models.entity.candidates import CandidateClusters, Options
from coreflib.models.entity.incremental import (
    CLUSTER_FEATURES,
    PAIR_FEATURES,
    IncrementalResolver,
    best,
    left_to_right,
)
from coreflib.resolver import MentionSource


@dataclass(kw_only=True, eq=False, repr=False)
class ClusterRanker(IncrementalResolver):
    """A cluster ranker. For the settings that describe a cluster, see `EntityMention`.

    - `anaphoricity=None` is the joint model. A classifier, such as `AnaphoricityClassifier()`,
      makes a pipeline, which resolves the phrases that it puts at `anaphoricity_threshold` or more.
    - `specialised` gives each kind of phrase its own weights.
    - `penalty` is the strength of the L2 penalty on the weights.
    """

    features: Sequence[Feature] = PAIR_FEATURES
    cluster_features: Sequence[Feature] = CLUSTER_FEATURES
    predicates: Sequence[str] = ("bins", "size")
    anaphoricity: Any = None
    anaphoricity_threshold: float = 0.5
    specialised: bool = True
    penalty: float = 10.0
    pair_filter: Filter | None = near_or_alike
    window: int | None = WINDOW
    mentions: MentionSource = "learned"

    def learn(self, documents: Sequence[Document]) -> None:
        classifier = untrained_copy(self.anaphoricity)
        texts, parts, phrases_so_far = [], [], 0
        for text, knowledge in self.training_texts(documents):
            labels = labels_of(text.entities)
            candidates = self.candidates(text.document, text.phrases, knowledge)
            options = candidates.given(labels)
            is_right = labels[options.closest] == labels[options.anaphors]
            groups = phrases_so_far + options.anaphors
            parts.append((options.rows, groups, is_right, self._kinds(candidates, options)))
            texts.append(text)
            phrases_so_far += len(labels)
        self.ranker_ = maximum_entropy_ranker(
            *map(np.concatenate, zip(*parts, strict=True)),
            kind_count=self._kind_count,
            may_abstain=self.anaphoricity is None,
            penalty=self.penalty,
        )
        if classifier is not None:
            self.anaphoricity_ = classifier.fit(texts)

    def score(self, candidates: CandidateClusters, options: Options) -> Array:
        kinds = self._kinds(candidates, options)
        return self.ranker_.probabilities(options.rows, options.anaphors, kinds)

    def search(self, candidates: CandidateClusters) -> tuple[Array, Sequence[str]]:
        is_anaphoric = self._is_anaphoric(candidates.pairs)

        def choose(options: Options) -> int | None:
            if not is_anaphoric[options.anaphors[0]]:
                return None
            shares = self.score(candidates, options)
            share_of_new_cluster = 1 - shares.sum()  # nothing, in a pipeline
            return best(shares) if shares.max() > share_of_new_cluster else None

        labels = left_to_right(candidates, choose)
        new = "a new cluster ranks first" if self.anaphoricity is None else "it has no candidate"
        reasons = np.select(
            [~is_anaphoric, labels == np.arange(candidates.size)],
            ["the classifier finds it not anaphoric", new],
            "its cluster ranks first",
        )
        return labels, reasons.tolist()

    def learned(self) -> dict[str, Any]:
        learned = super().learned() | {"ranker": self.ranker_.as_data()}
        if not self.ranker_.may_abstain:
            learned["anaphoricity"] = self.anaphoricity_.learned()
        return learned

    def restore(self, learned: dict[str, Any]) -> None:
        width = len(self.feature_names())
        self.ranker_ = Ranker.from_data(learned["ranker"], width, self._kind_count)
        self._check_unchanged()
        if self.anaphoricity is not None:
            self.anaphoricity_ = untrained_copy(self.anaphoricity)
            self.anaphoricity_.restore(learned["anaphoricity"])
        super().restore(learned)

    @property
    def _kind_count(self) -> int:
        return len(KINDS) if self.specialised else 1

    def _kinds(self, candidates: CandidateClusters, options: Options) -> Array:
        return candidates.kinds[options.anaphors] % self._kind_count

    def _is_anaphoric(self, pairs: Pairs) -> Array:
        self._check_unchanged()
        if self.anaphoricity is None:
            return np.ones(len(pairs.phrases), dtype=bool)
        chances = self.anaphoricity_.probabilities(pairs.document, pairs.phrases)
        return chances >= self.anaphoricity_threshold

    def _check_unchanged(self) -> None:
        trained = self.ranker_.may_abstain, self.ranker_.kind_count
        if trained != (self.anaphoricity is None, self._kind_count):
            raise CoreflibError("The ranker was trained with other settings. Call fit(documents).")
