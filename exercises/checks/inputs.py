"""What the lessons' unseen cases are made of: invented inputs, and the classroom's test split.

A generator keeps to what its exercise promises. Where a task leaves ties open, it makes none.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from random import Random
from typing import Any

from coreflib.corpora import load
from coreflib.course.content import UNSEEN_COUNT
from coreflib.course.exercises import Case
from coreflib.document import Document
from coreflib.trees import Phrase

Arguments = tuple[Any, ...]

NOUNS = ["kite", "niece", "barge", "judge", "lamp", "pilot"]


def some(random: Random, items: Sequence[Any], least: int = 1, most: int = 6) -> list[Any]:
    return random.sample(items, random.randint(least, min(most, len(items))))


def several(random: Random, make: Callable[[], Any], most: int = 5) -> list[Any]:
    return [make() for _ in range(random.randint(1, most))]


def some_chains(random: Random, mentions: Sequence[Any]) -> list[list[Any]]:
    """At least four of the mentions, in two to four chains, of which one has a link."""
    chosen = some(random, mentions, 4, 9)
    cuts = sorted(some(random, range(2, len(chosen)), 1, 3))
    return [chosen[start:end] for start, end in pairwise([0, *cuts, len(chosen)])]


def some_entities(random: Random, labels: Sequence[Any] = "PQR") -> list[Any]:
    return random.choices([*labels, None], k=random.randint(3, 8))


def some_scores(random: Random, size: int, values: Sequence[float] = ()) -> list[list[float]]:
    """A score for each pair, above the diagonal. Unless `values` repeat, no two are equal."""
    scores = iter(random.sample(values or [n / 100 for n in range(20, 100)], size * size))
    return [[next(scores) if i < j else 0 for j in range(size)] for i in range(size)]


def some_shares(random: Random, count: int, parts: int) -> list[float]:
    cuts = sorted(random.sample(range(1, parts), count - 1))
    return [(end - start) / parts for start, end in pairwise([0, *cuts, parts])]


@cache
def unseen_documents() -> list[Document]:
    return load("classroom", "test")


def some_trees(random: Random) -> list[Phrase]:
    short = [
        s for document in unseen_documents() for s in document.sentences if s.end - s.start < 16
    ]
    return [sentence.tree for sentence in random.sample(short, 15)]


def whole_trees(random: Random) -> Iterator[Case]:
    return (Case(f"the tree {tree.pformat(margin=9999)}.", (tree,)) for tree in some_trees(random))


def invented(make: Callable[[Random], Arguments]) -> Callable[[Random], list[Case]]:
    """A generator of cases, from a function that invents one input at a time."""

    def cases(random: Random) -> list[Case]:
        inputs = (make(random) for _ in range(UNSEEN_COUNT))
        return [Case(f"the input {', '.join(map(repr, each))}.", each) for each in inputs]

    return cases
