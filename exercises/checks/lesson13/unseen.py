"""Lesson 13's inputs for grading, which no notebook shows."""

from random import Random

from ..inputs import Arguments, invented, some_chains


def _key_and_response(random: Random) -> Arguments:
    return tuple([set(chain) for chain in some_chains(random, "mnopqrstu")] for _ in "12")


GENERATORS = {
    "muc": invented(_key_and_response),
    "b-cubed": invented(_key_and_response),
    "ceaf": invented(_key_and_response),
}
