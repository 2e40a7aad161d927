"""Phrase-structure trees: NLTK's, with each node's place in the document.

>>> tree = Phrase.read("(S (NP-SBJ (NNP Ada)) (VP (VBD read) (NP (DT the) (NN proof))))")
>>> [(node.category, node.text) for node in tree]
[('NP', 'Ada'), ('VP', 'read the proof')]
>>> tree[1][1].start, tree[1][1].end, tree[1][1].parent() is tree[1]
(2, 4, True)
"""

from __future__ import annotations

import re
from functools import lru_cache

from nltk.tree import ParentedTree, Tree

from coreflib.penn import check_tree, unescape

__all__ = ["Phrase"]

CLAUSES = ("S", "SINV", "SQ")
BYTES_PER_WORD = 1000  # roughly, for whoever keeps trees in memory

_PIECES = re.compile(r"(\()\s*([^\s()]*)|\)|([^\s()]+)")  # "(" with a label, ")", or a word


class Phrase(ParentedTree):
    """A node of a parse tree. Iterating over it gives its children, left to right.

    The lowest nodes are parts of speech, each with one word (a string) as its only child.
    NLTK's trees are equal when they look alike, so compare nodes with `is`, not with `==`.
    """

    @classmethod
    def read(cls, brackets: str, start: int = 0) -> Phrase:
        """The tree written in Penn Treebank brackets, with its first word at position `start`."""
        unfinished: list[tuple[str, int, list[Phrase | str]]] = [("", start, [])]
        for opening, label, word in _PIECES.findall(check_tree(brackets)):
            if opening:
                unfinished.append((label, start, []))
            elif word:
                unfinished[-1][2].append(unescape(word))
                start += 1
            else:
                label, first, children = unfinished.pop()
                node = cls(label, children)
                node.start, node.end = first, start
                unfinished[-1][2].append(node)
        return node

    @classmethod
    def place(cls, tree: Tree, start: int = 0) -> Phrase:
        """A copy of an NLTK tree, with its first word at position `start`."""
        children: list[Phrase | str] = []
        end = start
        for child in tree:
            placed = child if isinstance(child, str) else cls.place(child, end)
            end = end + 1 if isinstance(placed, str) else placed.end
            children.append(placed)
        node = cls(tree.label(), children)
        node.start, node.end = start, end
        return node

    start: int
    end: int

    @property
    def category(self) -> str:
        """The label without its function tags: NP for NP-SBJ."""
        return _category(self.label())

    @property
    def children(self) -> list[Phrase]:
        """The nodes directly below this one. A part of speech has none."""
        return [child for child in self if isinstance(child, Phrase)]

    @property
    def text(self) -> str:
        """The words below this node."""
        return " ".join(self.leaves())

    def copy(self, deep: bool = True) -> Phrase:
        """A deep copy without a parent that, unlike NLTK's, keeps its place."""
        return self.place(self, self.start)

    def __deepcopy__(self, memo: dict[int, object]) -> Phrase:
        root = self.root()
        if id(root) not in memo:  # copy the whole tree once, so that copies remain relatives
            memo.update(zip(map(id, root.subtrees()), root.copy().subtrees(), strict=True))
        return memo[id(self)]  # type: ignore[return-value]

    def __repr__(self) -> str:
        return f"<{self.label()} {self.text}>"

    def _repr_svg_(self) -> str:
        from coreflib.display import draw_tree

        return draw_tree(self).svg


@lru_cache(1000)  # searches ask this of every node, again and again
def _category(label: str) -> str:
    return label if label.startswith("-") else label.split("-")[0].split("=")[0]
