"""What each format can hold, and the warnings for what it cannot."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence

from coreflib.document import Document
from coreflib.errors import CoreflibWarning
from coreflib.heads import syntactic_head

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


def warn(name: str, format: str, what: str, count: int) -> None:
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
            warn(_subject(documents), format, kind, count)


def warn_of_layers(documents: Sequence[Document], format: str) -> None:
    """Warn of what the format cannot say about the text: its syntax, speakers and layout."""
    for document in documents:
        if document.origin.key:
            warn(document.name, format, "a key beside the predictions", len(document.origin.key))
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
