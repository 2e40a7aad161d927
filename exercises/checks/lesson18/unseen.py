"""Lesson 18's inputs for grading, which no notebook shows."""

from random import Random
from typing import Any

from ..inputs import NOUNS, Arguments, invented, some


def _hits(random: Random) -> Arguments:
    nouns = some(random, NOUNS, 2, 4)
    primes = random.sample([53, 101, 211, 499, 997, 4999], len(nouns))  # so that no ratios tie
    hits = {noun: random.choice([0, random.randint(1, 50)]) for noun in nouns}
    return hits, dict(zip(nouns, primes, strict=True))


def _segments(random: Random) -> Arguments:
    segments: list[tuple[str, list[Any]]] = [(name, []) for name in some(random, "MNOPQRST", 3, 8)]
    for index, segment in enumerate(segments[1:], 1):
        random.choice(segments[:index])[1].append(segment)
    return (segments[0],)


GENERATORS = {
    "association": invented(_hits),
    "frontier": invented(_segments),
}
