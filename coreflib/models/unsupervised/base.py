"""What the unsupervised resolvers share: their training texts, and sampling."""

from collections.abc import Iterable, Sequence

import numpy as np

from coreflib.arrays import Array
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.language import NounPhrase
from coreflib.resolver import Resolver
from coreflib.settings import check_bounds

Text = tuple[Document, list[NounPhrase]]


class Unsupervised(Resolver):
    """Has few parameters and slow inference, so it learns from `max_documents` random ones."""

    needs_training = True
    needs_labels = False
    iterations: int
    max_documents: int
    random_state: int | None

    def phrases(self, document: Document) -> list[NounPhrase]:
        """In the order of their heads, so that *his brother* does not come before *his*."""
        return sorted(super().phrases(document), key=lambda p: (p.head, len(p.words)))

    def texts(self, documents: Sequence[Document]) -> list[Text]:
        """The documents to learn from, with their phrases."""
        check_bounds(max_documents=self.max_documents)
        check_bounds(0, iterations=self.iterations)
        order = np.random.default_rng(self.random_state).permutation(len(documents))
        texts = [(documents[at], self.phrases(documents[at])) for at in order[: self.max_documents]]
        if not any(len(phrases) > 1 for _, phrases in texts):
            raise CoreflibError("Training needs a document with at least two mentions.")
        return [(document, phrases) for document, phrases in texts if phrases]


def exponents(sweeps: int) -> Iterable[float]:
    """Haghighi & Klein's schedule, from 1 to e^1.5, which turns sampling into a search."""
    check_bounds(sweeps=sweeps)
    return np.exp(np.linspace(0, 1.5, sweeps)).tolist()


def draw(log_weights: Array, exponent: float, random: np.random.Generator) -> int:
    """An index, with a probability proportional to its weight raised to the exponent."""
    totals = np.exp(exponent * (log_weights - log_weights.max())).cumsum()
    return int(totals.searchsorted(random.random() * totals[-1], side="right"))


def shares(log_weights: Array) -> Array:
    """The weights, scaled to sum to 1. This is SciPy's softmax, whose checks would slow a sweep."""
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()
