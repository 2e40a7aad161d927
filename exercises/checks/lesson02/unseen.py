"""Lesson 02's inputs for grading, which no notebook shows."""

from collections.abc import Iterator
from random import Random

from coreflib.course.exercises import Case

from ..inputs import Arguments, invented, some, some_trees, whole_trees


def _agreement(random: Random) -> Arguments:
    values = {"number": ["singular", "plural"], "gender": ["masculine", "feminine", "neuter"]}
    return tuple({key: set(some(random, values[key], 1, 2)) for key in values} for _ in "12")


def _node_pairs(random: Random) -> Iterator[Case]:
    for tree in some_trees(random):
        nodes = [child for node in tree.subtrees() if len(node) > 1 for child in node.children]
        for node, other in (random.sample(nodes, 2) for _ in range(2 * bool(nodes))):
            description = f"node {node!r} and other {other!r} in {tree.pformat(margin=9999)}."
            yield Case(description, (node, other))


GENERATORS = {
    "agree": invented(_agreement),
    "spans": whole_trees,
    "c-command": _node_pairs,
}
