"""Features as a network's inputs: each input says whether one feature lies in one range."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from coreflib.arrays import Array

_CHUNK = 10_000  # rows
_QUANTILES = (0.05, 0.15, 0.3, 0.45, 0.6, 0.7, 0.8, 0.87, 0.93, 0.97, 0.99)
_HIGHEST = 1e30  # stands for infinity, which JSON lacks


@dataclass(frozen=True, eq=False)
class Ranges:
    """Input k is on if feature `column[k]` is between `low[k]` and `high[k]`."""

    column: Array
    low: Array
    high: Array

    @classmethod
    def of(cls, rows: Array) -> Self:
        """The ranges that suit some training rows."""
        column, low, high = zip(*_ranges(rows), strict=True)
        return cls.from_data({"column": column, "low": low, "high": high})

    def inputs(self, rows: Array) -> Iterator[Array]:
        """The inputs for some thousands of rows at a time, since there are many for each row."""
        for start in range(0, len(rows), _CHUNK):
            values = rows[start : start + _CHUNK, self.column]
            yield (values >= self.low) & (values <= self.high)

    def packed(self, rows: Array) -> Array:
        """The inputs for all the rows, eight to a byte."""
        return np.vstack([np.packbits(chunk, axis=1) for chunk in self.inputs(rows)])

    def as_data(self) -> dict[str, Any]:
        """Plain lists."""
        return {name: values.tolist() for name, values in vars(self).items()}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        """What `as_data` described."""
        low, high = (np.array(data[name], dtype=np.float32) for name in ("low", "high"))
        return cls(np.array(data["column"]), low, high)

    def __len__(self) -> int:
        return len(self.column)


def _ranges(rows: Array) -> Iterator[tuple[int, float, float]]:
    """An input for each value of a category, and one for each step up a scale."""
    for column, values in enumerate(rows.T):
        distinct, counts = np.unique(values, return_counts=True)
        if len(distinct) <= 50 and (2 * distinct % 1 == 0).all():
            common = distinct[counts > len(values) / 3000]
            yield from ((column, v, v) for v in (distinct[1:] if len(distinct) == 2 else common))
        else:
            steps = np.unique(np.quantile(values, _QUANTILES, method="lower"))
            yield from (
                (column, low, _HIGHEST) for low in distinct[1:][np.isin(distinct[:-1], steps)]
            )
