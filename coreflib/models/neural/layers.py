"""The parts that our networks share. This module needs PyTorch."""

from typing import Any

import torch
from torch import Tensor, nn

BUCKETS = 12


class Mixture(nn.Module):
    """One vector for a word from the encoder's several: a mean with learned weights, made small."""

    def __init__(self, depths: int, width: int, size: int, dropout: float) -> None:
        super().__init__()
        self.shares = nn.Parameter(torch.zeros(depths))
        self.shrink = nn.Sequential(Dropout(dropout), nn.Linear(width, size))

    def forward(self, vectors: Tensor) -> Tensor:
        return self.shrink((self.shares.softmax(dim=0)[:, None] * vectors).sum(dim=-2))


class Standardise(nn.Module):
    """Gives each of the encoder's dimensions mean 0 and spread 1, or a few huge ones would rule."""

    mean: Tensor
    spread: Tensor

    def __init__(self, depths: int, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(depths, width))
        self.register_buffer("spread", torch.ones(depths, width))

    def calibrate(self, sample: Tensor) -> None:
        """Take the mean and spread from some words of the training text."""
        self.mean, self.spread = sample.float().mean(dim=0), sample.float().std(0, False) + 1e-3

    def tensor(self, array: Any) -> Tensor:
        """An array on the device that the network is on."""
        return torch.as_tensor(array, device=self.mean.device)

    def forward(self, vectors: Tensor) -> Tensor:
        return (vectors.float() - self.mean) / self.spread


class Dropout(nn.Module):
    """In training, switches random inputs off. Its coins are random bytes, which are quick."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        count = values.numel()
        bits = torch.empty(count // 8 + 1, dtype=torch.int64, device=values.device)
        coins = bits.random_(-(2**63), None).view(torch.uint8)[:count].view(values.shape)
        return values * ((coins >= 256 * self.rate) / (1 - self.rate))


def scorer(hidden: int, dropout: float, outputs: int = 1) -> nn.Module:
    """The rest of a feed-forward network, after its first linear layer."""
    inner = [nn.Linear(hidden, hidden // 2), nn.ReLU()]
    return nn.Sequential(nn.ReLU(), Dropout(dropout), *inner, nn.Linear(hidden // 2, outputs))


def attention_inputs(attention: Tensor) -> Tensor:
    """The encoder's attention, from bytes to numbers that are large enough to be learned from."""
    return attention * (4 / 255)


def bucket(distances: Tensor) -> Tensor:
    """0, 1, 2, 3 and 4 have a bucket each. Then come 5 to 7, 8 to 15, 16 to 31, and so on."""
    limits = torch.tensor([0, 1, 2, 3, 4, 7, 15, 31, 63, 127, 255], device=distances.device)
    return torch.bucketize(distances.contiguous(), limits)


def with_nobody(scores: Tensor) -> Tensor:
    """Put "no antecedent", which always scores 0, before each row's candidates."""
    return nn.functional.pad(scores, (1, 0))


def marginal_loss(scores: Tensor, is_right: Tensor) -> Tensor:
    """Minus the log of the total probability of the right antecedents, summed over the anaphors.

    Each anaphor has a row. A place that holds no candidate scores minus infinity.
    """
    is_right = is_right & scores.isfinite()
    is_right = torch.cat([~is_right.any(dim=1, keepdim=True), is_right], dim=1)
    log_probabilities = with_nobody(scores).log_softmax(dim=1)
    return -log_probabilities.masked_fill(~is_right, -torch.inf).logsumexp(dim=1).sum()
