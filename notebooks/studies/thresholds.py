"""Scoring, tuning and comparing decoders on pair scores that were computed once."""

import warnings
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np

from coreflib.clustering import Clustering
from coreflib.metrics import Report, Score, score
from coreflib.metrics.scoring import RepeatedMentions

Decoder = Callable[..., Clustering]
"""It takes a scored document, which has a `key` and its `phrases`, and then its thresholds."""

_CONLL = ("muc", "bcub", "ceafe")
_RESAMPLES = 500


def report_on(documents: Sequence[Any], decode: Decoder, thresholds: Sequence[float]) -> Report:
    """The scores of a decoder's chains, without singletons."""
    responses = []
    for each in documents:
        clusters = [cluster for cluster in decode(each, *thresholds).clusters if len(cluster) > 1]
        chains = [[each.phrases[at].mention for at in cluster] for cluster in clusters]
        responses.append(each.key.with_chains(chains))
    with warnings.catch_warnings(action="ignore", category=RepeatedMentions):
        return score([each.key for each in documents], responses, singletons="drop")


def tuned(
    documents: Sequence[Any], decode: Decoder, grid: Sequence[float], count: int
) -> tuple[float, ...]:
    """Try every value of one threshold. For more, climb from 0.5 until no neighbour is better."""
    tried: dict[tuple[float, ...], float] = {}
    best, reach = (0.5,) * count, len(grid) if count == 1 else 1
    while True:
        nearby = (grid[max(0, grid.index(t) - reach) : grid.index(t) + reach + 1] for t in best)
        if not (untried := [each for each in product(*nearby) if each not in tried]):
            return best
        tried |= {each: report_on(documents, decode, each).conll for each in untried}
        best = max(tried, key=tried.__getitem__)


def gain_over(baseline: Report, report: Report) -> dict[str, float]:
    """The gain in CoNLL F1, and the middle 95% of the gains when documents are drawn again."""

    def conll(whole: Report, drawn: Sequence[int]) -> float:
        totals = (sum((whole.documents[at][m] for at in drawn), Score()) for m in _CONLL)
        return sum(total.f1 for total in totals) / len(_CONLL)

    size = len(report.documents)
    draws = np.random.default_rng(0).integers(size, size=(_RESAMPLES, size)).tolist()
    low, high = np.quantile([conll(report, d) - conll(baseline, d) for d in draws], [0.025, 0.975])
    return {"gain": report.conll - baseline.conll, "low": float(low), "high": float(high)}
