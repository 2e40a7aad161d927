"""Kehler, Appelt, Taylor & Simma (2004): a pronoun classifier that trains on its own answers.

The paper is "Competitive self-trained pronoun interpretation" (N04-4009), whose numbers the steps
bear. Departures:

- Eight features from its five groups stand in for its forty, which it does not list.
- Phrases come from a full parse, and those that seem to refer to nothing are left out.
- `maximum_entropy` has a penalty, and is not fitted by iterative scaling.
- We draw exactly a fifth of the ambiguous pronouns, where it keeps each with probability 0.2.
- The loop also ends after `rounds`, since nothing proves that it settles.
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any, Self

import numpy as np

from coreflib.arrays import Array
from coreflib.decisions import Decision
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.features import Feature, Pairs, feature_matrix, pronoun_features
from coreflib.language import NounPhrase
from coreflib.language.constraints import disagreement
from coreflib.language.parsing import one_or_many
from coreflib.learning import maximum_entropy
from coreflib.learning.classifier import new_learner, probability_of_yes
from coreflib.learning.ranking import best_rows
from coreflib.learning.saving import learner_data, restored_learner
from coreflib.models.explaining import scored_candidates
from coreflib.models.featured import FeaturedResolver
from coreflib.models.semisupervised.choices import Choice, choices
from coreflib.resolver import MentionSource
from coreflib.rules.salience.scoring import highest_score
from coreflib.settings import check_bounds

_FEATURES = pronoun_features()
_AMBIGUOUS_SHARE = 0.2


@dataclass(kw_only=True, eq=False, repr=False)
class SupervisedTwin(FeaturedResolver):
    """The paper's yardstick: the same candidates, features and learner, but labels from a key.

    A pronoun takes the candidate with the highest probability, however low that is.
    """

    features: Sequence[Feature] = _FEATURES
    learner: Any = None
    lookback: int = 2
    mentions: MentionSource = "parser"
    random_state: int | None = 0

    def learn(self, documents: Sequence[Document]) -> None:
        rows, labels, _ = self._instances(documents)
        self._train(rows, labels)

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        found, pairs = self._candidates(document, phrases)
        rows = feature_matrix(self.features, pairs, self.knowledge_)
        scores = probability_of_yes(self.learner_, rows)
        listed = scored_candidates(pairs, self.features, rows, scores)
        by_mention = {phrases[index].mention: each for index, each in listed.items()}
        for pronoun, _, rejected in found:
            candidates = [*by_mention.get(pronoun.mention, ()), *rejected]
            yield highest_score(pronoun, candidates, "the most probable")

    def learned(self) -> dict[str, Any]:
        return super().learned() | learner_data(self.learner_)

    def restore(self, learned: dict[str, Any]) -> None:
        self.learner_ = restored_learner(learned, len(self.features))
        super().restore(learned)

    def _candidates(
        self, document: Document, phrases: Sequence[NounPhrase]
    ) -> tuple[list[Choice], Pairs]:
        """Steps 1a and 1b. As everywhere, a pronoun's pairs end with its nearest candidate."""
        found = list(choices(phrases, self.lookback, disagreement))
        at = {phrase.mention: index for index, phrase in enumerate(phrases)}
        pairs = [(at[p.mention], at[c.pronoun.mention]) for c in found for p in c.allowed[::-1]]
        return found, Pairs.of(document, phrases, pairs)

    def _instances(self, documents: Sequence[Document]) -> tuple[Array, Array, list[int]]:
        """The pairs' features, their labels if any, and how many pairs each pronoun has."""
        rows, labels, sizes = [], [], []
        for text, knowledge in self.training_texts(documents):
            found, pairs = self._candidates(text.document, text.phrases)
            rows.append(feature_matrix(self.features, pairs, knowledge))
            labels.append(pairs.labels(text.entities))
            sizes += [len(choice.allowed) for choice in found if choice.allowed]
        return np.vstack(rows), np.concatenate(labels), sizes

    def _train(self, rows: Array, labels: Array) -> None:
        if labels.all() or not labels.any():
            raise CoreflibError("There are too few pronouns to learn from. Add documents.")
        learner = new_learner(self.learner, maximum_entropy(), self.random_state)
        self.learner_ = learner.fit(rows, labels)


@dataclass(kw_only=True, eq=False, repr=False)
class SelfTraining(SupervisedTwin):
    """Learns from raw text. `changes_` counts the pronouns whose label moved in each round."""

    needs_labels = False

    rounds: int = 30

    def fit(
        self, documents: Iterable[Document | str], *, unlabelled: Iterable[Document | str] = ()
    ) -> Self:
        """Learn from documents or raw texts. Here `unlabelled` is simply more of them."""
        return super().fit(one_or_many(documents) + one_or_many(unlabelled))

    def learn(self, documents: Sequence[Document]) -> None:
        check_bounds(0, rounds=self.rounds)
        rows, sizes = self._sample(documents)
        labels = np.repeat(sizes == 1, sizes)  # step 1: only a lone candidate is right
        self._train(rows, labels)  # step 2
        self.changes_: list[int] = []
        for _ in range(self.rounds):
            winners = best_of_each(probability_of_yes(self.learner_, rows), sizes)  # step 3
            self.changes_.append(int(np.sum(winners & ~labels)))
            if not self.changes_[-1]:  # step 5
                break
            labels = winners
            self._train(rows, labels)  # step 4

    def _sample(self, documents: Sequence[Document]) -> tuple[Array, Array]:
        """The pairs of every pronoun with one candidate, and of a fifth of the others."""
        rows, _, counts = self._instances(documents)
        sizes = np.array(counts, dtype=int)
        kept, ambiguous = sizes == 1, np.flatnonzero(sizes > 1).tolist()
        wanted = ceil(_AMBIGUOUS_SHARE * len(ambiguous))
        kept[random.Random(self.random_state).sample(ambiguous, wanted)] = True
        return rows[np.repeat(kept, sizes)], sizes[kept]


def best_of_each(scores: Array, sizes: Array) -> Array:
    """Mark the highest in each run of `sizes` scores. A tie goes to the last, which is nearest."""
    groups = np.arange(len(sizes)).repeat(sizes)
    return np.isin(np.arange(len(scores)), best_rows(scores, groups))
