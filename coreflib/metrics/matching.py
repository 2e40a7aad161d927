"""Finding each response mention's twin in the key, when their words need not be the same.

The rules are those of the CorefUD scorer. There are three rounds, each among the mentions that are
still free, and each gives a mention one twin at most.

1. Mentions headed by a zero match if they are in one sentence and depend on the same word.
2. Mentions with the same words match. Under "head", their heads must be the same too.
3. Under "head", mentions with the same head match. Under "partial", a response mention matches
   a key mention if it lies inside it and covers its head.

Among rivals, the pairing that covers most of the key's mentions wins, and then the earlier one.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from coreflib.document import Document, Mention, Zero
from coreflib.metrics.alignment import best_alignment

MATCHES = ("exact", "head", "partial")

Node = tuple[int, int, int]  # the words up to here; for a zero, also its sentence and its order

_LARGEST_MATRIX = 4_000_000


@dataclass(frozen=True)
class Span:
    """A mention as matching sees it: words and zeros, each known only by its place."""

    nodes: tuple[Node, ...]
    head: Node = field(compare=False)
    mention: Mention = field(compare=False)
    dependencies: frozenset[tuple[str, str]] = field(compare=False)  # of a head that is a zero
    distinction: Hashable = None  # what else tells it from a span with the same nodes


Chains = Sequence[Collection[Span]]


def with_twins(key: Chains, response: Chains, match: str) -> list[list[Span]]:
    """The response, with its twin in the place of each mention that has one."""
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
    return {responses[r]: keys[k] for k, r in _assign(worth, len(keys), len(responses))}


def _assign(worth: dict[tuple[int, int], float], height: int, width: int) -> list[tuple[int, int]]:
    """Ties here change the scores, so we break them with the CorefUD scorer's own solver."""
    if not worth or height * width > _LARGEST_MATRIX:
        return best_alignment(worth)
    import numpy as np
    from scipy.optimize import linear_sum_assignment

    matrix = np.zeros((height, width))
    matrix[tuple(zip(*worth, strict=True))] = list(worth.values())
    return [pair for pair in zip(*linear_sum_assignment(-matrix), strict=True) if pair in worth]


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
