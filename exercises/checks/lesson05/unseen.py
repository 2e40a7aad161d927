"""Lesson 05's inputs for grading, which no notebook shows."""

from random import Random

from ..inputs import Arguments, invented, several, some


def _history(random: Random) -> Arguments:
    factors = ["recency", "subject", "object", "head"]
    ages = sorted(several(random, lambda: random.randrange(4)))
    weights = {factor: random.randrange(0, 120, 10) for factor in factors}
    return [(age, set(some(random, factors))) for age in ages], weights


GENERATORS = {
    "salience": invented(_history),
}
