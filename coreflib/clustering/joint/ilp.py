"""Denis & Baldridge (2007): decide anaphoricity and coreference together, as an integer program.

The variable `j` is 1 if mention j is anaphoric, and `(i, j)` is 1 if i is its antecedent. The paper
charges -log p for setting a variable to 1 and -log(1 - p) for 0, so a 1 gains the log-odds of p.
A mention may take several antecedents, and nothing makes the links transitive.

We checked the paper's text, but not its formulas. Its third constraint, that a non-anaphor is not
resolved, follows from the first as we write it. Departures: the thresholds shift the gains, and
0.5 for both is the paper's setting; and `one_antecedent` is our own option.

No constraint spans two anaphors, so the solver gets `BLOCK` mentions at a time. If a document takes
over `seconds`, its remaining mentions are filtered and linked best-first, and the result says so.

>>> scores = PairScores.from_matrix([[0, 0.4], [0, 0]])
>>> joint_ilp(replace(scores, anaphoricity=np.array([0.1, 0.9]))).clusters
[[0, 1]]
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import logit

from coreflib.arrays import Array
from coreflib.clustering.joint.pipeline import checked_anaphoricity
from coreflib.clustering.joint.solver import Constraint, best_assignment
from coreflib.clustering.scores import Clustering, PairScores, Step
from coreflib.partitions import transitive_closure

BLOCK = 200
_DOUBT = 1e-6  # a probability of exactly 0 or 1 would have infinite log-odds


def consistency(anaphor: int, candidates: Sequence[int]) -> Iterator[Constraint]:
    """A mention is anaphoric if, and only if, it has an antecedent."""
    links = [(candidate, anaphor) for candidate in candidates]
    for link in links:
        yield {link: 1, anaphor: -1}, 0
    yield {anaphor: 1} | dict.fromkeys(links, -1), 0


def joint_ilp(
    scores: PairScores,
    threshold: float = 0.5,
    *,
    anaphoricity_threshold: float = 0.5,
    one_antecedent: bool = False,
    constraints: Callable[[int, Sequence[int]], Iterable[Constraint]] = consistency,
    seconds: float = 30,
) -> Clustering:
    """The most probable links and anaphors that meet each mention's `constraints`."""
    anaphoricity = checked_anaphoricity(scores, threshold, anaphoricity_threshold)
    as_anaphor = _gain(anaphoricity, anaphoricity_threshold).tolist()
    as_link = _shortlists(replace(scores, values=_gain(scores.values, threshold)), one_antecedent)
    deadline, steps = time.monotonic() + seconds, list[Step]()
    for start in range(0, scores.size, BLOCK):
        gains: dict[Any, float] = {}
        rules: list[Constraint] = []
        for j in range(start, min(start + BLOCK, scores.size)):
            gains[j] = as_anaphor[j]
            gains |= {(i, j): gain for i, gain in as_link[j].items()}
            rules += constraints(j, list(as_link[j]))
        chosen = best_assignment(gains, rules, deadline - time.monotonic())
        if chosen is None:  # out of time
            steps += _by_pipeline(start, as_anaphor, as_link)
            return _clustering(scores, steps, approximate=True)
        steps += [_step(variable, gains[variable]) for variable in chosen]
    return _clustering(scores, steps)


def _gain(probabilities: Array, threshold: float) -> Array:
    """The log-odds of each probability, less those of the threshold."""
    log_odds = logit(np.append(probabilities.astype(float), threshold).clip(_DOUBT, 1 - _DOUBT))
    return log_odds[:-1] - log_odds[-1]


def _shortlists(gains: PairScores, only_the_best: bool) -> list[dict[int, float]]:
    """A link that loses is taken only for want of another, so only a mention's best one can be."""
    shortlists = []
    for _, candidates in gains.by_anaphor():
        gaining = [] if only_the_best else [each for each in candidates if each[1] > 0]
        best = sorted(candidates, key=lambda each: -each[1])[:1]  # a tie goes to the closer
        shortlists.append(dict(gaining or best))
    return shortlists


def _by_pipeline(
    start: int, as_anaphor: Sequence[float], as_link: Sequence[dict[int, float]]
) -> Iterator[Step]:
    for j in range(start, len(as_anaphor)):
        i, gain = max(as_link[j].items(), key=lambda each: each[1], default=(0, 0))
        if as_anaphor[j] > 0 and gain > 0:
            yield from (_step(j, as_anaphor[j]), _step((i, j), gain))


def _step(variable: int | tuple[int, int], gain: float) -> Step:
    if isinstance(variable, int):
        return Step("anaphoric", (variable,), gain)
    return Step("link", variable, gain)


def _clustering(scores: PairScores, steps: list[Step], approximate: bool = False) -> Clustering:
    links = [(step.mentions[0], step.mentions[1]) for step in steps if step.action == "link"]
    clusters = transitive_closure(range(scores.size), links)
    reason = "in the most probable consistent choice of anaphors and links"
    return Clustering.from_clusters(scores, clusters, reason, steps, approximate)
