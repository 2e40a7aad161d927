"""What our yes-or-no learners share, so that each need state only its algorithm."""

from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from coreflib.arrays import Array
from coreflib.errors import CoreflibError


class BinaryClassifier(ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier. A subclass writes `learn`, whose result is kept as `model_`."""

    _accept_sparse: str | bool = False

    def learn(self, rows: Any, labels: Array) -> Any:
        """Something with a `predict_proba`, from checked rows and labels that are truth values."""
        raise NotImplementedError

    def fit(self, rows: Any, y: Any) -> Self:
        """Learn from rows of features and their labels. The greater label counts as "yes"."""
        rows, y = validate_data(self, rows, y, accept_sparse=self._accept_sparse)
        check_classification_targets(y)
        self.classes_ = np.unique(y)
        if (found := len(self.classes_)) != 2:
            raise CoreflibError(
                f"Only binary classification is supported, and the labels have {found} class(es)."
            )
        self.model_ = self.learn(rows, y == self.classes_[1])
        return self

    def predict_proba(self, rows: Any) -> Array:
        """For each row, the probabilities of "no" and "yes"."""
        check_is_fitted(self)
        rows = validate_data(self, rows, accept_sparse=self._accept_sparse, reset=False)
        return self.model_.predict_proba(rows)

    def predict(self, rows: Any) -> Array:
        """For each row, the likelier label."""
        likelier = self.predict_proba(rows).argmax(axis=1)
        return self.classes_[likelier]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = bool(self._accept_sparse)
        return tags


def probability_of_yes(learner: Any, rows: Any) -> Array:
    """Any fitted classifier's score for each row, between 0 and 1.

    One that has only a margin, such as an SVM, is passed through a sigmoid. That keeps the order
    and puts its boundary at 0.5, but gives no calibrated probability.
    """
    if not (hasattr(learner, "predict_proba") or hasattr(learner, "decision_function")):
        raise CoreflibError(
            f"{type(learner).__name__} cannot score pairs. "
            "Use a classifier that has predict_proba or decision_function."
        )
    if not rows.shape[0]:
        return np.empty(0)
    if hasattr(learner, "predict_proba"):
        return learner.predict_proba(rows)[:, 1]
    return expit(learner.decision_function(rows))


def new_learner(given: Any, default: Any, random_state: int | None) -> Any:
    """An unfitted copy of the given classifier, or else the default, seeded if it has no seed."""
    learner = default if given is None else clone(given)
    probability_of_yes(learner, np.empty((0, 0)))  # refuses what cannot score, before training
    if learner.get_params().get("random_state", 0) is None:
        learner.set_params(random_state=random_state)
    return learner


def check_both_labels(labels: Array) -> None:
    """Refuse training pairs that all have the same label."""
    if labels.all() or not labels.any():
        raise CoreflibError("Training needs coreferent pairs and other pairs. Add documents.")


def no_and_yes(yes: Array) -> Array:
    """The two columns that `predict_proba` returns."""
    return np.column_stack([1 - yes, yes])
