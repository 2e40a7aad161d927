"""Lesson 06's inputs for grading, which no notebook shows."""

from collections.abc import Callable
from random import Random

from coreflib.course.exercises import Case
from coreflib.language import NounPhrase, Number
from coreflib.rules.precision import Sieve
from coreflib.rules.precision.sieve import Clusters

from ..inputs import unseen_documents


def _mentions(random: Random, name: str, is_telling: Callable[[NounPhrase], bool]) -> list[Case]:
    """Some repeated mentions of one document, on which a pass shows its worth, and a few others."""
    document = next(document for document in unseen_documents() if document.name == name)
    phrases = Sieve().phrases(document)
    clusters = Clusters(document, phrases)
    repeats = [p for i, p in enumerate(phrases) if any(p.words == q.words for q in phrases[:i])]
    return [
        Case(f"“{p.text}” in sentence {p.sentence + 1} of the classroom's {name}.", (p, clusters))
        for p in [*filter(is_telling, repeats)][-12:] + random.sample(phrases, 4)
    ]


def _is_we(phrase: NounPhrase) -> bool:
    return phrase.agreement.person == 1 and phrase.agreement.number is Number.PLURAL


GENERATORS = {
    "we": lambda r: _mentions(r, "conversation-kitchen", _is_we),
    "wary": lambda r: _mentions(r, "fiction-tailor", lambda p: p.kind != "pronoun"),
}
