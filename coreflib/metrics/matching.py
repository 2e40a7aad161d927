"""Lining the response up with the key: first the documents, and then the mentions in each.

Documents are paired by name, and a pair that is not the same text is refused. A response mention's
*twin* is the key mention that it stands for, whose words need not be the same.
"""

import warnings
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

from coreflib.document import Document, Mention, Sentence, Token, Zero, syntactic_head
from coreflib.errors import CoreflibError, CoreflibWarning, FormatError
from coreflib.metrics.ceaf import best_alignment

# Documents

# The other formats split their texts for themselves.
_GIVEN_WORDS = ("conll", "conllu", "gum-columns", "jsonl", "xtsv")


def pair_documents(
    keys: Sequence[Document], responses: Sequence[Document]
) -> list[tuple[Document, Document]]:
    """Pair by name. A key without a response counts as answered with nothing."""
    keys = as_keys(keys)
    names, response_names = [d.name for d in keys], [d.name for d in responses]
    if names == response_names or len(keys) == len(responses) == 1:
        pairs = list(zip(keys, responses, strict=True))
    elif set(names).isdisjoint(response_names) and _are_parallel(keys, responses):
        _warn("No document has the same name in the key and the response. Pairing them in order.")
        pairs = list(zip(keys, responses, strict=True))
    else:
        _check_names(names, response_names)
        by_name = {document.name: document for document in responses}
        pairs = [(key, by_name.get(key.name) or key.without_annotation()) for key in keys]
    return [_on_same_words(key, response) for key, response in pairs]


def as_keys(documents: Iterable[Document]) -> list[Document]:
    """The documents with their true chains, even if their file also has a system's predictions."""
    documents = list(documents)
    beside = [document for document in documents if document.origin.key is not None]
    if beside and not any(document.origin.key for document in beside):
        raise CoreflibError(
            f'{beside[0].origin.source}: has only "predicted_clusters", and predictions '
            'are no key. Name a file with the true chains, in "clusters".'
        )
    return [
        replace(each, chains=each.origin.key, origin=replace(each.origin, key=None))
        if each.origin.key is not None
        else each
        for each in documents
    ]


def _are_parallel(keys: Sequence[Document], responses: Sequence[Document]) -> bool:
    return len(keys) == len(responses) and all(
        len(key.tokens) == len(response.tokens) or _letters(key) == _letters(response)
        for key, response in zip(keys, responses, strict=True)
    )


def _check_names(keys: list[str], responses: list[str]) -> None:
    for side, names in (("key", keys), ("response", responses)):
        for name, count in Counter(names).items():
            if count > 1:
                raise CoreflibError(
                    f"The {side} has {count} documents named {name!r}. Rename them."
                )
    missing, extra = sorted(set(keys) - set(responses)), sorted(set(responses) - set(keys))
    if len(missing) == len(keys):
        raise CoreflibError(
            f"No document is in both the key ({', '.join(keys[:3]) or 'empty'}) and the response "
            f"({', '.join(responses[:3]) or 'empty'}). Give them the same names."
        )
    if missing:
        _warn(f"Not in the response, so counted as answered with nothing: {', '.join(missing)}.")
    if extra:
        _warn(f"Not in the key, so ignored: {', '.join(extra)}.")


def _on_same_words(key: Document, response: Document) -> tuple[Document, Document]:
    """Two splittings of one text are both cut wherever either is. Other texts are refused."""
    pair = key, response
    if key.tokens == response.tokens or key.words == response.words:
        return pair
    splits_itself = any(each.origin.format not in ("", *_GIVEN_WORDS) for each in pair)
    if splits_itself and _letters(key) == _letters(response) and not (key.zeros or response.zeros):
        cuts = sorted({*_letter_offsets(key), *_letter_offsets(response)})
        return _cut(key, cuts), _cut(response, cuts)
    _check_words(key, response)
    return pair


def _letters(document: Document) -> str:
    return "".join("".join(document.words).split())


def _letter_offsets(document: Document) -> list[int]:
    """Where each word starts and the last one ends, not counting spaces."""
    return list(accumulate((len("".join(word.split())) for word in document.words), initial=0))


def _cut(document: Document, cuts: list[int]) -> Document:
    """The document with its words cut at these offsets. Of its syntax only the heads stay."""
    new = [bisect_left(cuts, offset) for offset in _letter_offsets(document)]
    letters = _letters(document)
    tokens = tuple(Token(letters[start:end]) for start, end in pairwise(cuts))

    def moved(old: Mention) -> Mention:
        head = old.head if isinstance(old.head, int) else syntactic_head(document.tokens, old)
        gaps = tuple((new[start], new[end]) for start, end in old.gaps)
        return Mention(
            new[old.start], new[old.end], gaps, (), None if head is None else new[head + 1] - 1
        )

    lines = zip(document.origin.lines, pairwise(new), strict=False)
    return Document(
        tokens,
        tuple(Sentence(new[each.start], new[each.end]) for each in document.sentences),
        tuple(tuple(map(moved, chain)) for chain in document.chains),
        name=document.name,
        origin=replace(document.origin, lines=[n for n, ends in lines for _ in range(*ends)]),
    )


def _check_words(key: Document, response: Document) -> None:
    shared = min(len(key.words), len(response.words))
    at = next((i for i in range(shared) if key.words[i] != response.words[i]), shared)
    found, expected = (
        repr(d.words[at]) if at < len(d.words) else "no word" for d in (response, key)
    )
    problem = f"{key.name} has {found} in the response where the key has {expected}"
    lines = response.origin.lines
    line = lines[min(at, len(lines) - 1)] if lines else 1
    source = response.origin.source or "response"
    if len(key.words) != len(response.words):
        problem += f", and {len(response.words)} words against {len(key.words)}"
    elif "conll" in (key.origin.format, response.origin.format) and _are_alike(key, response):
        _warn(f"{source}:{line}: {problem}. Scoring by position.")
        return
    raise FormatError(source, line, f"{problem}. Both must have the same words.")


def _are_alike(key: Document, response: Document) -> bool:
    """The reference scorer ignores words, so they may be respelled or left out, but not others."""
    pairs = [
        (one.lower(), other.lower())
        for one, other in zip(key.words, response.words, strict=True)
        if any(map(str.isalpha, one)) and any(map(str.isalpha, other))
    ]
    if any(len(set(each.words)) == 1 < len(each.words) for each in (key, response)):
        return True  # a placeholder, as in OntoNotes' skeleton files
    allowed = max(1, len(pairs) // 4) if key.name == response.name else len(pairs) // 20
    return sum(one != other for one, other in pairs) <= allowed


def _warn(message: str) -> None:
    warnings.warn(message, CoreflibWarning, stacklevel=2)


# Mentions

MATCHES = ("exact", "head", "partial")

Node = tuple[int, int, int]  # the words up to here; for a zero, also its sentence and its order


@dataclass(frozen=True)
class Span:
    """A mention as matching sees it: words and zeros, each known only by its place."""

    nodes: tuple[Node, ...]
    head: Node = field(compare=False)
    mention: Mention = field(compare=False)
    dependencies: frozenset[tuple[str, str]] = field(compare=False)  # of a head that is a zero
    distinction: Hashable = None  # what else tells it from a span with the same nodes


Chains = Sequence[Collection[Span]]


def spans(document: Document, match: str) -> list[list[Span]]:
    """A document's chains. Where no head is known, the first node stands in."""

    def node(part: int | Zero) -> Node:
        if isinstance(part, int):
            return part + 1, 0, 0
        return document.sentences[part.sentence].start + part.after, part.sentence, part.order

    def span(mention: Mention) -> Span:
        parts: list[int | Zero] = [*mention.positions, *mention.zeros]
        head = min(parts, key=node) if mention.head is None else mention.head
        edges = head.dependencies.split("|") if isinstance(head, Zero) else []
        dependencies = frozenset(edge.partition(":")[::2] for edge in edges if edge)
        nodes = tuple(sorted(map(node, parts)))
        return Span(nodes, node(head), mention, dependencies, match == "head" and node(head))

    return [list(map(span, chain)) for chain in document.chains]


def with_twins(key: Chains, response: Chains, match: str) -> list[list[Span]]:
    """The response, with its twin in the place of each mention that has one.

    The rules are those of the CorefUD scorer. There are three rounds, each among the mentions that
    are still free, and each gives a mention one twin at most.

    1. Mentions headed by a zero match if they are in one sentence and depend on the same word.
    2. Mentions with the same words match. Under "head", their heads must be the same too.
    3. Under "head", mentions with the same head match. Under "partial", a response mention matches
       a key mention if it lies inside it and covers its head.

    Among rivals, the pairing that covers most of the key's mentions wins, and then the earlier one.
    """
    keys, responses = _in_order(key), _in_order(response)
    twins = _zero_twins([k for k in keys if _is_zero(k)], [r for r in responses if _is_zero(r)])
    free = set(keys) - set(twins.values())
    twins |= {span: span for span in responses if span in free and span not in twins}
    if match != "exact":
        taken = set(twins.values())
        left = [k for k in keys if k not in taken], [r for r in responses if r not in twins]
        twins |= _head_twins(*left) if match == "head" else _partial_twins(*left)
    return [
        [twins.get(span) or replace(span, distinction=("twinless", span)) for span in chain]
        for chain in response
    ]


def _zero_twins(keys: list[Span], responses: list[Span]) -> dict[Span, Span]:
    def likeness(key: Span, response: Span) -> float:
        governors = ({governor for governor, _ in span.dependencies} for span in (key, response))
        return 10 * _dice(key.dependencies, response.dependencies) + _dice(*governors)

    return _best_twins(keys, responses, _sentence, lambda span: [_sentence(span)], likeness)


def _head_twins(keys: list[Span], responses: list[Span]) -> dict[Span, Span]:
    return _best_twins(keys, responses, lambda span: span.head, lambda span: [span.head], _coverage)


def _partial_twins(keys: list[Span], responses: list[Span]) -> dict[Span, Span]:
    def likeness(key: Span, response: Span) -> float:
        return _coverage(key, response) if set(response.nodes) <= set(key.nodes) else 0

    return _best_twins(keys, responses, lambda span: span.head, lambda span: span.nodes, likeness)


def _best_twins(
    keys: list[Span],
    responses: list[Span],
    filed_under: Callable[[Span], Hashable],
    looks_under: Callable[[Span], Iterable[Hashable]],
    likeness: Callable[[Span, Span], float],
) -> dict[Span, Span]:
    """The twin of each response mention that gets one. Key mentions are looked up in an index."""
    index = defaultdict(list)
    for k, key in enumerate(keys):
        index[filed_under(key)].append(k)
    worth = {
        (k, r): value
        for r, response in enumerate(responses)
        for entry in looks_under(response)
        for k in index.get(entry, ())
        if (value := likeness(keys[k], response))
    }
    shape = len(keys), len(responses)  # ties change the scores, and the CorefUD scorer's go by this
    return {responses[r]: keys[k] for k, r in best_alignment(worth, shape)}


def _in_order(chains: Chains) -> list[Span]:
    distinct = dict.fromkeys(span for chain in chains for span in chain)
    return sorted(distinct, key=lambda span: (span.nodes[0], span.nodes[-1], len(span.nodes)))


def _coverage(key: Span, response: Span) -> float:
    return len(set(key.nodes) & set(response.nodes)) / len(key.nodes)


def _dice(one: Collection[Hashable], other: Collection[Hashable]) -> float:
    return 2 * len(set(one) & set(other)) / (len(one) + len(other) or 1)


def _is_zero(span: Span) -> bool:
    return span.head[2] > 0


def _sentence(zero: Span) -> int:
    return zero.head[1]
