"""Spelling chains and links as CorefUD's attributes, in the form that its own tools accept."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from urllib.parse import quote

from coreflib.document import Document, Mention
from coreflib.errors import CoreflibWarning
from coreflib.formats import losses, nesting
from coreflib.formats.conllu.entities import STANDARD_FIELDS, Node
from coreflib.heads import syntactic_head
from coreflib.spans import without_crossings

_Piece = tuple[int, int, tuple[str, str]]  # start and end among the nodes; bracket name and fields


def fields_for(documents: Iterable[Document]) -> tuple[str, ...]:
    """The standard fields, then any others that the mentions have labels for."""
    mentions = (mention for doc in documents for chain in doc.chains for mention in chain)
    names = dict.fromkeys(name for mention in mentions for name, _ in mention.labels)
    return tuple(dict.fromkeys([*STANDARD_FIELDS, *map(_field_name, names)]))


def _field_name(label: str) -> str:
    name = re.sub(r"[^a-z0-9]", "", label.lower())
    return f"label{name}" if name in ("", "eid", "head") else name


def attributes(
    document: Document, nodes: list[Node], fields: tuple[str, ...], first_number: int
) -> dict[Node, list[str]]:
    """The CorefUD attributes of each node that has any. Entities count up from `first_number`."""
    index_of = {node: index for index, node in enumerate(nodes)}
    spans: list[_Piece] = []
    entity_of, written = {}, 0
    for number, chain in enumerate(document.chains, first_number):
        pieces = [list(_pieces(document, m, f"e{number}", index_of, fields)) for m in chain]
        for kept in _readable(pieces):
            spans += pieces[kept]
            entity_of[chain[kept]] = f"e{number}"
            written += 1
    lost = sum(map(len, document.chains)) - written
    losses.warn(document.name, "conllu", "crossing mentions of one chain", lost)
    _warn_of_long_mentions(document)

    found: dict[Node, list[str]] = defaultdict(list)
    for index, edges in nesting.edges_by_position(spans).items():
        found[nodes[index]].append(f"Entity={_brackets(edges)}")
    relations: dict[tuple[int, str], list[str]] = defaultdict(list)
    for link in (link for link in document.links if link.anaphor in entity_of):
        first = min(index_of[node] for node in _nodes(link.anaphor))
        pair = f"e{first_number + link.antecedent_chain}<{entity_of[link.anaphor]}"
        label = re.sub(r"[,|\s]", "_", link.label)
        attribute = "Bridge" if link.kind == "bridging" else "SplitAnte"
        relations[first, attribute].append(f"{pair}:{label}" if label else pair)
    for (index, attribute), pairs in relations.items():
        found[nodes[index]].append(f"{attribute}={','.join(pairs)}")
    return found


def _brackets(edges: nesting.Edges[tuple[str, str]]) -> str:
    closing = "".join(f"{name})" for name, _ in edges.closing)
    opening = "".join(f"({name}{values}" for name, values in edges.opening)
    single = "".join(f"({name}{values})" for name, values in edges.single)
    return closing + opening + single if opening else single + closing


def _nodes(mention: Mention) -> list[Node]:
    return [*mention.positions, *mention.zeros]


def _pieces(
    document: Document,
    mention: Mention,
    entity: str,
    index_of: dict[Node, int],
    fields: tuple[str, ...],
) -> Iterator[_Piece]:
    """Each unbroken run of a mention's nodes, with its bracket's name and fields."""
    indices = sorted(index_of[node] for node in _nodes(mention))
    labels = {_field_name(name): _escape(name, value) for name, value in mention.labels}
    head = syntactic_head(document.tokens, mention) if mention.head is None else mention.head
    if head is not None:
        labels["head"] = str(indices.index(index_of[head]) + 1)
    elif labels.keys() - {"etype"}:  # the tools refuse an empty head, and assume the first word
        labels["head"] = "1"
    values = "".join(f"-{labels.get(name, '')}" for name in fields[1:]).rstrip("-")
    breaks = [at for at in range(1, len(indices)) if indices[at] > indices[at - 1] + 1]
    for number, (start, end) in enumerate(pairwise([0, *breaks, len(indices)]), 1):
        name = f"{entity}[{number}/{len(breaks) + 1}]" if breaks else entity
        yield indices[start], indices[end - 1] + 1, (name, values)


def _escape(name: str, value: str) -> str:
    reserved = r"[()|\s]" if name == "other" else r"[%()|\s]"
    return re.sub(reserved, lambda match: quote(match[0]), value).replace("-", "%2D")


def _readable(mentions: list[list[_Piece]]) -> list[int]:
    """The indices of those mentions of a chain whose brackets a reader would pair correctly.

    Brackets of one name must nest, though one may open where another closes. Mentions in pieces
    must not overlap at all, unless one lies within a gap of the other.
    """
    whole = [(m[0][0], m[0][1] - 1, index) for index, m in enumerate(mentions) if len(m) == 1]
    kept = [index for _, _, index in without_crossings(whole)]
    broken: list[int] = []
    for index, pieces in enumerate(mentions):
        if len(pieces) > 1 and all(_are_distinct(pieces, mentions[other]) for other in broken):
            broken.append(index)
    return sorted(kept + broken)


def _are_distinct(one: list[_Piece], other: list[_Piece]) -> bool:
    if len(one) != len(other) or [p[:2] for p in one] == [p[:2] for p in other]:
        return True
    return _is_between_pieces(one, other) or _is_between_pieces(other, one)


def _is_between_pieces(inner: list[_Piece], outer: list[_Piece]) -> bool:
    return all(end <= inner[0][0] or inner[-1][1] <= start for start, end, _ in outer)


def _warn_of_long_mentions(document: Document) -> None:
    spans = [(m.start, m.end - 1) for chain in document.chains for m in chain if m.end > m.start]
    count = sum(document.sentence_of(first) != document.sentence_of(last) for first, last in spans)
    if count:
        message = (
            f"{document.name}: {count} mention(s) run over the end of a sentence. "
            "They are written, but the CorefUD tools refuse such a file."
        )
        warnings.warn(message, CoreflibWarning, stacklevel=2)
