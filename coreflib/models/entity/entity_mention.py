"""Two models that read from left to right, and put each mention into a cluster.

In the entity-mention model (Ng's survey of 2010, section 3.2), a classifier says whether a mention
belongs to an earlier cluster. In the cluster-ranking model, those clusters compete. Both learn from
the key's clusters, and resolve with those that they have built themselves. The defaults are no
paper's system, and were chosen on OntoGUM's dev split.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from coreflib.clustering.bell_tree import bell_tree_levels, best_path
from coreflib.clustering.optimal import ALMOST_ZERO
from coreflib.decisions import Decision
from coreflib.document import Document
from coreflib.errors import CoreflibError, check_bounds, check_choice
from coreflib.features import Feature, get_features, luo_features, near_or_alike
from coreflib.features.declaration import Filter
from coreflib.language import NounPhrase
from coreflib.language.noun_phrases import KINDS
from coreflib.learning import decision_tree, maximum_entropy
from coreflib.learning.arrays import Array
from coreflib.learning.classifiers import Classifier, new_learner, probability_of_yes
from coreflib.learning.instances import WINDOW, TrainingText, labels_of
from coreflib.learning.ranking import Ranker, maximum_entropy_ranker
from coreflib.models.entity.clusters import (
    CLUSTER_FEATURES,
    PAIR_FEATURES,
    CandidateClusters,
    Options,
    best,
    candidate_clusters,
    cluster_decisions,
    cluster_feature_names,
    left_to_right,
)
from coreflib.models.pairs import trained_filter
from coreflib.resolver import LearnedResolver, MentionSource
from coreflib.storage import stored


@dataclass(kw_only=True, eq=False, repr=False)
class EntityMention(LearnedResolver):
    """An entity-mention resolver. A cluster is seen through its members among the candidate pairs.

    - `features` describe the mention and the cluster's closest member.
      With `reference="best"`, resolving tries each member in that place, and takes the best score.
    - Each of the `predicates` makes a cluster feature of each of the `cluster_features`. They are
      "all", "most", "any", "none" and "bins"; "size" counts the members.
    - `instances="all"` trains on every cluster that a mention could join. With "between", only an
      anaphor makes instances: with its own cluster, and with those mentioned since.
    - `learner` is any scikit-learn classifier, by default maximum entropy. It is asked once for
      each mention, so one that is slow to start, like boosted trees, makes resolving slow.
    - With `beam=1` a mention joins its best cluster, if that scores above the `threshold`. A wider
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

    learner_: Classifier = stored()
    feature_names = cluster_feature_names

    def learn(self, texts: Sequence[TrainingText]) -> None:
        learner = new_learner(self.learner, maximum_entropy(), self.random_state)
        rows, answers = [], []
        for text in texts:
            # 1. Pair each mention with the key's clusters, as far as they have been read.
            labels = labels_of(text.entities)
            candidates, _ = candidate_clusters(self, text.document, text.phrases, text.statistics)
            options = candidates.given(labels)
            is_own = labels[options.closest] == labels[options.anaphors]
            kept = _between(options, is_own) if self.instances == "between" else slice(None)
            rows.append(options.rows[kept])
            answers.append(is_own[kept])
        # 2. Fit a classifier that says whether a mention belongs to a cluster.
        X, y = np.vstack(rows), np.concatenate(answers)
        if y.all() or not y.any():
            raise CoreflibError("Training needs right clusters and wrong ones. Add documents.")
        self.learner_ = learner.fit(X, y)

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        candidates, _ = candidate_clusters(self, document, phrases, self.knowledge_)
        candidates = replace(candidates, each_member=self.reference == "best")

        def choose(options: Options) -> int | None:
            """The best of the clusters so far, which are now the model's own, if any will do."""
            scores = self.score(candidates, options)
            return best(scores) if scores.max() > self.threshold else None

        labels = (
            left_to_right(candidates, choose) if self.beam == 1 else self._bell_tree(candidates)
        )
        return cluster_decisions(self, candidates, labels, self._reasons(labels), explain)

    def score(self, candidates: CandidateClusters, options: Options) -> Array:
        """The probability that each mention belongs to that cluster."""
        return probability_of_yes(self.learner_, options.rows)

    def _reasons(self, labels: Array) -> list[str]:
        if self.beam > 1:
            return ["on the best path through the Bell tree"] * len(labels)
        reasons = "its cluster scores best", f"no cluster scores above {self.threshold:g}"
        return [reasons[label == at] for at, label in enumerate(labels.tolist())]

    def _bell_tree(self, candidates: CandidateClusters) -> Array:
        def link(anaphor: int, labels: Array) -> Array:
            options = candidates.for_phrase(anaphor, labels)
            joining = np.zeros((len(labels), labels.max() + 1))
            cells = options.paths, labels[options.paths, options.closest]
            np.maximum.at(joining, cells, self.score(candidates, options))
            return np.minimum(joining, 1 - ALMOST_ZERO)

        threshold = min(max(self.threshold, ALMOST_ZERO), 1 - ALMOST_ZERO)
        return best_path(bell_tree_levels(candidates.size, link, threshold, self.beam))[0]

    def check_settings(self) -> None:
        super().check_settings()
        self.feature_names()  # refuses unknown predicates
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

    A tree sees a mention, a cluster, and one member as its reference. That is the closest member in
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


@dataclass(kw_only=True, eq=False, repr=False)
class ClusterRanker(LearnedResolver):
    """The cluster-ranking model (Rahman & Ng 2009): the earlier clusters compete for each mention.

    A ranker always has a winner, so something must say which mentions have no antecedent. In a
    pipeline, an anaphoricity classifier says so first. In the joint model, "start a new cluster" is
    one more option, and the ranker learns when it should win.

    Departures: the ranker is maximum entropy, not an SVM. Their option for a new cluster carries
    the mention's own features; ours scores 0 and the other options carry them, which in a linear
    model comes to the same. The features are our own, and include those of the cluster's closest
    member. A cluster is seen through its members among the candidate pairs. By default, pronouns,
    names and other mentions each have their own weights, as in Denis & Baldridge (2008).

    For the settings that describe a cluster, see `EntityMention`.

    - `anaphoricity=None` is the joint model. A classifier, such as `AnaphoricityClassifier()`,
      makes a pipeline, which resolves the mentions it puts at `anaphoricity_threshold` or more.
    - `specialised` gives each kind of mention its own weights.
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

    ranker_: Ranker = stored()
    anaphoricity_: Any = stored()
    fixed_by_training = ("anaphoricity", "specialised")
    feature_names = cluster_feature_names

    def learn(self, texts: Sequence[TrainingText]) -> None:
        parts, mentions_so_far = [], 0
        for text in texts:
            # 1. One group of rows for each mention: the key's clusters so far, and which is right.
            labels = labels_of(text.entities)
            candidates, _ = candidate_clusters(self, text.document, text.phrases, text.statistics)
            options = candidates.given(labels)
            y = labels[options.closest] == labels[options.anaphors]
            groups = mentions_so_far + options.anaphors
            parts.append((options.rows, groups, y, self._kinds(candidates, options)))
            mentions_so_far += len(labels)
        # 2. Fit the mention ranker's model to those groups.
        self.ranker_ = maximum_entropy_ranker(
            *map(np.concatenate, zip(*parts, strict=True)),
            kind_count=self.kind_count,
            may_abstain=self.anaphoricity is None,
            penalty=self.penalty,
        )
        self.anaphoricity_ = trained_filter(self.anaphoricity, texts)

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        candidates, p_anaphoric = candidate_clusters(
            self, document, phrases, self.knowledge_, self.anaphoricity_
        )

        def choose(options: Options) -> int | None:
            probabilities = self.score(candidates, options)
            p_new_cluster = 1 - probabilities.sum()  # nothing, in a pipeline
            return best(probabilities) if probabilities.max() > p_new_cluster else None

        labels = left_to_right(candidates, choose)
        new = "a new cluster ranks first" if p_anaphoric is None else "it has no candidate"
        reasons = np.where(
            labels == np.arange(len(phrases)), new, "its cluster ranks first"
        ).tolist()
        if p_anaphoric is not None:
            for at in np.flatnonzero(p_anaphoric < self.anaphoricity_threshold):
                reasons[at] = "the classifier finds it not anaphoric"
        return cluster_decisions(self, candidates, labels, reasons, explain)

    def score(self, candidates: CandidateClusters, options: Options) -> Array:
        kinds = self._kinds(candidates, options)
        return self.ranker_.probabilities(options.rows, options.anaphors, kinds)

    @property
    def kind_count(self) -> int:
        return len(KINDS) if self.specialised else 1

    def _kinds(self, candidates: CandidateClusters, options: Options) -> Array:
        return candidates.kinds[options.anaphors] % self.kind_count
