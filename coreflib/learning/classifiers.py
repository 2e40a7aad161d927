"""Classifiers, which say yes or no to a row of features: what they all share, and trees.

Any of scikit-learn's will do, and ours follow its interface. Its trees are kept as plain lists too,
which can be printed as rules, and saved in a form that outlives its version.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from coreflib.errors import CoreflibError
from coreflib.learning.arrays import Array


class Classifier(Protocol):
    """A fitted classifier: scikit-learn's, one of ours, or the plain form that one is saved in."""

    def predict_proba(self, X: Array) -> Array: ...


class BinaryClassifier(ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier. A subclass writes `learn`, whose result is kept as `model_`."""

    _accept_sparse: str | bool = False

    def learn(self, X: Any, y: Array) -> Any:
        """Something with a `predict_proba`, from checked rows and labels that are truth values."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from rows of features and their labels. The greater label counts as "yes"."""
        X, y = validate_data(self, X, y, accept_sparse=self._accept_sparse)
        check_classification_targets(y)
        self.classes_ = np.unique(y)
        if (found := len(self.classes_)) != 2:
            raise CoreflibError(
                f"Only binary classification is supported, and the labels have {found} class(es)."
            )
        self.model_ = self.learn(X, y == self.classes_[1])
        return self

    def predict_proba(self, X: Any) -> Array:
        """For each row, the probabilities of "no" and "yes"."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse=self._accept_sparse, reset=False)
        return self.model_.predict_proba(X)

    def predict(self, X: Any) -> Array:
        """For each row, the likelier label."""
        likelier = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likelier]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = bool(self._accept_sparse)
        return tags


def probability_of_yes(learner: Any, X: Any) -> Array:
    """Any fitted classifier's score for each row, between 0 and 1.

    One that has only a margin, such as an SVM, is passed through a sigmoid. That keeps the order
    and puts its boundary at 0.5, but gives no calibrated probability.
    """
    if not (hasattr(learner, "predict_proba") or hasattr(learner, "decision_function")):
        raise CoreflibError(
            f"{type(learner).__name__} cannot score pairs. "
            "Use a classifier that has predict_proba or decision_function."
        )
    if not X.shape[0]:
        return np.empty(0)
    if hasattr(learner, "predict_proba"):
        return learner.predict_proba(X)[:, 1]
    return expit(learner.decision_function(X))


def new_learner(given: Any, default: Any, random_state: int | None) -> Any:
    """An unfitted copy of the given classifier, or else the default, seeded if it has no seed."""
    learner = default if given is None else clone(given)
    probability_of_yes(learner, np.empty((0, 0)))  # refuses what cannot score, before training
    if learner.get_params().get("random_state", 0) is None:
        learner.set_params(random_state=random_state)
    return learner


def check_both_labels(y: Array) -> None:
    """Refuse training pairs that all have the same label."""
    if y.all() or not y.any():
        raise CoreflibError("Training needs coreferent pairs and other pairs. Add documents.")


def no_and_yes(yes: Array) -> Array:
    """The two columns that `predict_proba` returns."""
    return np.column_stack([1 - yes, yes])


# Decision trees

_LEAF = -1


def decision_tree() -> DecisionTreeClassifier:
    """scikit-learn's nearest match to C5: splits by information gain, with pruning."""
    return DecisionTreeClassifier(criterion="entropy", min_samples_leaf=5, ccp_alpha=1e-4)


def tree_rules(learner: Any, names: Sequence[str], threshold: float = 0.5) -> list[str]:
    """The paths through a fitted tree that end in "coreferent", as rules."""
    tree = PlainTree.of(learner)

    def verdicts(node: int) -> set[bool]:
        if tree.below[node] == _LEAF:
            return {tree.probability[node] > threshold}
        return verdicts(tree.below[node]) | verdicts(tree.above[node])

    def rules(node: int, tests: dict[tuple[str, str], float]) -> Iterator[str]:
        if verdicts(node) == {True}:
            yield " and ".join(f"{n} {sign} {limit:g}" for (n, sign), limit in tests.items())
        elif True in verdicts(node):
            name, limit = names[tree.column[node]], tree.threshold[node]
            yield from rules(tree.above[node], tests | {(name, ">"): limit})
            yield from rules(tree.below[node], tests | {(name, "≤"): limit})

    return list(rules(0, {}))


@dataclass(frozen=True)
class PlainTree:
    """A fitted tree as plain lists.

    Node n sends a row to `below[n]` if its `column[n]` <= `threshold[n]`, else to `above[n]`.
    """

    column: list[int]
    threshold: list[float]
    below: list[int]
    above: list[int]
    probability: list[float]  # of coreference

    def __post_init__(self) -> None:
        _check_tree(self.column, self.threshold, self.below, self.above, self.probability)
        if not 0 <= min(self.probability) <= max(self.probability) <= 1:
            raise CoreflibError("its decision tree is inconsistent")

    @classmethod
    def of(cls, learner: Any) -> Self:
        """The plain form of a fitted two-class tree."""
        if isinstance(learner, cls):
            return learner
        if not isinstance(learner, DecisionTreeClassifier):
            raise CoreflibError(f"Expected a decision tree, but got {type(learner).__name__}.")
        tree, classes = learner.tree_, learner.tree_.value[:, 0]
        columns = tree.feature, tree.threshold, tree.children_left, tree.children_right
        return cls(*(a.tolist() for a in (*columns, classes[:, 1] / classes.sum(axis=1))))

    def predict_proba(self, X: Array) -> Array:
        """For each row, the probabilities of "no" and "yes"."""
        columns, yes = X.T.astype(float), np.empty(len(X))
        waiting = [(0, np.arange(len(X)))]  # a node, and the rows that reach it
        while waiting:
            node, here = waiting.pop()
            if self.below[node] == _LEAF:
                yes[here] = self.probability[node]
            elif len(here):
                is_below = columns[self.column[node]][here] <= self.threshold[node]
                waiting += [(self.below[node], here[is_below]), (self.above[node], here[~is_below])]
        return no_and_yes(yes)


def _check_tree(column: Any, threshold: Any, below: Any, above: Any, value: Any) -> None:
    """Refuse lists that are no tree, so that a damaged file cannot send a row round in circles."""

    def is_sound(node: int) -> bool:
        children = below[node], above[node]
        leads_down = all(type(child) is int and node < child < len(below) for child in children)
        asks = type(column[node]) is int and column[node] >= 0
        return children == (_LEAF, _LEAF) or (leads_down and asks)

    is_even = len(column) == len(threshold) == len(below) == len(above) == len(value) > 0
    is_finite = np.isfinite(threshold + value).all()
    if not (is_even and is_finite and all(map(is_sound, range(len(column))))):
        raise CoreflibError("its decision tree is inconsistent")


# Boosted trees

_CHUNK = 1000  # rows


def boosted_trees() -> HistGradientBoostingClassifier:
    """Many small trees, each fitted to the errors of those before it (Friedman 2001).

    Gradient boosting finds combinations of features by itself.
    """
    return HistGradientBoostingClassifier(
        max_iter=200, l2_regularization=10.0, max_features=0.3, early_stopping=False
    )


@dataclass(frozen=True)
class PlainForest:
    """Fitted boosted trees as plain lists. The log-odds are `start` plus one leaf of each tree.

    A tree has the lists `column`, `threshold`, `below` and `above` of a `PlainTree`, and `value`.
    """

    start: float
    trees: list[dict[str, list[Any]]]

    def __post_init__(self) -> None:
        for tree in self.trees:
            _check_tree(**tree)
        if not np.isfinite(self.start):
            raise CoreflibError("its boosted trees are inconsistent")

    @classmethod
    def of(cls, learner: HistGradientBoostingClassifier) -> Self:
        """The plain form of a fitted two-class learner."""
        if learner.is_categorical_ is not None:
            raise CoreflibError("Boosted trees with categorical_features cannot be saved.")
        trees = []
        for [predictor] in learner._predictors:  # scikit-learn has no public view of its trees
            nodes = predictor.nodes
            if not np.isfinite(nodes["num_threshold"]).all():
                raise CoreflibError("Boosted trees that split on NaN cannot be saved.")
            columns = {
                "column": nodes["feature_idx"],
                "threshold": nodes["num_threshold"],
                "below": np.where(nodes["is_leaf"], _LEAF, nodes["left"].astype(int)),
                "above": np.where(nodes["is_leaf"], _LEAF, nodes["right"].astype(int)),
                "value": nodes["value"],
            }
            trees.append({name: values.tolist() for name, values in columns.items()})
        return cls(learner._baseline_prediction.item(), trees)

    def predict_proba(self, X: Array) -> Array:
        """For each row, the probabilities of "no" and "yes"."""
        log_odds = np.full(len(X), self.start)
        for first in range(0, len(X), _CHUNK):
            columns = np.ascontiguousarray(X[first : first + _CHUNK].T, dtype=float)
            for tree in self._tables:
                log_odds[first : first + _CHUNK] += tree.values(columns)
        return no_and_yes(expit(log_odds))

    @cached_property
    def _tables(self) -> list["_Table"]:
        return list(map(_Table.of, self.trees))


class _Table(NamedTuple):
    """A small tree that asks all its questions at once, which NumPy does faster than walking it.

    `paths[leaf, question]` is 1 if the way to that leaf needs a yes, -1 for a no, and otherwise 0.
    """

    column: Array
    threshold: Array
    paths: Array
    yeses_needed: Array
    value: Array

    @classmethod
    def of(cls, tree: dict[str, list[Any]]) -> Self:
        is_leaf = np.array(tree["below"]) == _LEAF
        paths = np.zeros((len(is_leaf), len(is_leaf)), dtype=np.float32)
        for node in np.flatnonzero(~is_leaf):  # a parent comes before its children
            children = [tree["below"][node], tree["above"][node]]
            paths[children] = paths[node]
            paths[children, node] = 1, -1
        column, threshold = (np.array(tree[name])[~is_leaf] for name in ("column", "threshold"))
        paths, value = paths[is_leaf][:, ~is_leaf], np.array(tree["value"])[is_leaf]
        needed = (paths > 0).sum(axis=1, keepdims=True, dtype=np.float32)
        return cls(column, threshold[:, None], paths, needed, value)

    def values(self, columns: Array) -> Array:
        """A row's leaf is the one whose every yes it has, with none where a no is needed."""
        is_yes = (columns[self.column] <= self.threshold).astype(np.float32)
        is_reached = (self.paths @ is_yes == self.yeses_needed).astype(np.float32)
        leaves = np.arange(len(self.value), dtype=np.float32) @ is_reached
        return self.value[leaves.astype(np.intp)]
