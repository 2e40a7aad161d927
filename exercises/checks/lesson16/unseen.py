"""Lesson 16's inputs for grading, which no notebook shows."""

from itertools import combinations
from random import Random

from ..inputs import Arguments, invented, some, some_shares


def _span(random: Random) -> Arguments:
    size = random.randint(2, 5)
    words = [[float(random.randint(-4, 4)) for _ in range(3)] for _ in range(size)]
    headedness = [random.randint(-20, 20) / 10 for _ in words]
    return words, headedness, *sorted(random.sample(range(size + 1), 2))


def _scored_spans(random: Random) -> Arguments:
    spans = some(random, list(combinations(range(7), 2)), 3, 8)
    scores = map(float, random.sample(range(-9, 10), len(spans)))
    return dict(zip(spans, scores, strict=True)), random.randint(1, len(spans))


def _link_chances(random: Random) -> Arguments:
    size = random.randint(2, 5)
    return ([some_shares(random, row, 10) + [0.0] * (size - row) for row in range(1, size + 1)],)


GENERATORS = {
    "span-vector": invented(_span),
    "prune": invented(_scored_spans),
    "memberships": invented(_link_chances),
}
