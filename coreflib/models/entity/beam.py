"""Beam search from left to right, and learning from its errors (Daumé & Marcu 2005, ICML)."""

from typing import Any

import numpy as np

from coreflib.arrays import Array
from coreflib.models.entity.moves import UNUSED, Moves, SearchSpace
from coreflib.models.entity.online import AveragedWeights

LAG = 30  # a choice is final this many phrases later, so that a step takes constant time


class Beam:
    """The best few paths, best first. Each has a row of labels, a score and a trail of moves."""

    def __init__(self, size: int, width: int) -> None:
        self._labels = np.zeros((width, size), dtype=np.intp)  # spare rows repeat the others
        self.scores = np.zeros(1)
        self.trails: list[Any] = [None]  # (the trail before, the last move's places)

    @property
    def labels(self) -> Array:
        """A row for each path."""
        return self._labels[: len(self.scores)]

    def best_moves(self, at: int, moves: Moves, totals: Array) -> Array:
        """The moves that stay in the beam."""
        kept = np.argsort(-totals, kind="stable")[: len(self._labels)]
        if at < LAG:
            return kept
        settled = self._labels[moves.paths[kept], at - LAG]
        return kept[settled == settled[0]]

    def advance(self, at: int, moves: Moves, totals: Array, kept: Array) -> None:
        """Replace the paths by those that the kept moves make."""
        rows, recent = kept[np.arange(len(self._labels)) % len(kept)], slice(max(0, at - LAG), at)
        self._labels[:, recent] = self._labels[moves.paths[rows], recent]
        self._labels[:, at] = moves.labels[rows]
        self.trails, self.scores = self.extended(moves, kept), totals[kept]

    def extended(self, moves: Moves, chosen: Array) -> list[Any]:
        """The trails that some moves would leave."""
        return [(self.trails[moves.paths[k]], moves.places[k].copy()) for k in chosen.tolist()]


def beam_search(space: SearchSpace, weights: Array, width: int) -> Array:
    """The labels of the best path that the beam finds."""
    beam = Beam(space.candidates.size, width)
    for at in range(space.candidates.size):
        moves = space.moves(at, beam.labels)
        totals = beam.scores[moves.paths] + weights[moves.places].sum(axis=1)
        beam.advance(at, moves, totals, beam.best_moves(at, moves, totals))
        beam.trails = [None] * len(beam.scores)  # only learning looks back
    return beam.labels[0]


def learn_by_search(space: SearchSpace, right: Array, weights: AveragedWeights, width: int) -> int:
    """Search, and update whenever the right path drops out. Return the number of updates."""
    beam, right_path, updates = Beam(len(right), width), 0, 0
    for at, label in enumerate(right):
        moves = space.moves(at, beam.labels)
        totals = beam.scores[moves.paths] + weights.current[moves.places].sum(axis=1)
        kept = beam.best_moves(at, moves, totals)
        right_move = np.flatnonzero((moves.paths == right_path) & (moves.labels == label))
        in_time = kept[:1] if at == len(right) - 1 else kept  # in the end, it has to be the best
        if right_move in in_time:
            right_path = int(np.flatnonzero(kept == right_move)[0])
            beam.advance(at, moves, totals, kept)
        else:
            _update(weights, beam.extended(moves, right_move), beam.extended(moves, in_time))
            beam.advance(at, moves, totals, right_move)
            beam.trails, right_path, updates = [None], 0, updates + 1
        weights.tick()
    return updates


def _update(weights: AveragedWeights, right: list[Any], wrong: list[Any]) -> None:
    """The perceptron's step: add the right path's features, and subtract the beam's mean."""
    places, changes = [], []
    for trails, sign in ((right, 1), (wrong, -1)):
        for trail in trails:
            while trail:
                trail, used = trail
                places.append(used)
                changes.append(sign / len(trails))
    distinct, inverse = np.unique(np.concatenate(places), return_inverse=True)
    change = np.bincount(inverse, np.repeat(changes, len(places[0])))
    weights.add(change * (distinct != UNUSED), distinct)
