"""Lesson 09's inputs for grading, which no notebook shows."""

from random import Random

from ..inputs import Arguments, invented, some_scores


def _partition(random: Random, size: int) -> list[list[int]]:
    labels = random.choices(range(4), k=size)
    return [[i for i in range(size) if labels[i] == label] for label in dict.fromkeys(labels)]


def _to_weigh(random: Random) -> Arguments:
    size = random.randint(3, 6)
    return some_scores(random, size), _partition(random, size), random.randint(1, 9) / 10


GENERATORS = {
    "weight": invented(_to_weigh),
    "children": invented(lambda r: (_partition(r, size := r.randint(3, 7)), size)),
}
