"""Phrase-structure trees from dependencies, and dependencies from trees.

Resolvers use both kinds of syntax, and a parser or corpus often gives only one.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from itertools import accumulate
from typing import TYPE_CHECKING

from coreflib.document import Document, Sentence, Token
from coreflib.errors import CoreflibError
from coreflib.formats import ptb
from coreflib.language.dependencies import (
    BASE_MODIFIERS,
    POSTMODIFIERS,
    Dependencies,
    main_relation,
)

if TYPE_CHECKING:
    from coreflib.trees import Phrase


_MAX_NESTING = 20  # deeper words are hung higher up, so that no tree outgrows ptb.MAX_DEPTH
_BARE_WORDS = BASE_MODIFIERS | {"case", "aux", "cop", "mark"}
_CATEGORIES = {"JJ": "ADJP", "RB": "ADVP", "WR": "WHADVP", "WP": "WHNP", "WD": "WHNP", "UH": "INTJ"}


def with_trees(document: Document) -> Document:
    """The document with a tree in the Penn Treebank's style for each sentence that has none.

    Each word grows a phrase in layers, like an onion: first the base noun phrase, then its
    postmodifiers, a preposition, the verb phrase, the clause. Each dependent belongs to one layer.
    Punctuation and conjunctions are put in last, into the smallest phrase that surrounds them.
    """
    syntax = Dependencies(document)
    sentences = (
        sentence if sentence.parse else replace(sentence, parse=_Builder(syntax, sentence).tree())
        for sentence in document.sentences
    )
    return replace(document, sentences=tuple(sentences))


class _Layer(IntEnum):
    BASE = auto()
    MODIFIED = auto()
    COORDINATED = auto()
    PP = auto()
    VP = auto()
    COORDINATED_VP = auto()
    S = auto()
    COORDINATED_S = auto()
    SBAR = auto()


@dataclass
class _Node:
    label: str
    start: int
    end: int
    children: list[_Node] = field(default_factory=list)

    @classmethod
    def over(cls, label: str, children: list[_Node]) -> _Node:
        children = sorted(children, key=lambda child: child.start)
        return cls(label, children[0].start, children[-1].end, children)


class _Builder:
    def __init__(self, syntax: Dependencies, sentence: Sentence) -> None:
        self.syntax, self.tokens = syntax, syntax.tokens
        positions = range(sentence.start, sentence.end)
        self.root = next(at for at in positions if self.tokens[at].governor is None)
        self.loose = {at for at in positions if self._is_loose(at)}
        self.children = self._without_crossing([at for at in positions if at not in self.loose])

    def tree(self) -> str:
        top = self._phrase(self.root)
        top = top if top.children else _Node.over("FRAG", [top])
        for position in sorted(self.loose):
            self._insert(top, position)
        return f"(ROOT {self._brackets(top)})"

    def _is_loose(self, position: int) -> bool:
        is_filler = main_relation(self.tokens[position]) in ("punct", "cc")
        return is_filler and position != self.root and not self.syntax.children[position]

    def _without_crossing(self, words: list[int]) -> dict[int, list[int]]:
        """Each word's dependents. One that is cut off from its governor joins a higher word."""
        children: dict[int, list[int]] = {word: [] for word in words}
        pending = [(self.root, words, 0)]
        for head, region, depth in pending:
            cut = region.index(head)
            for side in (region[:cut], region[cut + 1 :]):
                for run in self._runs(side) if depth < _MAX_NESTING else ([word] for word in side):
                    child = min(run, key=self.syntax.depth)
                    children[head].append(child)
                    pending.append((child, run, depth + 1))
        return children

    def _runs(self, words: list[int]) -> list[list[int]]:
        """Split words into unbroken runs that have the same highest ancestor among them."""
        inside = set(words)
        runs: list[list[int]] = []
        previous = None
        for word in words:
            top = word
            while (governor := self.tokens[top].governor) in inside:
                top = governor
            if top != previous:
                runs.append([])
            runs[-1].append(word)
            previous = top
        return runs

    def _phrase(self, head: int) -> _Node:
        token = self.tokens[head]
        node = _Node(token.tag or token.universal_tag or "X", head, head + 1)
        relation = main_relation(token)
        if not self.children[head] and (relation in _BARE_WORDS or token.tag == "PRP$"):
            return node
        layers = self._layers(head)
        category = self._category(head)
        if category != "VP":
            node = _Node.over(category, [node, *layers.pop(_Layer.BASE, [])])
        elif _Layer.VP not in layers:
            layers[_Layer.VP] = []
        for layer in sorted(layers):
            label = category if layer < _Layer.PP else layer.name.removeprefix("COORDINATED_")
            if layer > _Layer.S and node.label == "VP":
                node = _Node.over("S", [node])
            if layer > _Layer.BASE or category != "VP":
                node = _Node.over(label, [node, *layers[layer]])
        if node.label == "VP" and relation not in ("conj", "acl", "amod"):
            node = _Node.over("S", [node])
        if token.relation == "acl:relcl" and node.label != "SBAR":
            node = _Node.over("SBAR", [node])
        return node

    def _category(self, head: int) -> str:
        token = self.tokens[head]
        if self.syntax.is_nominal(head):
            return "NML" if main_relation(token) in BASE_MODIFIERS else "NP"
        if token.tag.startswith(("VB", "MD")) or token.universal_tag in ("VERB", "AUX"):
            return "VP"
        return "NP" if token.tag == "EX" else _CATEGORIES.get(token.tag[:2], "X")

    def _layers(self, head: int) -> dict[_Layer, list[_Node]]:
        """The dependents' phrases by layer. Layers only rise with distance from the head."""
        layers: dict[_Layer, list[_Node]] = {}
        left = sorted((child for child in self.children[head] if child < head), reverse=True)
        right = sorted(child for child in self.children[head] if child > head)
        for side in (left, right):
            wanted = (self._layer(child, head) for child in side)
            for child, layer in zip(side, accumulate(wanted, max), strict=True):
                layers.setdefault(layer, []).append(self._phrase(child))
        return layers

    def _layer(self, child: int, head: int) -> _Layer:
        token = self.tokens[child]
        relation = main_relation(token)
        is_verb = self._category(head) == "VP"
        is_predicate = is_verb or self.syntax.is_clause(head)
        if relation in ("nsubj", "csubj", "expl"):
            return _Layer.S
        if relation == "mark":
            return _Layer.VP if token.tag == "TO" else _Layer.SBAR
        if relation in ("conj", "parataxis") and is_predicate and self.syntax.is_clause(child):
            return _Layer.COORDINATED_S
        if relation == "conj":
            joins_verbs = is_verb or (is_predicate and self._category(child) == "VP")
            return _Layer.COORDINATED_VP if joins_verbs else _Layer.COORDINATED
        if is_verb or relation in ("cop", "aux"):
            return _Layer.VP
        if relation in BASE_MODIFIERS or token.tag == "POS":
            return _Layer.BASE
        if relation == "case":
            return _Layer.PP
        if child < head and (relation == "nmod" or self._category(head) != "NP"):
            return _Layer.BASE
        return _Layer.VP if is_predicate and relation not in POSTMODIFIERS else _Layer.MODIFIED

    def _insert(self, node: _Node, position: int) -> None:
        while around := [child for child in node.children if child.start < position < child.end]:
            node = around[0]
        token = self.tokens[position]
        node.children.append(_Node(token.tag or token.universal_tag or "X", position, position + 1))
        node.children.sort(key=lambda child: child.start)

    def _brackets(self, node: _Node) -> str:
        below = " ".join(map(self._brackets, node.children))
        return f"({ptb.escape(node.label)} {below or ptb.escape(self.tokens[node.start].word)})"


# The other way, for Dutch

_FINITE_CLAUSES = ("SMAIN", "SSUB", "SV1")  # with the verb second, last and first
_PRONOUN_KINDS = {"pers", "pr", "refl", "recip", "betr"}  # personal, reflexive, relative and so on


def with_dependencies(document: Document) -> Document:
    """Rough dependencies from trees in the style of the Alpino parser, as OpenBoek has them.

    Each phrase has one child as its head, and the heads of its other children depend on that one's.
    The trees do not mark subjects, so those are guessed from case and order.
    """
    if not document.has_trees:
        raise CoreflibError(f"{document.name} is Dutch, and needs a tree for every sentence.")
    tokens = [token._replace(governor=None, relation="root") for token in document.tokens]
    for sentence in document.sentences:
        _attach(sentence.tree, tokens)
    return replace(document, tokens=tuple(tokens))


def _attach(node: Phrase, tokens: list[Token]) -> int:
    """Hang the words of a phrase on its head, and return the position of that."""
    if not node.children:
        return node.start
    category = node.category
    labels = {_attach(child, tokens): child.category for child in node.children}  # by their heads
    words = [at for at in labels if "LET" not in marks(tokens[at])]  # without punctuation
    nouns = [at for at in words if is_nominal(tokens[at]) and labels[at] not in ("PP", "CP")]
    verbs = [at for at in words if "WW" in marks(tokens[at])]
    head = [
        *{"NP": nouns, "PP": nouns, "MWU": [], "CONJ": []}.get(category, verbs),
        *words,
        *labels,
    ][0]
    subjects = [at for at in nouns if "nomin" in marks(tokens[at])]  # hij, and never hem
    subjects += [at for at in nouns if "obl" not in marks(tokens[at])]

    def relation(at: int) -> str:
        if at not in words:
            return "punct"
        if category in ("MWU", "CONJ"):  # a name of several words, and a coordination
            return "flat" if category == "MWU" else "conj"
        if labels[at] == "PP":
            return "nmod" if category == "NP" else "obl"
        if category == "NP" and at < head:
            return "nmod:poss" if marks(tokens[at]) & {"bez", "gen"} else "amod"
        if category == "NP" and at in nouns:
            return "flat" if at == head + 1 else "appos"
        if at not in nouns or category == "REL":
            return "dep"
        return "nsubj" if category in _FINITE_CLAUSES and [at] == subjects[:1] else "obj"

    for at in labels.keys() - {head}:
        tokens[at] = tokens[at]._replace(governor=head, relation=relation(at))
    return head


def marks(token: Token) -> set[str]:
    """The parts of a tag. N[soort,mv] is a noun (N) that is common (soort) and plural (mv)."""
    return set(re.split(r"[][,]", token.tag))


def is_nominal(token: Token) -> bool:
    """Whether a word can head a noun phrase: a noun, a name, a pronoun, or one used as a noun."""
    own = marks(token)
    return bool(own & {"N", "deeleigen", "nom", *_PRONOUN_KINDS}) or {"aanw", "pron"} <= own
