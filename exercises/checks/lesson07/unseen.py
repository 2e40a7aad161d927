"""Lesson 07's inputs for grading, which no notebook shows."""

from random import Random
from types import SimpleNamespace

from ..inputs import Arguments, invented, some_entities, some_scores


def _phrases(random: Random) -> Arguments:
    entities = some_entities(random, range(2))
    kinds = [("it", "pronoun"), ("Ida", "name"), ("the barge", "nominal")]
    chosen = random.choices(kinds, k=len(entities))
    return [SimpleNamespace(text=text, kind=kind) for text, kind in chosen], entities


def _tied_scores(random: Random) -> Arguments:
    scores = [0.1, 0.3, 0.4, 0.6, 0.8] * 5
    return some_scores(random, random.randint(3, 5), scores), random.choice([0.3, 0.4, 0.6])


GENERATORS = {
    "instances": invented(
        lambda r: (["phrase"] * len(labels := some_entities(r, range(3))), labels)
    ),
    "ng-cardie": invented(_phrases),
    "best-first": invented(_tied_scores),
}
