"""Lesson 15's inputs for grading, which no notebook shows."""

from random import Random

from ..inputs import NOUNS, Arguments, invented, several, some, some_shares


def _shared_out(random: Random) -> Arguments:
    cases = several(random, lambda: (random.choice(["he", "it"]), some(random, NOUNS[:4])))
    return cases, [some_shares(random, len(words), 8) for _, words in cases]


GENERATORS = {
    "relabel": invented(lambda r: (several(r, lambda: several(r, lambda: r.randint(1, 6) / 10)),)),
    "m-step": invented(_shared_out),
}
