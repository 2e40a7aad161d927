"""What a clustering algorithm takes and returns. Mentions are only numbers here: 0, 1, 2, …"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from coreflib.arrays import Array
from coreflib.errors import CoreflibError
from coreflib.partitions import transitive_closure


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
