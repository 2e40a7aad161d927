"""Choosing one of many candidates by matches between two: who meets whom, and who wins in the end.

Candidates are numbered from the closest, and `beats[a][b]` says whether a wins against b. Here 0
beats 1, which beats 2, which beats 0, so the way the matches are arranged decides.

>>> beats = [[0, 1, 0], [0, 0, 1], [1, 0, 0]]
>>> elimination(beats).winner, round_robin(beats).winner
(2, 0)
"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from coreflib.arrays import Array
from coreflib.errors import CoreflibError
from coreflib.learning.ranking import closest_right

Beats = Sequence[Sequence[int]]


class Outcome(NamedTuple):
    """The overall winner, and the matches that were played, each as (winner, loser)."""

    winner: int
    matches: list[tuple[int, int]]


def elimination(beats: Beats) -> Outcome:
    """The two closest meet, and each match's winner meets the next candidate back."""
    champion, matches = 0, []
    for challenger in _candidates(beats)[1:]:
        matches.append(_match(beats, champion, challenger))
        champion = matches[-1][0]
    return Outcome(champion, matches)


def round_robin(beats: Beats) -> Outcome:
    """Every candidate meets every other, and the most wins decide. A tie goes to the closer."""
    matches = [_match(beats, a, b) for a, b in combinations(_candidates(beats), 2)]
    wins = Counter(winner for winner, _ in matches)
    return Outcome(max(_candidates(beats), key=lambda each: wins[each]), matches)


def training_matches(anaphors: Array, is_right: Array) -> tuple[Array, Array]:
    """Each anaphor's closest right row against each of its wrong rows, as (farther, closer).

    An anaphor's rows stand together, in the order of the text. The anaphors must be ascending.
    """
    right = closest_right(anaphors, is_right)
    wrong = np.flatnonzero(~is_right & np.isin(anaphors, anaphors[right]))
    rivals = right[np.searchsorted(anaphors[right], anaphors[wrong])]
    return np.minimum(rivals, wrong), np.maximum(rivals, wrong)


def twin_rows(rows: Array, farther: Array, closer: Array) -> Array:
    """A row for each match: both candidates' features, and how many places apart they stand."""
    return np.column_stack([rows[farther], rows[closer], (closer - farther).astype(rows.dtype)])


def _match(beats: Beats, closer: int, farther: int) -> tuple[int, int]:
    return (closer, farther) if beats[closer][farther] else (farther, closer)


def _candidates(beats: Beats) -> range:
    if not len(beats) or any(len(row) != len(beats) for row in beats):
        raise CoreflibError("`beats` needs a row and a column for each of one or more candidates.")
    return range(len(beats))
