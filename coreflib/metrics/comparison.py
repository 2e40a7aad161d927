"""From whatever was passed to `score`, to pairs of partitions that a metric can take.

For each document: warn of repeated mentions, drop singletons if asked, and match the mentions.
"""

import warnings
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from coreflib.document import Document, Mention
from coreflib.errors import CoreflibError, CoreflibWarning
from coreflib.heads import syntactic_head
from coreflib.metrics import matching
from coreflib.metrics.conventions import Conventions, CorefUD, Reference
from coreflib.metrics.counts import Partition
from coreflib.metrics.pairing import pair_documents

Scorable = Document | Iterable[Document] | Iterable[Collection[Hashable]]


class RepeatedMentions(CoreflibWarning):
    """A side lists a mention more than once."""


class Comparison(NamedTuple):
    """Two partitions of numbers, which are quick to look up. Each is an index into `mentions`."""

    document: Document | None  # the key, if it came as one
    key: Partition
    response: Partition
    mentions: Sequence[Any]
    conventions: Conventions
    has_repeats: bool


def compare(key: Scorable, response: Scorable, singletons: str, match: str) -> list[Comparison]:
    """One comparison for each document of the key, or a single one for bare partitions."""
    keys, responses = _items(key), _items(response)
    are_documents = {isinstance(item, Document) for item in keys + responses}
    if True not in are_documents:
        if match != "exact":
            raise CoreflibError(f"Only documents have heads, so match={match!r} needs documents.")
        return [_compare((keys, responses), (None, None), Reference(), singletons)]
    if False in are_documents:
        raise CoreflibError("Score documents against documents, or chains against chains.")
    pairs = pair_documents(keys, responses)
    conventions = CorefUD() if all(map(_is_conllu, keys)) else Reference()
    return [_compare_documents(pair, conventions, singletons, match) for pair in pairs]


def _compare_documents(
    pair: tuple[Document, Document], conventions: Conventions, singletons: str, match: str
) -> Comparison:
    if not all(map(_is_conllu, pair)) and any(document.zeros for document in pair):
        pair = _without_inner_zeros(pair[0]), _without_inner_zeros(pair[1])
    if match == "exact" and not any(document.zeros for document in pair):
        return _compare([document.chains for document in pair], pair, conventions, singletons)
    sides = [matching.spans(document, match) for document in _with_heads(pair, match)]
    return _compare(sides, pair, conventions, singletons, match)


def _without_inner_zeros(document: Document) -> Document:
    """Only CoNLL-U can say that a phrase has a zero in it, so elsewhere its words must do."""
    chains = (
        tuple(replace(m, zeros=(), head=None) if m.zeros and m.positions else m for m in chain)
        for chain in document.chains
    )
    return replace(document, chains=tuple(chains))


def _compare(
    sides: Sequence[Any],
    documents: Sequence[Document | None],
    conventions: Conventions,
    singletons: str,
    match: str | None = None,  # None if only equal mentions match
) -> Comparison:
    repeats = [_repeats(chains) for chains in sides]
    for side, document, repeated in zip(("key", "response"), documents, repeats, strict=True):
        if repeated:
            _warn_of_repeats(side, document, repeated, conventions)
    has_repeats = any(repeats)
    if has_repeats:
        sides = [conventions.as_read(chains) for chains in sides]
    smallest = 1 if singletons == "keep" else 2
    key, response = ([chain for chain in side if len(chain) >= smallest] for side in sides)
    if match:
        response = matching.with_twins(key, response, match)
    if has_repeats:
        response = list(conventions.as_matched(key, response))
    numbers: dict[Any, int] = {}
    key, response = (
        [[numbers.setdefault(mention, len(numbers)) for mention in chain] for chain in side]
        for side in (key, response)
    )
    mentions = [span.mention for span in numbers] if match else list(numbers)
    return Comparison(documents[0], key, response, mentions, conventions, has_repeats)


def _items(side: Any) -> list[Any]:
    is_one = isinstance(side, Document) or hasattr(side, "document")
    items = list(side) if isinstance(side, Iterable) and not is_one else [side]
    items = [getattr(item, "document", item) for item in items]  # a resolver's result holds one
    if not all(isinstance(item, Document | set | frozenset | list | tuple) for item in items):
        raise CoreflibError(
            "score() compares documents, or lists of chains such as [{'a', 'b'}, {'c'}]. "
            "Read a file with coreflib.load() first."
        )
    return items


def _repeats(chains: Partition) -> list[Any]:
    try:
        copies = Counter(mention for chain in chains for mention in chain)
    except TypeError:
        problem = "A mention must be hashable. Write a span as a tuple, (3, 5), not as a list."
        raise CoreflibError(problem) from None
    return [mention for mention, count in copies.items() if count > 1]


def _warn_of_repeats(
    side: str, document: Document | None, repeated: list[Any], conventions: Conventions
) -> None:
    if document is None:
        where, listed = f"The {side}", [repr(mention) for mention in repeated]
    else:
        source = f"{document.origin.source}: " if document.origin.source else ""
        where, listed = f"{source}{document.name} in the {side}", list(_cited(document, repeated))
    message = f"{where} has repeated mentions: {', '.join(listed)}. {conventions.advice}"
    warnings.warn(message, RepeatedMentions, stacklevel=2)


def _cited(document: Document, mentions: Iterable[Mention | matching.Span]) -> Iterator[str]:
    lines = document.origin.lines
    for mention in sorted(m if isinstance(m, Mention) else m.mention for m in mentions):
        at = min(mention.start, len(document.tokens) - 1)
        place = f"line {lines[at]}" if lines else f"token {at}"
        yield f"{document.text_of(mention)!r} ({place})"


def _is_conllu(document: Document) -> bool:
    return document.origin.format == "conllu"


def _with_heads(pair: tuple[Document, Document], match: str) -> list[Document]:
    """A head that is not marked is the other side's for the same words, or else the parse's."""
    if match == "exact":
        return list(pair)
    heads = {m: m.head for side in pair[::-1] for m in side.mentions if m.head is not None}
    parsed = next((side for side in pair if side.has_dependencies), pair[0])
    twins = set(pair[0].mentions) & set(pair[1].mentions)

    def headed(mention: Mention, is_needed: bool) -> Mention:
        if mention.head is not None:
            return mention
        head = heads.get(mention, syntactic_head(parsed.tokens, mention))
        if head is None and is_needed and len(mention.positions) > 1 and mention not in twins:
            raise CoreflibError(
                f"Matching by {match} needs the head of {parsed.text_of(mention)!r} in "
                f"{parsed.name}, but no head is marked, and neither side has dependencies. "
                "Match exactly, or give the key a parse with coreflib.parse."
            )
        return replace(mention, head=head)

    return [
        replace(side, chains=tuple(tuple(headed(m, needs) for m in c) for c in side.chains))
        for side, needs in zip(pair, (True, match == "head"), strict=True)
    ]
