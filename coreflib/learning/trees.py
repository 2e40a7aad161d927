"""Decision trees: a preset in place of C5, a readable printout, and a form that can be saved."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from coreflib.arrays import Array
from coreflib.errors import CoreflibError
from coreflib.learning.classifier import no_and_yes

LEAF = -1


def decision_tree() -> DecisionTreeClassifier:
    """scikit-learn's nearest match to C5: splits by information gain, with pruning."""
    return DecisionTreeClassifier(criterion="entropy", min_samples_leaf=5, ccp_alpha=1e-4)


@dataclass(frozen=True)
class PlainTree:
    """A fitted tree as plain lists, which any version of scikit-learn leaves readable.

    Node n sends a row to `below[n]` if its `column[n]` <= `threshold[n]`, else to `above[n]`.
    """

    column: list[int]
    threshold: list[float]
    below: list[int]
    above: list[int]
    probability: list[float]  # of coreference

    def __post_init__(self) -> None:
        check_tree(self.column, self.threshold, self.below, self.above, self.probability)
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

    def predict_proba(self, rows: Array) -> Array:
        """For each row, the probabilities of "no" and "yes"."""
        columns, yes = rows.T.astype(float), np.empty(len(rows))
        waiting = [(0, np.arange(len(rows)))]  # a node, and the rows that reach it
        while waiting:
            node, here = waiting.pop()
            if self.below[node] == LEAF:
                yes[here] = self.probability[node]
            elif len(here):
                is_below = columns[self.column[node]][here] <= self.threshold[node]
                waiting += [(self.below[node], here[is_below]), (self.above[node], here[~is_below])]
        return no_and_yes(yes)


def check_tree(
    column: list[int],
    threshold: list[float],
    below: list[int],
    above: list[int],
    value: list[float],
) -> None:
    """Refuse lists that are no tree, so that a damaged file cannot send a row round in circles."""

    def is_sound(node: int) -> bool:
        children = below[node], above[node]
        leads_down = all(type(child) is int and node < child < len(below) for child in children)
        asks = type(column[node]) is int and column[node] >= 0
        return children == (LEAF, LEAF) or (leads_down and asks)

    is_even = len(column) == len(threshold) == len(below) == len(above) == len(value) > 0
    if not (
        is_even and np.isfinite(threshold + value).all() and all(map(is_sound, range(len(column))))
    ):
        raise CoreflibError("its decision tree is inconsistent")


def tree_rules(learner: Any, names: Sequence[str], threshold: float = 0.5) -> list[str]:
    """The paths through a fitted tree that end in "coreferent", as rules."""
    tree = PlainTree.of(learner)

    def verdicts(node: int) -> set[bool]:
        if tree.below[node] == LEAF:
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
