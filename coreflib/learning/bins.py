"""Sorting each feature's values into a few bins, and turning bins into yes-or-no indicators.

A linear model gives a column one weight, so it would take category 6 for twice category 3. With an
indicator for each bin, every value gets a weight of its own.

>>> rows = np.array([[0.0], [0.5], [1.0], [1.0]])
>>> Bins.of(rows).indicators(rows).toarray().astype(int).tolist()
[[1, 0, 0], [0, 1, 0], [0, 0, 0], [0, 0, 0]]
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from coreflib.arrays import Array, checked
from coreflib.errors import CoreflibError

MOST_BINS = 64
_QUANTILES = 24


@dataclass(frozen=True)
class Bins:
    """Column k is cut at `cuts[k]`, and its fullest bin is `usual[k]`. Both can be saved as JSON.

    With up to 64 values, a column has a bin for each. Otherwise its commonest value has one, and
    the rest share about 24 of equal size. A new value goes with the nearest known one.
    """

    cuts: list[list[float]]
    usual: list[int]

    def __post_init__(self) -> None:
        for cuts, usual in zip(self.cuts, self.usual, strict=True):
            rises = (np.diff(checked(cuts, (len(cuts),))) >= 0).all()
            if not (rises and type(usual) is int and 0 <= usual <= len(cuts) < MOST_BINS):
                raise CoreflibError("its bins are inconsistent")

    @classmethod
    def of(cls, rows: Array) -> Self:
        """The bins that suit some training rows."""
        found = [_cut(column) for column in rows.T]
        return cls([cuts for cuts, _ in found], [usual for _, usual in found])

    @classmethod
    def from_data(cls, data: dict[str, Any], width: int) -> Self:
        """Saved bins, which must be for rows of `width` features."""
        bins = cls(**data)
        if len(bins.cuts) != width:
            raise CoreflibError("its bins do not fit its features")
        return bins

    @property
    def size(self) -> int:
        """The number of bins in all columns together."""
        return sum(len(cuts) + 1 for cuts in self.cuts)

    def codes(self, rows: Array) -> Array:
        """The rows, with each value replaced by the number of its bin."""
        codes = np.empty(rows.shape, dtype=np.uint8, order="F")
        for column, cuts in enumerate(self.cuts):
            codes[:, column] = np.searchsorted(cuts, rows[:, column])
        return codes

    def indicators(self, rows: Array) -> csr_array:
        """A column for each bin. The usual bins stay empty, which keeps the matrix sparse."""
        codes = self.codes(rows)
        is_unusual = codes != np.array(self.usual)
        first = np.cumsum([0] + [len(cuts) + 1 for cuts in self.cuts[:-1]], dtype=np.int32)
        columns = (first + codes)[is_unusual]
        starts = np.append(0, is_unusual.sum(axis=1)).cumsum(dtype=np.int32)
        return csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), self.size))


def _cut(column: Array) -> tuple[list[float], int]:
    values, counts = np.unique(column, return_counts=True)
    commonest = counts.argmax()
    after = np.arange(len(values) - 1)  # the values after which to cut
    if len(values) > MOST_BINS:
        counts[commonest] = 0
        shares = np.arange(1, _QUANTILES) / _QUANTILES
        quantiles = np.searchsorted(counts.cumsum(), shares * counts.sum())
        after = np.intersect1d(after, [*quantiles, commonest - 1, commonest])
    cuts = (values[after].astype(float) + values[after + 1]) / 2
    return cuts.tolist(), int(np.searchsorted(cuts, values[commonest]))


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """The distinct rows, and for each given row its place among them."""
    packed = np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}").ravel()
    _, first, places = np.unique(packed, return_index=True, return_inverse=True)
    return rows[first], places


def tally(rows: Array, labels: Array) -> tuple[Array, Array]:
    """The distinct rows, and how often each is labelled "no" and "yes"."""
    distinct, places = distinct_rows(rows)
    return distinct, np.bincount(2 * places + labels, minlength=2 * len(distinct)).reshape(-1, 2)
