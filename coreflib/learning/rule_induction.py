"""RIPPER (Cohen 1995): learn one rule, set aside the examples that it covers, and repeat.

>>> from coreflib.learning import ripper_rules
>>> rows = [[a, b, c] for a in (0, 1) for b in (0, 1) for c in (0, 1)] * 30
>>> learner = Ripper(random_state=0).fit(rows, [a or (b and c) for a, b, c in rows])
>>> ripper_rules(learner, ["a", "b", "c"])[0]
'a > 0.5'
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from sklearn.utils import check_random_state

from coreflib.arrays import Array
from coreflib.learning.bins import Bins, tally
from coreflib.learning.classifier import BinaryClassifier
from coreflib.learning.rule_lists import PlainRules, rule_tests
from coreflib.learning.rules import Examples, Rule, error_bits, grow, prune, rule_bits
from coreflib.settings import at_least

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

    def learn(self, rows: Array, labels: Array) -> PlainRules:
        bins = Bins.of(rows)
        codes, counts = tally(bins.codes(rows), labels)
        examples = Examples(np.ascontiguousarray(codes.T), np.ascontiguousarray(counts.T))
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        search = RuleSearch(examples, 2 * bins.size, np.random.default_rng(seed))
        rules = search.simplify(search.cover([]))
        for _ in range(at_least(0, "optimisations", self.optimisations)):
            rules = search.simplify(search.cover(search.optimise(rules)))
        return PlainRules.of([rule_tests(rule, bins) for rule in rules], rows, labels)


def ripper() -> Ripper:
    """Cohen's RIPPER2, which optimises its rules twice."""
    return Ripper()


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
