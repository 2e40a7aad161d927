"""The mention-pair model: classify pairs of phrases, then cluster the classifier's scores.

Ng's survey (2010, section 3.1) describes such a system by its features, its training instances, its
learner and its clustering. Each is an argument here, so a paper's system is a few lines.

Published mention-pair systems after Soon et al., each a choice of `MentionPair`'s arguments.

`mention-pair`: our best choice of the mention-pair model's arguments. It is no paper's system.

The features are those that boosted trees made most use of, among the ones that are quick and need
no download. The choice and the threshold were made on OntoGUM's dev split.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import clone

from coreflib.clustering import Clustering, PairScores, best_first, closest_first
from coreflib.decisions import Decision
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.features import (
    SOON_FEATURES,
    Feature,
    bengtson_roth_features,
    feature_matrix,
    get_features,
    ng_cardie_features,
)
from coreflib.features.declaration import Filter, Knowledge, Pairs
from coreflib.features.grammatical import pronoun_before_noun
from coreflib.features.other import near_or_alike
from coreflib.language import NounPhrase
from coreflib.learning import boosted_trees, decision_tree, nearby_pairs, soon_instances
from coreflib.learning.arrays import Array
from coreflib.learning.classifiers import check_both_labels, new_learner, probability_of_yes
from coreflib.learning.instances import (
    WINDOW,
    Instance,
    TrainingText,
    ng_cardie_instances,
)
from coreflib.learning.linear import voted_perceptron
from coreflib.learning.ripper import ripper
from coreflib.learning.saving import learner_data, restored_learner
from coreflib.models.featured import FeaturedResolver
from coreflib.models.pairs import constrained_scores, decisions, scored_candidates
from coreflib.resolver import MentionSource

# MERGED models.mention_pair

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


# MERGED models.presets


def ng_cardie(**changes: Any) -> MentionPair:
    """The system of Ng & Cardie (2002) with all 53 features, with any of its arguments changed.

    They also tried C4.5, for which `learner=decision_tree()` stands in, and did best with
    `features=ng_cardie_features(hand_selected=True)`.

    Departures: their RIPPER learned rules for both classes, and ours only for "coreferent"; phrases
    come from a parser; and candidates are limited to a window. Each feature states its own.
    """
    return MentionPair(
        features=ng_cardie_features(),
        instances=ng_cardie_instances,
        learner=ripper(),
        clustering=best_first,
    ).set_params(**changes)


def bengtson_roth(**changes: Any) -> MentionPair:
    """The system of Bengtson & Roth (2008), with any of its arguments changed.

    As in the paper, the threshold is the one with the best B³ on development data, here OntoGUM's
    after training on its whole train split. Tune it again for other training data.

    Departures: the perceptron has no margin, a fixed number of epochs, and no conjunctions of pairs
    of features; each distance has its own indicator, where theirs say "at least so far"; and
    candidates are limited to a window. `bengtson_roth_features` and each feature state their own.
    """
    return MentionPair(
        features=bengtson_roth_features(),
        instances=bengtson_roth_instances,
        pair_filter=no_pronoun_before_noun,
        learner=voted_perceptron(average=True),
        clustering=best_first,
        threshold=0.005,
    ).set_params(**changes)


def bengtson_roth_instances(
    phrases: Sequence[NounPhrase], entities: Sequence[Hashable | None]
) -> Iterator[Instance]:
    """Bengtson & Roth (2008): the closest antecedent, and every earlier phrase of another entity.

    Unlike Soon et al.'s, these include phrases that have no antecedent. We take the negatives only
    from the window. Where the closest antecedent is a pronoun that may not be one, we take the
    closest that may, which is our reading.
    """
    yield from (each for each in ng_cardie_instances(phrases, entities) if each.is_coreferent)
    yield from (each for each in nearby_pairs(phrases, entities) if not each.is_coreferent)


def no_pronoun_before_noun(pairs: Pairs) -> Array:
    """Bengtson & Roth (2008): only a pronoun may refer back to a pronoun."""
    return ~pronoun_before_noun(pairs)


# MERGED models.best_pair

_FEATURES = """
    rule_resolve head_match pronoun_forms same_participant acronym_match name_clash span dist
    common_subsequence edit_similarity head_substring word_inclusion words_repeated
    capitalised_difference
    number gender person gender_pair number_pair kind_pair pos_pair i_which_pronoun j_which_pronoun
    i_role j_role i_determiner j_determiner i_length j_length possessive reflexive title
    j_non_referring both_in_quotes
    token_dist gap_dist paranum compatible_between same_head_between i_main_subject
    i_place_in_sentence j_place_in_sentence i_head_count j_head_count count_pair same_speaker
    memorised_rate i_confidence j_confidence
"""


def best_features() -> tuple[Feature, ...]:
    """The features of `mention-pair`."""
    return get_features(*_FEATURES.split())


def best_mention_pair(**changes: Any) -> MentionPair:
    """Learned mentions, boosted trees trained on the pairs that they will score, and best-first."""
    return MentionPair(
        mentions="learned",
        features=best_features(),
        instances=nearby_pairs,
        pair_filter=near_or_alike,
        learner=boosted_trees().set_params(max_iter=150, learning_rate=0.15),
        clustering=best_first,
        threshold=0.4,
    ).set_params(**changes)
