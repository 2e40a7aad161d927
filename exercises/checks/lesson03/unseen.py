"""Lesson 03's inputs for grading, which no notebook shows."""

from collections.abc import Iterator
from random import Random

from coreflib.course.exercises import Case
from coreflib.rules import hobbs_tree, is_np

from ..inputs import unseen_documents, whole_trees

_PRONOUNS = {"he", "him", "his", "she", "her", "it", "its", "they", "them", "their"}


def _pronoun_nodes(random: Random) -> Iterator[Case]:
    for document in random.sample(unseen_documents(), 3):
        trees = [hobbs_tree(sentence.tree) for sentence in document.sentences]
        for index, tree in enumerate(trees):
            earlier = trees[:index][::-1][:2]
            text = " ".join(each.text for each in [*reversed(earlier), tree])
            for node in tree.subtrees(lambda node: is_np(node) and node.text.lower() in _PRONOUNS):
                yield Case(f"“{node.text}” in the last sentence of “{text}”", (node, earlier))


GENERATORS = {
    "breadth-first": whole_trees,
    "climb": lambda r: (Case(c.description, c.arguments[:1]) for c in _pronoun_nodes(r)),
    "search": _pronoun_nodes,
}
