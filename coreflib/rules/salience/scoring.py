"""What the salience resolvers share: a window of candidates, weights, and the best score wins."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from math import isfinite, prod
from numbers import Real
from typing import ClassVar

from coreflib.decisions import Candidate, Decision
from coreflib.errors import CoreflibError
from coreflib.language import NounPhrase
from coreflib.resolver import Resolver
from coreflib.settings import at_least, check_choice

Weights = Mapping[str, float]


class Weighted(Resolver):
    """A resolver with a paper's weights, any of which its `weights` setting may replace."""

    _PUBLISHED: ClassVar[Weights]
    weights: Weights | None

    def all_weights(self) -> dict[str, float]:
        """A new dictionary of every weight in use."""
        changes = {} if self.weights is None else self.weights
        if not isinstance(changes, Mapping):
            raise CoreflibError(f"weights must be a dictionary of numbers, not {changes!r}.")
        for name, weight in changes.items():
            check_choice("weight", name, self._PUBLISHED)
            if not isinstance(weight, Real) or not isfinite(weight):
                raise CoreflibError(f"The weight {name!r} must be a number, not {weight!r}.")
        return {**self._PUBLISHED, **changes}


class Window:
    """The phrases of a sentence and of the `lookback` sentences before it."""

    def __init__(self, phrases: Iterable[NounPhrase], lookback: int) -> None:
        self.phrases = sorted(phrases, key=lambda phrase: phrase.head)
        self.sentences = [phrase.sentence for phrase in self.phrases]
        self.lookback = at_least(0, "lookback", lookback)

    def at(self, sentence: int) -> list[NounPhrase]:
        """Every phrase in reach of this sentence, in text order."""
        start = bisect_left(self.sentences, sentence - self.lookback)
        return self.phrases[start : bisect_left(self.sentences, sentence + 1)]

    def before(self, pronoun: NounPhrase) -> list[NounPhrase]:
        """The phrases in reach whose heads precede a pronoun, the nearest first."""
        return [p for p in reversed(self.at(pronoun.sentence)) if p.head < pronoun.head]


def highest_score(pronoun: NounPhrase, candidates: Sequence[Candidate], reason: str) -> Decision:
    """Rank the candidates and choose the best that is allowed. A tie goes to the first given."""
    ranked = sorted(candidates, key=lambda each: (bool(each.ruled_out), -(each.score or 0)))
    if not ranked or ranked[0].ruled_out:
        return Decision(pronoun.mention, None, tuple(ranked), "no candidate is left")
    return Decision(pronoun.mention, ranked[0].mention, tuple(ranked), reason)


def by_product(
    phrases: Sequence[NounPhrase], factors: Sequence[Weights], names: Sequence[str]
) -> list[Candidate]:
    """Multiply the named factors of each phrase, and scale the products so that they sum to 1."""
    shares = normalised([prod(each[name] for name in names) for each in factors])
    notes = (" × ".join(f"{name} {each[name]:.2g}" for name in names) for each in factors)
    return [
        Candidate(phrase.mention, share, note=note)
        for phrase, share, note in zip(phrases, shares, notes, strict=True)
    ]


def normalised(weights: Sequence[float]) -> list[float]:
    """The weights scaled to add up to 1. If all are 0, they count as equal."""
    total = sum(weights)
    return [weight / total if total else 1 / len(weights) for weight in weights]


def itemised(points: Weights) -> str:
    """The parts of a score, for a candidate's note.

    >>> itemised({"subject": 80, "unused": 0, "cataphora": -175})
    'subject +80, cataphora -175'
    """
    return ", ".join(f"{name} {value:+g}" for name, value in points.items() if value)
