"""Linear learners, which add up a weight for each thing that is true of a pair."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from coreflib.arrays import Array, checked
from coreflib.learning.bins import Bins, distinct_rows
from coreflib.learning.classifier import (
    BinaryClassifier,
    new_learner,
    no_and_yes,
    probability_of_yes,
)


class WithIndicators(BinaryClassifier):
    """Give a `learner` one sparse yes-or-no column for each value, or range, of each feature.

    The default is logistic regression. A learner with no `random_state` of its own gets this one.
    """

    def __init__(self, learner: Any = None, *, random_state: int | None = None) -> None:
        self.learner = learner
        self.random_state = random_state

    def learn(self, rows: Array, labels: Array) -> "IndicatorModel":
        learner = new_learner(self.learner, maximum_entropy().learner, self.random_state)
        bins = Bins.of(rows)
        return IndicatorModel(bins, learner.fit(bins.indicators(rows), labels))


def maximum_entropy() -> WithIndicators:
    """Berger et al. (1996). For two classes, this is logistic regression on indicators.

    It is fitted by L-BFGS with an L2 penalty, not by iterative scaling, and selects no features.
    """
    return WithIndicators(LogisticRegression(max_iter=1000))


def svm() -> WithIndicators:
    """A linear support vector machine on indicators, whose margin goes through a sigmoid.

    LIBLINEAR with the squared hinge loss stands in for Joachims's (1999) SVM-light, for speed.
    """
    return WithIndicators(LinearSVC(dual=False))


@dataclass(frozen=True)
class IndicatorModel:
    """A fitted learner, and the bins whose indicators it reads."""

    bins: Bins
    learner: Any

    def predict_proba(self, rows: Array) -> Array:
        """For each row, the probabilities of "no" and "yes"."""
        distinct, places = distinct_rows(rows)
        return no_and_yes(probability_of_yes(self.learner, self.bins.indicators(distinct))[places])


@dataclass(frozen=True)
class PlainLinear:
    """A fitted linear learner as plain numbers."""

    weights: list[float]
    bias: float

    def __post_init__(self) -> None:
        checked([*self.weights, self.bias], (self.width + 1,))

    @classmethod
    def of(cls, learner: Any) -> Self:
        """The plain form of one of scikit-learn's two-class linear learners."""
        return cls(learner.coef_[0].tolist(), np.ravel(learner.intercept_).item())

    @property
    def width(self) -> int:
        """The number of features in a row."""
        return len(self.weights)

    def predict_proba(self, rows: Any) -> Array:
        """For each row, the probabilities of "no" and "yes"."""
        return no_and_yes(expit(rows @ np.array(self.weights) + self.bias))
