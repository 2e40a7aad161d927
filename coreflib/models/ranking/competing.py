"""What the ranking models share: the candidates, and a classifier to say who has no antecedent."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from coreflib.anaphoricity.classifier import untrained_copy
from coreflib.arrays import Array
from coreflib.decisions import Decision
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.features import Pairs, feature_matrix
from coreflib.features.pairs import Filter
from coreflib.language import NounPhrase
from coreflib.learning.latent_trees import Arcs
from coreflib.models.best_pair import best_features
from coreflib.models.featured import FeaturedResolver, numbered_anaphors

FEATURES = best_features()
KINDS = ("third-person pronoun", "speech pronoun", "name", "definite description", "other")


def kind_of(phrase: NounPhrase) -> int:
    """A phrase's place in `KINDS`."""
    is_pronoun, is_name = phrase.kind == "pronoun", phrase.kind == "name"
    is_definite = phrase.determiner == "definite" or phrase.words[0] == "the"
    tests = [phrase.is_third_person_pronoun, is_pronoun, is_name, is_definite, True]
    return tests.index(True)


class CompetingResolver(FeaturedResolver):
    """A subclass writes `train` and `choose`. It is a pipeline if it has an `anaphoricity`."""

    pair_filter: Filter | None
    window: int | None
    anaphoricity: Any = None
    anaphoricity_threshold: float
    specialised = False

    def train(self, documents: Sequence[Arcs]) -> None:
        """Learn from labelled candidates. Anaphors are numbered through the corpus."""
        raise NotImplementedError

    def choose(self, pairs: Pairs, rows: Array, explain: bool) -> Iterator[Decision]:
        """A decision for each anaphor of these pairs, whose features are `rows`."""
        raise NotImplementedError

    def learn(self, documents: Sequence[Document]) -> None:
        classifier = self._new_classifier()
        training = self._training_pairs(documents, self.window, self.pair_filter)
        texts, pairs, rows, is_right = zip(*training, strict=True)
        anaphors, kinds = numbered_anaphors(pairs), map(self._kinds, pairs)
        self.train(list(map(Arcs, rows, anaphors, is_right, kinds)))
        self.anaphoricity_ = None if classifier is None else classifier.fit(list(texts))
        self.design_ = self._design()

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        self._check_design()
        pairs = Pairs.within(document, phrases, self.window, self.pair_filter)
        chances, is_anaphoric = np.ones(len(phrases)), np.ones(len(phrases), dtype=bool)
        if self.anaphoricity_ is not None:
            chances = self.anaphoricity_.probabilities(document, phrases)
            is_anaphoric = chances >= self.anaphoricity_threshold
            pairs = pairs.subset(is_anaphoric[pairs.anaphors])
        rows = feature_matrix(self.features, pairs, self.knowledge_)
        chosen = {decision.anaphor: decision for decision in self.choose(pairs, rows, explain)}
        for index, phrase in enumerate(phrases):
            reason = "it has no candidate"
            if not is_anaphoric[index]:
                reason = f"its probability of being anaphoric is only {chances[index]:.2f}"
            yield chosen.get(phrase.mention) or Decision(phrase.mention, None, reason=reason)

    def learned(self) -> dict[str, Any]:
        self._check_design()
        if self.anaphoricity_ is None:
            return super().learned()
        return super().learned() | {"anaphoricity": self.anaphoricity_.learned()}

    def restore(self, learned: dict[str, Any]) -> None:
        super().restore(learned)
        self.anaphoricity_ = self._new_classifier()
        if self.anaphoricity_ is not None:
            self.anaphoricity_.restore(learned["anaphoricity"])
        self.design_ = self._design()

    @property
    def _kind_count(self) -> int:
        return len(KINDS) if self.specialised else 1

    def _kinds(self, pairs: Pairs) -> Array:
        return pairs.anaphor(kind_of) if self.specialised else np.zeros(len(pairs), dtype=int)

    def _new_classifier(self) -> Any:
        return untrained_copy(self.anaphoricity)

    def _design(self) -> tuple[object, ...]:
        """The settings without which the learned weights mean nothing."""
        return self.feature_names(), self.anaphoricity is None, self._kind_count

    def _check_design(self) -> None:
        if self.design_ != self._design():
            raise CoreflibError("This model was trained with other settings. Call fit(documents).")
