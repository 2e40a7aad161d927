"""Co-training (Blum & Mitchell 1998), as section 3 of Müller et al. (2002) describes it.

It knows nothing of text. A *view* is some of the features, and each view has its own classifier.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coreflib.arrays import Array
from coreflib.learning.classifier import no_and_yes, probability_of_yes


def co_train(
    train: Callable[[Array, Array], Any],
    labelled: Sequence[Array],
    labels: Array,
    unlabelled: Sequence[Array],
    *,
    rounds: int,
    positives: int,
    negatives: int,
    pool_size: int,
) -> tuple[list[Any], list[tuple[int, int, bool]]]:
    """Each view's classifier, and every guess as (teacher, unlabelled row, label).

    `labelled` and `unlabelled` hold a matrix for each view. The unlabelled rows come shuffled.
    """
    rows, answers, guesses = list(labelled), [labels, labels], []
    learners = list(map(train, rows, answers))
    waiting = np.arange(len(unlabelled[0]))  # the pool is the front of this queue
    for _ in range(rounds):
        if len(waiting) < pool_size:
            break
        pool, waiting = np.split(waiting, [pool_size])
        for teacher, pupil in ((0, 1), (1, 0)):
            scores = probability_of_yes(learners[teacher], unlabelled[teacher][pool])
            ranked = pool[np.argsort(scores, kind="stable")]
            no, pool, yes = np.split(ranked, [negatives, len(pool) - positives])
            taught = np.concatenate([no, yes])
            rows[pupil] = np.vstack([rows[pupil], unlabelled[pupil][taught]])
            answers[pupil] = np.concatenate([answers[pupil], np.isin(taught, yes)])
            guesses += [(teacher, row, row in yes) for row in taught.tolist()]
        learners = list(map(train, rows, answers))
        waiting = np.concatenate([pool, waiting])
    return learners, guesses


@dataclass(frozen=True)
class TwoViews:
    """Two classifiers as one. The first reads the columns before `split`, the second the rest."""

    learners: Sequence[Any]
    split: int

    def predict_proba(self, rows: Array) -> Array:
        """For each row, the mean of their probabilities of "no" and "yes"."""
        first, second = map(probability_of_yes, self.learners, np.hsplit(rows, [self.split]))
        return no_and_yes((first + second) / 2)
