"""Learned rules in terms of the features' own values: to apply, to print and to save."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from coreflib.arrays import Array, checked
from coreflib.errors import CoreflibError
from coreflib.learning.bins import Bins
from coreflib.learning.classifier import no_and_yes
from coreflib.learning.rules import Rule

Test = tuple[int, str, float]  # a column, a sign and a limit

_SIGNS = {">": np.greater, "≤": np.less_equal}


@dataclass(frozen=True)
class PlainRules:
    """A row gets the `probabilities` of the first of the `rules` to match, or else the last."""

    width: int
    rules: list[list[Test]]
    probabilities: list[float]

    def __post_init__(self) -> None:
        checked(self.probabilities, (len(self.rules) + 1,), least=0, most=1)
        for column, sign, limit in (test for rule in self.rules for test in rule):
            checked(limit, ())
            if not (type(column) is int and 0 <= column < self.width and sign in _SIGNS):
                raise CoreflibError("its rules are inconsistent")

    @classmethod
    def of(cls, rules: list[list[Test]], rows: Array, labels: Array) -> Self:
        """Rules with their precision on some training rows, smoothed by Laplace's rule."""
        first, size = _first_match(rules, rows), len(rules) + 1
        shares = (np.bincount(first, labels, size) + 1) / (np.bincount(first, minlength=size) + 2)
        return cls(rows.shape[1], rules, shares.tolist())

    def predict_proba(self, rows: Array) -> Array:
        """For each row, the probabilities of "no" and "yes"."""
        return no_and_yes(np.array(self.probabilities)[_first_match(self.rules, rows)])


def matches(rule: Sequence[Test], rows: Array) -> Array:
    """Which rows pass all of a rule's tests."""
    passes = np.ones(len(rows), dtype=bool)
    for column, sign, limit in rule:
        passes &= _SIGNS[sign](rows[:, column], np.float64(limit))
    return passes


def _first_match(rules: Sequence[Sequence[Test]], rows: Array) -> Array:
    return np.argmax([matches(rule, rows) for rule in (*rules, ())], axis=0)


def rule_tests(rule: Rule, bins: Bins) -> list[Test]:
    """A rule about bins as tests of values. A later, tighter limit replaces an earlier one."""
    limits = {}
    for column, low, high in rule:
        if low > 0:
            limits[column, ">"] = bins.cuts[column][low - 1]
        if high < len(bins.cuts[column]):
            limits[column, "≤"] = bins.cuts[column][high]
    return [(column, sign, limit) for (column, sign), limit in limits.items()]


def ripper_rules(learner: Any, names: Sequence[str]) -> list[str]:
    """A fitted RIPPER's rules for "coreferent", in order, and written as `tree_rules` does."""
    model = getattr(learner, "model_", learner)
    if not isinstance(model, PlainRules):
        raise CoreflibError("Expected a fitted Ripper, such as a trained model's `learner_`.")
    if len(names) != model.width:
        raise CoreflibError(f"Give a name for each of the {model.width} features.")
    return [
        " and ".join(f"{names[column]} {sign} {limit:g}" for column, sign, limit in rule)
        for rule in model.rules
    ]
