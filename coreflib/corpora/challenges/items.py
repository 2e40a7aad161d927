"""A puzzle is all that a solver may see. An item is a puzzle with its answer.

>>> puzzle = Puzzle.written("Ada thanked Grace for [her] help.", "Ada", "Grace")
>>> puzzle.pronoun, puzzle.candidates
('her', ('Ada', 'Grace'))
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from coreflib.errors import CoreflibError

Span = tuple[int, int]  # of characters

GENDERS = dict.fromkeys(["he", "him", "his", "himself"], "masculine")
GENDERS |= dict.fromkeys(["she", "her", "hers", "herself"], "feminine")


@dataclass(frozen=True, repr=False)
class Puzzle:
    """A text, cut at one pronoun, and two candidates for what that refers to."""

    before: str
    pronoun: str
    after: str
    candidates: tuple[str, str]

    @classmethod
    def written(cls, text: str, first: str, second: str) -> Self:
        """A puzzle from a text that has its pronoun in square brackets."""
        parts = re.split(r"\[(\w+)\]", text)
        if len(parts) != 3:
            raise CoreflibError(f"Put exactly one pronoun in square brackets, as in [it]: {text}")
        return cls(parts[0], parts[1], parts[2], (first, second))

    @property
    def text(self) -> str:
        """The whole text."""
        return self.before + self.pronoun + self.after

    @property
    def span(self) -> Span:
        """Where in the text the pronoun is."""
        return len(self.before), len(self.before) + len(self.pronoun)

    def __repr__(self) -> str:
        return f"{self.before}[{self.pronoun}]{self.after} ({' or '.join(self.candidates)}?)"


@dataclass(frozen=True)
class Item:
    """One question of a challenge set, with all that it takes to mark an answer."""

    challenge: str
    name: str
    puzzle: Puzzle
    key: tuple[bool, ...]  # for each candidate, whether the pronoun refers to it
    places: tuple[Span, ...]  # for each, the characters in which a mention of it has its head
    family: str  # what it shares with its twins, which differ from it in a word or two
    group: str = ""  # the part of the set that it counts towards, such as "feminine"


def families(items: Sequence[Item]) -> list[list[int]]:
    """The indices of the items, with twins together."""
    found = defaultdict(list)
    for index, item in enumerate(items):
        found[item.family].append(index)
    return list(found.values())


def as_written(words: str) -> str:
    """Words that were joined by spaces, with those that no writer would put taken out."""
    return re.sub(r" (?=[.,;:!?]|(?:'s|n't)\b)", "", re.sub(r"\s+", " ", words))
