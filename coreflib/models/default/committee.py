"""`committee`: the most accurate resolver that we could build from the course's parts.

Two judges score every candidate. Ranking networks make the candidates compete, and boosted trees
judge each pair alone. They err differently, so together they do better than either. Their votes
are pooled over each chain so far, and the anaphor joins the chain with the best vote.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from scipy.special import expit, logit

from coreflib.arrays import Array
from coreflib.clustering import Clustering
from coreflib.decisions import Decision
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.features import Feature, Pairs, feature_matrix, get_features, near_or_alike
from coreflib.language import NounPhrase
from coreflib.learning import boosted_trees
from coreflib.learning.boosting import PlainForest
from coreflib.learning.candidates import WINDOW
from coreflib.learning.classifier import check_both_labels
from coreflib.learning.network import RankingNetworks
from coreflib.learning.saving import restored_learner
from coreflib.mentions.learned import ROUNDS, MentionDetector
from coreflib.models.best_pair import best_features
from coreflib.models.default.voting import pooled
from coreflib.models.explaining import decisions, scored_candidates
from coreflib.models.featured import FeaturedResolver, TrainingPairs, numbered_anaphors
from coreflib.progress import progress
from coreflib.resolver import MentionSource
from coreflib.settings import check_bounds

_FOR_BOTH = "anaphoricity memorised_strings chain_size chain_gender chain_gap"
_FOR_NETWORKS = """
    chain_kinds chain_latest word_overlap alias str_match exact_match soon_str_nonpro name_match
    nominal_head_match match_up_to_head left_substring right_substring words_substr modifier
    modifiers_match modifier_clash new_modifiers numeral_clash edit_dist agreement animacy
    strict_gender i_form j_form maximal_np prednom same_governor same_role both_speak i_embedded
    j_embedded i_in_quote j_in_quote i_non_referring sent_dist names_speaker
"""
_EPOCHS = 5
_NEGATIVES_KEPT = 0.25  # for the trees, which would be slow on all; saved models rely on it


@dataclass(kw_only=True, eq=False, repr=False)
class Committee(FeaturedResolver):
    """A chain needs a vote above `threshold`.

    `effort` buys accuracy with training time: it is the number of networks, and it multiplies the
    mention detector's rounds of boosting.
    """

    effort: int = 1
    threshold: float = 0.33
    mentions: MentionSource = "learned"
    random_state: int | None = 0

    @property
    def features(self) -> Sequence[Feature]:  # type: ignore[override]
        return committee_features()

    def phrases(self, document: Document) -> list[NounPhrase]:
        """A committee that was trained with a detector relies on it to sift parser mentions too."""
        phrases = super().phrases(document)
        if self.mentions != "parser" or not hasattr(self, "detector_"):
            return phrases
        likely = {p.mention: p for p in self.detector_.detect(document.without_annotation())}
        return [likely[phrase.mention] for phrase in phrases if phrase.mention in likely]

    def learn(self, documents: Sequence[Document]) -> None:
        check_bounds(effort=self.effort)
        rows, labels, anaphors = _joined(self._training_pairs(documents, WINDOW, near_or_alike))
        check_both_labels(labels)
        seed = self.random_state
        self.networks_ = RankingNetworks.fit(rows, labels, anaphors, self.effort, _EPOCHS, seed)
        kept = labels | (np.random.default_rng(seed).random(len(rows)) < _NEGATIVES_KEPT)
        kept[labels.argmin()] = True
        learner = boosted_trees().set_params(max_iter=150, learning_rate=0.14, random_state=seed)
        self.trees_ = PlainForest.of(learner.fit(rows[kept, : len(_tree_features())], labels[kept]))

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        pairs = Pairs.within(document, phrases, WINDOW, near_or_alike)
        rows = np.empty((len(pairs), len(self.features)), dtype=np.float32, order="F")
        for column, each in enumerate(progress(self.features, "Resolving", "feature")):
            rows[:, [column]] = feature_matrix([each], pairs, self.knowledge_)
        by_trees = self.trees_.predict_proba(rows[:, : len(_tree_features())])[:, 1]
        by_trees = expit(logit(by_trees) + np.log(_NEGATIVES_KEPT))  # as if all had been kept
        odds = np.exp(self.networks_.scores(rows))
        links, votes = pooled(pairs, odds, by_trees, self.threshold)
        clustering = Clustering(len(phrases), links, "its chain has the best vote")
        listed = scored_candidates(pairs, self.features, rows, votes) if explain else None
        return decisions(phrases, clustering, listed)

    def learned(self) -> dict[str, Any]:
        judges = {"networks": self.networks_.as_data(), "forest": asdict(self.trees_)}
        return super().learned() | judges | {"features": [each.name for each in self.features]}

    def restore(self, learned: dict[str, Any]) -> None:
        if learned["features"] != [each.name for each in self.features]:
            raise CoreflibError("it lists other features than a committee has")
        super().restore(learned)
        self.networks_ = RankingNetworks.from_data(learned["networks"], len(self.features))
        self.trees_ = restored_learner(learned, len(_tree_features()))

    def _train_detector(self, keys: Sequence[Document]) -> tuple[MentionDetector, list[Any]]:
        check_bounds(effort=self.effort)
        return MentionDetector.train(keys, self.effort * ROUNDS)


def committee_features() -> tuple[Feature, ...]:
    """The trees' features, followed by those that only the networks see."""
    return (*_tree_features(), *get_features(*_FOR_NETWORKS.split()))


def _tree_features() -> tuple[Feature, ...]:
    return (*best_features(), *get_features(*_FOR_BOTH.split()))


def _joined(training: Sequence[TrainingPairs]) -> tuple[Array, Array, Array]:
    _, pairs, rows, labels = zip(*training, strict=True)
    return np.vstack(rows), np.concatenate(labels), np.concatenate(numbered_anaphors(pairs))
