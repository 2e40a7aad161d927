"""What every metric returns: recall and precision as counts, so that documents can be added up."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

Partition = Sequence[Collection[Hashable]]
"""Chains of mentions. A metric only ever asks whether two mentions are equal."""


class Term(NamedTuple):
    """What one chain or mention adds to a count, and the groups of mentions that explain why."""

    subject: Collection[Hashable]
    numerator: float
    denominator: float
    evidence: Sequence[Collection[Hashable]] = ()


@dataclass(frozen=True)
class Counts:
    """A fraction that is not yet divided."""

    numerator: float = 0
    denominator: float = 0
    terms: Sequence[Term] = field(default=(), repr=False, compare=False)

    @classmethod
    def of(cls, terms: Iterable[Term]) -> Counts:
        """The sum of some terms, which stay at hand as its explanation."""
        terms = tuple(terms)
        return cls(sum(t.numerator for t in terms), sum(t.denominator for t in terms), terms)

    @property
    def value(self) -> float:
        """The quotient. Like the official scorers, we take 0/0 as 0."""
        return self.numerator / self.denominator if self.denominator else 0.0

    def __add__(self, other: Counts) -> Counts:
        return Counts(self.numerator + other.numerator, self.denominator + other.denominator)


@dataclass(frozen=True)
class Score:
    """Recall, precision and F1, each between 0 and 1. Adding two scores adds their counts."""

    recall_counts: Counts = Counts()
    precision_counts: Counts = Counts()

    @property
    def recall(self) -> float:
        """How much of the key the response found."""
        return self.recall_counts.value

    @property
    def precision(self) -> float:
        """How much of the response is in the key."""
        return self.precision_counts.value

    @property
    def f1(self) -> float:
        """The harmonic mean of recall and precision."""
        total = self.recall + self.precision
        return 2 * self.recall * self.precision / total if total else 0.0

    def __add__(self, other: Score) -> Score:
        return Score(
            self.recall_counts + other.recall_counts, self.precision_counts + other.precision_counts
        )

    def __repr__(self) -> str:
        return f"Score(recall={self.recall:.3f}, precision={self.precision:.3f}, f1={self.f1:.3f})"


def homes(partition: Partition) -> dict[Hashable, set[int]]:
    """For each mention, the indices of all its chains. A proper partition gives it one."""
    found: dict[Hashable, set[int]] = {}
    for index, chain in enumerate(partition):
        for mention in chain:
            found.setdefault(mention, set()).add(index)
    return found


def cut(chain: Iterable[Hashable], other: dict[Hashable, int]) -> dict[int | None, list[Hashable]]:
    """Group a chain's mentions by their chain on the other side, or under None if twinless."""
    pieces: dict[int | None, list[Hashable]] = {}
    for mention in chain:
        pieces.setdefault(other.get(mention), []).append(mention)
    return pieces


def twinned_pieces(chain: Iterable[Hashable], other: dict[Hashable, int]) -> list[list[Hashable]]:
    """The groups of a chain's mentions that the other side has, and keeps together."""
    return [piece for home, piece in cut(chain, other).items() if home is not None]


def pairs_in(mentions: Collection[Hashable]) -> int:
    """How many pairs can be made of these mentions."""
    return len(mentions) * (len(mentions) - 1) // 2
