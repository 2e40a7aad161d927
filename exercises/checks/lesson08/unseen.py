"""Lesson 08's inputs for grading, which no notebook shows."""

from collections.abc import Iterator
from random import Random

from coreflib.course.exercises import Case
from coreflib.features import Pairs
from coreflib.language import describe

from ..inputs import NOUNS, Arguments, invented, several, unseen_documents


def _labelled_pairs(random: Random) -> Arguments:
    def pair() -> tuple[str, bool]:
        return f"{random.choice(NOUNS[:3])} it", random.random() < 0.5

    return (several(random, lambda: several(random, pair, 4), 4),)


def _pairs(random: Random) -> Iterator[Case]:
    for document in random.sample(unseen_documents(), 3):
        pairs = Pairs.within(document, describe(document, document.mentions), 10)
        yield Case(f"nearby pairs of mentions in the classroom's {document.name}.", (pairs,))


GENERATORS = {
    "held-out": invented(_labelled_pairs),
    "last-subject": _pairs,
}
