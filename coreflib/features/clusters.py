"""Cluster features: a pair feature, asked of each member of a cluster, and summed up in one value.

The predicates are those of Ng's survey (2010, section 3.2), where they apply to truth values. For
these, ALL is the least value and ANY the greatest, and in that form they suit any ordered feature:
ALL of `gender` is 0 if some member clashes, and ALL of `dist` is the distance to the nearest.

>>> agrees = [1, 1, 0]  # a phrase's agreement with each of three members
>>> [quantify(agrees, predicate) for predicate in ("all", "most", "any", "none", "bins")]
[0.0, 1.0, 1.0, 0.0, 2.0]
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from coreflib.arrays import Array
from coreflib.errors import CoreflibError, unknown_name
from coreflib.features.declaration import UNKNOWN

# Each predicate takes a row for each member, cluster after cluster, and gives one for each cluster.
Predicate = Callable[[Array, Array, Array], Array]


def for_all(values: Array, starts: Array, sizes: Array) -> Array:
    """ALL: the value that every member reaches."""
    return np.minimum.reduceat(values, starts)


def for_most(values: Array, starts: Array, sizes: Array) -> Array:
    """MOST: the value that more than half of the members reach."""
    clusters = np.broadcast_to(starts.repeat(sizes)[:, None], values.shape)
    rising = np.lexsort((values, clusters), axis=0)
    return np.take_along_axis(values, rising[starts + (sizes - 1) // 2], axis=0)


def for_any(values: Array, starts: Array, sizes: Array) -> Array:
    """ANY: the value that at least one member reaches."""
    return np.maximum.reduceat(values, starts)


def for_none(values: Array, starts: Array, sizes: Array) -> Array:
    """NONE: whether the value is 0 for every member."""
    return ~np.logical_or.reduceat(values != 0, starts)


def four_bins(values: Array, starts: Array, sizes: Array) -> Array:
    """Rahman & Ng (2009): NONE (0), MOST-FALSE (1), MOST-TRUE (2, from exactly half) or ALL (3).

    They make a test of each value of a feature. We make one, of whether the value is 0.5 or more,
    so an agreement that is unknown counts as true.
    """
    true, members = np.add.reduceat(values >= UNKNOWN, starts, dtype=int), sizes[:, None]
    return np.sum([true > 0, 2 * true >= members, true == members], axis=0)


def size(values: Array, starts: Array, sizes: Array) -> Array:
    """How many members there are, up to 8. This is one column, whatever the features."""
    return np.minimum(sizes, 8)[:, None]


PREDICATES: dict[str, Predicate] = {
    "all": for_all,
    "most": for_most,
    "any": for_any,
    "none": for_none,
    "bins": four_bins,
    "size": size,
}


def predicates_named(names: Sequence[str]) -> list[Predicate]:
    """The predicates with these names."""
    if not isinstance(names, list | tuple):
        raise CoreflibError(f'`predicates` must be a list such as ["all", "any"], not {names!r}.')
    for name in names:
        if not isinstance(name, str) or name not in PREDICATES:
            raise unknown_name("predicate", str(name), PREDICATES)
    return [PREDICATES[name] for name in names]


def column_names(predicates: Sequence[str], features: Sequence[str]) -> list[str]:
    """The name of each column that the predicates make of the features, such as "ALL gender"."""
    named = ([p] if p == "size" else [f"{p.upper()} {f}" for f in features] for p in predicates)
    return [name for names in named for name in names]


def quantify(values: ArrayLike, predicate: str) -> float:
    """One cluster feature, from a pair feature's value for each member of one cluster."""
    column = np.asarray(values)
    if column.ndim != 1 or not column.size or column.dtype.kind not in "biuf":
        raise CoreflibError("Give a number for each member of the cluster, and at least one.")
    [apply] = predicates_named([predicate])
    return float(apply(column[:, None], np.array([0]), np.array([len(column)]))[0, 0])
