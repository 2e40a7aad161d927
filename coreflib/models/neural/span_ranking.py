"""The network of `e2e`, which prunes the spans of a passage and ranks each one's antecedents.

This module needs PyTorch.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, normalize, one_hot

from coreflib.arrays import numbered
from coreflib.document import Document, Mention
from coreflib.models.neural.antecedents import AntecedentScorer
from coreflib.models.neural.encoding import Encoding
from coreflib.models.neural.layers import (
    BUCKETS,
    Standardise,
    attention_inputs,
    bucket,
    marginal_loss,
)
from coreflib.models.neural.pretrained import device
from coreflib.models.neural.spans import SPAN_SIZE, Spans, SpanScorer

_MENTION_LOSS = 0.5  # its weight beside the marginal loss


class Passage(NamedTuple):
    """What the network gets: some words of an encoded document, and the spans to consider."""

    encoding: Encoding
    words: range
    keep: int | None  # how many spans survive pruning, if not all
    beam: int  # how many candidates each of them gets
    speakers: Tensor  # a number for each word
    firsts: Tensor  # counted from the start of the passage
    lasts: Tensor
    strings: Tensor  # spans with the same words have the same number

    @classmethod
    def of(
        cls,
        text: Document,
        encoding: Encoding,
        words: range,
        spans: Sequence[Mention],
        keep: int | None,
        beam: int,
    ) -> Self:
        """The passage that has these words of a text."""
        lower = tuple(word.lower() for word in text.words[words.start : words.stop])
        firsts = [span.start - words.start for span in spans]
        lasts = [min(span.end, words.stop) - 1 - words.start for span in spans]
        speakers, _ = numbered(text.sentences[text.sentence_of(at)].speaker for at in words)
        strings, _ = numbered(lower[a : b + 1] for a, b in zip(firsts, lasts, strict=True))
        columns = (
            torch.tensor(each, device=device()) for each in (speakers, firsts, lasts, strings)
        )
        return cls(encoding, words, keep, beam, *columns)


class Ranking(NamedTuple):
    """Row i of `candidates` has those of the i-th kept span, as indices among the kept spans."""

    spans: Spans
    candidates: Tensor
    scores: Tensor


class SpanRanker(nn.Module):
    """Mention scores prune the spans, coarse scores prune the pairs, and fine scores decide."""

    def __init__(
        self, depths: int, width: int, heads: int, refinement: str | None, clues: bool
    ) -> None:
        super().__init__()
        self.clues = clues
        self.standardise = Standardise(depths, width)
        self.spans = SpanScorer(depths, width)
        likenesses = depths + 1 if clues else 0
        facts = BUCKETS + 1 + likenesses + (2 * heads if clues else 0)
        self.pairs = AntecedentScorer(SPAN_SIZE, likenesses, facts, refinement)

    def forward(self, passage: Passage) -> Ranking:
        """Rank the antecedents of a passage's likely mentions."""
        words = passage.encoding.vectors[passage.words.start : passage.words.stop]
        words = self.standardise(self.standardise.tensor(words))
        # 1. Score every span as a mention, and keep the best.
        spans = self.spans(words, passage.firsts, passage.lasts, passage.keep)
        vectors, likeness = self.pairs.shrink(spans.vectors), self._likeness(passage, words, spans)
        # 2. Score every pair of those cheaply, and keep each span's best candidates.
        all_pairs = self.pairs.coarse(vectors, spans.all_scores[spans.kept], likeness)
        coarse, candidates = all_pairs.topk(min(passage.beam, len(vectors)), dim=1)
        # 3. Score the candidates with care.
        facts = self._facts(passage, spans, candidates, likeness)
        scores = coarse + self.pairs.fine(vectors, candidates, facts)
        # 4. Perhaps let each span take in its likely chain, and score them again.
        if self.pairs.refinement:
            vectors = self.pairs.refined(vectors, candidates, scores)
            scores = coarse + self.pairs.fine(vectors, candidates, facts)
        return Ranking(spans, candidates, scores)

    def loss(self, example: tuple[Passage, Tensor]) -> Tensor:
        """The loss for each word of a passage, given the number of each span's chain, or -1."""
        passage, chains = example
        spans, candidates, scores = self(passage)
        own = chains[spans.kept, None]
        is_right = (own[candidates, 0] == own) & (own >= 0)
        is_mention = (chains >= 0).float()
        detection = binary_cross_entropy_with_logits(spans.all_scores, is_mention, reduction="sum")
        return (marginal_loss(scores, is_right) + _MENTION_LOSS * detection) / len(passage.words)

    def _likeness(self, passage: Passage, words: Tensor, spans: Spans) -> Tensor:
        """For every pair: the cosine of its heads at each depth, and whether its words match."""
        if not self.clues:
            return words.new_zeros(len(spans.kept), len(spans.kept), 0)
        heads, strings = normalize(words[spans.heads], dim=2), passage.strings[spans.kept]
        cosines = torch.einsum("idw,jdw->ijd", heads, heads)
        return 3 * torch.cat([cosines, (strings[:, None] == strings)[..., None]], dim=2)

    def _facts(
        self, passage: Passage, spans: Spans, candidates: Tensor, likeness: Tensor
    ) -> Tensor:
        """For each candidate: its distance, whether the speaker is the same, and any clues."""
        own = torch.arange(len(candidates), device=candidates.device)[:, None]
        speakers = passage.speakers[spans.heads]
        is_same_speaker = (speakers[own] == speakers[candidates])[..., None]
        facts = [
            one_hot(bucket(own - candidates), BUCKETS),
            is_same_speaker,
            likeness[own, candidates],
        ]
        if self.clues:
            heads = passage.words.start + spans.heads.cpu().numpy()
            pairs = np.repeat(heads, candidates.shape[1]), heads[candidates.cpu().numpy().ravel()]
            attention = self.standardise.tensor(passage.encoding.mutual_attention(*pairs))
            facts.append(attention_inputs(attention).view(*candidates.shape, -1))
        return torch.cat(facts, dim=2)
