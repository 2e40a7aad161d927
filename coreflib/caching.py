"""Remembering slow results while an experiment runs one model in many variations.

A result is kept in memory under a key made of content and settings, so an edited document or a
changed setting can never be given a stale one. Nothing is kept until `use_cache` is called.
"""

import hashlib
import pickle
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Result = TypeVar("Result")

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
    """From now on, reuse mentions, trees, statistics and the library's features. 0 stops it."""
    global _cache
    _cache = _Cache(megabytes * 2**20) if megabytes > 0 else None


def remembered(
    key: Callable[[], Hashable], compute: Callable[[], Result], size: int = _OBJECT_BYTES
) -> Result:
    """What `compute` returns, from the cache if there is one. Only then is the key worked out."""
    return compute() if _cache is None else _cache.get(key(), compute, size)


def fingerprint(*content: Any) -> str:
    """A short digest, which differs whenever the content does."""
    digest = hashlib.blake2b(digest_size=16)
    writer = pickle.Pickler(_Sink(digest.update))
    writer.fast = True  # equal content must give equal bytes, however its objects are shared
    writer.dump(content)
    return digest.hexdigest()


class _Sink:
    def __init__(self, write: Callable[[Any], Any]) -> None:
        self.write = write
