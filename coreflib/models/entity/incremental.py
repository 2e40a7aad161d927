"""What the models share that read from left to right, and put each phrase into a cluster."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from coreflib.arrays import Array
from coreflib.decisions import Candidate, Decision
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.features import Feature, Pairs, get_features
from coreflib.features.clusters import column_names, predicates_named
from coreflib.features.pairs import Filter, index_pairs
from coreflib.features.statistics import Knowledge, Statistic
from coreflib.language import NounPhrase
from coreflib.models.best_pair import best_features
from coreflib.models.entity.candidates import NO_MENTION, CandidateClusters, Options
from coreflib.models.featured import FeaturedResolver

PAIR_FEATURES = best_features()
CLUSTER_FEATURES = get_features(
    *("gender", "number", "person", "head_match", "pronoun_forms", "same_participant"),
    *("name_clash", "span", "word_inclusion", "edit_similarity", "memorised_rate", "rule_resolve"),
)
"""Those of `mention-pair`'s features that say whether two phrases fit each other."""

_MEMBERS_NOTED, _FEATURES_NOTED = 4, 4


class IncrementalResolver(FeaturedResolver):
    """A subclass has the settings below, and writes `score` and `search`."""

    cluster_features: Sequence[Feature]
    predicates: Sequence[str]
    pair_filter: Filter | None
    window: int | None

    def score(self, candidates: CandidateClusters, options: Options) -> Array:
        """How good each option is."""
        raise NotImplementedError

    def search(self, candidates: CandidateClusters) -> tuple[Array, Sequence[str]]:
        """Each phrase's cluster label, and the reason for it."""
        raise NotImplementedError

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        candidates = self.candidates(document, phrases, self.knowledge_)
        labels, reasons = self.search(candidates)
        listed = self._listed(candidates, labels) if explain else {}
        pairs = candidates.pairs
        own = labels[pairs.anaphors]
        inside = (labels[pairs.antecedents] == own) & (own != NO_MENTION)
        ends = pairs.anaphors[inside].tolist(), pairs.antecedents[inside].tolist()
        closest = dict(zip(*ends, strict=True))
        for at, phrase in enumerate(phrases):
            antecedent = phrases[closest[at]].mention if at in closest else None
            yield Decision(phrase.mention, antecedent, tuple(listed.get(at, ())), reasons[at])

    def candidates(
        self, document: Document, phrases: Sequence[NounPhrase], knowledge: Knowledge
    ) -> CandidateClusters:
        """A document's candidate pairs, from which the options are made."""
        pairs = Pairs.within(document, phrases, self.window, self.pair_filter)
        settings = self.features, self.cluster_features, self.predicates
        return CandidateClusters.of(pairs, *settings, knowledge)

    def feature_names(self) -> list[str]:
        """The name of each column in an option's row."""
        predicates_named(self.predicates)
        features = self.cluster_features
        if not isinstance(features, Sequence) or not all(isinstance(f, Feature) for f in features):
            raise CoreflibError("`cluster_features` must list features. See get_features.")
        derived = column_names(self.predicates, [each.name for each in features])
        return [*(each.name for each in self.features), *derived]

    def _listed(self, candidates: CandidateClusters, labels: Array) -> dict[int, list[Candidate]]:
        """The options that the search saw: they depend only on the phrases before each anaphor."""
        options, phrases = candidates.given(labels), candidates.pairs.phrases
        members = defaultdict(list)
        for i, j in index_pairs(candidates.pairs):
            members[j, labels[i]].append(phrases[i].text)
        noted = slice(len(self.features), len(self.features) + _FEATURES_NOTED)
        names, listed = self.feature_names()[noted], defaultdict(list)
        scores = self.score(candidates, options)
        columns = options.anaphors, options.closest, scores, options.rows[:, noted]
        for j, i, score, row in zip(*(column[::-1].tolist() for column in columns), strict=True):
            texts = members[j, labels[i]]
            shown = ["…"] * (len(texts) > _MEMBERS_NOTED) + texts[-_MEMBERS_NOTED:]
            values = (f"{name}={value:.3g}" for name, value in zip(names, row, strict=True))
            note = ", ".join([f"[{' = '.join(shown)}]", *values])
            listed[j].append(Candidate(phrases[i].mention, score, note=note))
        return listed

    def _statistics(self) -> list[type[Statistic]]:
        self.feature_names()  # refuses bad settings before anything is fitted
        return [f.statistic for f in (*self.features, *self.cluster_features) if f.statistic]


def left_to_right(candidates: CandidateClusters, choose: Callable[[Options], int | None]) -> Array:
    """Each phrase in turn joins the cluster that is chosen for it, or else starts its own."""
    labels = np.arange(candidates.size)
    for anaphor in range(candidates.size):
        options = candidates.for_phrase(anaphor, labels)
        if len(options.rows) and (chosen := choose(options)) is not None:
            labels[anaphor] = labels[options.closest[chosen]]
    return labels


def best(scores: Array) -> int:
    """The option with the highest score. Of equals, the last is the closest, and wins."""
    return len(scores) - 1 - int(scores[::-1].argmax())
