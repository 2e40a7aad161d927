"""How far a score, or the gap between two, depends on which documents happened to be chosen.

The unit of chance is the document, since the errors within one hang together. A resampled corpus is
scored like a real one: counts are added first, and divided last. Intervals are the percentile
bootstrap (Efron 1979), and the test is paired approximate randomisation (Noreen 1989). Neither
covers the chance in training, such as a learner's random seed.

>>> from coreflib import evaluate
>>> hobbs, sieve = (evaluate(name, "classroom") for name in ("hobbs", "sieve"))
>>> paired_test(sieve, hobbs).p_value == 2 / 2**9  # it wins on all nine documents
True
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, product

import numpy as np
from numpy.random import RandomState  # whose draws are the same in every version of NumPy

from coreflib.arrays import Array, ratio
from coreflib.errors import CoreflibError
from coreflib.experiments.evaluation import Evaluation
from coreflib.experiments.fairness import check_comparable
from coreflib.metrics import Score
from coreflib.metrics.report import CONLL_METRICS
from coreflib.settings import check_choice

METRICS = ("conll", "muc", "bcub", "ceafe", "ceafm", "lea", "mentions", "pronouns")


@dataclass(frozen=True, repr=False)
class Estimate:
    """A score and its 95% interval, as fractions."""

    value: float
    low: float
    high: float

    def __repr__(self) -> str:
        value, low, high = (f"{100 * each:.1f}" for each in (self.value, self.low, self.high))
        return f"{value} (95% interval {low} to {high})"


@dataclass(frozen=True, repr=False)
class Difference(Estimate):
    """One system's lead over another. Chance gives a gap as wide, either way, with `p_value`."""

    p_value: float

    def __repr__(self) -> str:
        return f"{super().__repr__()}, p = {self.p_value:.2g}"


def bootstrap(
    evaluation: Evaluation, metric: str = "conll", *, samples: int = 10_000, random_state: int = 0
) -> Estimate:
    """A score, and the range of the middle 95% of its values on resampled corpora."""
    counts = document_counts(evaluation, metric)
    draws = resampled(len(counts), samples, random_state)
    return Estimate(score_of(evaluation, metric), *middle_95(weighted_scores(draws, counts)))


def paired_test(
    one: Evaluation,
    other: Evaluation,
    metric: str = "conll",
    *,
    samples: int = 10_000,
    random_state: int = 0,
) -> Difference:
    """The first system's lead, with its interval and a two-sided p-value."""
    check_comparable({"the first": one, "the second": other})
    ours, theirs = document_counts(one, metric), document_counts(other, metric)
    draws = resampled(len(ours), samples, random_state)  # both systems get the same documents
    gaps = weighted_scores(draws, ours) - weighted_scores(draws, theirs)
    gap = score_of(one, metric) - score_of(other, metric)
    return Difference(gap, *middle_95(gaps), _p_value(ours, theirs, samples, random_state))


def _p_value(ours: Array, theirs: Array, samples: int, random_state: int) -> float:
    """If the systems were equally good, it would not matter whose answer to a document is whose."""
    size = len(ours)
    if 2**size <= samples:
        swaps = np.array(list(product((0, 1), repeat=size)))
    else:
        swaps = RandomState(random_state).randint(2, size=(samples, size))
        swaps[0] = 0  # what really happened is one of the cases, so p is never 0
    both = np.concatenate([ours, theirs])
    first, second = np.hstack([1 - swaps, swaps]), np.hstack([swaps, 1 - swaps])
    gaps = np.abs(weighted_scores(first, both) - weighted_scores(second, both))
    return float(np.mean(gaps >= gaps[0] - 1e-12))


def resampled(size: int, samples: int, random_state: int) -> Array:
    """For each resampled corpus, how many times it drew each document."""
    if size < 2 or samples < 1:
        raise CoreflibError("Resampling needs at least two documents, and at least one sample.")
    return RandomState(random_state).multinomial(size, [1 / size] * size, samples)


def middle_95(values: Array) -> tuple[float, float]:
    """The ends of the interval, given a score on each resampled corpus."""
    low, high = np.percentile(values, (2.5, 97.5)).tolist()
    return low, high


def score_of(evaluation: Evaluation, metric: str) -> float:
    """An evaluation's F1 by some metric, or its pronoun accuracy."""
    counts = document_counts(evaluation, metric)
    return float(weighted_scores(np.ones((1, len(counts))), counts)[0])


def weighted_scores(weights: Array, counts: Array) -> Array:
    """The score of each corpus, where a row of `weights` says how often it has each document."""
    totals = np.tensordot(weights.astype(np.float64), counts, axes=1)
    shares = ratio(totals[..., 0], totals[..., 1])
    recall, precision = shares[..., 0], shares[..., 1]
    return ratio(2 * recall * precision, recall + precision).mean(axis=1)


def document_counts(evaluation: Evaluation, metric: str) -> Array:
    """Counts by document, by metric in the average, by recall or precision, and above or below."""
    check_choice("metric", metric, METRICS)
    if not isinstance(evaluation, Evaluation):
        raise CoreflibError(f"Expected what `evaluate` returns, not {type(evaluation).__name__}.")
    if metric == "pronouns":  # an accuracy is an F1 whose recall and precision are the same
        asked = Counter(id(result.document) for result in evaluation.pronouns)
        right = Counter(id(result.document) for result in evaluation.pronouns if result.is_right)
        return np.array([[[(right[id(d)], asked[id(d)])] * 2] for d in evaluation.corpus], float)
    names = CONLL_METRICS if metric == "conll" else (metric,)
    return count_table([[report[name] for name in names] for report in evaluation.documents])


def count_table(scores: Sequence[Sequence[Score]]) -> Array:
    """The counts of each document's scores, as `weighted_scores` takes them."""
    sides = (side for s in chain(*scores) for side in (s.recall_counts, s.precision_counts))
    counts = np.array([(side.numerator, side.denominator) for side in sides], float)
    return counts.reshape(len(scores), -1, 2, 2)
