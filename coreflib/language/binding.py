"""Binding theory (Chomsky 1981): what the shape of a sentence says about who can corefer in it.

A phrase *binds* another if it c-commands it and they corefer.

- Principle A: a reflexive is bound within its domain. *Tom said that Al cut himself* is about Al.
- Principle B: any other pronoun is not. *Tom said that Al cut him* is not about Al.
- Principle C: a name or description is not bound at all. In *He said that Al won*, he is not Al.

This is the textbook version, on Penn Treebank trees. A pronoun's domain is the nearest clause or
noun phrase around it. A reflexive's reaches out of a noun phrase, for *a picture of himself*. Those
trees do not show the understood subject of *Tom wants to cut him*, so the nearest noun phrase that
c-commands such a clause stands in for it. And for B and C the binder must come first, since the
flat trees would otherwise forbid *When Al won, he smiled*.
"""

from collections.abc import Iterator

from coreflib.caching import remembered
from coreflib.document import Document
from coreflib.language.dependencies import is_punctuation
from coreflib.language.noun_phrases import NounPhrase
from coreflib.trees import BYTES_PER_WORD, CLAUSES, Phrase


def c_commands(node: Phrase, other: Phrase) -> bool:
    """Whether `other` is a sister of `node`, or inside one. Only branching nodes count."""
    fork = next((above for above in ancestors(node) if len(above) > 1), None)
    if fork is None or other.root() is not fork.root():
        return False
    is_outside_node = other.end <= node.start or node.end <= other.start
    return is_outside_node and any(above is fork for above in ancestors(other))


def binds_locally(node: Phrase, pronoun: Phrase, is_reflexive: bool) -> bool:
    """Whether a node c-commands a pronoun from within the pronoun's domain."""
    if not c_commands(node, pronoun):
        return False
    limits = CLAUSES if is_reflexive else (*CLAUSES, "NP")
    domain = next((above for above in ancestors(pronoun) if above.category in limits), None)
    if domain is None or domain.start <= node.start < domain.end:
        return True
    return domain.category in CLAUSES and node is _controller(domain)


def ancestors(node: Phrase) -> Iterator[Phrase]:
    """The nodes above this one, the nearest first."""
    while (node := node.parent()) is not None:
        yield node


def _controller(clause: Phrase) -> Phrase | None:
    """The understood subject of a clause that has none of its own."""
    if any(child.category == "NP" for child in clause.children):
        return None
    for above in ancestors(clause):
        if above.category in ("NP", "SBAR"):
            return None
        earlier = [n for n in above.children if n.category == "NP" and n.end <= clause.start]
        if earlier:
            return earlier[-1]
    return None


class Binding:
    """The three principles, for the phrases of one document."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._nodes: dict[tuple[int, int, int], Phrase] = {}
        self._words: dict[int, list[Phrase]] = remembered(  # by sentence, filled in as needed
            lambda: (Binding, document), dict, size=BYTES_PER_WORD * len(document.tokens)
        )

    def violation(self, one: NounPhrase, other: NounPhrase) -> str:
        """The principle that forbids two phrases to corefer, or the empty string.

        Principle A is about a reflexive's own antecedent, so it is tested only for `one`.
        """
        if one.sentence != other.sentence:
            return "principle A" if one.is_reflexive else ""
        if one.is_reflexive:
            is_bound = binds_locally(self.node(other), self.node(one), is_reflexive=True)
            return "" if is_bound or one.governor == other.head else "principle A"
        higher, lower = sorted((one, other), key=lambda phrase: phrase.head)
        nodes = self.node(higher), self.node(lower)
        if lower.kind != "pronoun":
            return "principle C" if c_commands(*nodes) else ""
        is_bound = not lower.is_reflexive and binds_locally(*nodes, is_reflexive=False)
        return "principle B" if is_bound else ""

    def node(self, phrase: NounPhrase) -> Phrase:
        """A phrase's place in its tree: the highest noun phrase over its head that it can claim."""
        place = phrase.head, phrase.mention.start, phrase.mention.end
        if place not in self._nodes:
            self._nodes[place] = self._climb(phrase)
        return self._nodes[place]

    def _climb(self, phrase: NounPhrase) -> Phrase:
        sentence = self.document.sentences[phrase.sentence]
        if phrase.sentence not in self._words:
            self._words[phrase.sentence] = list(sentence.tree.subtrees(lambda n: not n.children))
        node = self._words[phrase.sentence][phrase.head - sentence.start]
        for above in ancestors(node):
            overhang = self.document.tokens[phrase.mention.end : above.end]
            fits = above.start >= phrase.mention.start and all(map(is_punctuation, overhang))
            if above.category not in ("NP", "NML") or not fits:
                break
            node = above
        return node
