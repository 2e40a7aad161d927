"""What every model that describes pairs by features shares: fitting and saving their statistics."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple, Self

from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.features import Feature, Pairs, feature_matrix
from coreflib.features.declaration import Filter, Knowledge, Statistic, cross_fit
from coreflib.language import NounPhrase
from coreflib.language.parsing import ensure_parsed, one_or_many
from coreflib.learning.arrays import Array
from coreflib.learning.instances import TrainingText
from coreflib.resolver import Resolver


class TrainingPairs(NamedTuple):
    """A text's pairs, with a row of features for each, and whether each corefers."""

    text: TrainingText
    pairs: Pairs
    rows: Array
    labels: Array


def numbered_anaphors(documents: Sequence[Pairs]) -> list[Array]:
    """Each document's `anaphors`, numbered through the corpus so that no two share a number."""
    firsts = accumulate((len(pairs.phrases) for pairs in documents), initial=0)
    return [first + pairs.anaphors for first, pairs in zip(firsts, documents, strict=False)]


class FeaturedResolver(Resolver):
    """A subclass has `features`, and its `learn` starts from `training_texts`."""

    needs_training = True
    features: Sequence[Feature]
    knowledge_: Knowledge
    _unlabelled: Sequence[Document] = ()

    def fit(
        self, documents: Iterable[Document | str], *, unlabelled: Iterable[Document | str] = ()
    ) -> Self:
        """Learn from labelled documents. Corpus statistics come from `unlabelled`, if given."""
        self._unlabelled = [ensure_parsed(text) for text in one_or_many(unlabelled)]
        try:
            super().fit(documents)
        finally:
            del self._unlabelled
        self.columns_ = self.feature_names()
        return self

    def feature_names(self) -> list[str]:
        """The name of each column that the learner sees."""
        return [getattr(each, "name", "") for each in self.features]

    def check_trained(self) -> None:
        super().check_trained()
        if hasattr(self, "columns_") and self.columns_ != self.feature_names():
            raise CoreflibError("This model was trained with other settings. Call fit(documents).")

    def training_texts(
        self, documents: Sequence[Document]
    ) -> Iterator[tuple[TrainingText, Knowledge]]:
        """Fit `knowledge_`, and give each document's phrases with statistics that never saw it."""
        if not self.features or not all(isinstance(each, Feature) for each in self.features):
            raise CoreflibError("`features` must list features. See get_features and @feature.")
        texts = [self.labelled(document, self.phrases(document)) for document in documents]
        self.knowledge_, held_out = cross_fit(self._statistics(), texts, self._unlabelled)
        return zip(texts, held_out, strict=True)

    def labelled(self, key: Document, phrases: Sequence[NounPhrase]) -> TrainingText:
        """The phrases, each with the chain that has exactly its span."""
        return TrainingText.of(key, phrases)

    def learned(self) -> dict[str, Any]:
        return {"statistics": {k.__name__: s.as_data() for k, s in self.knowledge_.items()}}

    def restore(self, learned: dict[str, Any]) -> None:
        kinds, self.columns_ = self._statistics(), self.feature_names()
        self.knowledge_ = {kind: kind(**learned["statistics"][kind.__name__]) for kind in kinds}

    def _training_pairs(
        self, documents: Sequence[Document], window: int | None, pair_filter: Filter | None = None
    ) -> list[TrainingPairs]:
        """Each document's candidate pairs, with their features and labels."""
        found = []
        for text, knowledge in self.training_texts(documents):
            pairs = Pairs.within(text.document, text.phrases, window, pair_filter)
            rows = feature_matrix(self.features, pairs, knowledge)
            bare = replace(pairs)  # without what the features kept for each other
            found.append(TrainingPairs(text, bare, rows, pairs.labels(text.entities)))
        if not any(each.labels.any() for each in found):
            raise CoreflibError("Training needs coreferent pairs. Add documents with chains.")
        return found

    def _statistics(self) -> list[type[Statistic]]:
        return [each.statistic for each in self.features if each.statistic]
