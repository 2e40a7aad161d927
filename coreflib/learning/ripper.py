"""RIPPER (Cohen 1995): learn one rule, set aside the examples that it covers, and repeat.

>>> X = [[a, b, c] for a in (0, 1) for b in (0, 1) for c in (0, 1)] * 30
>>> learner = Ripper(random_state=0).fit(X, [a or (b and c) for a, b, c in X])
>>> ripper_rules(learner, ["a", "b", "c"])[0]
'a > 0.5'
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import log, log2
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import xlogy
from sklearn.utils import check_random_state

from coreflib.errors import CoreflibError, at_least
from coreflib.learning.arrays import Array, checked, tally
from coreflib.learning.classifiers import BinaryClassifier, no_and_yes
from coreflib.learning.linear import MOST_BINS, Bins

_SPARE_BITS = 64


@dataclass(kw_only=True, eq=False, repr=False)
class Ripper(BinaryClassifier):
    """IREP*, followed by `optimisations` passes that reconsider each rule.

    A row's score is the smoothed share of "yes" among the training rows for which the same rule
    was the first to match, or for which none did. So `predict` overrules a rule that saves bits
    but is right less than half of the time.

    The steps follow the outline in Witten and Frank's *Data Mining*; the paper was not at hand.
    Departures: rules are always for "yes", not for the rarer class; a feature with many values is
    binned; and a rule's variants are compared before useless rules are deleted, not after.
    """

    optimisations: int = 2
    random_state: int | None = None

    def learn(self, X: Array, y: Array) -> "PlainRules":
        bins = Bins.of(X)
        codes, counts = tally(bins.codes(X), y)
        examples = Examples(np.ascontiguousarray(codes.T), np.ascontiguousarray(counts.T))
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        search = RuleSearch(examples, 2 * bins.size, np.random.default_rng(seed))
        rules = search.simplify(search.cover([]))
        for _ in range(at_least(0, "optimisations", self.optimisations)):
            rules = search.simplify(search.cover(search.optimise(rules)))
        return PlainRules.of([_rule_tests(rule, bins) for rule in rules], X, y)


def ripper() -> Ripper:
    """Cohen's RIPPER2, which optimises its rules twice."""
    return Ripper()


class Condition(NamedTuple):
    """A column's bin lies between `low` and `high`, both included."""

    column: int
    low: int
    high: int


Rule = tuple[Condition, ...]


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


class RuleSearch:
    """RIPPER's steps on one training set, where `possible` conditions can be stated."""

    def __init__(self, examples: Examples, possible: int, random: np.random.Generator) -> None:
        self.examples, self.possible, self.random = examples, possible, random
        self._matches = cache(examples.matches)

    def cover(self, rules: list[Rule]) -> list[Rule]:
        """Add rules for the positives that are left, until they are mostly wrong or too costly."""
        fewest_bits = self.bits(rules)
        while (left := self._uncovered(rules)).totals[1]:
            growing, pruning = left.split(self.random)
            rule = prune(grow((), growing), pruning, lambda p, n: (p - n) / (p + n or 1))
            wrong, right = pruning.counts @ pruning.matches(rule)
            if not rule or wrong > right:
                break
            rules = [*rules, rule]
            if (bits := self.bits(rules)) > fewest_bits + _SPARE_BITS:
                break
            fewest_bits = min(fewest_bits, bits)
        return rules

    def optimise(self, rules: list[Rule]) -> list[Rule]:
        """Let each rule compete with a replacement that is grown afresh, and with a revision."""
        for index in range(len(rules)):
            before, rule, after = rules[:index], rules[index], rules[index + 1 :]
            growing, pruning = self._uncovered(before).split(self.random)
            pruning = pruning.without(self._covered(after))  # these are "yes" in any case
            rivals = [prune(grow(start, growing), pruning, np.subtract) for start in ((), rule)]
            variants = [[*before, each, *after] for each in (rule, *rivals) if each]
            rules = min(variants, key=self.bits)
        return rules

    def simplify(self, rules: list[Rule]) -> list[Rule]:
        """From the last rule to the first, delete each that costs more bits than it saves."""
        for index in reversed(range(len(rules))):
            rules = min(rules[:index] + rules[index + 1 :], rules, key=self.bits)
        return rules

    def bits(self, rules: list[Rule]) -> float:
        """The description length: what it takes to send the rules, and then their errors."""
        wrong, right = self.examples.counts @ self._covered(rules)
        negatives, positives = self.examples.totals
        uncovered = negatives + positives - wrong - right
        errors = error_bits(wrong + right, uncovered, wrong, positives - right)
        return errors + sum(rule_bits(len(rule), self.possible) for rule in rules)

    def _covered(self, rules: list[Rule]) -> Array:
        covered = ~self._matches(())
        for rule in rules:
            covered |= self._matches(rule)
        return covered

    def _uncovered(self, rules: list[Rule]) -> Examples:
        return self.examples.without(self._covered(rules))


# One rule: growing it, pruning it, and counting the bits that it costs

_LAST = MOST_BINS - 1
_RANGES = [
    *((0, code) for code in range(_LAST)),
    *((code, _LAST) for code in range(1, MOST_BINS)),
    *((code, code) for code in range(1, _LAST)),
]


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


# Learned rules in terms of the features' own values: to apply, to print and to save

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
    def of(cls, rules: list[list[Test]], X: Array, y: Array) -> Self:
        """Rules with their precision on some training rows, smoothed by Laplace's rule."""
        first, size = _first_match(rules, X), len(rules) + 1
        shares = (np.bincount(first, y, size) + 1) / (np.bincount(first, minlength=size) + 2)
        return cls(X.shape[1], rules, shares.tolist())

    def predict_proba(self, X: Array) -> Array:
        """For each row, the probabilities of "no" and "yes"."""
        return no_and_yes(np.array(self.probabilities)[_first_match(self.rules, X)])


def _passes(rule: Sequence[Test], X: Array) -> Array:
    """Which rows pass all of a rule's tests."""
    passes = np.ones(len(X), dtype=bool)
    for column, sign, limit in rule:
        passes &= _SIGNS[sign](X[:, column], np.float64(limit))
    return passes


def _first_match(rules: Sequence[Sequence[Test]], X: Array) -> Array:
    return np.argmax([_passes(rule, X) for rule in (*rules, ())], axis=0)


def _rule_tests(rule: Rule, bins: Bins) -> list[Test]:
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


# Choosing training instances by learning which of them are easy


def easy_positives(X: Array, y: Array, anaphors: Array) -> Array:
    """Which instances to keep: the negatives, and each anaphor's easiest positives.

    POS-SELECT, of Ng & Cardie (2002, EMNLP). An anaphor needs only one antecedent, so we need not
    learn its hard ones. Run RIPPER and take its best rule. The positives that this covers are easy,
    and their anaphors are done with. Repeat on the other anaphors, until no rule is found. Use it
    with instances that offer a choice of antecedents, such as `nearby_pairs`.

    Departures: the paper's chosen rules are its classifier, whereas we hand the instances on to any
    learner. Its best rule is RIPPER's first, and ours the one of highest smoothed precision. Its
    selection of negatives and its error-driven pruning are left out.
    """
    X, y, anaphors = np.asarray(X), np.asarray(y, dtype=bool), np.asarray(anaphors)
    kept, left = ~y, np.arange(len(y))
    while y[left].any() and not y[left].all():
        open_X, open_y = X[left], y[left]
        rules = Ripper(random_state=0).fit(open_X, open_y).model_.rules
        if not rules:
            break
        covers = (_passes(rule, open_X) for rule in rules)
        best = max(covers, key=lambda cover: (open_y[cover].sum() + 1) / (cover.sum() + 2))
        easy = left[best & open_y]
        if not len(easy):
            break
        kept[easy] = True
        left = left[~np.isin(anaphors[left], anaphors[easy])]
    if not y[kept].any():
        raise CoreflibError("No rule finds any easy positives. Add documents or features.")
    return kept
