"""One if-then rule: how RIPPER grows it, prunes it, and counts the bits that it costs."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log, log2
from typing import NamedTuple, Self

import numpy as np
from scipy.special import xlogy

from coreflib.arrays import Array
from coreflib.learning.bins import MOST_BINS


class Condition(NamedTuple):
    """A column's bin lies between `low` and `high`, both included."""

    column: int
    low: int
    high: int


Rule = tuple[Condition, ...]

_LAST = MOST_BINS - 1
_RANGES = [
    *((0, code) for code in range(_LAST)),
    *((code, _LAST) for code in range(1, MOST_BINS)),
    *((code, code) for code in range(1, _LAST)),
]


@dataclass(frozen=True)
class Examples:
    """Binned rows. `codes[k]` holds feature k, and `counts` how often each is "no" and "yes"."""

    codes: Array
    counts: Array

    @property
    def totals(self) -> Array:
        """The numbers of negative and positive examples."""
        return self.counts.sum(axis=1)

    def matches(self, rule: Rule) -> Array:
        """Which rows meet all of a rule's conditions."""
        matches = np.ones(self.codes.shape[1], dtype=bool)
        for column, low, high in rule:
            matches &= (low <= self.codes[column]) & (self.codes[column] <= high)
        return matches

    def where(self, mask: Array) -> Self:
        """The rows for which a mask is true."""
        return type(self)(self.codes.compress(mask, axis=1), self.counts.compress(mask, axis=1))

    def without(self, mask: Array) -> Self:
        """The same rows, but those in a mask count for nothing. This copies no codes."""
        return type(self)(self.codes, self.counts * ~mask)

    def split(self, random: np.random.Generator) -> tuple[Self, Self]:
        """Two thirds of each class to grow a rule on, and the rest to prune it on."""
        draw = random.multivariate_hypergeometric
        held_out = np.array([draw(each, each.sum() // 3, method="count") for each in self.counts])
        return type(self)(self.codes, self.counts - held_out), type(self)(self.codes, held_out)


def grow(rule: Rule, examples: Examples) -> Rule:
    """Add the condition with the best FOIL gain, until no negative is left or nothing gains."""
    covered = examples.where(examples.matches(rule) & examples.counts.any(axis=0))
    while covered.totals.all():
        negatives, positives = (_in_each_range(covered.codes, each) for each in covered.counts)
        precision = positives / np.maximum(1, positives + negatives)
        gains = xlogy(positives, precision / (covered.totals[1] / covered.totals.sum()))
        if gains.max() <= 0:
            break
        column, best = divmod(int(gains.argmax()), len(_RANGES))
        rule += (Condition(column, *_RANGES[best]),)
        covered = covered.where(covered.matches(rule[-1:]))
    return rule


def _in_each_range(codes: Array, counts: Array) -> Array:
    """For each column and each of the ranges of bins, the sum of the counts."""
    present = np.flatnonzero(counts)
    weights = counts[present].astype(float)
    in_bin = np.array([np.bincount(each.take(present), weights, MOST_BINS) for each in codes])
    up_to, (low, high) = in_bin.cumsum(axis=1), np.transpose(_RANGES)
    return up_to[:, high] - up_to[:, low] + in_bin[:, low]


def prune(rule: Rule, examples: Examples, worth: Callable[[int, int], float]) -> Rule:
    """Drop final conditions, to maximise `worth(positives, negatives)`. Ties go to the shorter."""
    worths = []
    for condition in rule:
        examples = examples.without(~examples.matches((condition,)))
        negatives, positives = examples.totals
        worths.append(worth(positives, negatives))
    return rule[: np.argmax(worths) + 1] if rule else rule


def rule_bits(conditions: int, possible: int) -> float:
    """Say how many conditions a rule has, and which. Cohen halves this to allow for redundancy."""
    return (log2(conditions) + _subset_bits(possible, conditions, conditions)) / 2


def error_bits(covered: int, uncovered: int, false_positives: int, false_negatives: int) -> float:
    """Say which examples the rules get wrong (Quinlan 1995).

    The larger group is coded as if it had half of the errors, which favours a balance of the two.
    """
    larger, smaller = (covered, false_positives), (uncovered, false_negatives)
    if covered <= uncovered:
        larger, smaller = smaller, larger
    half = (false_positives + false_negatives) / 2
    size = log2(covered + uncovered + 1)
    return size + _subset_bits(*larger, half) + _subset_bits(*smaller, smaller[1])


def _subset_bits(size: int, chosen: int, expected: float) -> float:
    share = expected / max(1, size)
    return -(xlogy(chosen, share) + xlogy(size - chosen, 1 - share)) / log(2)
