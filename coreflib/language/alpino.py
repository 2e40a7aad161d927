"""Rough dependencies for Dutch, from trees in the style of the Alpino parser, as OpenBoek has them.

Each phrase has one child as its head, and the heads of its other children depend on that one's.
The trees do not mark subjects, so those are guessed from case and order.
"""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from coreflib.document import Document, Token
from coreflib.errors import CoreflibError

if TYPE_CHECKING:
    from coreflib.trees import Phrase

_FINITE_CLAUSES = ("SMAIN", "SSUB", "SV1")  # with the verb second, last and first
_PRONOUN_KINDS = {"pers", "pr", "refl", "recip", "betr"}  # personal, reflexive, relative and so on


def marks(token: Token) -> set[str]:
    """The parts of a tag. N[soort,mv] is a noun (N) that is common (soort) and plural (mv)."""
    return set(re.split(r"[][,]", token.tag))


def is_nominal(token: Token) -> bool:
    """Whether a word can head a noun phrase: a noun, a name, a pronoun, or one used as a noun."""
    own = marks(token)
    return bool(own & {"N", "deeleigen", "nom", *_PRONOUN_KINDS}) or {"aanw", "pron"} <= own


def with_dependencies(document: Document) -> Document:
    """The document with a governor and a relation for each word."""
    if not document.has_trees:
        raise CoreflibError(f"{document.name} is Dutch, and needs a tree for every sentence.")
    tokens = [token._replace(governor=None, relation="root") for token in document.tokens]
    for sentence in document.sentences:
        _attach(sentence.tree, tokens)
    return replace(document, tokens=tuple(tokens))


def _attach(node: "Phrase", tokens: list[Token]) -> int:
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
