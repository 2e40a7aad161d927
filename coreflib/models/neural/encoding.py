"""What a pretrained encoder makes of a document, and the folder in which that is kept."""

import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from coreflib.arrays import Array
from coreflib.corpora.store import cache_folder
from coreflib.errors import CoreflibError
from coreflib.files import replacing

CACHE_BYTES = 5 * 10**9


class Encoding(NamedTuple):
    """A vector for each word at each of a few depths, and where each word directs its attention.

    Most attention weights are close to 0, so only the others are kept. Row k of `weights`
    belongs to the pair of words that is numbered `looks[k]`. It has a byte for each attention head:
    the square root of the weight, in 255ths.
    """

    vectors: Array  # words × depths × width
    looks: Array  # source × number of words + target, in rising order
    weights: csr_array

    def attention(self, word: int) -> Array:
        """A row for each word of the text, with the weight that each head gives it from here."""
        everywhere = np.arange(len(self.vectors))
        return (self._bytes(np.full_like(everywhere, everywhere[word]), everywhere) / 255) ** 2

    def mutual_attention(self, words: Array, others: Array) -> Array:
        """The bytes for the attention from each word to its other, and for that on the way back."""
        return np.hstack([self._bytes(words, others), self._bytes(others, words)])

    def _bytes(self, sources: Array, targets: Array) -> Array:
        wanted = np.asarray(sources, dtype=np.int64) * len(self.vectors) + targets
        rows = np.searchsorted(self.looks, wanted)
        is_kept = rows < len(self.looks)
        is_kept[is_kept] = self.looks[rows[is_kept]] == wanted[is_kept]
        found = np.zeros((len(wanted), self.weights.shape[1]), dtype=np.uint8)
        found[is_kept] = self.weights[rows[is_kept]].toarray()
        return found


def cached(key: str, compute: Callable[[], Encoding]) -> Encoding:
    """The encoding with this key from the disk, or else computed and kept if there is room."""
    path = cache_folder() / "encodings" / f"{key}.npz"
    with suppress(OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile):
        return _read(path)
    encoding = compute()
    with suppress(OSError, CoreflibError):
        path.parent.mkdir(parents=True, exist_ok=True)
        _write(encoding, path)
        _trim(path.parent)
    return encoding


def _read(path: Path) -> Encoding:
    with path.open("rb") as file, np.load(file) as saved:
        parts = saved["data"], saved["indices"], saved["indptr"]
        weights = csr_array(parts, shape=tuple(saved["shape"]))
        encoding = Encoding(saved["vectors"], saved["looks"], weights)
    with suppress(OSError):
        path.touch()  # so that it counts as recently used
    return encoding


def _write(encoding: Encoding, path: Path) -> None:
    names = ("data", "indices", "indptr", "shape")
    parts = {name: getattr(encoding.weights, name) for name in names}
    parts["indices"] = parts["indices"].astype(np.uint16)
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, vectors=encoding.vectors, looks=encoding.looks, **parts)


def _trim(folder: Path) -> None:
    """Delete the encodings that were used longest ago, until the rest fit."""
    files = sorted(((p.stat(), p) for p in folder.glob("*.npz")), key=lambda f: -f[0].st_mtime)
    total = 0
    for status, path in files:
        total += status.st_size
        if total > CACHE_BYTES:
            path.unlink(missing_ok=True)
