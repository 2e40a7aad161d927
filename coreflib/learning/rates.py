"""Rates: how a word, which no tree can split on, becomes a number that one can.

A value is replaced by the share of its training examples that were positive. A rare value says
little, so its rate is drawn towards the overall one.

>>> rates = Rates.count(["it", "it", "it", "ferry"], [True, True, True, False])
>>> rates.of(["it", "ferry", "never seen"]).round(2).tolist()
[0.84, 0.62, 0.75]
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, Self

import numpy as np

from coreflib.arrays import Array

_PRIOR_EXAMPLES = 5


def smoothed(positive: Any, seen: Any, overall: float) -> Any:
    """The share of positives, as if there had been a few more examples at the overall rate."""
    return (positive + _PRIOR_EXAMPLES * overall) / (seen + _PRIOR_EXAMPLES)


@dataclass(frozen=True)
class Rates:
    """For each value, how many examples were positive and how many there were."""

    counts: dict[str, list[int]]
    overall: float

    @classmethod
    def count(cls, values: Sequence[str], labels: Sequence[Any]) -> Self:
        """The rates of some values, given the label of each."""
        seen, positive = Counter(values), Counter(compress(values, labels))
        counts = {value: [positive[value], n] for value, n in seen.items()}
        return cls(counts, positive.total() / max(1, len(values)))

    def of(self, values: Iterable[str], without: "Rates | None" = None) -> Array:
        """The rate of each value. `without` takes away some examples, such as one document's."""
        values = list(values)
        positive, seen = self._counts(values) - (without._counts(values) if without else 0)
        return smoothed(positive, seen, self.overall)

    def without_rare(self, copies: int = 1) -> Self:
        """A much smaller table, without the values that were seen once in each copy of a text."""
        return type(self)({v: n for v, n in self.counts.items() if n[1] > copies}, self.overall)

    def _counts(self, values: list[str]) -> Array:
        return np.array([self.counts.get(value, (0, 0)) for value in values]).reshape(-1, 2).T
