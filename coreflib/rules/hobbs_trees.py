"""Reshaping Penn Treebank trees into the grammar that Hobbs assumed.

He tells *the driver of his truck*, where *his* cannot be the driver, from *a driver in his truck*,
where it can. The *of*-phrase is inside a constituent called N-bar, and the *in*-phrase is outside.

>>> tree = Phrase.read("(S (NP (NP (DT a) (NN driver)) (PP (IN in) (NP (PRP$ his) (NN truck)))))")
>>> print(hobbs_tree(tree).pformat(margin=100))
(S (NP (Nbar (DT a) (NN driver)) (PP (IN in) (NP (NP (PRP$ his)) (NN truck)))))
"""

from collections.abc import Iterable, Iterator, Sequence

from nltk.tree import Tree

from coreflib.caching import remembered
from coreflib.document import Document, Mention
from coreflib.language import NounPhrase
from coreflib.language.agreement import PRONOUNS
from coreflib.language.dependencies import Dependencies
from coreflib.rules.pronouns import Proposal
from coreflib.trees import BYTES_PER_WORD, CLAUSES, Phrase


def is_np(node: Phrase) -> bool:
    """Whether a node is a noun phrase."""
    return node.category == "NP"


def is_s(node: Phrase) -> bool:
    """Whether a node is a clause."""
    return node.category in CLAUSES


def is_np_or_s(node: Phrase) -> bool:
    """Whether a node is a noun phrase or a clause."""
    return is_np(node) or is_s(node)


def hobbs_tree(tree: Phrase) -> Phrase:
    """A copy with an S on top, an NP over every pronoun, and an N-bar in every modified NP.

    The Penn Treebank writes a modified NP as an NP within an NP. The inner one becomes the N-bar,
    determiner and all, and takes in an *of*-phrase that follows it. Function tags are dropped.
    """
    top = tree.children[0] if tree.category in ("ROOT", "TOP") and len(tree) == 1 else tree
    reshaped = _reshape(top)
    return Phrase.place(reshaped if is_s(top) else Tree("S", [reshaped]), tree.start)


def _reshape(node: Phrase) -> Tree:
    if not node.children:
        word = Tree(node.category, list(node))
        parent = node.parent()
        has_own_np = parent is not None and is_np(parent) and len(parent) == 1
        is_pronoun = node.category.startswith("PRP") and node.text.lower() in PRONOUNS
        return Tree("NP", [word]) if is_pronoun and not has_own_np else word
    children = [_reshape(child) for child in node.children]
    if _is_modified_np(node):
        nbar = Tree("Nbar", list(children.pop(0)))
        if children[0].label() == "PP" and children[0].leaves()[0].lower() == "of":
            nbar.append(children.pop(0))
        children.insert(0, nbar)
    return Tree(node.category, children)


def _is_modified_np(node: Phrase) -> bool:
    first, *rest = node.children
    if not (is_np(node) and is_np(first) and rest):
        return False
    is_possessor = first.children[-1].category == "POS" if first.children else False
    is_pronoun = first.text.lower() in PRONOUNS
    is_coordinated = any(child.category in ("CC", "CONJP") for child in rest)
    return not (is_possessor or is_pronoun or is_coordinated)


class Forest:
    """A document's trees in Hobbs's grammar, and the way between their nodes and its mentions."""

    def __init__(self, document: Document, phrases: Sequence[NounPhrase]) -> None:
        self.syntax = Dependencies(document)
        self._sentences = document.sentences
        self._trees: dict[int, Phrase] = remembered(
            lambda: (Forest, document), dict, size=BYTES_PER_WORD * len(document.tokens)
        )
        self.by_head = {(phrase.head, phrase.is_coordination): phrase for phrase in phrases[::-1]}

    def tree(self, sentence: int) -> Phrase:
        """A sentence's tree, which is built only once."""
        if sentence not in self._trees:
            self._trees[sentence] = hobbs_tree(self._sentences[sentence].tree)
        return self._trees[sentence]

    def before(self, sentence: int, count: int) -> list[Phrase]:
        """The trees of the sentences before this one, newest first."""
        return [self.tree(index) for index in reversed(range(max(0, sentence - count), sentence))]

    def node_of(self, pronoun: NounPhrase) -> Phrase:
        """The NP directly above a pronoun."""
        tree = self.tree(pronoun.sentence)
        word = tree[tree.leaf_treeposition(pronoun.head - tree.start)[:-1]]
        return word.parent() if is_np(word.parent()) and len(word.parent()) == 1 else word

    def phrase_at(self, node: Phrase) -> NounPhrase | None:
        """The mention with the same head as this node. Their edges may differ a little."""
        head = self.syntax.head(Mention(node.start, node.end))
        return self.by_head.get((head, self.syntax.is_coordination(head, node.end)))

    def proposals(
        self, pronoun: NounPhrase, found: Iterable[tuple[int, Phrase]]
    ) -> Iterator[Proposal]:
        """The mentions at the nodes that a search found, each only once."""
        seen = {pronoun.mention}
        for step, node in found:
            phrase = self.phrase_at(node)
            if phrase is not None and phrase.mention not in seen:
                seen.add(phrase.mention)
                yield Proposal(phrase, f"step {step}", node)
