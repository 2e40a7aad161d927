"""Questions about a document's dependency trees, which follow Universal Dependencies (UD)."""

from typing import Literal, get_args

from coreflib.document import Document, Mention, Token, syntactic_head, upwards
from coreflib.errors import CoreflibError

# The relations that keep a word inside its governor's noun phrase.
BASE_MODIFIERS = frozenset(["det", "amod", "compound", "flat", "fixed", "goeswith", "nummod"])
POSTMODIFIERS = frozenset(["nmod", "acl", "appos"])

_NOUN_TAGS = frozenset(["NN", "NNS", "NNP", "NNPS", "PRP", "PRP$"])
_NOUNS_WHEN_ALONE = frozenset(["DT", "CD", "$", "SYM", "FW", "ADD"])
_ARGUMENTS = frozenset(["nsubj", "obj", "iobj", "obl", "nmod", "appos", "conj", "root"])


def main_relation(token: Token) -> str:
    """A relation without its subtype: nsubj for nsubj:pass."""
    return token.relation.partition(":")[0]


def is_punctuation(token: Token) -> bool:
    """Whether the parse treats this token as punctuation."""
    return token.relation == "punct"


class Dependencies:
    """A document's dependency trees, ready to be walked downwards."""

    def __init__(self, document: Document) -> None:
        if not document.has_dependencies:
            raise CoreflibError(
                f"{document.name} is not parsed. Call coreflib.parse() on it first."
            )
        self.tokens = document.tokens
        self.children: list[list[int]] = [[] for _ in self.tokens]
        for position, token in enumerate(self.tokens):
            if token.governor is not None:
                self.children[token.governor].append(position)

    def dependents(self, position: int, *relations: str) -> list[int]:
        """The words that depend on this one by one of the relations, with or without a subtype."""
        return [
            child
            for child in self.children[position]
            if self.tokens[child].relation in relations
            or main_relation(self.tokens[child]) in relations
        ]

    def dependent_words(self, position: int, *relations: str) -> set[str]:
        """The same dependents as words, in lower case."""
        return {self.tokens[at].word.lower() for at in self.dependents(position, *relations)}

    def prepositions(self, head: int) -> list[int]:
        """The prepositions before a noun. UD hangs them on it, as it does a possessive *'s*."""
        return [at for at in self.dependents(head, "case") if at < head]

    def descendants(self, position: int) -> list[int]:
        """A word and everything that depends on it, in no particular order."""
        found = [position]
        for node in found:  # grows as we go
            found += self.children[node]
        return found

    def head(self, mention: Mention) -> int:
        """The word of a mention that is highest in its tree: *school* in *the school of Ada*."""
        head = syntactic_head(self.tokens, mention)
        if head is None:
            raise CoreflibError(f"{mention} has no words, and so no head.")
        return head

    def depth(self, position: int) -> int:
        """How many steps a word is from the root of its sentence."""
        return len(upwards(self.tokens, position)) - 1

    def is_nominal(self, position: int) -> bool:
        """Whether a word can head a noun phrase: a noun, a pronoun, or the like of *these*."""
        token = self.tokens[position]
        if token.tag in _NOUN_TAGS or (not token.tag and token.universal_tag in ("NOUN", "PROPN")):
            return True
        if token.tag in _NOUNS_WHEN_ALONE:
            return main_relation(token) in _ARGUMENTS
        return token.tag.startswith("JJ") and bool(self.dependents(position, "det"))

    def is_clause(self, position: int) -> bool:
        """Whether a word is a predicate with a subject or copula of its own."""
        return bool(self.dependents(position, "nsubj", "csubj", "cop", "expl"))

    def conjuncts(self, position: int) -> list[int]:
        """The heads of the noun phrases that are coordinated after this one."""
        others = self.dependents(position, "conj")
        return [other for other in others if self.is_nominal(other) and not self.is_clause(other)]

    def is_coordination(self, head: int, end: int) -> bool:
        """Whether the phrase with this head takes in one of its conjuncts before it ends."""
        return any(other < end for other in self.conjuncts(head))

    def noun_phrase(self, head: int, coordinated: bool = False) -> Mention:
        """The noun phrase around a head, with or without its conjuncts.

        UD hangs more on a noun than belongs to its phrase: the preposition before it, and the
        whole clause if it is a predicate. So only the relations of modifiers are followed.
        """
        outside = [c for c in self.dependents(head, "cop", "case", "nsubj") if c < head]
        conjuncts = self.conjuncts(head)
        modifiers = [
            child
            for child in self.children[head]
            if child > max(outside, default=-1) and self._modifies(child, head)
        ]
        if coordinated:
            modifiers += conjuncts
        elif conjuncts:
            modifiers = [child for child in modifiers if child < conjuncts[0]]
        below = [node for child in modifiers for node in self.descendants(child)]
        words = [head, *(node for node in below if not is_punctuation(self.tokens[node]))]
        return self._with_closing_marks(min(words), max(words) + 1)

    def _modifies(self, child: int, head: int) -> bool:
        token = self.tokens[child]
        if main_relation(token) == "acl" and (child < head or self.tokens[head].tag == "PRP"):
            return False  # as in "Born in Oslo, Ada …"
        return token.tag == "POS" or main_relation(token) in BASE_MODIFIERS | POSTMODIFIERS

    def _with_closing_marks(self, start: int, end: int) -> Mention:
        """Take in a bracket or quotation mark whose partner is inside."""
        words = [token.word for token in self.tokens[start:end]]
        for opening, closing in ("()", "[]", "“”", '""'):
            excess = words.count(opening) - words.count(closing)
            odd = words.count(opening) % 2 == 1
            if (excess > 0 or (opening == closing and odd)) and self._word(end) == closing:
                end += 1
            elif (excess < 0 or (opening == closing and odd)) and self._word(start - 1) == opening:
                start -= 1
        return Mention(start, end)

    def _word(self, position: int) -> str:
        return self.tokens[position].word if 0 <= position < len(self.tokens) else ""


# Grammatical roles: what part a phrase plays in its clause

Role = Literal[
    "subject",  # *the dog* barked
    "existential",  # there is *a dog*
    "object",  # I fed *the dog*
    "indirect object",  # I gave *the dog* a bone
    "oblique",  # I walked with *the dog*
    "predicate",  # Rex is *a dog*
    "possessor",  # *the dog's* bone
    "modifier",  # the owner of *the dog*
    "other",
]
ROLES: tuple[Role, ...] = get_args(Role)
"""From the most prominent to the least."""

_BY_RELATION: dict[str, Role] = {
    "nsubj": "subject",
    "expl": "subject",
    "obj": "object",
    "iobj": "indirect object",
    "obl": "oblique",
    "xcomp": "predicate",
    "nmod": "modifier",
    "compound": "modifier",
}


def role(syntax: Dependencies, head: int) -> Role:
    """The role of the phrase with this head. A later conjunct or apposition shares the first's."""
    token = syntax.tokens[head]
    while main_relation(token) in ("conj", "appos") and not syntax.is_clause(head):
        if token.governor is None or not syntax.is_nominal(token.governor):
            break
        head, token = token.governor, syntax.tokens[token.governor]
    if syntax.dependents(head, "cop"):
        return "oblique" if syntax.prepositions(head) else "predicate"
    if token.relation == "nmod:poss":
        return "possessor"
    if main_relation(token) == "nsubj" and token.governor is not None:
        dummies = syntax.dependents(token.governor, "expl")
        if any(syntax.tokens[at].tag == "EX" for at in dummies):
            return "existential"
    return _BY_RELATION.get(main_relation(token), "other")
