"""What the writers share: warning of what a format cannot hold, and putting brackets in order."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from coreflib.document import Document, syntactic_head, without_crossings
from coreflib.errors import CoreflibWarning

_GAPS, _ZEROS, _HEADS = "gaps in mentions", "zeros", "the heads of mentions"
_LINKS, _LABELS = "bridging and split antecedents", "labels on mentions"

# CoNLL-U holds everything here, so it is never checked.
_HELD_BY = {
    _GAPS: {"brat"},
    _ZEROS: set(),
    _LINKS: {"brat"},
    _HEADS: {"muc"},
    _LABELS: {"brat"},
    "lemmas": {"conll"},
    "tags": {"conll"},
    "trees": {"conll"},
    "morphology": set(),
    "dependencies": set(),
    "speakers": {"brackets", "conll", "jsonl"},
    "addressees": set(),
    "discourse trees": set(),
    "comments and further columns": set(),
    "spacing and paragraphs": {"brackets", "brat", "muc"},
    "word and sentence boundaries": {"brat", "conll", "jsonl", "muc"},
}
_MUC_LABELS = ("min", "status")


def warn_of_loss(name: str, format: str, what: str, count: int) -> None:
    """Warn if a format had to leave something out."""
    if count:
        message = f"{name}: {format} cannot hold {what}; {count} left out."
        warnings.warn(message, CoreflibWarning, stacklevel=3)


def warn_of_annotation(documents: Sequence[Document], format: str) -> None:
    """Warn, once for each kind, of what the format cannot say about mentions and chains."""
    if format == "conllu":
        return
    counts = Counter(kind for document in documents for kind in _annotation(document, format))
    for kind, count in counts.items():
        if format not in _HELD_BY[kind]:
            warn_of_loss(_subject(documents), format, kind, count)


def warn_of_layers(documents: Sequence[Document], format: str) -> None:
    """Warn of what the format cannot say about the text: its syntax, speakers and layout."""
    for document in documents:
        key = document.origin.key or ()
        warn_of_loss(document.name, format, "a key beside the predictions", len(key))
    present = {layer for document in documents for layer in _layers(document)}
    lost = [layer for layer, held in _HELD_BY.items() if layer in present and format not in held]
    if lost and format != "conllu":
        message = f"{_subject(documents)}: {format} cannot hold {', '.join(lost)}; left out."
        warnings.warn(message, CoreflibWarning, stacklevel=2)


def _subject(documents: Sequence[Document]) -> str:
    return documents[0].name if len(documents) == 1 else f"{len(documents)} documents"


def _annotation(document: Document, format: str) -> Iterator[str]:
    """The kind of each thing that goes beyond chains of plain spans."""
    yield from [_LINKS] * len(document.links)
    for mention in (mention for chain in document.chains for mention in chain):
        yield from [_GAPS] * len(mention.gaps) + [_ZEROS] * len(mention.zeros)
        if mention.head is not None and mention.head != syntactic_head(document.tokens, mention):
            yield _HEADS
        for name, _ in mention.labels:
            if format != "muc" or name not in _MUC_LABELS:
                yield _LABELS


def _layers(document: Document) -> list[str]:
    tokens, sentences, origin = document.tokens, document.sentences, document.origin
    has = {
        "lemmas": any(token.lemma for token in tokens),
        "tags": any(token.tag or token.universal_tag for token in tokens),
        "trees": any(sentence.parse for sentence in sentences),
        "morphology": any(token.morphology for token in tokens),
        "dependencies": any(token.relation for token in tokens),
        "speakers": any(sentence.speaker for sentence in sentences),
        "addressees": any(sentence.addressee for sentence in sentences),
        "discourse trees": bool(document.discourse_units),
        "comments and further columns": bool(origin.comments or origin.columns),
        "spacing and paragraphs": any(token.space_after != " " for token in tokens[:-1]),
        "word and sentence boundaries": origin.format not in ("brackets", "text"),
    }
    return [layer for layer, is_there in has.items() if is_there]


# Brackets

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
    return edges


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
    warn_of_loss(name, format, "mentions that cross", len(spans) - len(kept))
    return kept
