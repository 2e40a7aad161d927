"""What the bracketed formats share: which brackets open and close at each token."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from coreflib.document import Document
from coreflib.formats import losses
from coreflib.spans import without_crossings

Label = TypeVar("Label")


@dataclass
class Edges(Generic[Label]):
    """The labels of the spans that open at a token, that cover it alone, and that close at it."""

    opening: list[Label] = field(default_factory=list)  # outermost first
    single: list[Label] = field(default_factory=list)
    closing: list[Label] = field(default_factory=list)  # innermost first


def edges_by_position(spans: Iterable[tuple[int, int, Label]]) -> dict[int, Edges[Label]]:
    """Sort (start, end, label) spans into the order in which their brackets are written."""
    edges: dict[int, Edges[Label]] = defaultdict(Edges)
    for start, end, label in sorted(spans, key=lambda span: (span[0], -span[1])):
        if end - start == 1:
            edges[start].single.append(label)
        else:
            edges[start].opening.append(label)
            edges[end - 1].closing.insert(0, label)
    return dict(edges)


def numbered_spans(document: Document) -> list[tuple[int, int, int]]:
    """Start, end and chain number (from 1) of each mention that covers a word."""
    return [
        (mention.start, mention.end, number)
        for number, chain in enumerate(document.chains, 1)
        for mention in chain
        if mention.end > mention.start
    ]


def nested(
    spans: Sequence[tuple[int, int, Label]], name: str, format: str
) -> list[tuple[int, int, Label]]:
    """The spans of a document that brackets can hold, with a warning if that is not all."""
    kept = without_crossings(spans)
    losses.warn(name, format, "mentions that cross", len(spans) - len(kept))
    return kept
