"""Müller, Rapp & Strube (2002): two classifiers see different features, and teach each other.

The paper is "Applying co-training to reference resolution" (P02-1045). Departures:

- Its features have English stand-ins, and scikit-learn's tree stands in for J48.
- It splits the features into views by a greedy search. We deal them out, so that each view can
  compare words, measure distance and tell a pronoun.
- It adds 1 positive and 33 negatives from a pool of 120, for 100 rounds. For speed we take ten
  times as many of each, for 20 rounds.
- We keep *I* and *you*, have no filter by semantic class, and limit candidates to a window.
- It scores pairs, and does not say how the two classifiers are combined. We take their mean, and
  link closest-first.
"""

import random
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from coreflib.clustering import closest_first
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.features import Feature, Pairs, agreeing, feature_matrix, get_features
from coreflib.features.pairs import Array
from coreflib.features.statistics import unlabelled_text
from coreflib.language import NounPhrase
from coreflib.learning import Instance, decision_tree, nearby_pairs, soon_instances
from coreflib.learning.candidates import WINDOW
from coreflib.learning.classifier import new_learner, no_and_yes, probability_of_yes
from coreflib.learning.instances import labels_of
from coreflib.learning.saving import learner_data, restored_learner
from coreflib.models.featured import FeaturedResolver
from coreflib.models.mention_pair import MentionPair
from coreflib.models.semisupervised.choices import check_counts
from coreflib.resolver import MentionSource

_VIEWS = (
    get_features(
        "exact_match", "words_substr", "gap_dist", "i_form", "j_form", "i_role", "gender_pair"
    ),
    get_features(
        "edit_similarity",
        "token_dist",
        "sent_dist",
        "i_which_pronoun",
        "j_which_pronoun",
        "j_role",
        "same_role",
        "number_pair",
    ),
)


def closest_or_none(
    phrases: Sequence[NounPhrase], entities: Sequence[Hashable | None]
) -> Iterator[Instance]:
    """Section 4.3: Soon et al.'s instances, and the pairs of each phrase with no antecedent."""
    first = labels_of(entities)
    yield from soon_instances(phrases, entities)
    yield from (x for x in nearby_pairs(phrases, entities) if first[x.anaphor] == x.anaphor)


def plausible(pairs: Pairs) -> Array:
    """Section 4.3: no indefinite anaphor, no phrase within the other, and a pronoun must agree."""
    indefinite, nested, pronoun, person = (
        each(pairs) > 0 for each in get_features("j_indefinite", "span", "j_pronoun", "person")
    )
    return ~indefinite & ~nested & (~pronoun | (agreeing(pairs) & person))


class Guess(NamedTuple):
    """A label that one view gave to an unlabelled pair, for the other view to train on."""

    round: int
    view: int
    document: int  # its place among the unlabelled ones
    antecedent: NounPhrase
    anaphor: NounPhrase
    is_coreferent: bool


class CoTraining(MentionPair):
    """A mention-pair model that also learns from `fit(documents, unlabelled=more)`.

    In each round, each view labels the `positives` and the `negatives` that it is surest of, in a
    pool of `pool_size` unlabelled pairs. `guesses_` lists them all.
    """

    instances = staticmethod(closest_or_none)
    pair_filter = staticmethod(plausible)
    clustering = staticmethod(closest_first)

    def __init__(
        self,
        *,
        views: Sequence[Sequence[Feature]] = _VIEWS,
        learner: Any = None,
        rounds: int = 20,
        positives: int = 10,
        negatives: int = 330,
        pool_size: int = 1200,
        threshold: float = 0.3,
        window: int | None = WINDOW,
        mentions: MentionSource = "parser",
        random_state: int | None = 0,
    ) -> None:
        self.views = views
        self.learner = learner
        self.rounds = rounds
        self.positives = positives
        self.negatives = negatives
        self.pool_size = pool_size
        self.threshold = threshold
        self.window = window
        self.mentions = mentions
        self.random_state = random_state

    @property
    def features(self) -> Sequence[Feature]:  # type: ignore[override]
        """Those of the first view, and then those of the second."""
        is_list = [isinstance(view, list | tuple) and len(view) > 0 for view in self.views]
        if is_list != [True, True]:
            raise CoreflibError("`views` must be two lists of features. See get_features.")
        return [*self.views[0], *self.views[1]]

    def fit(
        self,
        documents: Iterable[Document | str],
        *,
        unlabelled: Iterable[Document | str] | None = None,
    ) -> Self:
        """Without `unlabelled`, three documents in four give up their labels, as in the paper."""
        if unlabelled is None:
            given = [documents] if isinstance(documents, Document | str) else list(documents)
            documents, unlabelled = given[::4], [x for n, x in enumerate(given) if n % 4]
        return super().fit(documents, unlabelled=unlabelled)

    def learn(self, documents: Sequence[Document]) -> None:
        check_counts(0, rounds=self.rounds, positives=self.positives, negatives=self.negatives)
        check_counts(max(1, 2 * (self.positives + self.negatives)), pool_size=self.pool_size)
        rows, labels, _ = self._training_set(list(self.training_texts(documents)))
        if labels.all() or not labels.any():
            raise CoreflibError("Training needs coreferent pairs and other pairs. Add documents.")
        self.guesses_: list[Guess] = []
        self.learner_ = TwoViews(self.teach(rows, labels, *self._draw()), len(self.views[0]))

    def teach(self, rows: Array, labels: Array, unlabelled: Array, origins: list[Any]) -> list[Any]:
        """The two views' classifiers, from labelled rows and unlabelled ones in random order."""
        known, unknown = (np.hsplit(each, [len(self.views[0])]) for each in (rows, unlabelled))
        answers = [labels, labels]
        learners = [self._train(known[view], labels) for view in (0, 1)]
        waiting = np.arange(len(unlabelled))  # the pool is the front of this queue
        for number in range(self.rounds):
            if len(waiting) < self.pool_size:
                break
            pool, waiting = np.split(waiting, [self.pool_size])
            for teacher, pupil in ((0, 1), (1, 0)):
                scores = probability_of_yes(learners[teacher], unknown[teacher][pool])
                no, rest, yes = self._surest(pool, scores)
                pool, taught = rest, np.concatenate([no, yes])
                guessed = np.isin(taught, yes)
                known[pupil] = np.vstack([known[pupil], unknown[pupil][taught]])
                answers[pupil] = np.concatenate([answers[pupil], guessed])
                self._note(number, teacher, [origins[row] for row in taught], guessed)
            learners = [self._train(known[view], answers[view]) for view in (0, 1)]
            waiting = np.concatenate([pool, waiting])
        return learners

    def learned(self) -> dict[str, Any]:
        views = list(map(learner_data, self.learner_.learners))
        return FeaturedResolver.learned(self) | {"views": views}

    def restore(self, learned: dict[str, Any]) -> None:
        FeaturedResolver.restore(self, learned)
        saved = zip(learned["views"], self.views, strict=True)
        self.learner_ = TwoViews(
            [restored_learner(d, len(v)) for d, v in saved], len(self.views[0])
        )

    def _train(self, rows: Array, labels: Array) -> Any:
        return new_learner(self.learner, decision_tree(), self.random_state).fit(rows, labels)

    def _surest(self, pool: Array, scores: Array) -> list[Array]:
        ranked = pool[np.argsort(scores, kind="stable")]
        return np.split(ranked, [self.negatives, len(pool) - self.positives])

    def _note(self, number: int, view: int, origins: list[Any], labels: Array) -> None:
        noted = zip(origins, labels.tolist(), strict=True)
        self.guesses_ += [Guess(number, view, *origin, label) for origin, label in noted]

    def _draw(self) -> tuple[Array, list[Any]]:
        """As many random unlabelled pairs as the rounds can use, and where each comes from."""
        rows, origins = [np.empty((0, len(self.features)), np.float32)], []
        for number, document in enumerate(self._unlabelled if self.rounds else ()):
            bare = document.without_annotation()
            is_gold = self.mentions == "gold"  # and text without labels has no gold mentions
            phrases = unlabelled_text(bare).phrases if is_gold else self.phrases(bare)
            pairs = Pairs.within(bare, phrases, self.window, self.pair_filter)
            rows.append(feature_matrix(self.features, pairs, self.knowledge_))
            indices = zip(pairs.antecedents.tolist(), pairs.anaphors.tolist(), strict=True)
            origins += [(number, phrases[i], phrases[j]) for i, j in indices]
        needed = self.pool_size + 2 * self.rounds * (self.positives + self.negatives)
        drawn = random.Random(self.random_state).sample(
            range(len(origins)), min(needed, len(origins))
        )
        return np.vstack(rows)[drawn], [origins[row] for row in drawn]


@dataclass(frozen=True)
class TwoViews:
    """Two classifiers as one. The first reads the columns before `split`, the second the rest."""

    learners: Sequence[Any]
    split: int

    def predict_proba(self, rows: Array) -> Array:
        """For each row, the mean of their probabilities of "no" and "yes"."""
        first, second = map(probability_of_yes, self.learners, np.hsplit(rows, [self.split]))
        return no_and_yes((first + second) / 2)
