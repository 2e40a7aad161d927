"""The name for a NumPy array, and a few things that many modules do with one."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coreflib.errors import CoreflibError

Array = NDArray[Any]


def numbered(values: Iterable[Hashable]) -> tuple[Array, list[Any]]:
    """A number for each value, and the distinct values in the order of their numbers.

    >>> numbered("abca")
    (array([0, 1, 2, 0]), ['a', 'b', 'c'])
    """
    numbers: dict[Hashable, int] = {}
    coded = [numbers.setdefault(value, len(numbers)) for value in values]
    return np.array(coded, dtype=np.intp), list(numbers)


def ratio(above: Array, below: Array, undefined: float = 0.0) -> Array:
    """The quotients, with `undefined` in place of any division by zero."""
    return np.divide(above, below, out=np.full_like(above, undefined), where=below != 0)


def checked(
    values: Any, shape: tuple[int, ...], least: float = -np.inf, most: float = np.inf
) -> Array:
    """Saved numbers as an array, unless they are damaged."""
    array = np.array(values)
    is_sound = array.shape == shape and array.dtype.kind in "biuf" and np.isfinite(array).all()
    if not (is_sound and np.all((least <= array) & (array <= most))):
        raise CoreflibError("its learner is inconsistent")
    return array


def distinct_rows(X: Array) -> tuple[Array, Array]:
    """The distinct rows, and for each given row its place among them."""
    packed = np.ascontiguousarray(X).view(f"V{X.shape[1] * X.itemsize}").ravel()
    _, first, places = np.unique(packed, return_index=True, return_inverse=True)
    return X[first], places


def tally(X: Array, y: Array) -> tuple[Array, Array]:
    """The distinct rows, and how often each is labelled "no" and "yes"."""
    distinct, places = distinct_rows(X)
    return distinct, np.bincount(2 * places + y, minlength=2 * len(distinct)).reshape(-1, 2)
