"""Lesson 01's inputs for grading, which no notebook shows."""

from random import Random

from coreflib.metrics import kappa

from ..inputs import Arguments, invented, some_chains


def _labellings(random: Random) -> Arguments:
    while True:
        one, other = some_chains(random, range(9)), some_chains(random, range(9))
        if round(kappa(one, other) * 1e6 % 1, 3) != 0.5:  # where rounding could go either way
            return one, other


GENERATORS = {
    "links": invented(lambda r: (some_chains(r, range(20)),)),
    "kappa": invented(_labellings),
}
