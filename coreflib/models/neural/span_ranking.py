"""The network of `e2e`, which prunes the spans of a passage and ranks each one's antecedents.

`SpanRanker.forward` is the whole of it. This module needs PyTorch.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, embedding, normalize, one_hot

from coreflib.document import Document, Mention
from coreflib.learning.arrays import numbered
from coreflib.models.neural.e2e import LONGEST, prune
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
    with_dummy,
)
from coreflib.models.neural.pretrained import device

_WORD, _WIDTH, _HIDDEN = 256, 20, 96
_SIZE, _ANTECEDENTS_HIDDEN = 192, 128
SPAN_SIZE = 3 * _WORD + _WIDTH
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


class Spans(NamedTuple):
    """How much every span looks like a mention, and more about those that are kept."""

    all_scores: Tensor
    kept: Tensor  # their indices, in text order
    vectors: Tensor
    heads: Tensor  # the word in each that gets the most attention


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


# The first half: a vector and a score for every span, and pruning to the likely ones


class SpanScorer(nn.Module):
    """A span's vector joins its first word, its last word, a weighted mean, and its width.

    The weights of the mean are *head attention*, which learns to favour the word that matters.
    """

    def __init__(self, depths: int, width: int) -> None:
        super().__init__()
        self.mixture = Mixture(depths, width, _WORD, dropout=0.3)
        self.lstm = nn.LSTM(_WORD, _WORD // 2, bidirectional=True)
        self.dropout = Dropout(0.3)
        self.headedness = nn.Linear(_WORD, 1)
        self.widths = nn.Embedding(LONGEST, _WIDTH)
        self.word_parts = nn.Linear(_WORD, 3 * _HIDDEN)
        self.width_part = nn.Linear(_WIDTH, _HIDDEN)
        self.output = nn.Linear(_HIDDEN, 1)
        nn.init.constant_(self.output.bias, -4)  # hardly any span is a mention

    def forward(self, encoded: Tensor, firsts: Tensor, lasts: Tensor, keep: int | None) -> Spans:
        words = self.mixture(encoded)
        words = self.dropout(words + self.lstm(self.dropout(words))[0])
        attention, extra = self.head_attention(words), (lasts - firsts).clamp(max=LONGEST - 1)
        scores = self._mention_scores(words, attention, firsts, lasts, extra)

        kept = torch.arange(len(scores), device=words.device)
        if keep is not None:
            kept = kept[prune(firsts.tolist(), lasts.tolist(), scores.tolist(), keep)]
        firsts, lasts, extra = firsts[kept], lasts[kept], extra[kept]
        weights = attention[firsts, extra]
        places = firsts[:, None] + torch.arange(LONGEST, device=words.device)
        spread_out = words.new_zeros(len(kept), len(words) + LONGEST).scatter(1, places, weights)
        means = spread_out[:, : len(words)] @ words
        vectors = torch.cat([words[firsts], words[lasts], means, self.widths(extra)], dim=1)
        return Spans(scores, kept, vectors, firsts + weights.argmax(dim=1))

    def head_attention(self, words: Tensor) -> Tensor:
        """At [i, k], a softmax over the words of the span that has word i and k more."""
        is_inside = torch.ones(LONGEST, LONGEST, dtype=torch.bool, device=words.device).tril()
        logits = _following(self.headedness(words)).transpose(1, 2)
        return torch.where(is_inside, logits, -torch.inf).softmax(dim=2)

    def _mention_scores(
        self, words: Tensor, attention: Tensor, firsts: Tensor, lasts: Tensor, extra: Tensor
    ) -> Tensor:
        """A feed-forward network on every span's vector, without building those vectors.

        A linear layer on joined vectors is a sum of one on each part, so each word needs it once.
        """
        as_first, as_last, as_head = self.word_parts(words).chunk(3, dim=1)
        means = (attention @ _following(as_head)).flatten(0, 1)
        hidden = as_first.index_select(0, firsts) + as_last.index_select(0, lasts)
        hidden += means.index_select(0, firsts * LONGEST + extra)
        hidden += self.width_part(self.widths.weight).index_select(0, extra)
        return self.output(hidden.relu())[:, 0]


def _following(values: Tensor) -> Tensor:
    """At [i, k], the row for word i + k."""
    padded = nn.functional.pad(values, (0, 0, 0, LONGEST - 1))
    return padded.unfold(0, LONGEST, 1).transpose(1, 2)


# The second half: scoring the antecedents of the kept spans, from coarse to fine


class AntecedentScorer(nn.Module):
    """A pair's score is the two mention scores, plus a coarse score, plus a fine one.

    Beside the spans' vectors, the coarse score gets a few measures of `likeness` for every pair,
    and the fine score gets many `facts` about the pairs that are left.
    """

    def __init__(self, span_size: int, likenesses: int, facts: int, refinement: str | None) -> None:
        super().__init__()
        self.refinement = refinement
        self.shrink = nn.Sequential(nn.Linear(span_size, _SIZE), Dropout(0.2))
        self.bilinear = nn.Linear(_SIZE, _SIZE, bias=False)
        self.by_distance = nn.Parameter(-torch.arange(BUCKETS) / 3)
        self.by_likeness = nn.Parameter(torch.ones(likenesses))
        self.as_anaphor, self.as_antecedent = (
            nn.Linear(_SIZE, _ANTECEDENTS_HIDDEN),
            nn.Linear(_SIZE, _ANTECEDENTS_HIDDEN),
        )
        self.as_pair = nn.Linear(_SIZE + facts, _ANTECEDENTS_HIDDEN)
        self.output = scorer(_ANTECEDENTS_HIDDEN, dropout=0.2)
        if refinement:
            self.gate = nn.Linear(2 * _SIZE, _SIZE)

    def coarse(self, spans: Tensor, mention_scores: Tensor, likeness: Tensor) -> Tensor:
        """A score for every pair, from little more than one product of matrices."""
        order = torch.arange(len(spans), device=spans.device)
        distances = order[:, None] - order
        scores = self.bilinear(spans) @ spans.T / _SIZE**0.5
        scores = scores + self.by_distance[bucket(distances)] + likeness @ self.by_likeness
        scores = scores + mention_scores[:, None] + mention_scores
        return scores.masked_fill(distances < 1, -torch.inf)

    def fine(self, spans: Tensor, candidates: Tensor, facts: Tensor) -> Tensor:
        """A feed-forward network on the two vectors, their product, and the facts."""
        products = spans[:, None] * embedding(candidates, spans)
        sides = self.as_anaphor(spans)[:, None] + embedding(candidates, self.as_antecedent(spans))
        return self.output(sides + self.as_pair(torch.cat([products, facts], dim=2)))[..., 0]

    def refined(self, spans: Tensor, candidates: Tensor, scores: Tensor) -> Tensor:
        """Each span's vector, blended by a gate with that of its likely antecedent or entity."""
        itself = torch.arange(len(spans), device=spans.device)[:, None]
        options = torch.cat([itself, candidates], dim=1)
        chances = with_dummy(scores).softmax(dim=1)
        links = spans.new_zeros(len(spans), len(spans)).scatter_add(1, options, chances)
        expected = REFINEMENTS[str(self.refinement)](links, spans)
        gate = self.gate(torch.cat([spans, expected], dim=1)).sigmoid()
        return gate * spans + (1 - gate) * expected


# Higher-order refinement: before the final choice, a span takes in what its likely chain knows.
# `links[i, j]` is the probability that the earlier span j is the antecedent of i, and `links[i, i]`
# that i has none.


def expected_antecedent(links: Tensor, spans: Tensor) -> Tensor:
    """Lee et al. (2018): the mean of the antecedents' vectors, weighted by their probabilities."""
    return links @ spans


def memberships(links: Tensor) -> Tensor:
    """The probability that span i is in the entity that span j starts, as a table.

    Span i is in it if i is j and has no antecedent, or else if its antecedent is in it. That is one
    linear equation for each span, and each rests only on those before.
    """
    identity = torch.eye(len(links), device=links.device)
    starts_entity = torch.diag(links.diagonal())
    return torch.linalg.solve_triangular(identity - links.tril(-1), starts_entity, upper=False)


def expected_entity(links: Tensor, spans: Tensor) -> Tensor:
    """Kantor & Globerson (2019), entity equalization: the sum of the vectors in a span's entity.

    The entity is taken as it stands when the span is reached, and each possible one counts by its
    probability.
    """
    belongs = memberships(links)
    return (belongs @ belongs.T).tril() @ spans


def equalized(links: Tensor, spans: Tensor) -> Tensor:
    """That sum, as long as the span's own vector. A hundred mentions of *I* would drown it out."""
    return normalize(expected_entity(links, spans)) * spans.norm(dim=1, keepdim=True)


REFINEMENTS = {"antecedents": expected_antecedent, "entities": equalized}
