"""A progress bar for whoever is waiting, which stays out of logs and pipes."""

import os
import sys
from collections.abc import Iterable, Sized
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")

DELAY = 2.0  # seconds; quicker work needs no bar


def progress(items: Iterable[Item], label: str, unit: str) -> Iterable[Item]:
    """The same items, counted off on standard error."""
    if not shows_bars() or (isinstance(items, Sized) and len(items) < 2):
        return items
    return tqdm(items, desc=label, unit=unit, delay=DELAY, leave=False)


def byte_bar(label: str, size: int | None) -> tqdm:
    """A bar to update with the number of bytes that have passed."""
    style = {"unit": "B", "unit_scale": True, "delay": DELAY, "leave": False}
    return tqdm(desc=label, total=size, disable=not shows_bars(), **style)


def announce(text: str) -> None:
    """Say why there will be a wait. Unlike a bar, this reaches logs too."""
    print(text, file=sys.stderr, flush=True)


def shows_bars() -> bool:
    """Whether standard error is a terminal or a notebook, and TQDM_DISABLE is not set."""
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    is_watched = in_notebook or (sys.stderr is not None and sys.stderr.isatty())
    return is_watched and not os.environ.get("TQDM_DISABLE")
