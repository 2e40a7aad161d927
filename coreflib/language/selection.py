"""Selectional constraints: a verb demands a certain kind of thing for its subject or object.

Hobbs (1978) applied a few of these by hand, such as that dates and places cannot be moved. This is
the nearest version that word lists allow: two demands, each made by a list of verbs.
"""

from coreflib.document import Document
from coreflib.language.lexicon import is_year, words
from coreflib.language.noun_phrases import NounPhrase


def selectional_clash(document: Document, pronoun: NounPhrase, candidate: NounPhrase) -> str:
    """Why the candidate makes no sense in the pronoun's place, or the empty string."""
    if pronoun.governor is None or candidate.kind == "pronoun":
        return ""
    verb, noun = document.tokens[pronoun.governor].lemma, candidate.head_lemma
    if pronoun.relation == "nsubj" and verb in words("mental-verbs", "speech-verbs"):
        has_a_mind = candidate.agreement.is_animate is not False or noun in words("group-nouns")
        return "" if has_a_mind or candidate.kind == "name" else f"cannot {verb}"
    if pronoun.relation in ("obj", "nsubj:pass") and verb in words("handling-verbs"):
        is_immovable = is_year(noun) or noun in words("time-nouns", "place-nouns")
        return f"nothing to {verb}" if is_immovable else ""
    return ""
