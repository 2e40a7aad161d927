"""The entity-mention model: a classifier says whether a phrase belongs to an earlier cluster.

See Ng's survey (2010, section 3.2). It learns from the key's clusters, and resolves with those that
it has built itself. The defaults are no paper's system, and were chosen on OntoGUM's dev split.

Published entity-mention systems, each a choice of `EntityMention`'s arguments.

The cluster-ranking model (Rahman & Ng 2009): the earlier clusters compete for each phrase.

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
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from coreflib.anaphoricity.discourse_new import untrained_copy
from coreflib.clustering.bell_tree import bell_tree_levels, best_path
from coreflib.clustering.optimal import ALMOST_ZERO
from coreflib.document import Document
from coreflib.errors import CoreflibError, check_bounds, check_choice
from coreflib.features import Feature, Pairs, get_features, luo_features, near_or_alike
from coreflib.features.declaration import Filter, Knowledge
from coreflib.language import NounPhrase
from coreflib.language.noun_phrases import KINDS
from coreflib.learning import decision_tree, maximum_entropy
from coreflib.learning.arrays import Array
from coreflib.learning.classifiers import new_learner, probability_of_yes
from coreflib.learning.instances import WINDOW, labels_of
from coreflib.learning.ranking import Ranker, maximum_entropy_ranker
from coreflib.learning.saving import learner_data, restored_learner
from coreflib.models.entity.clusters import (
    CLUSTER_FEATURES,
    PAIR_FEATURES,
    CandidateClusters,
    IncrementalResolver,
    Options,
    best,
    left_to_right,
)
from coreflib.resolver import MentionSource

# MERGED models.entity.entity_mention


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


# MERGED models.entity.presets

_LUO_LEXICAL = "exact_match left_substring right_substring acronym_match apposition edit_dist"
_YANG = "j_form i_form apposition alias gender number head_match word_inclusion words_repeated"


def luo(**changes: Any) -> EntityMention:
    """Luo et al. (2004): maximum entropy and the Bell tree, with any of its arguments changed.

    Their string tests hold if ANY member passes, their edit distance is the least, and their gender
    and number belong to the whole entity. Their other distances are those of the closest member.

    Departures: each of those cluster features is made with both ANY and ALL, where they need one.
    What they read from an entity's most informative mention, we read from its closest. Mentions are
    learned, and candidates filtered. The threshold stands for their start penalty, and was tuned on
    OntoGUM's dev split. `luo_features` and `BellTree` state their own.
    """
    lexical = get_features(*_LUO_LEXICAL.split())
    return EntityMention(
        features=tuple(each for each in luo_features() if each not in lexical),
        cluster_features=lexical + get_features("gender", "number"),
        predicates=("any", "all"),
        learner=maximum_entropy(),
        beam=20,
        threshold=0.2,
    ).set_params(**changes)


def yang(**changes: Any) -> EntityMention:
    """Yang, Su, Zhou & Tan (2004), with best-first choice and any of its arguments changed.

    A tree sees a phrase, a cluster, and one member as its reference. That is the closest member in
    training, and in resolving whichever scores best. As in the paper, no feature gives a distance.

    Departures: there are no semantic classes, and no filter for non-anaphors. The best overlap of
    words with ANY member stands for their overlaps with all the cluster's words and with its
    longest member. Each cluster feature is made with both ALL and ANY. scikit-learn's tree stands
    in for C5. Mentions are learned, and candidates filtered.
    """
    return EntityMention(
        features=get_features(*_YANG.split()),
        cluster_features=get_features("number", "gender", "word_inclusion"),
        predicates=("all", "any", "size"),
        reference="best",
        instances="between",
        learner=decision_tree(),
        threshold=0.5,
    ).set_params(**changes)


# MERGED models.entity.cluster_ranker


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
