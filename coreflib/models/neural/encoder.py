"""Contextual embeddings: a frozen, pretrained Transformer gives each word a vector.

The network reads *pieces* of words, a few hundred at a time. A longer document goes through it in
overlapping windows, and each word is read off the window in which it has the most context.

>>> windows(20, size=12)
[(range(0, 11), range(0, 10)), (range(9, 20), range(10, 20))]
"""

import json
from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from coreflib.arrays import Array
from coreflib.caching import fingerprint
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.language.parsing import as_document
from coreflib.models.neural.encoding import Encoding, cached
from coreflib.models.neural.pretrained import SMALL_ENCODER, pretrained

DEPTHS = (0.5, 0.75, 1.0)  # the layers whose vectors are kept, as shares of all layers
_WEAKEST = 0.03  # attention weights below this count as 0
_LONGEST_WINDOW = 512


class Encoder:
    """`name` is that of a Hugging Face model like BERT, or a folder that holds one."""

    def __init__(self, name: str | Path = SMALL_ENCODER) -> None:
        self.name = str(name)
        self.tokenizer, self.network = pretrained(self.name, "AutoModel")
        config = self.network.config
        if config.is_encoder_decoder or not self.tokenizer.is_fast:
            raise CoreflibError(f"{name} is no encoder like BERT. Try {SMALL_ENCODER}.")
        self.width: int = config.hidden_size
        self.heads: int = config.num_hidden_layers * config.num_attention_heads
        self.layers = [max(1, int(depth * config.num_hidden_layers)) for depth in DEPTHS]

    def encode(self, text: Document | str) -> Encoding:
        """The text's encoding, which is computed once and then read from the cache."""
        document = as_document(text)
        key = fingerprint(self.checksum, document.text, document.words, DEPTHS, _WEAKEST)
        return cached(key, lambda: self._compute(document))

    @cached_property
    def checksum(self) -> str:
        """Of the weights and the vocabulary. A pooler is left out, as some get a random one."""
        weights = [w for name, w in self.network.named_parameters() if "pooler" not in name]
        digests = sorted(sha256(w.cpu().contiguous().numpy()).hexdigest() for w in weights)
        content = json.dumps([digests, sorted(self.tokenizer.get_vocab().items())])
        return sha256(content.encode()).hexdigest()

    def _compute(self, document: Document) -> Encoding:
        count = len(document.tokens)
        vectors = np.zeros((count, len(DEPTHS), self.width), dtype=np.float16)
        found = [np.zeros((3, 0), dtype=np.int64)]
        for numbers, seen, parts, is_own in self._windows(document):
            layers, attention = self._run(numbers)
            own, own_parts = seen[is_own], parts[is_own]
            # A word is the mean of its pieces. It looks from its first piece, and at all of them.
            means = own_parts @ layers / own_parts.sum(axis=1, keepdims=True)
            vectors[own] = means.swapaxes(0, 1)
            firsts = own_parts.argmax(axis=1)
            for head, between_pieces in enumerate(attention):
                weights = between_pieces[firsts] @ parts.T
                sources, targets = np.nonzero(weights >= _WEAKEST)
                as_bytes = np.rint(255 * np.sqrt(weights[sources, targets].clip(max=1)))
                pairs = own[sources] * count + seen[targets]
                found.append(np.array([pairs, np.full(len(pairs), head), as_bytes], dtype=np.int64))
        pairs, heads, as_bytes = np.hstack(found)
        looks, rows = np.unique(pairs, return_inverse=True)
        shape = len(looks), self.heads
        return Encoding(
            vectors, looks, csr_array((as_bytes.astype(np.uint8), (rows, heads)), shape)
        )

    def _windows(self, document: Document) -> Iterator[tuple[list[int], Array, Array, Array]]:
        """For each: its pieces, its words, which piece is part of which, and the words it owns."""
        pieces, first, last = self._pieces(document)
        opening, closing = self._markers
        size = min(self.tokenizer.model_max_length, _LONGEST_WINDOW) - len(opening + closing)
        for window, own in windows(len(pieces), size):
            seen = np.flatnonzero((first >= window.start) & (first < window.stop))
            numbers = [*opening, *pieces[window.start : window.stop], *closing]
            places = window.start - len(opening) + np.arange(len(numbers))
            parts = (places >= first[seen, None]) & (places <= last[seen, None])
            is_own = (first[seen] >= own.start) & (first[seen] < own.stop)
            yield numbers, seen, (parts & (places < window.stop)).astype(np.float32), is_own

    def _run(self, numbers: list[int]) -> tuple[Array, list[Array]]:
        """The pieces' vectors in our layers, and each head's table of attention weights."""
        import torch

        inputs = torch.tensor([numbers], device=self.network.device)
        output = self.network(inputs, output_hidden_states=True, output_attentions=True)
        layers = torch.cat([output.hidden_states[layer] for layer in self.layers])
        heads = [head for layer in output.attentions for head in layer[0].cpu().numpy()]
        return layers.cpu().numpy(), heads

    def _pieces(self, document: Document) -> tuple[list[int], Array, Array]:
        """The numbers of the text's pieces, and where each word's first and last piece are."""
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        found = self.tokenizer(document.text, return_offsets_mapping=True, **options)
        if not found["input_ids"] or not document.tokens:
            return [], np.zeros(0), np.zeros(0)
        piece_starts, piece_ends = np.array(found["offset_mapping"]).T
        positions = range(len(document.tokens))
        starts, ends = np.array([document.characters(at, at + 1) for at in positions]).T
        first = np.searchsorted(piece_ends, starts, side="right").clip(max=len(piece_ends) - 1)
        return found["input_ids"], first, np.maximum(first, np.searchsorted(piece_starts, ends) - 1)

    @cached_property
    def _markers(self) -> tuple[list[int], list[int]]:
        """The pieces that go before and after every window, such as [CLS] and [SEP]."""
        sample = self.tokenizer("a", return_special_tokens_mask=True)
        inner = np.flatnonzero(np.logical_not(sample["special_tokens_mask"]))
        return sample["input_ids"][: inner[0]], sample["input_ids"][inner[-1] + 1 :]


def windows(length: int, size: int) -> list[tuple[range, range]]:
    """The fewest equal windows that overlap by a fifth, each with the part that it answers for."""
    overlap = size // 5
    count = max(-(-(length - overlap) // (size - overlap)), min(length, 1))
    starts = [k * (length - overlap) // count for k in range(count)]
    cuts = [0, *(start + overlap // 2 for start in starts[1:]), length]
    ends = [*(start + overlap for start in starts[1:]), length]
    return [(range(starts[k], ends[k]), range(cuts[k], cuts[k + 1])) for k in range(count)]
