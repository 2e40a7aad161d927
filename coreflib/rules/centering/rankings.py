"""Ways to rank a Cf list. Centering needs one, and leaves open which.

Each takes the phrases of one sentence from left to right, with their document, and returns them
with the most prominent first. Ties keep their order. The first is that of Brennan, Friedman &
Pollard (1987), and the other four are Tetreault's (2001).
"""

from collections.abc import Callable, Sequence

from coreflib.document import Document
from coreflib.language import NounPhrase, role_rank
from coreflib.language.binding import Binding, ancestors
from coreflib.language.preferences import is_main_subject

Ranking = Callable[[Sequence[NounPhrase], Document], Sequence[NounPhrase]]


def by_role(phrases: Sequence[NounPhrase], document: Document) -> list[NounPhrase]:
    """Subjects, then objects, then indirect objects, then the rest, whatever their clause."""
    return sorted(phrases, key=role_rank)


def by_position(phrases: Sequence[NounPhrase], document: Document) -> list[NounPhrase]:
    """Surface order, which needs no parse."""
    return list(phrases)


def by_depth(phrases: Sequence[NounPhrase], document: Document) -> list[NounPhrase]:
    """The order of a breadth-first walk of the tree, which comes close to grammatical role."""
    node = Binding(document).node
    return sorted(phrases, key=lambda phrase: len(list(ancestors(node(phrase)))))


def fronted_last(phrases: Sequence[NounPhrase], document: Document) -> list[NounPhrase]:
    """As `by_depth`, but whatever stands before the main clause's subject goes to the end."""
    subject = next((phrase for phrase in phrases if is_main_subject(phrase, document)), None)
    start = subject.mention.start if subject else 0
    return sorted(by_depth(phrases, document), key=lambda phrase: phrase.mention.end <= start)


def pronouns_first(phrases: Sequence[NounPhrase], document: Document) -> list[NounPhrase]:
    """As `fronted_last`, but pronouns go to the front."""
    return sorted(fronted_last(phrases, document), key=lambda phrase: phrase.kind != "pronoun")
