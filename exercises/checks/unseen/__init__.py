"""Inputs that no notebook shows, for grading: a seeded generator for each `Function` exercise.

A generator keeps to what its exercise promises. Where a task leaves ties open, it makes none.
"""

from random import Random

from coreflib.course.exercises import Case

from . import invented, passages

COUNT = 30


def unseen_cases(name: str, seed: int) -> list[Case]:
    """New cases for an exercise such as "03.search", the smallest first."""
    random, cases = Random(f"{name} {seed}"), []
    if name in passages.GENERATORS:
        cases = list(passages.GENERATORS[name](random))
        cases = random.sample(cases, min(COUNT, len(cases)))
    elif name in invented.GENERATORS:
        inputs = (invented.GENERATORS[name](random) for _ in range(COUNT))
        cases = [Case(f"the input {', '.join(map(repr, each))}.", each) for each in inputs]
    return sorted(cases, key=lambda case: len(case.description))
