"""Recognising noun phrases that refer to nothing, and so can be nobody's antecedent."""

from coreflib.language.dependencies import Dependencies
from coreflib.language.roles import Role

_WEATHER = frozenset(["rain", "snow", "hail", "drizzle", "o'clock"])
_RAISING_VERBS = frozenset(["seem", "appear", "happen", "turn", "follow", "matter"])
_ADVERBIALS = ("obl:unmarked", "obl:tmod", "obl:npmod")
_IDIOMS = {
    "in": {"fact", "addition", "order", "terms", "front", "turn", "general", "particular", "case"},
    "for": {"example", "instance"},
    "at": {"least", "first", "all"},
    "of": {"course"},
    "on": {"top"},
}


def non_referring(syntax: Dependencies, head: int, role: Role) -> str:
    """Why the phrase with this head refers to nothing, or the empty string if it may refer."""
    token = syntax.tokens[head]
    before = syntax.tokens[head - 1].word if head else ""
    if is_pleonastic(syntax, head):
        return "pleonastic"  # *it* rained
    if role == "predicate" and not token.tag.startswith(("PRP", "NNP")):
        return "predicate"  # she is *a pilot*
    if token.word.lower() in _IDIOMS.get(before.lower(), ()):
        return "idiom"  # in *fact*
    if token.relation in _ADVERBIALS and token.tag not in ("PRP", "NNP"):
        return "adverbial"  # she waited *a bit*
    return ""


def is_pleonastic(syntax: Dependencies, position: int) -> bool:
    """Whether this word is a pleonastic *it*, as in *it rains* or *it is clear that she won*.

    UD treebanks mark it as `expl`. spaCy calls it a subject, so three patterns stand in.
    """
    token = syntax.tokens[position]
    if token.word.lower() != "it" or token.governor is None:
        return False
    if token.relation == "expl":
        return True
    if not token.relation.startswith("nsubj"):
        return False
    predicate = syntax.tokens[token.governor]
    if predicate.lemma in _WEATHER:
        return True
    if predicate.lemma in _RAISING_VERBS or token.relation == "nsubj:pass":
        return bool(syntax.dependents(token.governor, "ccomp"))
    clauses = syntax.dependents(token.governor, "ccomp", "xcomp")
    is_copular = bool(syntax.dependents(token.governor, "cop"))
    return is_copular and any(clause > token.governor for clause in clauses)
