"""Boosted trees: many small trees, each fitted to the errors of those before it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier

from coreflib.arrays import Array
from coreflib.errors import CoreflibError
from coreflib.learning.classifier import no_and_yes
from coreflib.learning.trees import LEAF, check_tree

_CHUNK = 1000  # rows


def boosted_trees() -> HistGradientBoostingClassifier:
    """scikit-learn's gradient boosting (Friedman 2001), which finds feature combinations itself."""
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
            check_tree(**tree)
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
                "below": np.where(nodes["is_leaf"], LEAF, nodes["left"].astype(int)),
                "above": np.where(nodes["is_leaf"], LEAF, nodes["right"].astype(int)),
                "value": nodes["value"],
            }
            trees.append({name: values.tolist() for name, values in columns.items()})
        return cls(learner._baseline_prediction.item(), trees)

    def predict_proba(self, rows: Array) -> Array:
        """For each row, the probabilities of "no" and "yes"."""
        log_odds = np.full(len(rows), self.start)
        for first in range(0, len(rows), _CHUNK):
            columns = np.ascontiguousarray(rows[first : first + _CHUNK].T, dtype=float)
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
        is_leaf = np.array(tree["below"]) == LEAF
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
