"""What a search can do with each phrase: join a cluster, start one, or pass the phrase over.

A move is described by the places of its weights in one long array, so its score is their sum.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from coreflib.arrays import Array
from coreflib.features.pairs import index_pairs
from coreflib.language import NounPhrase
from coreflib.language.noun_phrases import KINDS
from coreflib.learning.bins import MOST_BINS
from coreflib.mentions.clues import Clues
from coreflib.models.entity.candidates import NO_MENTION, CandidateClusters, Options
from coreflib.spans import cross

UNUSED = 0  # the place that pads a short list of places; its weight stays 0
_CLUE_PLACES = 2**15
_FIRST_START = 1
_FIRST_PASS = _FIRST_START + len(KINDS)
_FIRST_CLUE = _FIRST_PASS + len(KINDS)  # clues have one block for joining, and one for starting
_FIRST_BIN = _FIRST_CLUE + 2 * _CLUE_PLACES


class Moves(NamedTuple):
    """Move k extends the path `paths[k]` by giving the phrase `labels[k]`."""

    paths: Array
    labels: Array
    places: Array


@dataclass(frozen=True, eq=False, repr=False)
class SearchSpace:
    """One document's moves. The candidates' values must be the numbers of their bins."""

    candidates: CandidateClusters
    clues: Array  # for each phrase, the places of what speaks for its being a mention
    rivals: Sequence[Sequence[int]] | None  # if None, no phrase can be passed over

    @classmethod
    def of(cls, candidates: CandidateClusters, detect: bool) -> Self:
        """The space with or without the choice of mentions."""
        if not (detect and candidates.size):
            return cls(candidates, np.empty((candidates.size, 0), dtype=int), None)
        phrases = candidates.pairs.phrases
        clues = Clues.of(candidates.pairs.document)
        return cls(candidates, _clues(clues, phrases), rivals(phrases))

    def moves(self, at: int, labels: Array) -> Moves:
        """Every move of every path, given a row of labels for each. Of equals, the first wins."""
        options, paths = self.candidates.for_phrase(at, labels), np.arange(len(labels))
        joins, here = self.joining(options)[::-1], np.full_like(paths, at)
        starts = self.starting(here, joins.shape[1])
        passes = np.full_like(starts, UNUSED)
        passes[:, 0] = _FIRST_PASS + self.candidates.kinds[at]
        joined = labels[options.paths, options.closest][::-1]
        found = Moves(
            np.concatenate([paths, options.paths[::-1], paths]),
            np.concatenate([here, joined, np.full_like(paths, NO_MENTION)]),
            np.vstack([starts, joins, passes]),
        )
        if self.rivals is None:
            allowed = found.labels != NO_MENTION
        else:
            is_free = (labels[:, self.rivals[at]] == NO_MENTION).all(axis=1)
            allowed = is_free[found.paths] | (found.labels == NO_MENTION)
        return Moves(*(column[allowed] for column in found))

    def joining(self, options: Options) -> Array:
        """For each option, the places of its weights. Each kind of phrase has its own."""
        width, kinds = options.rows.shape[1], self.candidates.kinds[options.anaphors, None]
        columns = kinds * width + np.arange(width)
        bins = _FIRST_BIN + columns * MOST_BINS + options.rows.astype(int)
        return np.hstack([bins, self.clues[options.anaphors]])

    def starting(self, phrases: Array, width: int) -> Array:
        """For each of some phrases, the places of the weights for starting a cluster."""
        places = np.full((len(phrases), width), UNUSED)
        places[:, 0] = _FIRST_START + self.candidates.kinds[phrases]
        places[:, 1 : 1 + self.clues.shape[1]] = _CLUE_PLACES + self.clues[phrases]
        return places

    def right_labels(self, entities: Sequence[object]) -> Array:
        """The path that comes closest to the key. A chain that is out of reach starts again."""
        labels, pairs = np.arange(len(entities)), self.candidates.pairs
        earlier: list[list[int]] = [[] for _ in entities]
        for i, j in index_pairs(pairs):
            if entities[j] is not None and entities[i] == entities[j]:
                earlier[j].append(i)
        for at, entity in enumerate(entities):
            if self.rivals and (entity is None or (labels[self.rivals[at]] != NO_MENTION).any()):
                labels[at] = NO_MENTION
            elif mentions := [i for i in earlier[at] if labels[i] != NO_MENTION]:
                labels[at] = labels[mentions[-1]]
        return labels


def weight_count(width: int) -> int:
    """How many weights there are, for options with this many columns."""
    return _FIRST_BIN + len(KINDS) * width * MOST_BINS


def rivals(phrases: Sequence[NounPhrase]) -> list[list[int]]:
    """For each span, the earlier ones that exclude it: they cross it, or are its other drawings."""
    found, still_open = [], list[tuple[int, NounPhrase]]()
    for at, phrase in enumerate(phrases):
        still_open = [(i, p) for i, p in still_open if p.mention.end > phrase.mention.start]
        found.append([i for i, other in still_open if _excludes(other, phrase)])
        still_open.append((at, phrase))
    return found


def _excludes(earlier: NounPhrase, later: NounPhrase) -> bool:
    is_redrawn = (earlier.head, earlier.is_coordination) == (later.head, later.is_coordination)
    return is_redrawn or cross(earlier.mention, later.mention)


def _clues(clues: Clues, phrases: Sequence[NounPhrase]) -> Array:
    """The learned detector's clues, hashed to places. A span that it never considers has none."""
    if not clues.phrases:
        return np.empty((len(phrases), 0), dtype=int)
    words = [
        [zlib.crc32(f"{k} {word}".encode(errors="replace")) for k, word in enumerate(row)]
        for row in clues.words
    ]
    numbers = np.where(clues.numbers < 8, clues.numbers, 5 + np.log2(np.maximum(clues.numbers, 1)))
    numbered = 32 * np.arange(numbers.shape[1]) + numbers.astype(int)
    places = _FIRST_CLUE + np.hstack([words, numbered]) % _CLUE_PLACES
    row_of = {phrase.mention: row for row, phrase in enumerate(clues.phrases)}
    places = np.vstack([places, np.full_like(places[0], _FIRST_CLUE)])
    return places[[row_of.get(phrase.mention, -1) for phrase in phrases]]
