"""The pipeline: decide which mentions are anaphoric first, and resolve only those."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from coreflib.arrays import Array
from coreflib.clustering.scores import PairScores
from coreflib.errors import CoreflibError


def filtered(scores: PairScores, is_anaphoric: ArrayLike) -> PairScores:
    """Take away the candidates of each mention that is not anaphoric. It may still be one itself.

    >>> scores = PairScores.from_matrix([[0, 0.9, 0.1], [0, 0, 0.7], [0, 0, 0]])
    >>> list(filtered(scores, [False, False, True]).pairs())
    [(0, 2, 0.1), (1, 2, 0.7)]
    """
    passes = np.asarray(is_anaphoric)
    if passes.shape != (scores.size,) or not np.isin(passes, (0, 1)).all():
        raise CoreflibError(f"Say True or False for each of the {scores.size} mentions.")
    kept = passes.astype(bool)[scores.anaphors]
    antecedents, anaphors = scores.antecedents[kept], scores.anaphors[kept]
    return replace(scores, antecedents=antecedents, anaphors=anaphors, values=scores.values[kept])


def checked_anaphoricity(scores: PairScores, *thresholds: float) -> Array:
    """Each mention's anaphoricity, once everything is known to be a probability."""
    if scores.anaphoricity is None:
        raise CoreflibError(
            "A joint decoder needs `anaphoricity` in its scores. "
            "Give the model `anaphoricity=AnaphoricityClassifier()` and train it."
        )
    if not all(0 <= each <= 1 for each in thresholds):
        raise CoreflibError(f"A joint decoder's thresholds must be from 0 to 1, not {thresholds}.")
    if ((scores.values < 0) | (scores.values > 1)).any():
        raise CoreflibError("A joint decoder needs pair scores that are probabilities, 0 to 1.")
    return scores.anaphoricity.astype(float)
