"""Four patterns written by hand, and how often a corpus joins two nouns by each.

Departures: we match dependencies. Haghighi & Klein match phrase-structure trees, and use the pairs
as a filter. Daumé & Marcu look pairs up in lists that others had mined. A count serves both orders
of a pair, and is not scaled by how common the nouns are. The exact patterns of Hearst and of
Markert & Nissim were not checked.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from coreflib.features.declaration import feature
from coreflib.features.pairs import Array, Pairs
from coreflib.features.patterns.nouns import look_up, noun_at, noun_pair
from coreflib.features.statistics import Statistic
from coreflib.language.dependencies import Dependencies
from coreflib.learning.texts import TrainingText


def _is_a(syntax: Dependencies, noun: int) -> list[int]:
    """The subject of a predicate noun, but not in *is in a port* or *is not a ferry*."""
    if not syntax.dependents(noun, "cop") or syntax.dependents(noun, "case"):
        return []
    is_denied = syntax.dependent_words(noun, "advmod", "det") & {"not", "n't", "n’t", "never", "no"}
    return [] if is_denied else syntax.dependents(noun, "nsubj")[-1:]


def _apposition(syntax: Dependencies, noun: int) -> list[int]:
    return syntax.dependents(noun, "appos")


def _and_other(syntax: Dependencies, noun: int) -> list[int]:
    """The earlier members of a list that ends in *other* and this noun."""
    first = syntax.tokens[noun].governor
    if first is None or syntax.tokens[noun].relation != "conj":
        return []
    members = [at for at in _list_from(syntax, first) if at < noun]
    return members if "other" in syntax.dependent_words(noun, "amod") else []


def _such_as(syntax: Dependencies, noun: int) -> list[int]:
    """All the members of a list that modifies this noun and opens with *such as*."""
    examples = []
    for first in syntax.dependents(noun, "nmod"):
        markers = [at for case in syntax.dependents(first, "case") for at in (case - 1, case)]
        if "such" in (syntax.tokens[at].word.lower() for at in markers):
            examples += _list_from(syntax, first)
    return examples


def _list_from(syntax: Dependencies, first: int) -> list[int]:
    return [first, *syntax.conjuncts(first)]


# Given the noun in the place of Y, each function finds the words in the place of X.
PATTERNS: dict[str, Callable[[Dependencies, int], list[int]]] = {
    "X is a Y": _is_a,
    "Y, X": _apposition,
    "X and other Ys": _and_other,
    "Ys such as X": _such_as,
}


def matches(texts: Sequence[TrainingText], pattern: str) -> Iterator[str]:
    """The pair of nouns in each match of a written pattern."""
    for text in texts:
        syntax = Dependencies(text.document)
        for y, token in enumerate(syntax.tokens):
            for x in PATTERNS[pattern](syntax, y) if token.tag.startswith("NN") else ():
                if pair := noun_pair(noun_at(syntax, x), noun_at(syntax, y)):
                    yield pair


@dataclass(frozen=True, eq=False, repr=False)
class WrittenPatterns(Statistic):
    """`counts["X is a Y"]["ferry kestrel"]` is how often that pattern joins those nouns."""

    counts: dict[str, dict[str, int]]

    @classmethod
    def fit(cls, texts: Sequence[TrainingText]) -> Self:
        return cls({pattern: dict(Counter(matches(texts, pattern))) for pattern in PATTERNS})


@feature("pattern", "Daumé & Marcu 2005", statistic=WrittenPatterns)
def is_a_pattern(pairs: Pairs, corpus: WrittenPatterns) -> Array:
    """How often the corpus joins the two nouns as in *X is a Y*, with any determiner or tense."""
    return look_up(pairs, corpus.counts["X is a Y"])


@feature("pattern", "Haghighi & Klein 2009", statistic=WrittenPatterns)
def apposition_pattern(pairs: Pairs, corpus: WrittenPatterns) -> Array:
    """How often the corpus has the two nouns in apposition, as in *the Kestrel, a ferry*."""
    return look_up(pairs, corpus.counts["Y, X"])


@feature("pattern", "Markert & Nissim 2005", statistic=WrittenPatterns)
def and_other_pattern(pairs: Pairs, corpus: WrittenPatterns) -> Array:
    """How often the corpus joins the two nouns as in *X and other Ys*, or with *or*."""
    return look_up(pairs, corpus.counts["X and other Ys"])


@feature("pattern", "Hearst 1992", statistic=WrittenPatterns)
def such_as_pattern(pairs: Pairs, corpus: WrittenPatterns) -> Array:
    """How often the corpus joins the two nouns as in *Ys such as X*."""
    return look_up(pairs, corpus.counts["Ys such as X"])
