"""A resolver that scores a partition by adding up a linear score for each pair that it joins."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from coreflib.arrays import Array, checked
from coreflib.clustering import PairScores, heaviest_partition
from coreflib.decisions import Decision
from coreflib.document import Document
from coreflib.features import Feature, Pairs, feature_matrix, get_features
from coreflib.language import NounPhrase
from coreflib.learning.bins import Bins
from coreflib.learning.ranking import indicators
from coreflib.models.explaining import decisions, scored_candidates
from coreflib.models.featured import FeaturedResolver
from coreflib.models.supervised.graphs import Graph
from coreflib.resolver import MentionSource
from coreflib.settings import check_choice

FEATURES = get_features(
    *("str_match", "head_match", "alias", "pronoun_forms", "number", "gender", "name_clash"),
    *("sent_dist", "word_inclusion", "modifier_clash", "person", "span", "same_governor"),
    *("i_role", "i_determiner", "j_determiner", "j_which_pronoun", "compatible_between"),
    *("same_participant", "i_confidence", "j_confidence"),
)
_KINDS = 4  # neither phrase is a pronoun, the anaphor is, the antecedent is, or both are


@dataclass(kw_only=True, eq=False, repr=False)
class PartitionResolver(FeaturedResolver):
    """A subclass writes `train`. `trained_on="pairs"` makes it its own baseline.

    The learner then judges each pair alone in training, and the clustering comes only afterwards.
    `threshold` is taken from every score when resolving, so a negative one gives more links.
    """

    features: Sequence[Feature] = FEATURES
    epochs: int = 15
    trained_on: str = "partitions"
    threshold: float = 0.0
    window: int | None = 30
    mentions: MentionSource = "learned"
    random_state: int | None = 0

    def train(self, graphs: Sequence[Graph]) -> Array:
        """One weight for each column of the graphs' rows."""
        raise NotImplementedError

    def learn(self, documents: Sequence[Document]) -> None:
        check_choice("`trained_on`", self.trained_on, ("partitions", "pairs"))
        self.weights_ = self.train(self._graphs(documents))

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        pairs = Pairs.within(document, phrases, self.window)
        rows = feature_matrix(self.features, pairs, self.knowledge_)
        values = self._indicators(pairs, rows) @ self.weights_ - self.threshold
        scores = PairScores(len(phrases), pairs.antecedents, pairs.anaphors, values)
        listed = scored_candidates(pairs, self.features, rows, values) if explain else None
        return decisions(phrases, heaviest_partition(scores), listed)

    def learned(self) -> dict[str, Any]:
        return super().learned() | {"bins": asdict(self.bins_), "weights": self.weights_.tolist()}

    def restore(self, learned: dict[str, Any]) -> None:
        super().restore(learned)
        self.bins_ = Bins.from_data(learned["bins"], len(self.features))
        self.weights_ = checked(learned["weights"], (_KINDS * (self.bins_.size + 1),))

    def _graphs(self, documents: Sequence[Document]) -> list[Graph]:
        training = self._training_pairs(documents, self.window)
        self.bins_ = Bins.of(np.vstack([each.rows for each in training]))
        whole = self.trained_on == "partitions"
        return [
            Graph(p.antecedents, p.anaphors, self._indicators(p, rows), truth, whole)
            for _, p, rows, truth in training
            if len(p)
        ]

    def _indicators(self, pairs: Pairs, rows: Array) -> csr_array:
        """The bins and a constant, moved into the block of columns for each pair's kind."""
        is_pronoun = np.array([phrase.kind == "pronoun" for phrase in pairs.phrases], dtype=int)
        kinds = 2 * is_pronoun[pairs.antecedents] + is_pronoun[pairs.anaphors]
        return indicators(self.bins_, rows, kinds, _KINDS)
