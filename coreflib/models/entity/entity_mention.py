"""The entity-mention model: a classifier says whether a phrase belongs to an earlier cluster.

See Ng's survey (2010, section 3.2). It learns from the key's clusters, and resolves with those that
it has built itself. The defaults are no paper's system, and were chosen on OntoGUM's dev split.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from coreflib.arrays import Array
from coreflib.clustering.bell_tree import bell_tree_levels, best_path
from coreflib.clustering.probabilities import ALMOST_ZERO
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.features import Feature, near_or_alike
from coreflib.features.pairs import Filter
from coreflib.features.statistics import Knowledge
from coreflib.language import NounPhrase
from coreflib.learning import maximum_entropy
from coreflib.learning.candidates import WINDOW
from coreflib.learning.classifier import new_learner, probability_of_yes
from coreflib.learning.instances import labels_of
from coreflib.learning.saving import learner_data, restored_learner
from coreflib.models.entity.candidates import CandidateClusters, Options
from coreflib.models.entity.incremental import (
    CLUSTER_FEATURES,
    PAIR_FEATURES,
    IncrementalResolver,
    best,
    left_to_right,
)
from coreflib.resolver import MentionSource
from coreflib.settings import check_bounds, check_choice


@dataclass(kw_only=True, eq=False, repr=False)
class EntityMention(IncrementalResolver):
    """An entity-mention resolver. A cluster is seen through its members among the candidate pairs.

    - `features` describe the phrase and the cluster's closest member.
      With `reference="best"`, resolving tries each member in that place, and takes the best score.
    - Each of the `predicates` makes a cluster feature of each of the `cluster_features`. They are
      "all", "most", "any", "none" and "bins"; "size" counts the members.
    - `instances="all"` trains on every cluster that a phrase could join. With "between", only an
      anaphor makes instances: with its own cluster, and with those mentioned since.
    - `learner` is any scikit-learn classifier, by default maximum entropy. It is asked once for
      each phrase, so one that is slow to start, like boosted trees, makes resolving slow.
    - With `beam=1` a phrase joins its best cluster, if that scores above the `threshold`. A wider
      beam searches the Bell tree, whose bookkeeping grows with the square of the text's length.
    """

    features: Sequence[Feature] = PAIR_FEATURES
    cluster_features: Sequence[Feature] = CLUSTER_FEATURES
    predicates: Sequence[str] = ("all", "most", "any", "size")
    reference: str = "closest"
    instances: str = "all"
    learner: Any = None
    threshold: float = 0.2
    beam: int = 1
    pair_filter: Filter | None = near_or_alike
    window: int | None = WINDOW
    mentions: MentionSource = "learned"
    random_state: int | None = 0

    def learn(self, documents: Sequence[Document]) -> None:
        self._check_settings()
        learner = new_learner(self.learner, maximum_entropy(), self.random_state)
        rows, answers = [], []
        for text, knowledge in self.training_texts(documents):
            labels = labels_of(text.entities)
            options = super().candidates(text.document, text.phrases, knowledge).given(labels)
            is_right = labels[options.closest] == labels[options.anaphors]
            kept = _between(options, is_right) if self.instances == "between" else slice(None)
            rows.append(options.rows[kept])
            answers.append(is_right[kept])
        if len(np.unique(np.concatenate(answers))) < 2:
            raise CoreflibError("Training needs right clusters and wrong ones. Add documents.")
        self.learner_ = learner.fit(np.vstack(rows), np.concatenate(answers))

    def candidates(
        self, document: Document, phrases: Sequence[NounPhrase], knowledge: Knowledge
    ) -> CandidateClusters:
        found = super().candidates(document, phrases, knowledge)
        return replace(found, each_member=self.reference == "best")

    def score(self, candidates: CandidateClusters, options: Options) -> Array:
        return probability_of_yes(self.learner_, options.rows)

    def search(self, candidates: CandidateClusters) -> tuple[Array, Sequence[str]]:
        self._check_settings()

        def choose(options: Options) -> int | None:
            scores = self.score(candidates, options)
            return best(scores) if scores.max() > self.threshold else None

        if self.beam > 1:
            reason = "on the best path through the Bell tree"
            return self._bell_tree(candidates), [reason] * candidates.size
        labels = left_to_right(candidates, choose)
        starts = labels == np.arange(candidates.size)
        reasons = "its cluster scores best", f"no cluster scores above {self.threshold:g}"
        return labels, [reasons[is_first] for is_first in starts.tolist()]

    def learned(self) -> dict[str, Any]:
        return super().learned() | learner_data(self.learner_)

    def restore(self, learned: dict[str, Any]) -> None:
        self._check_settings()
        self.learner_ = restored_learner(learned, len(self.feature_names()))
        super().restore(learned)

    def _bell_tree(self, candidates: CandidateClusters) -> Array:
        def link(anaphor: int, labels: Array) -> Array:
            options = candidates.for_phrase(anaphor, labels)
            joining = np.zeros((len(labels), labels.max() + 1))
            cells = options.paths, labels[options.paths, options.closest]
            np.maximum.at(joining, cells, self.score(candidates, options))
            return np.minimum(joining, 1 - ALMOST_ZERO)

        threshold = min(max(self.threshold, ALMOST_ZERO), 1 - ALMOST_ZERO)
        return best_path(bell_tree_levels(candidates.size, link, threshold, self.beam))[0]

    def _check_settings(self) -> None:
        check_bounds(beam=self.beam)
        check_choice("reference", self.reference, ("closest", "best"))
        check_choice("kind of instances", self.instances, ("all", "between"))
        if not (isinstance(self.threshold, Real) and 0 <= self.threshold <= 1):
            raise CoreflibError(f"`threshold` must be between 0 and 1, not {self.threshold!r}.")


def _between(options: Options, is_right: Array) -> Array:
    """Which options are an anaphor's own cluster, or have been mentioned since that was."""
    antecedent = np.full(options.anaphors.max(initial=0) + 1, np.inf)
    antecedent[options.anaphors[is_right]] = options.closest[is_right]
    return options.closest >= antecedent[options.anaphors]
