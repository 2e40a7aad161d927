"""Clustering by linking: each mention picks an antecedent. Mentions are only numbers here: 0, 1, …

The *greedy* algorithms let each pick without regard to the others' choices.

>>> scores = PairScores.from_matrix([[0, 0.1, 0.9], [0, 0, 0.6], [0, 0, 0]])
>>> closest_first(scores).clusters
[[0], [1, 2]]
>>> best_first(scores).clusters
[[0, 2], [1]]
>>> aggressive_merge(scores).clusters
[[0, 1, 2]]

The *constrained* ones look at whole clusters, so that no chain of links joins mentions that clash.
Two mentions clash if they are in `cannot_link`, if their `attributes` disagree, or if they score
minus infinity. An unlisted pair is no reason to link, and no obstacle either.

>>> from dataclasses import replace
>>> scores = PairScores.from_matrix([[0, 0.9, 0], [0, 0, 0.7], [0, 0, 0]])
>>> scores = replace(scores, cannot_link=np.array([[0, 2]]))
>>> cardie_wagstaff(scores).clusters, klenner_ailloud(scores).clusters
([[0], [1, 2]], [[0, 1], [2]])

`PairScores` and `Clustering` are what every algorithm in this package takes and returns.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, product
from operator import and_
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from coreflib.document import transitive_closure
from coreflib.errors import CoreflibError
from coreflib.learning.arrays import Array


@dataclass(frozen=True, eq=False)
class PairScores:
    """`values[k]` says how likely `antecedents[k]` and the later `anaphors[k]` are to corefer.

    A pair that is not listed was never a candidate, which keeps long documents affordable.
    The optional arrays are all that an algorithm may know of the mentions themselves.
    """

    size: int
    antecedents: Array
    anaphors: Array
    values: Array
    attributes: Array | None = None  # a row of bit sets each; disjoint sets cannot corefer
    cannot_link: Array | None = None  # rows (i, j) of other pairs that cannot corefer
    is_pronoun: Array | None = None
    anaphoricity: Array | None = None  # how likely each is to have an antecedent

    def __post_init__(self) -> None:
        for name in ("antecedents", "anaphors", "values"):
            column = np.asarray(getattr(self, name))
            if column.ndim != 1 or column.dtype.kind not in "biuf":
                raise CoreflibError(f"`{name}` must be a flat array of numbers.")
            if name != "values":
                if (column % 1).any():
                    raise CoreflibError(f"`{name}` must hold whole numbers.")
                column = column.astype(np.intp, copy=False)  # an empty array is often of floats
            object.__setattr__(self, name, column)
        if not self.antecedents.shape == self.anaphors.shape == self.values.shape:
            raise CoreflibError("Pair scores need one antecedent, anaphor and value for each pair.")
        if np.isnan(self.values).any():
            raise CoreflibError("A pair's score is NaN. Every score must be a number.")
        in_order = (self.antecedents >= 0) & (self.antecedents < self.anaphors)
        if not (in_order & (self.anaphors < self.size)).all():
            raise CoreflibError(f"Each pair needs 0 <= antecedent < anaphor < {self.size}.")
        self._check_optional_arrays()

    def _check_optional_arrays(self) -> None:
        size = self.size
        needs: dict[str, tuple[str, Callable[[Array], Any]]] = {
            "attributes": (
                f"{size} rows of positive integers",
                lambda a: a.ndim == 2 and len(a) == size and _all_in(a, 1, np.inf, "iu"),
            ),
            "cannot_link": (
                f"rows of two different mentions below {size}",
                lambda a: (
                    a.shape[1:] == (2,) and _all_in(a, 0, size - 1, "iu") and np.diff(a).all()
                ),
            ),
            "is_pronoun": (
                f"{size} booleans",
                lambda a: a.shape == (size,) and _all_in(a, 0, 1, "b"),
            ),
            "anaphoricity": (
                f"{size} probabilities",
                lambda a: a.shape == (size,) and _all_in(a, 0, 1, "biuf"),
            ),
        }
        for name, (description, is_valid) in needs.items():
            array = getattr(self, name)
            if array is not None and not (isinstance(array, np.ndarray) and is_valid(array)):
                raise CoreflibError(f"`{name}` must be a NumPy array of {description}.")

    @classmethod
    def from_matrix(cls, matrix: ArrayLike) -> Self:
        """All pairs, where `matrix[i][j]` with i < j is the score of mentions i and j."""
        try:
            square = np.asarray(matrix, dtype=float)
        except (TypeError, ValueError):
            raise CoreflibError("A score matrix must be square and hold only numbers.") from None
        square = square if square.size else square.reshape(0, 0)
        if square.ndim != 2 or square.shape[0] != square.shape[1]:
            raise CoreflibError(f"A score matrix must be square, not of shape {square.shape}.")
        antecedents, anaphors = np.triu_indices(len(square), k=1)
        return cls(len(square), antecedents, anaphors, square[antecedents, anaphors])

    def by_anaphor(self) -> Iterator[tuple[int, list[tuple[int, float]]]]:
        """Each mention with its (candidate, score) list, the closest candidate first."""
        order = np.lexsort((-self.antecedents, self.anaphors))
        bounds = np.searchsorted(self.anaphors[order], np.arange(self.size + 1))
        for anaphor in range(self.size):
            rows = order[bounds[anaphor] : bounds[anaphor + 1]]
            candidates, values = self.antecedents[rows].tolist(), self.values[rows].tolist()
            yield anaphor, list(zip(candidates, values, strict=True))

    def pairs(self) -> Iterator[tuple[int, int, float]]:
        """Each (antecedent, anaphor, score)."""
        columns = (self.antecedents, self.anaphors, self.values)
        return zip(*(column.tolist() for column in columns), strict=True)


class Step(NamedTuple):
    """One thing that an algorithm did, such as `("link", (0, 2), 0.9)`."""

    action: str
    mentions: tuple[int, ...]
    score: float


@dataclass(frozen=True)
class Clustering:
    """The antecedent chosen for each mention that has one, and the partition that follows."""

    size: int
    links: Mapping[int, int]  # from anaphor to antecedent
    reason: str = ""
    steps: Sequence[Step] = field(default=(), compare=False, repr=False)
    approximate: bool = False  # a bound cut the search short, so a better partition may exist

    @classmethod
    def from_clusters(
        cls,
        scores: PairScores,
        clusters: Iterable[Iterable[int]],
        reason: str = "",
        steps: Sequence[Step] = (),
        approximate: bool = False,
    ) -> Self:
        """Link each mention to the earlier one in its cluster with which it scores best.

        If it was paired with none of them, the link goes to the closest.
        """
        ordered = [sorted(map(int, cluster)) for cluster in clusters]
        if sorted(chain(*ordered)) != list(range(scores.size)):
            raise CoreflibError(f"Each of the {scores.size} mentions must be in one cluster.")
        links, labels = dict[int, int](), np.empty(scores.size, dtype=np.intp)
        for label, cluster in enumerate(ordered):
            labels[cluster] = label
            links.update(zip(cluster[1:], cluster, strict=False))
        inside = np.flatnonzero(labels[scores.antecedents] == labels[scores.anaphors])
        best_last = inside[np.lexsort((scores.antecedents[inside], scores.values[inside]))]
        pairs = (scores.anaphors[best_last].tolist(), scores.antecedents[best_last].tolist())
        links.update(zip(*pairs, strict=True))
        return cls(scores.size, dict(sorted(links.items())), reason, tuple(steps), approximate)

    @property
    def clusters(self) -> list[list[int]]:
        """Every mention, in exactly one cluster."""
        return transitive_closure(range(self.size), self.links.items())


def _all_in(array: Array, low: float, high: float, kinds: str) -> bool:
    """Whether every value is in the range, and of one of NumPy's kinds of number."""
    return not array.size or (
        array.dtype.kind in kinds and low <= array.min() <= array.max() <= high
    )


# Greedy linking


def closest_first(scores: PairScores, threshold: float = 0.5) -> Clustering:
    """Soon et al. (2001): link each mention to the closest one that scores above the threshold."""
    links, steps = {}, []
    for anaphor, candidates in scores.by_anaphor():
        for candidate, score in candidates:
            if score > threshold:
                links[anaphor] = candidate
                steps.append(Step("link", (candidate, anaphor), score))
                break
    return Clustering(scores.size, links, f"the closest that scores above {threshold}", steps)


def best_first(scores: PairScores, threshold: float = 0.5) -> Clustering:
    """Ng & Cardie (2002): link each mention to its best candidate. A tie goes to the closer."""
    links, steps = {}, []
    for anaphor, candidates in scores.by_anaphor():
        best, score = max(candidates, key=lambda each: each[1], default=(0, threshold))
        if score > threshold:
            links[anaphor] = best
            steps.append(Step("link", (best, anaphor), score))
    return Clustering(scores.size, links, f"the best that scores above {threshold}", steps)


def aggressive_merge(scores: PairScores, threshold: float = 0.5) -> Clustering:
    """McCarthy & Lehnert (1995): link every pair that scores above the threshold."""
    steps = [Step("link", (i, j), score) for i, j, score in scores.pairs() if score > threshold]
    clusters = joined(scores, scores.values > threshold)
    reason = f"joined by a path of scores above {threshold}"
    return Clustering.from_clusters(scores, clusters, reason, steps)


# Constrained linking


def cardie_wagstaff(scores: PairScores, threshold: float = 0.5) -> Clustering:
    """Cardie & Wagstaff (1999): from the last mention back, merge all that are close and fit.

    The paper has a distance and a radius. To use those, negate both: scores and threshold.
    """
    clusters, steps = _Clusters(scores), []
    for anaphor, candidates in reversed(list(scores.by_anaphor())):
        for candidate, score in candidates:
            if score > threshold and clusters.of[candidate] is not clusters.of[anaphor]:
                action = "link" if clusters.merge(candidate, anaphor) else "refuse"
                steps.append(Step(action, (candidate, anaphor), score))
    reason = f"merged by scores above {threshold}, where no two members clash"
    return Clustering.from_clusters(scores, clusters.partition(), reason, steps)


def klenner_ailloud(scores: PairScores, threshold: float = 0.5) -> Clustering:
    """Klenner & Ailloud (2008): from left to right, join the best candidate whose cluster fits.

    This follows the account in Ng's survey (2010), as the paper was not checked. Trying the best
    candidate first is our choice, and only one partition is kept at a time. Their paper of 2009
    has the same check, but takes the whole document's pairs from the best down.
    """
    clusters, links, steps = _Clusters(scores), {}, []
    for anaphor, candidates in scores.by_anaphor():
        above = [(score, candidate) for candidate, score in candidates if score > threshold]
        for score, candidate in sorted(above, reverse=True):
            fits = clusters.merge(candidate, anaphor)
            steps.append(Step("link" if fits else "refuse", (candidate, anaphor), score))
            if fits:
                links[anaphor] = candidate
                break
    reason = f"the best above {threshold} whose cluster has no member that clashes"
    return Clustering(scores.size, links, reason, tuple(steps))


@dataclass(eq=False)
class _Cluster:
    members: set[int]
    barred: set[int]
    attributes: set[tuple[int, ...]]  # the distinct rows, which are few

    def clashes_with(self, other: "_Cluster") -> bool:
        rows = product(self.attributes, other.attributes)
        disagree = any(0 in map(and_, mine, theirs) for mine, theirs in rows)
        return disagree or not self.barred.isdisjoint(other.members)


class _Clusters:
    """A partition that starts as singletons. `of[mention]` is a mention's cluster."""

    def __init__(self, scores: PairScores) -> None:
        rows = [[]] * scores.size if scores.attributes is None else scores.attributes.tolist()
        self.of = [_Cluster({mention}, set(), {tuple(row)}) for mention, row in enumerate(rows)]
        barred = np.column_stack([scores.antecedents, scores.anaphors])[scores.values == -np.inf]
        listed = [] if scores.cannot_link is None else scores.cannot_link.tolist()
        for one, other in barred.tolist() + listed:
            self.of[one].barred.add(other)
            self.of[other].barred.add(one)

    def merge(self, one: int, other: int) -> bool:
        """Merge two mentions' clusters unless they clash, and say whether that was done."""
        small, large = sorted((self.of[one], self.of[other]), key=lambda each: len(each.members))
        if small.clashes_with(large):
            return False
        large.members |= small.members
        large.barred |= small.barred
        large.attributes |= small.attributes
        for mention in small.members:
            self.of[mention] = large
        return True

    def partition(self) -> list[set[int]]:
        return [cluster.members for cluster in dict.fromkeys(self.of)]


def joined(scores: PairScores, chosen: Array) -> list[list[int]]:
    """The groups of mentions that the chosen pairs connect."""
    ends = scores.antecedents[chosen].tolist(), scores.anaphors[chosen].tolist()
    return transitive_closure(range(scores.size), zip(*ends, strict=True))
