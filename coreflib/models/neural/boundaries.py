"""Redrawing a phrase around its head, where a wrong parse has given it too many words or too few.

For each word near the head, a small network says how likely the phrase is to start or to end there.
This module needs PyTorch.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from coreflib.arrays import Array
from coreflib.document import Document, Mention
from coreflib.language import NounPhrase
from coreflib.language.dependencies import Dependencies
from coreflib.mentions.spans import candidate_spans
from coreflib.models.neural.encoding import Encoding
from coreflib.models.neural.layers import (
    BUCKETS,
    Mixture,
    Standardise,
    attention_inputs,
    bucket,
    scorer,
)

_BEFORE, _AFTER = 12, 40  # how many words from its head a phrase may reach
_SIZE, _FACTS = 128, 9
_BATCH = 100  # phrases


class Surroundings(NamedTuple):
    """A stretch of text with some phrases, and a row for each phrase with each word near it."""

    vectors: Array  # for each word
    heads: Array  # for each phrase
    phrases: Array
    words: Array
    facts: Array  # what the parser thinks of the word as a boundary
    attention: Array  # between the head and the word, and between the head and the next word


class BoundaryNetwork(nn.Module):
    """It scores each word as a start and as an end. The phrase's present edges get a head start."""

    def __init__(self, depths: int, width: int, heads: int) -> None:
        super().__init__()
        self.standardise = Standardise(depths, width)
        self.mixture = Mixture(depths, width, _SIZE, dropout=0.3)
        self.as_edge = nn.Conv1d(_SIZE, _SIZE, kernel_size=3, padding=1)
        self.as_head = nn.Linear(_SIZE, _SIZE)
        self.as_pair = nn.Linear(_FACTS + BUCKETS + 4 * heads, _SIZE)
        self.output = scorer(_SIZE, dropout=0.2, outputs=2)

    def forward(self, near: Surroundings) -> tuple[Tensor, Tensor]:
        """A row for each phrase: the scores for each number of words before and after its head."""
        vectors, heads, phrases, words, facts, attention = map(self.standardise.tensor, near)
        vectors, offsets = self.mixture(self.standardise(vectors)), words - heads[phrases]
        distances = nn.functional.one_hot(bucket(offsets.abs()), BUCKETS)
        hidden = (
            self.as_pair(torch.cat([3 * facts, 3 * distances, attention_inputs(attention)], dim=1))
            + self.as_edge(vectors.T).T.index_select(0, words)
            + self.as_head(vectors[heads]).index_select(0, phrases)
        )
        scores = hidden.new_full((len(heads), _BEFORE + 1 + _AFTER, 2), -torch.inf)
        scores[phrases, _BEFORE + offsets] = self.output(hidden) + 3 * facts[:, :2]
        return scores[:, : _BEFORE + 1, 0].flip(1), scores[:, _BEFORE:, 1]

    def loss(self, example: tuple[Surroundings, Array]) -> Tensor:
        """For some phrases, and how many words each should have before and after its head."""
        near, reaches = example
        sides = zip(self(near), self.standardise.tensor(reaches).T, strict=True)
        return torch.stack([nn.functional.cross_entropy(*side) for side in sides]).sum()

    @staticmethod
    def examples(
        document: Document, right: Mapping[NounPhrase, Mention | None], encoding: Encoding
    ) -> Iterator[tuple[Surroundings, Array]]:
        """What `loss` takes, given each phrase's right span. One out of reach teaches nothing."""
        reaches = {
            phrase: (phrase.head - span.start, span.end - 1 - phrase.head)
            for phrase, span in right.items()
            if span and {span.start, span.end - 1} <= set(_reach(document, phrase))
        }
        answers = iter(reaches.values())
        for near in _surroundings(document, list(reaches), encoding):
            yield near, np.array(list(islice(answers, len(near.heads))))

    def redraw(
        self, document: Document, phrases: Sequence[NounPhrase], encoding: Encoding
    ) -> list[Mention]:
        """The best span for each phrase."""
        with torch.no_grad():
            scores = [self(near) for near in _surroundings(document, phrases, encoding)]
        before, after = (
            torch.cat(side).argmax(dim=1).tolist() for side in zip(*scores, strict=True)
        )
        return [
            Mention(p.head - b, p.head + a + 1)
            for p, b, a in zip(phrases, before, after, strict=True)
        ]


def _reach(document: Document, phrase: NounPhrase) -> range:
    sentence = document.sentences[phrase.sentence]
    return range(
        max(sentence.start, phrase.head - _BEFORE), min(sentence.end, phrase.head + _AFTER + 1)
    )


def _surroundings(
    document: Document, phrases: Sequence[NounPhrase], encoding: Encoding
) -> Iterator[Surroundings]:
    syntax, rivals = Dependencies(document), defaultdict(list)
    for span in candidate_spans(document):
        rivals[syntax.head(span)].append(span)

    def rows(index: int, phrase: NounPhrase) -> Iterator[tuple[int, ...]]:
        own, reach = phrase.mention, _reach(document, phrase)
        starts, ends = {s.start for s in rivals[phrase.head]}, {s.end for s in rivals[phrase.head]}
        below = set(syntax.descendants(phrase.head))
        for at in reach:
            edges = at == own.start, at + 1 == own.end, at in starts, at + 1 in ends
            place = own.start <= at < own.end, at in below, at < phrase.head, at + 1 == reach.stop
            yield index, at, *edges, *place, phrase.is_coordination

    for start in range(0, len(phrases), _BATCH):
        batch = phrases[start : start + _BATCH]
        table = np.array([row for each in enumerate(batch) for row in rows(*each)])
        owners, words, heads = table[:, 0], table[:, 1], np.array([p.head for p in batch])
        following = np.minimum(words + 1, len(document.tokens) - 1)
        attention = np.hstack(
            [encoding.mutual_attention(heads[owners], w) for w in (words, following)]
        )
        first, facts = words.min(), table[:, 2:].astype(np.uint8)
        vectors = encoding.vectors[first : words.max() + 1].copy()
        yield Surroundings(vectors, heads - first, owners, words - first, facts, attention)
