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

import warnings
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from coreflib.arrays import Array
from coreflib.clustering import closest_first
from coreflib.document import Document
from coreflib.errors import CoreflibError, CoreflibWarning
from coreflib.features import Feature, Pairs, feature_matrix, get_features
from coreflib.features.filters import agreeing
from coreflib.features.pairs import index_pairs
from coreflib.features.statistics import unlabelled_text
from coreflib.language import NounPhrase
from coreflib.language.parsing import one_or_many
from coreflib.learning import Instance, decision_tree, nearby_pairs, soon_instances
from coreflib.learning.candidates import WINDOW
from coreflib.learning.classifier import check_both_labels, new_learner
from coreflib.learning.instances import labels_of
from coreflib.learning.saving import learner_data, restored_learner
from coreflib.models.featured import FeaturedResolver
from coreflib.models.mention_pair import MentionPair
from coreflib.models.semisupervised.two_views import TwoViews, co_train
from coreflib.resolver import MentionSource
from coreflib.settings import check_bounds

_FIRST = "exact_match words_substr gap_dist i_form j_form i_role gender_pair"
_SECOND = """edit_similarity token_dist sent_dist i_which_pronoun j_which_pronoun j_role same_role
    number_pair"""
_VIEWS = (get_features(*_FIRST.split()), get_features(*_SECOND.split()))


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

    view: int
    is_coreferent: bool
    document: int  # its place among the unlabelled ones
    antecedent: NounPhrase
    anaphor: NounPhrase


class CoTraining(MentionPair):
    """A mention-pair model that also learns from `fit(documents, unlabelled=more)`.

    In each round, each view labels the `positives` and the `negatives` that it is surest of, in a
    pool of `pool_size` unlabelled pairs, for as long as the pool can be filled. `guesses_` lists
    those labels in order. The threshold was chosen on OntoGUM dev.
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
        threshold: float = 0.2,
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
        match self.views:
            case [[_, *_] as first, [_, *_] as second]:
                return [*first, *second]
        raise CoreflibError("`views` must be two lists of features. See get_features.")

    def fit(
        self,
        documents: Iterable[Document | str],
        *,
        unlabelled: Iterable[Document | str] | None = None,
    ) -> Self:
        """Without `unlabelled`, three documents in four give up their labels, as in the paper."""
        if unlabelled is None:
            given = one_or_many(documents)
            documents, unlabelled = given[::4], [x for n, x in enumerate(given) if n % 4]
        return super().fit(documents, unlabelled=unlabelled)

    def learn(self, documents: Sequence[Document]) -> None:
        schedule = {n: getattr(self, n) for n in ("rounds", "positives", "negatives", "pool_size")}
        check_bounds(0, **schedule)
        per_round = 2 * (self.positives + self.negatives)
        check_bounds(per_round, pool_size=self.pool_size)
        rows, labels, _ = self._training_set(list(self.training_texts(documents)))
        check_both_labels(labels)
        drawn, origins = self._draw(self.pool_size + self.rounds * per_round)
        if self.rounds and len(drawn) < self.pool_size:
            warnings.warn(
                f"The unlabelled text has {len(drawn)} pairs, too few for a pool of "
                f"{self.pool_size}, so the views teach each other nothing. Add `unlabelled` text, "
                "or lower `pool_size`, `positives` and `negatives`.",
                CoreflibWarning,
                stacklevel=1,
            )
        split = len(self.views[0])
        labelled, unlabelled = np.hsplit(rows, [split]), np.hsplit(drawn, [split])
        learners, guesses = co_train(self._train, labelled, labels, unlabelled, **schedule)
        self.learner_ = TwoViews(learners, split)
        self.guesses_ = [Guess(view, label, *origins[row]) for view, row, label in guesses]

    def learned(self) -> dict[str, Any]:
        views = list(map(learner_data, self.learner_.learners))
        return FeaturedResolver.learned(self) | {"views": views}

    def restore(self, learned: dict[str, Any]) -> None:
        FeaturedResolver.restore(self, learned)
        saved = zip(learned["views"], self.views, strict=True)
        learners = [restored_learner(data, len(view)) for data, view in saved]
        self.learner_ = TwoViews(learners, len(self.views[0]))

    def _train(self, rows: Array, labels: Array) -> Any:
        return new_learner(self.learner, decision_tree(), self.random_state).fit(rows, labels)

    def _draw(self, count: int) -> tuple[Array, list[tuple[int, NounPhrase, NounPhrase]]]:
        """The features of so many random unlabelled pairs, and where each pair comes from."""
        chance = np.random.RandomState(self.random_state)
        found = [self._pairs(each) for each in self._unlabelled if self.rounds]
        is_drawn = chance.permutation(sum(map(len, found))) < count
        rows, origins = [np.empty((0, len(self.features)), np.float32)], []
        for number, every in enumerate(found):
            pairs, is_drawn = every.subset(is_drawn[: len(every)]), is_drawn[len(every) :]
            rows.append(feature_matrix(self.features, pairs, self.knowledge_))
            origins += [(number, pairs.phrases[i], pairs.phrases[j]) for i, j in index_pairs(pairs)]
        order = chance.permutation(len(origins))
        return np.vstack(rows)[order], [origins[row] for row in order]

    def _pairs(self, document: Document) -> Pairs:
        """Unlabelled text has no gold mentions, so there the parser's stand in for them."""
        bare = document.without_annotation()
        phrases = unlabelled_text(bare).phrases if self.mentions == "gold" else self.phrases(bare)
        return Pairs.within(bare, phrases, self.window, self.pair_filter)
