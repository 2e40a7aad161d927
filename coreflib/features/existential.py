"""Anaphoricity as a feature again, this time from patterns that were found in unlabelled text.

Bean & Riloff (1999) call a description *existential* if it needs no antecedent, like *the weather*.
They built a detector, whose departures are in `anaphoricity/bean_riloff.py`. Giving its verdict to
a pair classifier is from Ng's survey (2010, section 4), and the three values are our own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from coreflib.anaphoricity import BeanRiloff
from coreflib.features.declaration import UNKNOWN, feature
from coreflib.features.pairs import Array, Pairs
from coreflib.features.statistics import Statistic
from coreflib.learning.texts import TrainingText


@dataclass(frozen=True, eq=False, repr=False)
class ExistentialLists(Statistic):
    """What a `BeanRiloff` learned, as plain data. A phrase is a sequence of words."""

    first_sentence: Sequence[Sequence[str]]
    definite_only: Sequence[Sequence[str]]
    head_patterns: Sequence[str]
    definite_share: dict[str, float]  # by head

    @classmethod
    def fit(cls, texts: Sequence[TrainingText]) -> Self:
        found = BeanRiloff().fit(text.document for text in texts)
        shares = {core[0]: share for core, share in found.definite_share_.items() if len(core) == 1}
        phrases = sorted(found.first_sentence_), sorted(found.definite_only_)
        return cls(*phrases, sorted(found.head_patterns_), dict(sorted(shares.items())))

    @cached_property
    def detector(self) -> BeanRiloff:
        """A detector that has these lists."""
        detector = BeanRiloff()
        detector.first_sentence_ = set(map(tuple, self.first_sentence))
        detector.definite_only_ = set(map(tuple, self.definite_only))
        detector.head_patterns_ = set(self.head_patterns)
        detector.definite_share_ = {(head,): share for head, share in self.definite_share.items()}
        return detector


@feature("other", "Bean & Riloff 1999", statistic=ExistentialLists)
def j_existential(pairs: Pairs, lists: ExistentialLists) -> Array:
    """The anaphor needs no antecedent by its syntax (1) or only by learned lists (0.5); else 0."""
    signs = lists.detector.signs(pairs.document, pairs.phrases)
    return np.array([1 if "syntax" in s else UNKNOWN if s else 0 for s in signs])[pairs.anaphors]
