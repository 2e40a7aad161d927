"""Zhou & Kong (2009): let labels spread from training phrases to similar new ones.

Phrases are the nodes of a graph, and an RBF kernel over their clues weighs the edges. Training
phrases keep their labels. Each new phrase takes the weighted mean of all its neighbours, new ones
included, so a document's phrases are labelled together. To keep the graph small, the support
vectors of an SVM stand for the training set.

We could check only the abstracts of the paper and of its 2011 journal version, which confirm the
kernel and the weighted support vectors. Weighing each by the instances nearest to it is our
reading. Departures: the clues are ours; there is no tree kernel; the SVM sees a `sample` of the
phrases; and a long document is labelled `BLOCK` phrases at a time.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.metrics import pairwise_distances_argmin
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from coreflib.anaphoricity.classifier import training_set
from coreflib.anaphoricity.clues import clue_rows
from coreflib.arrays import Array
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.language import NounPhrase
from coreflib.learning.texts import TrainingText

BLOCK = 1000
_LEARNED = ("scale", "vectors", "labels", "weights")
_FAINT = 1e-12  # a tie to both labels, so that a phrase that is like no other gets one half


def propagate(to_labelled: Array, labels: Array, to_unlabelled: Array) -> Array:
    """The values at which each unlabelled node equals the weighted mean of its neighbours.

    Repeated averaging converges to these (Zhu & Ghahramani 2002). We solve for them directly.

    >>> propagate(np.eye(2), np.array([0, 1]), np.ones((2, 2))).round(2).tolist()
    [0.33, 0.67]
    """
    between = to_unlabelled * (1 - np.eye(len(to_unlabelled)))
    totals = to_labelled.sum(axis=1) + between.sum(axis=1) + 2 * _FAINT
    return np.linalg.solve(np.diag(totals) - between, to_labelled @ labels + _FAINT).clip(0, 1)


@dataclass(kw_only=True, eq=False, repr=False)
class LabelPropagation(BaseEstimator):
    """Used like an `AnaphoricityClassifier`. The larger `gamma`, the nearer a neighbour must be."""

    gamma: float = 4.0
    sample: int = 8000
    random_state: int | None = 0

    def fit(self, texts: Sequence[TrainingText]) -> Self:
        """Choose and weigh the labelled nodes."""
        if not self.gamma > 0:
            raise CoreflibError(f"`gamma` must be above 0, not {self.gamma}.")
        rows, labels = training_set(texts)
        logs = np.arcsinh(rows, dtype=float)  # like a logarithm, so that far distances are alike
        self.scale_ = np.ptp(logs, axis=0).clip(min=1)
        points = logs / self.scale_
        chosen = np.random.default_rng(self.random_state).permutation(len(rows))[: self.sample]
        if len(set(labels[chosen])) < 2:
            raise CoreflibError("The sample needs anaphors and other phrases. Raise `sample`.")
        support = chosen[SVC().fit(points[chosen], labels[chosen]).support_]
        self.vectors_, self.labels_ = points[support], labels[support]
        self.weights_ = np.zeros(len(support))
        for label in (False, True):
            own = np.flatnonzero(self.labels_ == label)
            nearest = pairwise_distances_argmin(points[labels == label], self.vectors_[own])
            self.weights_[own] = np.bincount(nearest, minlength=len(own))
        return self

    def probabilities(self, document: Document, phrases: Sequence[NounPhrase]) -> Array:
        """One for each of a parsed document's phrases, which must all be given, in order."""
        if not hasattr(self, "weights_"):
            raise CoreflibError("This label propagation is not trained. Call fit(texts).")
        logs = np.arcsinh(clue_rows(document, phrases), dtype=float)
        found = np.empty(len(phrases))
        for start in range(0, len(phrases), BLOCK):
            points = logs[start : start + BLOCK] / self.scale_
            to_labelled = rbf_kernel(points, self.vectors_, self.gamma) * self.weights_
            between = rbf_kernel(points, gamma=self.gamma)
            found[start : start + BLOCK] = propagate(to_labelled, self.labels_, between)
        return found

    def learned(self) -> dict[str, Any]:
        """What `fit` found, as plain data."""
        return {name: getattr(self, f"{name}_").tolist() for name in _LEARNED}

    def restore(self, learned: dict[str, Any]) -> None:
        """Take back what `learned` gave."""
        scale, vectors, labels, weights = (np.array(learned[name], float) for name in _LEARNED)
        fits = vectors.shape == (len(labels), len(scale)) and weights.shape == labels.shape
        if not fits or not all(np.isfinite(a).all() for a in (scale, vectors, labels, weights)):
            raise CoreflibError("its labelled phrases are inconsistent")
        self.scale_, self.vectors_, self.labels_, self.weights_ = scale, vectors, labels, weights
