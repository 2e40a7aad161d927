"""What learning starts from: a document's phrases, with the answer kept apart from the text."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeVar

from coreflib.arrays import numbered
from coreflib.caching import fingerprint
from coreflib.document import Document
from coreflib.language import NounPhrase
from coreflib.learning.instances import entities_of

Item = TypeVar("Item")

_FOLDS = 3


@dataclass(frozen=True, eq=False, repr=False)
class TrainingText:
    """`entities[k]` names the chain of `phrases[k]`. It is None if that phrase is in no chain."""

    document: Document  # without its annotation
    phrases: Sequence[NounPhrase]
    entities: Sequence[Hashable | None]

    @classmethod
    def of(cls, key: Document, phrases: Sequence[NounPhrase]) -> Self:
        """Some phrases of a document, labelled from its chains."""
        return cls(key.without_annotation(), phrases, entities_of(phrases, key))

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the text, the phrases and the labels."""
        return fingerprint(content(self.document, self.phrases), self.entities)


def content(document: Document, phrases: Sequence[NounPhrase]) -> tuple[object, ...]:
    """All that a feature can see of a document, for a cache key."""
    fields = [getattr(document, name) for name in document.__dataclass_fields__ if name != "origin"]
    return fields, list(phrases)


def fold_numbers(documents: Sequence[Document]) -> list[int]:
    """For cross-fitting, the documents dealt into three folds. Copies of a text stay together."""
    texts, _ = numbered(document.words for document in documents)
    return (texts % _FOLDS).tolist()


def outside_each_fold(items: Sequence[Item], folds: Sequence[int]) -> Iterator[list[Item]]:
    """For each fold in turn, the items that are not in it."""
    for left_out in sorted(set(folds)):
        yield [item for item, fold in zip(items, folds, strict=True) if fold != left_out]
