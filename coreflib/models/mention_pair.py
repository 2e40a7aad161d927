"""The mention-pair model: classify pairs of phrases, then cluster the classifier's scores.

Ng's survey (2010, section 3.1) describes such a system by its features, its training instances, its
learner and its clustering. Each is an argument here, so a paper's system is a few lines.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import clone

from coreflib.arrays import Array
from coreflib.clustering import Clustering, PairScores, closest_first
from coreflib.decisions import Decision
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.features import SOON_FEATURES, Feature, Pairs, feature_matrix
from coreflib.features.pairs import Filter
from coreflib.features.statistics import Knowledge
from coreflib.language import NounPhrase
from coreflib.learning import decision_tree, soon_instances
from coreflib.learning.candidates import WINDOW
from coreflib.learning.classifier import check_both_labels, new_learner, probability_of_yes
from coreflib.learning.saving import learner_data, restored_learner
from coreflib.learning.texts import TrainingText
from coreflib.models.explaining import decisions, scored_candidates
from coreflib.models.featured import FeaturedResolver
from coreflib.models.pair_constraints import constrained_scores
from coreflib.resolver import MentionSource

InstanceScheme = Callable[
    [Sequence[NounPhrase], Sequence[Hashable | None]], Iterable[tuple[int, int, bool]]
]


@dataclass(kw_only=True, eq=False, repr=False)
class MentionPair(FeaturedResolver):
    """A mention-pair resolver.

    - `instances` makes the training pairs. `selection` may then drop some, given their features,
      their labels and a number for each one's anaphor.
    - `pair_filter` says which pairs to keep, in training and in resolving alike.
    - `learner` is any scikit-learn classifier.
    - `clustering` turns scores into chains. If it has `fit`, it is trained on scored partitions.
    - `anaphoricity` is a classifier whose probabilities the clustering receives. A phrase that it
      puts below `anaphoricity_threshold` gets no antecedent.
    """

    features: Sequence[Feature] = SOON_FEATURES
    instances: InstanceScheme = soon_instances
    selection: Callable[[Array, Array, Array], Array] | None = None
    pair_filter: Filter | None = None
    learner: Any = None
    clustering: Callable[[PairScores, float], Clustering] = closest_first
    threshold: float = 0.5
    anaphoricity: Any = None
    anaphoricity_threshold: float = 0.0
    window: int | None = WINDOW
    mentions: MentionSource = "parser"
    random_state: int | None = 0

    def learn(self, documents: Sequence[Document]) -> None:
        learner = new_learner(self.learner, decision_tree(), self.random_state)
        training = list(self.training_texts(documents))
        rows, labels, anaphors = self._training_set(training)
        if self.selection:
            chosen = self.selection(rows, labels, anaphors)
            rows, labels = rows[chosen], labels[chosen]
        check_both_labels(labels)
        self.learner_ = learner.fit(rows, labels)
        texts = [text for text, _ in training]
        if self.anaphoricity is not None:
            self.anaphoricity_ = clone(self.anaphoricity).fit(texts)
        if hasattr(self.clustering, "fit"):
            scores = [self._score(t.document, t.phrases, known)[2] for t, known in training]
            self.clustering_ = clone(self.clustering).fit(scores, [t.entities for t in texts])

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        pairs, rows, scores = self._score(document, phrases, self.knowledge_)
        clustering = self._trained("clustering")(scores, self.threshold)
        listed = scored_candidates(pairs, self.features, rows, scores.values) if explain else None
        return decisions(phrases, clustering, listed)

    def pair_scores(self, document: Document) -> tuple[Sequence[NounPhrase], PairScores]:
        """A parsed document's phrases, and the scores that the clustering would be given."""
        self.check_trained()
        phrases = self.phrases(document)
        return phrases, self._score(document.without_annotation(), phrases, self.knowledge_)[2]

    def learned(self) -> dict[str, Any]:
        parts = {name: self._trained(name).learned() for name in self._parts_that_learn()}
        return super().learned() | learner_data(self.learner_) | parts

    def restore(self, learned: dict[str, Any]) -> None:
        self.learner_ = restored_learner(learned, len(self.features))
        super().restore(learned)
        for name in self._parts_that_learn():
            setattr(self, f"{name}_", clone(getattr(self, name)))
            self._trained(name).restore(learned[name])

    def _training_set(
        self, training: Sequence[tuple[TrainingText, Knowledge]]
    ) -> tuple[Array, Array, Array]:
        """The instances' features, their labels, and their anaphors numbered through the corpus."""
        rows, labels, anaphors = [], [], []
        phrases_so_far = 0
        for text, knowledge in training:
            instances = list(self.instances(text.phrases, text.entities))
            pairs = Pairs.of(text.document, text.phrases, instances)
            kept = pairs.passing(self.pair_filter)
            rows.append(feature_matrix(self.features, pairs.subset(kept), knowledge))
            labels.append(np.array([label for _, _, label in instances], dtype=bool)[kept])
            anaphors.append(phrases_so_far + pairs.anaphors[kept])
            phrases_so_far += len(text.phrases)
        return np.vstack(rows), np.concatenate(labels), np.concatenate(anaphors)

    def _score(
        self, document: Document, phrases: Sequence[NounPhrase], knowledge: Knowledge
    ) -> tuple[Pairs, Array, PairScores]:
        pairs, anaphoricity = Pairs.within(document, phrases, self.window, self.pair_filter), None
        if self.anaphoricity is not None:
            anaphoricity = self._trained("anaphoricity").probabilities(document, phrases)
            pairs = pairs.subset(anaphoricity[pairs.anaphors] >= self.anaphoricity_threshold)
        rows = feature_matrix(self.features, pairs, knowledge)
        values = probability_of_yes(self.learner_, rows)
        return pairs, rows, replace(constrained_scores(pairs, values), anaphoricity=anaphoricity)

    def _parts_that_learn(self) -> list[str]:
        return [n for n in ("anaphoricity", "clustering") if hasattr(getattr(self, n), "fit")]

    def _trained(self, name: str) -> Any:
        if name not in self._parts_that_learn():
            return getattr(self, name)
        if not hasattr(self, f"{name}_"):
            raise CoreflibError(f"This {name} has to be trained. Call fit(documents) again.")
        return getattr(self, f"{name}_")


def soon(**changes: Any) -> MentionPair:
    """The system of Soon, Ng & Lim (2001), with any of its arguments changed.

    Departures: scikit-learn's tree stands in for C5; phrases come from a parser, not a chunker and
    an entity recogniser; and candidates are limited to a window, which `window=None` lifts. Each
    feature states its own departures. For `dist`, `gender`, `proper_name` and the two pronoun
    features, the paper's exact definitions were not checked.
    """
    return MentionPair(
        features=SOON_FEATURES,
        instances=soon_instances,
        learner=decision_tree(),
        clustering=closest_first,
    ).set_params(**changes)
