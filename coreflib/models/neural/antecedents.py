"""The second half of `e2e`: scoring the antecedents of the kept spans, from coarse to fine.

This module needs PyTorch.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from coreflib.models.neural.layers import BUCKETS, Dropout, bucket, scorer, with_nobody
from coreflib.models.neural.refinement import REFINEMENTS

_SIZE, _HIDDEN = 192, 128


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
        self.as_anaphor, self.as_antecedent = nn.Linear(_SIZE, _HIDDEN), nn.Linear(_SIZE, _HIDDEN)
        self.as_pair = nn.Linear(_SIZE + facts, _HIDDEN)
        self.output = scorer(_HIDDEN, dropout=0.2)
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
        chances = with_nobody(scores).softmax(dim=1)
        links = spans.new_zeros(len(spans), len(spans)).scatter_add(1, options, chances)
        expected = REFINEMENTS[str(self.refinement)](links, spans)
        gate = self.gate(torch.cat([spans, expected], dim=1)).sigmoid()
        return gate * spans + (1 - gate) * expected
