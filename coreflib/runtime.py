"""Making long runs bearable: a cache in memory, a pause for the collector, and progress bars."""

import gc
import hashlib
import os
import pickle
import sys
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sized
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")

_OBJECT_BYTES = 100_000  # a rough size for a result that is not an array


class _Cache:
    """Results by key. The one that was used longest ago makes room for a new one."""

    def __init__(self, limit: int) -> None:
        self.limit, self.size = limit, 0
        self.results: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()  # with its size

    def get(self, key: Hashable, compute: Callable[[], Any], size: int) -> Any:
        if key in self.results:
            self.results.move_to_end(key)
            return self.results[key][0]
        result = compute()
        size = getattr(result, "nbytes", size)
        self.results[key] = result, size
        self.size += size
        while self.size > self.limit:
            _, (_, freed) = self.results.popitem(last=False)
            self.size -= freed
        return result


_cache: _Cache | None = None


def use_cache(megabytes: int = 500) -> None:
    """From now on, reuse mentions, trees, statistics and the library's features. 0 stops it.

    This pays when an experiment runs one model in many variations. A result is kept under a key
    made of content and settings, so an edited document or a changed setting never gets a stale one.
    """
    global _cache
    _cache = _Cache(megabytes * 2**20) if megabytes > 0 else None


def remembered(
    key: Callable[[], Hashable], compute: Callable[[], Item], size: int = _OBJECT_BYTES
) -> Item:
    """What `compute` returns, from the cache if there is one. Only then is the key worked out."""
    return compute() if _cache is None else _cache.get(key(), compute, size)


def fingerprint(*content: Any) -> str:
    """A short digest, which differs whenever the content does."""
    digest = hashlib.blake2b(digest_size=16)
    writer = pickle.Pickler(SimpleNamespace(write=digest.update))
    writer.fast = True  # equal content must give equal bytes, however its objects are shared
    writer.dump(content)
    return digest.hexdigest()


@contextmanager
def collector_paused() -> Iterator[None]:
    """No search for reference cycles, during work that keeps very many objects alive."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


DELAY = 2.0  # seconds; quicker work needs no bar


def progress(items: Iterable[Item], label: str, unit: str) -> Iterable[Item]:
    """The same items, counted off on standard error by a bar that stays out of logs and pipes."""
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
