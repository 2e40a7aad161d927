"""Lesson 17's inputs for grading, which no notebook shows."""

from random import Random

from ..inputs import Arguments, invented, several, some

_TAGGED = "he/PRP she/PRP him/PRP her/PRP her/PRP$ his/PRP$ they/PRP the/DT here/RB saw/VBD hat/NN"


def _markings(random: Random) -> Arguments:
    keys = several(random, lambda: random.choice([(True, False), (False, True), (False, False)]))
    answers = [(random.random() < 0.5, random.random() < 0.5) for _ in keys]
    return [*keys, (False, True)], [*answers, (False, True)]


GENERATORS = {
    "gap-f1": invented(_markings),
    "swap": invented(lambda r: ([tuple(word.split("/")) for word in some(r, _TAGGED.split(), 2)],)),
}
