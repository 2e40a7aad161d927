"""Preferences: reasons to favour one candidate over another that rule nothing out."""

from coreflib.document import Document
from coreflib.language.lexicon import words
from coreflib.language.noun_phrases import NounPhrase
from coreflib.language.roles import ROLES


def sentences_apart(anaphor: NounPhrase, candidate: NounPhrase) -> int:
    """Recency: how many sentences back the candidate is. Fewer is better."""
    return anaphor.sentence - candidate.sentence


def role_rank(phrase: NounPhrase) -> int:
    """Grammatical role: 0 for a subject, and more for each less prominent role."""
    return ROLES.index(phrase.role)


def is_parallel(anaphor: NounPhrase, candidate: NounPhrase) -> bool:
    """Parallelism: whether both play the same role in their clauses."""
    return anaphor.role == candidate.role != "other"


def is_implicit_cause(document: Document, anaphor: NounPhrase, candidate: NounPhrase) -> bool:
    """Verb bias: whether the candidate is the one whom its verb makes us expect to hear about next.

    *Al scared Bo because he …* goes on about Al, and *Al admired Bo because he …* about Bo. This
    holds for the subject of a later clause, in the same sentence or the next. The verbs are on two
    short lists, without the graded strengths that experiments find.
    """
    is_next = anaphor.head > candidate.head and sentences_apart(anaphor, candidate) <= 1
    if not is_next or anaphor.role != "subject" or candidate.governor is None:
        return False
    verb = document.tokens[candidate.governor].lemma
    acts = candidate.relation in ("nsubj", "obl:agent")
    is_acted_on = candidate.relation in ("obj", "nsubj:pass")
    return (acts and verb in words("subject-bias-verbs")) or (
        is_acted_on and verb in words("object-bias-verbs")
    )


def is_backgrounded(document: Document, candidate: NounPhrase) -> bool:
    """Aspect (Harris & Bates 2002): whether this is a progressive or pluperfect's subject.

    *Al was reading when Bo rang* sets a scene, and makes Al less prominent than *Al read* would.
    """
    if candidate.role != "subject" or candidate.governor is None:
        return False
    between = document.tokens[candidate.head + 1 : candidate.governor]
    auxiliaries = [t for t in between if t.governor == candidate.governor and t.relation == "aux"]
    tag = document.tokens[candidate.governor].tag
    is_progressive = tag == "VBG" and any(token.lemma == "be" for token in auxiliaries)
    return is_progressive or any(token.word.lower() == "had" for token in auxiliaries)


def is_main_subject(phrase: NounPhrase, document: Document) -> bool:
    """Whether this is the subject of its sentence's main clause."""
    if phrase.role != "subject" or phrase.governor is None:
        return False
    return document.tokens[phrase.governor].governor is None
