"""`neural-ranker`: a mention ranker that sees our features and what a pretrained encoder knows.

It is no paper's system, but the most accurate one that we could build. Its phrases, candidates,
features and voting are the committee's. A pair is also described by the contextual embeddings of
its phrases, and by the attention that the encoder pays from one head word to the other.

With learned mentions, a phrase is trained on by its head, even if its boundaries are wrong. A
second network redraws the boundaries once the chains are made.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from coreflib.clustering import Clustering
from coreflib.decisions import Decision, Resolution
from coreflib.document import Document
from coreflib.features import Feature, Pairs, feature_matrix, near_or_alike
from coreflib.language import NounPhrase, describe
from coreflib.learning.candidates import WINDOW
from coreflib.learning.ranges import Ranges
from coreflib.learning.texts import TrainingText
from coreflib.metrics.counts import chain_index
from coreflib.models.default.committee import committee_features
from coreflib.models.default.voting import pooled
from coreflib.models.explaining import decisions, scored_candidates
from coreflib.models.featured import FeaturedResolver
from coreflib.models.neural.base import NeuralResolver
from coreflib.models.neural.encoder import DEPTHS
from coreflib.models.neural.pretrained import SMALL_ENCODER
from coreflib.models.neural.redrawing import intended_spans, with_spans
from coreflib.resolver import MentionSource
from coreflib.settings import check_bounds, check_shares

_FEATURES = committee_features()
_RATE = 2e-3


@dataclass(kw_only=True, eq=False, repr=False)
class NeuralRanker(NeuralResolver, FeaturedResolver):
    """A chain needs a vote above `threshold`. The scores of `effort` networks are averaged."""

    built_from = ("effort",)

    encoder: str | Path = SMALL_ENCODER
    features: Sequence[Feature] = _FEATURES
    epochs: int = 4
    effort: int = 1
    threshold: float = 0.35
    mentions: MentionSource = "learned"
    random_state: int | None = 0

    def learn(self, documents: Sequence[Document]) -> None:
        from coreflib.models.neural.pair_network import Evidence
        from coreflib.models.neural.training import seeded

        training = self._training_pairs(documents, WINDOW, near_or_alike)
        self.ranges_ = Ranges.of(np.vstack([each.rows for each in training]))
        with seeded(self.random_state):
            self.start_network(documents)
            examples = []
            for text, pairs, rows, labels in (each for each in training if len(each.pairs)):
                evidence = Evidence.of(pairs, self.ranges_.packed(rows), self.encode(text.document))
                examples += [(evidence, batch, labels) for batch in evidence.batches()]
            for judge in self.network_.judges:
                self.losses_ = self.train_part(judge, examples, documents, _RATE)
            if self.mentions == "learned":
                self._learn_boundaries(documents)

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        from coreflib.models.neural.pair_network import Evidence

        pairs = Pairs.within(document, phrases, WINDOW, near_or_alike)
        rows = feature_matrix(self.features, pairs, self.knowledge_)
        odds = probabilities = np.zeros(0)
        if len(pairs):
            evidence = Evidence.of(pairs, self.ranges_.packed(rows), self.encode(document))
            odds, probabilities = self.network_.judge(evidence)
        links, votes = pooled(pairs, odds, probabilities, self.threshold)
        clustering = Clustering(len(phrases), links, "its chain has the best vote")
        listed = scored_candidates(pairs, self.features, rows, votes) if explain else None
        return decisions(phrases, clustering, listed)

    def predict(self, document: Document | str, *, explain: bool = True) -> Resolution:
        resolution = super().predict(document, explain=explain)
        document = resolution.document
        linked = describe(document, document.mentions)
        if self.mentions != "learned" or not linked:
            return resolution
        spans = self.network_.boundaries.redraw(document, linked, self.encode(document))
        return with_spans(resolution, dict(zip((p.mention for p in linked), spans, strict=True)))

    def labelled(self, key: Document, phrases: Sequence[NounPhrase]) -> TrainingText:
        if self.mentions != "learned":
            return super().labelled(key, phrases)
        chain_of = chain_index(key.chains)
        entities = [chain_of[span] if span else None for span in intended_spans(key, phrases)]
        return TrainingText(key.without_annotation(), phrases, entities)

    def check_settings(self) -> None:
        check_bounds(epochs=self.epochs, effort=self.effort)
        check_shares(threshold=self.threshold)

    def new_network(self, width: int, heads: int) -> Any:
        from coreflib.models.neural.pair_network import Panel

        return Panel(len(DEPTHS), width, heads, len(self.ranges_), self.effort)

    def learned(self) -> dict[str, Any]:
        statistics = FeaturedResolver.learned(self)
        return super().learned() | statistics | {"ranges": self.ranges_.as_data()}

    def restore(self, learned: dict[str, Any]) -> None:
        self.ranges_ = Ranges.from_data(learned["ranges"])
        FeaturedResolver.restore(self, learned)
        super().restore(learned)

    def _learn_boundaries(self, keys: Sequence[Document]) -> None:
        network, examples = self.network_.boundaries, []
        for key in keys:
            phrases = self.phrases(key)
            right = dict(zip(phrases, intended_spans(key, phrases), strict=True))
            examples += network.examples(key.without_annotation(), right, self.encode(key))
        if examples:
            self.train_part(network, examples, keys, _RATE)
