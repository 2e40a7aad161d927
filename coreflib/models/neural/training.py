"""Gradient descent that shows its progress, and goes on where it was interrupted.

This module needs PyTorch.
"""

import sys
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import nn

from coreflib.caching import fingerprint
from coreflib.corpora.store import cache_folder
from coreflib.errors import CoreflibError, CoreflibWarning
from coreflib.files import write_bytes
from coreflib.progress import progress

CHECKPOINT_SECONDS = 15.0  # an epoch that ends sooner after the last checkpoint writes none

_DECAY = 0.1
_WARM_UP = 0.03  # the share of steps in which the rate rises


@contextmanager
def seeded(seed: int | None) -> Iterator[None]:
    """Random numbers from this seed, which leave those of the user's own program alone."""
    with torch.random.fork_rng():
        torch.seed() if seed is None else torch.manual_seed(seed)
        yield


def train(
    network: Any,
    batches: Sequence[Any],
    epochs: int,
    rate: float,
    identity: str,
) -> list[float]:
    """Lower `network.loss(batch)` in `epochs` passes, and return each one's mean loss.

    `identity` stands for the data and the settings, so that only the same training can resume.
    """
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_DECAY, fused=True)
    seeds = torch.randint(2**31, (epochs,)).tolist()
    checkpoint = Checkpoint(network, optimiser, fingerprint(identity, seeds, rate))
    losses = checkpoint.resume()
    network.train()
    for epoch in range(len(losses), epochs):
        total = 0.0
        with seeded(seeds[epoch]):
            order = torch.randperm(len(batches)).tolist()
            for step, at in enumerate(progress(order, f"Epoch {epoch + 1} of {epochs}", "batch")):
                done = (epoch + (step + 0.5) / len(batches)) / epochs
                optimiser.param_groups[0]["lr"] = rate * min(done / _WARM_UP, 1 - done)
                optimiser.zero_grad()
                value = network.loss(batches[at])
                value.backward()
                nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                optimiser.step()
                total += value.item()
        losses.append(total / len(batches))
        checkpoint.write(losses)
    with suppress(OSError):
        checkpoint.path.unlink()
    network.eval()
    return losses


class Checkpoint:
    """The weights, the optimiser's memory and the losses so far, in the cache folder."""

    def __init__(self, network: nn.Module, optimiser: torch.optim.Optimizer, key: str) -> None:
        self.network, self.optimiser, self.written = network, optimiser, time.monotonic()
        shapes = [(name, list(value.shape)) for name, value in network.state_dict().items()]
        self.path: Path = cache_folder() / "checkpoints" / f"{fingerprint(key, shapes)}.safetensors"

    def resume(self) -> list[float]:
        """Take up what an interrupted run left, and return the losses of its epochs."""
        try:
            saved = load(self.path.read_bytes())
        except (OSError, SafetensorError):
            return []
        self.network.load_state_dict({name: saved[name] for name in self.network.state_dict()})
        state = self.optimiser.state_dict()
        for name, value in saved.items():
            if name.startswith("optimiser/"):
                _, index, part = name.split("/")
                state["state"].setdefault(int(index), {})[part] = value
        self.optimiser.load_state_dict(state)
        print(f"Resuming the training after epoch {len(saved['losses'])}.", file=sys.stderr)
        return saved["losses"].tolist()

    def write(self, losses: list[float]) -> None:
        """Save the state, if it is time to."""
        if time.monotonic() - self.written < CHECKPOINT_SECONDS:
            return
        tensors = {**self.network.state_dict(), "losses": torch.tensor(losses, dtype=torch.float64)}
        for index, parts in self.optimiser.state_dict()["state"].items():
            tensors |= {f"optimiser/{index}/{part}": value for part, value in parts.items()}
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_bytes(self.path, save({k: v.cpu().contiguous() for k, v in tensors.items()}))
        except (OSError, CoreflibError):
            message = f"Cannot write checkpoints to {self.path.parent}. Set COREFLIB_CACHE."
            warnings.warn(message, CoreflibWarning, stacklevel=1)
        self.written = time.monotonic()
