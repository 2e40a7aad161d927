"""Lesson 14's inputs for grading, which no notebook shows."""

from random import Random

from ..inputs import Arguments, invented, some


def _draw(random: Random) -> Arguments:
    counts = [(random.randint(0, total), total) for total in some(random, range(1, 20), 2)]
    return counts, random.choices(range(len(counts)), k=len(counts))


def _rivals(random: Random) -> Arguments:
    size = random.randint(2, 6)
    return random.choices(range(8), k=size), random.choices(range(8), k=size)


GENERATORS = {
    "resample": invented(_draw),
    "swap-test": invented(_rivals),
}
