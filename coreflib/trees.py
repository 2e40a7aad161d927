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

from coreflib.errors import CoreflibError

__all__ = ["Phrase"]

CLAUSES = ("S", "SINV", "SQ")
BYTES_PER_WORD = 1000  # roughly, for whoever keeps trees in memory

_SPELLINGS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_SPELLED = re.compile("|".join(_SPELLINGS))


class Phrase(ParentedTree):
    """A node of a parse tree. Iterating over it gives its children, left to right.

    The lowest nodes are parts of speech, each with one word (a string) as its only child.
    NLTK's trees are equal when they look alike, so compare nodes with `is`, not with `==`.
    """

    start: int
    end: int

    @classmethod
    def read(cls, brackets: str, start: int = 0) -> Phrase:
        """The tree written in Penn Treebank brackets, with its first word at position `start`."""
        spaced = brackets.replace("\\)", "\\ )")  # to NLTK, a backslash would escape the bracket
        try:
            tree: Phrase = cls.fromstring(spaced, read_leaf=_unescape)
            return tree._numbered(start)
        except (ValueError, RecursionError) as error:
            raise CoreflibError(f"This tree is damaged or too deep. {error}") from None

    @classmethod
    def place(cls, tree: Tree, start: int = 0) -> Phrase:
        """A copy of an NLTK tree, with its first word at position `start`."""
        copy: Phrase = cls.convert(tree)
        return copy._numbered(start)

    def _numbered(self, start: int) -> Phrase:
        self.start = self.end = start
        for child in self:
            self.end = self.end + 1 if isinstance(child, str) else child._numbered(self.end).end
        return self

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


def _unescape(leaf: str) -> str:
    return _SPELLED.sub(lambda match: _SPELLINGS[match[0]], leaf) if "-" in leaf else leaf
