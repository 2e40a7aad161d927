"""What the features that read phrase-structure trees have in common."""

from dataclasses import fields, replace
from functools import cached_property

from coreflib.document import Document, Sentence
from coreflib.features.pairs import Pairs
from coreflib.language.binding import Binding
from coreflib.trees import Phrase


class _ReadOnce(Sentence):
    @cached_property
    def tree(self) -> Phrase:
        return super().tree


def with_kept_trees(pairs: Pairs) -> Document:
    """The document, but reading each tree only once: that costs more than most uses of it."""
    names = [field.name for field in fields(Sentence)]
    kept = (_ReadOnce(*(getattr(s, name) for name in names)) for s in pairs.document.sentences)
    return replace(pairs.document, sentences=tuple(kept))


def binding_in(pairs: Pairs) -> Binding:
    """The binding principles, which also know each phrase's node."""
    return Binding(pairs.shared(with_kept_trees))
