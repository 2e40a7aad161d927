"""Lesson 12's inputs for grading, which no notebook shows."""

from random import Random

from ..inputs import Arguments, invented, several, some_entities, some_scores


def _candidates(random: Random) -> Arguments:
    scores = several(random, lambda: random.randint(-30, 30) / 10)
    return scores, [random.random() < 0.4 for _ in scores]


def _arcs(random: Random) -> Arguments:
    entities = some_entities(random, "PQ")
    return some_scores(random, len(entities), range(-40, 40)), entities


GENERATORS = {
    "loss": invented(_candidates),
    "latent-tree": invented(_arcs),
}
