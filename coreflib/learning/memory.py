"""Memory-based learning: keep every instance, and answer as the most similar ones did."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.stats import entropy
from sklearn.base import BaseEstimator
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import OrdinalEncoder

from coreflib.errors import CoreflibError, at_least
from coreflib.learning.arrays import Array, checked, distinct_rows, tally
from coreflib.learning.classifiers import BinaryClassifier, no_and_yes
from coreflib.learning.linear import MOST_BINS, Bins

_DISTANCES_AT_ONCE = 2**18


@dataclass(kw_only=True, eq=False, repr=False)
class MemoryBased(BinaryClassifier):
    """After TiMBL's IB1 (Daelemans & Van den Bosch 2005), with the weighted overlap distance.

    The distance between two rows sums the gain ratios of the features in which they differ. As in
    TiMBL, `k` counts distances and not rows. The score is the share of "yes" at those distances.

    Departures: a feature with many values is binned, and there is no index, so scoring takes time
    in proportion to the distinct rows in memory. A dozen features make few; a hundred make many.
    It has not been compared with TiMBL's own output.
    """

    k: int = 1

    def learn(self, X: Array, y: Array) -> "PlainMemory":
        bins = Bins.of(X)
        codes, counts = tally(bins.codes(X), y)
        weights = [gain_ratio(column, counts) for column in codes.T]
        k = at_least(1, "k", self.k)
        return PlainMemory(asdict(bins), weights, codes.tolist(), counts.tolist(), k)


def memory_based() -> MemoryBased:
    """A learner with TiMBL's defaults: overlap, gain ratio weights, and k = 1."""
    return MemoryBased()


def gain_ratio(codes: Array, counts: Array) -> float:
    """What a feature tells of the label, divided by the information in the feature itself."""
    joint = np.array([np.bincount(codes, each) for each in counts.T])
    in_feature, in_label = entropy(joint.sum(axis=0)), entropy(joint.sum(axis=1))
    gain = in_feature + in_label - entropy(joint.ravel())
    return max(0.0, float(gain / in_feature)) if in_feature else 0.0


@dataclass(frozen=True)
class PlainMemory:
    """The distinct binned `rows`, with their `counts` of "no" and "yes"."""

    bins: dict[str, Any]
    weights: list[float]
    rows: list[list[int]]
    counts: list[list[int]]
    k: int

    def __post_init__(self) -> None:
        checked(self.weights, (len(Bins(**self.bins).cuts),), least=0)
        checked(self.rows, (len(self.counts), self.width), least=0, most=MOST_BINS - 1)
        is_seen = checked(self.counts, (len(self.rows), 2), least=0).any(axis=1)
        if not (is_seen.all() and type(self.k) is int and self.k > 0):
            raise CoreflibError("its learner is inconsistent")

    @property
    def width(self) -> int:
        """The number of features in a row."""
        return len(self.weights)

    @cached_property
    def _arrays(self) -> tuple[Array, Array]:
        return np.array(self.rows, dtype=np.uint8, order="F"), np.array(self.counts, dtype=float)

    def predict_proba(self, X: Array) -> Array:
        """For each row, the shares of "no" and "yes" among its nearest neighbours."""
        queries, places = distinct_rows(Bins(**self.bins).codes(X))
        batches = 1 + len(queries) * len(self.rows) // _DISTANCES_AT_ONCE
        found = [self._neighbours(batch) for batch in np.array_split(queries, batches)]
        no, yes = np.vstack(found)[places].T
        return no_and_yes(yes / (no + yes))

    def _neighbours(self, queries: Array) -> Array:
        memory, counts = self._arrays
        distances = np.zeros((len(queries), len(memory)))
        for column, weight in enumerate(self.weights):
            distances += weight * (queries[:, [column]] != memory[:, column])
        is_near = np.zeros(distances.shape, dtype=bool)
        for _ in range(min(self.k, len(memory))):
            next_nearest = distances.min(axis=1, where=~is_near, initial=np.inf, keepdims=True)
            is_near = distances <= next_nearest + 1e-12
        return is_near @ counts


class NearestNeighbours(BaseEstimator):
    """The same distance between dictionaries of symbols, such as words, which no bins could hold.

    scikit-learn does the search. So `k` counts rows, whose votes fall with their distance.
    """

    def __init__(self, k: int) -> None:
        self.k = k

    def fit(self, X: Sequence[dict[str, Any]], y: Sequence[bool]) -> Self:
        self.encoder_ = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
        codes = self.encoder_.fit_transform(_symbols(X)).astype(int)
        counts = no_and_yes(np.array(y, dtype=int))
        self.nearest_ = KNeighborsClassifier(
            min(self.k, len(X)),
            weights="distance",
            algorithm="brute",
            metric="hamming",
            metric_params={"w": [gain_ratio(column, counts) + 1e-9 for column in codes.T]},
        ).fit(codes, y)
        return self

    def predict_proba(self, X: Sequence[dict[str, Any]]) -> Array:
        return self.nearest_.predict_proba(self.encoder_.transform(_symbols(X)))


def _symbols(X: Sequence[dict[str, Any]]) -> list[list[str]]:
    return [list(map(str, row.values())) for row in X]
