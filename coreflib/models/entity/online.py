"""Weights that change after every error, and their average, which is steadier than the last."""

import numpy as np

from coreflib.learning.arrays import Array


class AveragedWeights:
    """`current` drives the search in training, and `average` is what the model keeps.

    >>> weights = AveragedWeights(1)
    >>> weights.tick()
    >>> weights.add(np.array([4.0]))
    >>> weights.tick()
    >>> weights.current.tolist(), weights.average.tolist()
    ([4.0], [2.0])
    """

    def __init__(self, size: int) -> None:
        self.current, self._missed, self._time = np.zeros(size), np.zeros(size), 0

    def add(self, change: Array, at: Array | slice = slice(None)) -> None:
        """Change all the weights from now on, or those at some distinct places."""
        self.current[at] += change
        self._missed[at] += self._time * change

    def tick(self) -> None:
        """Count the current weights once towards the average."""
        self._time += 1

    @property
    def average(self) -> Array:
        """The mean of the weights over all ticks."""
        return self.current - self._missed / max(1, self._time)
