"""Coreference as EM over partitions (Ng 2008).

A partition is chosen, and then every pair of mentions shows seven features, in three independent
groups, with probabilities that depend only on whether the two corefer. The E-step scores the pairs
by Bayes' rule and finds the `n_best` partitions in the Bell tree. The M-step counts features in
those, and adds one. The start penalty, n and the beam of 2n are the paper's. Departures:

- The paper's first M-step counts in one random labelled document, as `seed_documents=1` does. By
  default ours reads no labels, and counts in partitions made by head match and closest agreement.
- The paper does not spell out the prior of a partition. Ours is a product over its pairs.
- Pairs lie within a `window` (None lifts it), and the search tries each mention's ten best. Of
  equal ones it prefers the closest, a case that the paper leaves open.
- Semantic classes come from word lists. EM runs for a fixed number of iterations, on training
  documents, where the paper runs to convergence on the test documents.

The paper weighs partitions by their scores in the search, which are not the model's probabilities,
so the likelihood can fall. With `weights="model"` and every partition among the best, it is exact
EM, which never lowers the likelihood times the prior that adding one stands for.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logsumexp

from coreflib.arrays import Array, checked
from coreflib.clustering import BellTree, PairScores
from coreflib.clustering.components import together
from coreflib.decisions import Decision
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.features import Pairs, feature_matrix, get_features
from coreflib.language import NounPhrase
from coreflib.language.noun_phrases import KINDS
from coreflib.learning.candidates import WINDOW
from coreflib.learning.instances import entities_of
from coreflib.models.explaining import decisions, scored_candidates
from coreflib.models.unsupervised.base import Unsupervised, shares
from coreflib.models.unsupervised.profiles import PROFILES, first_guess, possible
from coreflib.resolver import MentionSource
from coreflib.settings import check_bounds, check_choice

GROUPS = (2**3, 3**3, 3**2)  # the values of the strong indicators, agreement, and mention types
_FEATURES = ("soon_str_nonpro", "alias", "apposition", "gender", "number_match")
_THRESHOLD = 0.8 / (1 + 0.8)  # where joining ties with starting, at a start penalty of 0.8
_CANDIDATES = 10


@dataclass(kw_only=True, eq=False, repr=False)
class PartitionEM(Unsupervised):
    """A candidate's score is the probability that the pair corefers, by Bayes' rule."""

    n_best: int = 50
    weights: str = "search"
    seed_documents: int = 0
    window: int | None = WINDOW
    iterations: int = 5
    max_documents: int = 30
    mentions: MentionSource = "parser"
    random_state: int | None = 0

    @property
    def needs_labels(self) -> bool:  # type: ignore[override]
        """Only if it is to start from labelled documents."""
        return bool(self.seed_documents)

    def learn(self, documents: Sequence[Document]) -> None:
        check_bounds(n_best=self.n_best)
        check_choice("kind of weights", self.weights, ("search", "model"))
        texts = [self._pairs(*text) for text in self.texts(documents)]
        if self.seed_documents:
            self.counts_ = self._seed_counts(documents)
        else:
            guesses = [_count(c, p.labels(first_guess(p.phrases).tolist())) for p, c in texts]
            self.counts_ = np.sum(guesses, axis=0)
        self.log_likelihoods_: list[float] = []
        for _ in range(self.iterations):
            found = [self.expect(*text) for text in texts]
            self.log_likelihoods_.append(sum(likelihood for _, likelihood in found))
            self.counts_ = np.sum([counts for counts, _ in found], axis=0)

    def expect(self, pairs: Pairs, cells: Array) -> tuple[Array, float]:
        """The E-step: a document's expected counts, and the log likelihood of its n best."""
        apart, joined = log_joint(self.counts_).reshape(2, -1)[:, cells]
        scores = _scores(pairs, apart, joined)
        search = BellTree(beam=2 * self.n_best, delta=0)
        [leaves] = deque(search.levels(_shortlist(scores), _THRESHOLD), maxlen=1)
        corefer = together(scores, leaves.labels[: self.n_best])  # a row for each partition
        by_model = apart.sum() + corefer @ (joined - apart)
        weights = shares(by_model if self.weights == "model" else leaves.log_scores[: self.n_best])
        return _count(cells, weights @ corefer), float(logsumexp(by_model))

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        if not phrases:
            return iter(())
        pairs, cells = self._pairs(document, phrases)
        scores = _scores(pairs, *log_joint(self.counts_).reshape(2, -1)[:, cells])
        best = BellTree(beam=1)(_shortlist(scores), _THRESHOLD)  # a wider beam finds the same
        if not explain:
            return decisions(phrases, best, None)
        features = get_features(*_FEATURES)
        rows = feature_matrix(features, pairs)
        return decisions(phrases, best, scored_candidates(pairs, features, rows, scores.values))

    def learned(self) -> dict[str, Any]:
        return {"counts": self.counts_.tolist()}

    def restore(self, learned: dict[str, Any]) -> None:
        self.counts_ = checked(learned["counts"], (2, *GROUPS), least=0)

    def _pairs(self, document: Document, phrases: Sequence[NounPhrase]) -> tuple[Pairs, Array]:
        pairs = Pairs.within(document.without_annotation(), phrases, self.window)
        return pairs, feature_cells(pairs)

    def _seed_counts(self, documents: Sequence[Document]) -> Array:
        """The one place where labels are read."""
        check_bounds(seed_documents=self.seed_documents)
        seeds = self.texts([each for each in documents if each.chains])[: self.seed_documents]
        if len(seeds) < self.seed_documents:
            raise CoreflibError(f"Only {len(seeds)} can be used. Ask for fewer `seed_documents`.")
        counts = []
        for key, phrases in seeds:
            pairs, cells = self._pairs(key, phrases)
            counts.append(_count(cells, pairs.labels(entities_of(phrases, key))))
        return np.sum(counts, axis=0)


def log_joint(counts: Array) -> Array:
    """The M-step: log P(coreference, features), as a prior times one table for each group."""
    prior = counts.sum(axis=(1, 2, 3), keepdims=True) + 1
    total = np.log(prior / prior.sum())
    for other_groups in ((2, 3), (1, 3), (1, 2)):
        table = counts.sum(axis=other_groups, keepdims=True) + 1
        total = total + np.log(table / table.sum(axis=(1, 2, 3), keepdims=True))
    return total


def feature_cells(pairs: Pairs) -> Array:
    """One number for each pair, which stands for the values of all seven features."""
    known = feature_matrix(get_features(*_FEATURES), pairs).T
    known[3:] *= 2  # agreement is false (0), unknown (1) or true (2)
    classes = pairs.compare(
        lambda p: frozenset(PROFILES[at][0] for at in np.flatnonzero(possible(p))),
        lambda one, other: 0 if not one & other else 2 if len(one | other) == 1 else 1,
    )
    kinds = [side(lambda p: KINDS.index(p.kind)) for side in (pairs.antecedent, pairs.anaphor)]
    values = np.array([*known, classes, *kinds], dtype=np.intp)
    return np.asarray(np.ravel_multi_index(tuple(values), (2, 2, 2, 3, 3, 3, 3, 3)))


def _count(cells: Array, corefer: Array) -> Array:
    size, corefer = int(np.prod(GROUPS)), np.clip(corefer, 0.0, 1.0)
    return np.reshape([np.bincount(cells, w, size) for w in (1 - corefer, corefer)], (2, *GROUPS))


def _scores(pairs: Pairs, apart: Array, joined: Array) -> PairScores:
    probabilities = np.exp(joined - np.logaddexp(apart, joined))
    return PairScores(len(pairs.phrases), pairs.antecedents, pairs.anaphors, probabilities)


def _shortlist(scores: PairScores) -> PairScores:
    values = scores.values * (1 - 1e-9 * (scores.anaphors - scores.antecedents))  # to break ties
    order = np.lexsort((-values, scores.anaphors))
    anaphors = scores.anaphors[order]
    kept = order[np.arange(len(order)) - anaphors.searchsorted(anaphors) < _CANDIDATES]
    return PairScores(scores.size, scores.antecedents[kept], scores.anaphors[kept], values[kept])
