"""The networks of `neural-ranker`: one scores a pair of mentions, and one redraws their boundaries.

This module needs PyTorch.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

from coreflib.document import Document, Mention
from coreflib.features import Pairs
from coreflib.language import NounPhrase
from coreflib.language.dependencies import Dependencies
from coreflib.learning.arrays import Array
from coreflib.mentions import candidate_spans
from coreflib.models.neural.encoder import Encoding
from coreflib.models.neural.layers import (
    BUCKETS,
    Dropout,
    Mixture,
    Standardise,
    attention_inputs,
    bucket,
    marginal_loss,
    scorer,
)

_PHRASE = 48  # numbers for a mention; with many more, the network learns its corpus by heart
_HIDDEN = 128
_BATCH = 48  # anaphors
_PAIR_LOSS = 0.3  # its weight beside the ranking loss


class Evidence(NamedTuple):
    """All that a network sees of a document's pairs, which are sorted by their anaphor."""

    vectors: Array  # for each phrase: those of its head, and the mean of its words'
    antecedents: Array
    anaphors: Array
    features: Array  # yes-or-no inputs, eight to a byte
    attention: Array  # between the two heads, in both directions

    @classmethod
    def of(cls, pairs: Pairs, features: Array, encoding: Encoding) -> Self:
        """The evidence for pairs with these features, in a document with this encoding."""
        words, heads = encoding.vectors, np.array([phrase.head for phrase in pairs.phrases])
        means = [words[p.mention.positions].mean(axis=0, dtype=np.float32) for p in pairs.phrases]
        vectors = np.stack([words[heads], np.array(means, dtype=words.dtype)], axis=1)
        attention = encoding.mutual_attention(heads[pairs.anaphors], heads[pairs.antecedents])
        return cls(vectors, pairs.antecedents, pairs.anaphors, features, attention)

    def batches(self) -> Iterator[slice]:
        """Runs of pairs that keep each anaphor's candidates together."""
        starts = np.flatnonzero(np.diff(self.anaphors, prepend=-1))
        bounds = [part[0] for part in np.array_split(starts, -(-len(starts) // _BATCH))]
        return (slice(*each) for each in pairwise([*bounds, len(self.anaphors)]))


class PairNetwork(nn.Module):
    """A pair gets two scores: one against the anaphor's other candidates, and one on its own."""

    def __init__(self, depths: int, width: int, heads: int, features: int) -> None:
        super().__init__()
        self.standardise = Standardise(depths, width)
        self.head, self.whole = (Mixture(depths, width, _PHRASE // 2, dropout=0.6) for _ in "12")
        self.dropout = Dropout(0.3)
        self.features = nn.Linear(features, _HIDDEN)
        self.attention = nn.Sequential(Dropout(0.1), nn.Linear(2 * heads, _HIDDEN))
        self.cosines = nn.Linear(2 * depths, _HIDDEN)
        self.embeddings = nn.Linear(3 * _PHRASE, _HIDDEN)
        self.output = scorer(_HIDDEN, dropout=0.3, outputs=2)

    def forward(self, evidence: Evidence, batch: slice) -> Tensor:
        tensor = self.standardise.tensor
        ends = np.concatenate([evidence.antecedents[batch], evidence.anaphors[batch]])
        used, places = np.unique(ends, return_inverse=True)
        earlier, later = tensor(places).chunk(2)
        encoded = self.standardise(tensor(evidence.vectors[used]))
        unit = normalize(encoded.flatten(1, 2), dim=2)
        small = torch.cat([self.head(encoded[:, 0]), self.whole(encoded[:, 1])], dim=1)
        small = self.dropout(0.3 * small)  # the factors say how much each input counts at first
        one, other = small.index_select(0, earlier), small.index_select(0, later)
        features = np.unpackbits(evidence.features[batch], axis=1, count=self.features.in_features)
        hidden = (
            self.features(tensor(features).float())
            + self.attention(attention_inputs(tensor(evidence.attention[batch])))
            + self.cosines(8 * torch.einsum("idw,jdw->ijd", unit, unit)[earlier, later])
            + self.embeddings(torch.cat([one, other, one * other], dim=1))
        )
        return self.output(hidden) - 3  # most candidates are wrong

    def loss(self, example: tuple[Evidence, slice, Array]) -> Tensor:
        """For a batch, given whether each of its document's pairs corefers."""
        evidence, batch, y = example
        ranking, alone = self(evidence, batch).T
        is_right = self.standardise.tensor(y[batch])
        sizes = np.unique(evidence.anaphors[batch], return_counts=True)[1]
        is_there = self.standardise.tensor(np.arange(sizes.max()) < sizes[:, None])
        scores = ranking.new_full(is_there.shape, -torch.inf).masked_scatter(is_there, ranking)
        ranking_loss = marginal_loss(scores, is_there.masked_scatter(is_there, is_right))
        pair_loss = binary_cross_entropy_with_logits(alone, is_right.float(), reduction="sum")
        return (ranking_loss + _PAIR_LOSS * pair_loss) / _BATCH


class Ensemble(nn.Module):
    """Several pair networks, whose scores are averaged, and the network for boundaries."""

    def __init__(self, depths: int, width: int, heads: int, features: int, count: int) -> None:
        super().__init__()
        self.judges = nn.ModuleList(  # the members, under the name that saved files give them
            PairNetwork(depths, width, heads, features) for _ in range(count)
        )
        self.boundaries = BoundaryNetwork(depths, width, heads)

    def scores(self, evidence: Evidence) -> tuple[Array, Array]:
        """Each pair's odds against the dummy antecedent, and its probability on its own."""
        with torch.no_grad():
            scores = [
                torch.cat([each(evidence, b) for b in evidence.batches()]) for each in self.judges
            ]
        ranking, alone = torch.stack(scores).mean(dim=0).cpu().double().T
        return ranking.exp().numpy(), alone.sigmoid().numpy()


# Redrawing a mention around its head, where a wrong parse has given it too many words or too few

_BEFORE, _AFTER = 12, 40  # how many words from its head a mention may reach
_SIZE, _FACTS = 128, 9
_BOUNDARIES_BATCH = 100  # mentions


class Surroundings(NamedTuple):
    """A stretch of text with some phrases, and a row for each phrase with each word near it."""

    vectors: Array  # for each word
    heads: Array  # for each phrase
    phrases: Array
    words: Array
    facts: Array  # what the parser thinks of the word as a boundary
    attention: Array  # between the head and the word, and between the head and the next word


class BoundaryNetwork(nn.Module):
    """It scores each word near the head as a start and an end. Present edges get a head start."""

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

    for start in range(0, len(phrases), _BOUNDARIES_BATCH):
        batch = phrases[start : start + _BOUNDARIES_BATCH]
        table = np.array([row for each in enumerate(batch) for row in rows(*each)])
        owners, words, heads = table[:, 0], table[:, 1], np.array([p.head for p in batch])
        following = np.minimum(words + 1, len(document.tokens) - 1)
        attention = np.hstack(
            [encoding.mutual_attention(heads[owners], w) for w in (words, following)]
        )
        first, facts = words.min(), table[:, 2:].astype(np.uint8)
        vectors = encoding.vectors[first : words.max() + 1].copy()
        yield Surroundings(vectors, heads - first, owners, words - first, facts, attention)
