"""Grammatical roles: what part a phrase plays in its clause."""

from typing import Literal, get_args

from coreflib.language.dependencies import Dependencies, main_relation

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
