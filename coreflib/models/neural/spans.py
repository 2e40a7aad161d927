"""The first half of `e2e`: a vector and a score for every span, and pruning to the likely ones.

This module needs PyTorch.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from coreflib.models.neural.layers import Dropout, Mixture
from coreflib.models.neural.pruning import LONGEST, prune

_WORD, _WIDTH, _HIDDEN = 256, 20, 96
SPAN_SIZE = 3 * _WORD + _WIDTH


class Spans(NamedTuple):
    """How much every span looks like a mention, and more about those that are kept."""

    all_scores: Tensor
    kept: Tensor  # their indices, in text order
    vectors: Tensor
    heads: Tensor  # the word in each that gets the most attention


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
