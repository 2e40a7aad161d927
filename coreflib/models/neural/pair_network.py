"""The networks with which `neural-ranker` scores a pair of phrases. This module needs PyTorch."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

from coreflib.arrays import Array
from coreflib.features import Pairs
from coreflib.models.neural.boundaries import BoundaryNetwork
from coreflib.models.neural.encoding import Encoding
from coreflib.models.neural.layers import (
    Dropout,
    Mixture,
    Standardise,
    attention_inputs,
    marginal_loss,
    scorer,
)

_PHRASE = 48  # numbers for a phrase; with many more, the network learns its corpus by heart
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
        evidence, batch, labels = example
        ranking, alone = self(evidence, batch).T
        is_right = self.standardise.tensor(labels[batch])
        sizes = np.unique(evidence.anaphors[batch], return_counts=True)[1]
        is_there = self.standardise.tensor(np.arange(sizes.max()) < sizes[:, None])
        scores = ranking.new_full(is_there.shape, -torch.inf).masked_scatter(is_there, ranking)
        ranking_loss = marginal_loss(scores, is_there.masked_scatter(is_there, is_right))
        pair_loss = binary_cross_entropy_with_logits(alone, is_right.float(), reduction="sum")
        return (ranking_loss + _PAIR_LOSS * pair_loss) / _BATCH


class Panel(nn.Module):
    """Several pair networks, whose scores are averaged, and the network for boundaries."""

    def __init__(self, depths: int, width: int, heads: int, features: int, count: int) -> None:
        super().__init__()
        self.judges = nn.ModuleList(
            PairNetwork(depths, width, heads, features) for _ in range(count)
        )
        self.boundaries = BoundaryNetwork(depths, width, heads)

    def judge(self, evidence: Evidence) -> tuple[Array, Array]:
        """Each pair's odds against "no antecedent", and its probability on its own."""
        with torch.no_grad():
            scores = [
                torch.cat([each(evidence, b) for b in evidence.batches()]) for each in self.judges
            ]
        ranking, alone = torch.stack(scores).mean(dim=0).cpu().double().T
        return ranking.exp().numpy(), alone.sigmoid().numpy()
