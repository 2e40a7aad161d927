"""CorefUD's attributes: `Entity=(e1-person-2`, `Bridge=e1<e2` and `SplitAnte=e1<e3,e2<e3`.

Brackets may stand on words and on zeros; both are *nodes* here. A discontinuous mention comes in
pieces marked `e1[1/2]` and `e1[2/2]`, and `# global.Entity` names the fields after each bracket.
The field `other` is a list with escapes of its own, so it is kept as it is spelled.
Stanza's `coref_chains=` attribute is read here too.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from coreflib.document import Chain, Link, Mention, Zero
from coreflib.errors import FormatError
from coreflib.spans import gaps_between

Node = int | Zero

LINK_KINDS = {"Bridge": "bridging", "SplitAnte": "split antecedent", "Split": "split antecedent"}
STANDARD_FIELDS = ("eid", "etype", "head", "other")

_BRACKET = re.compile(r"\(([^()]+)(\)?)|([^()]+)\)")
_STANZA_MARK = re.compile(r"(start|middle|end|unit)-(?:repr-)?(id\d+)")
_PIECE = re.compile(r"(.+)\[(\d{1,9})/(\d{1,9})\]")


@dataclass
class _Draft:
    """A mention whose nodes are still being read."""

    entity: str
    line: int
    values: dict[str, str]
    pieces_left: int
    nodes: list[int] = field(default_factory=list)  # indices among the document's nodes


class EntityReader:
    """Collects the chains and links of one document, node by node."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.nodes: list[Node] = []
        self.drafts: list[_Draft] = []
        self.open: dict[str, list[tuple[int, _Draft]]] = defaultdict(list)
        self.awaiting: dict[tuple[str, int, int], list[_Draft]] = defaultdict(list)  # by piece
        self.relations: list[tuple[str, str, int, int]] = []  # attribute, value, node and line

    def read_brackets(self, value: str, fields: tuple[str, ...], line: int) -> None:
        """Read the `Entity=` value of the latest node, from left to right."""
        if _BRACKET.sub("", value):
            raise FormatError(self.source, line, f"Entity={value} is not a list of brackets.")
        for opening, also_closes, closing in _BRACKET.findall(value):
            if opening:
                names = fields or STANDARD_FIELDS
                values = dict(zip(names, opening.split("-", len(names) - 1), strict=False))
                closing = values.pop("eid" if "eid" in values else "GRP", "")
                if not closing or not (fields or re.search(r"\d", closing)):
                    problem = f"({opening} has no id, so these entities form no chains."
                    advice = "`# global.Entity` must name a field eid, as in eid-etype."
                    raise FormatError(self.source, line, f"{problem} {advice}")
                self._open(closing, values, line)
            if also_closes or not opening:
                self._close(closing, line)

    def read_stanza(self, value: str, line: int) -> None:
        """Read the latest node's `coref_chains=`, such as `start-repr-id1,unit-id0`."""
        for part in value.split(","):
            if not (mark := _STANZA_MARK.fullmatch(part)):
                raise FormatError(self.source, line, f"{part} is not one of Stanza's marks.")
            if mark[1] in ("start", "unit"):
                self._open(mark[2], {}, line)
        for place, entity in _STANZA_MARK.findall(value):
            if place in ("end", "unit"):
                self._close(entity, line)

    def _open(self, bracket: str, values: dict[str, str], line: int) -> None:
        piece = _PIECE.fullmatch(bracket)
        entity, index, count = (
            (piece[1], int(piece[2]), int(piece[3])) if piece else (bracket, 1, 1)
        )
        if index == 1:
            draft = _Draft(entity, line, values, count)
            self.drafts.append(draft)
        elif self.awaiting[entity, index, count]:
            draft = self.awaiting[entity, index, count].pop()
        else:
            raise FormatError(self.source, line, f"({bracket} continues no earlier piece.")
        if index < count:
            self.awaiting[entity, index + 1, count].append(draft)
        self.open[bracket].append((len(self.nodes) - 1, draft))

    def _close(self, bracket: str, line: int) -> None:
        if not self.open[bracket]:
            problem = f"{bracket}) closes a mention that was never opened."
            raise FormatError(self.source, line, problem)
        first, draft = self.open[bracket].pop()
        draft.nodes += range(first, len(self.nodes))
        draft.pieces_left -= 1

    def finish(self, sentence_starts: list[int]) -> tuple[tuple[Chain, ...], tuple[Link, ...]]:
        """The chains, in the order first seen, and the links between them."""
        chains: dict[str, list[Mention]] = {}
        starting_at: dict[tuple[str, int], Mention] = {}
        for draft in self.drafts:
            if draft.pieces_left:
                problem = f"the mention ({draft.entity} opens here and is never closed."
                raise FormatError(self.source, draft.line, problem)
            mention = self._mention(draft, sentence_starts)
            chains.setdefault(draft.entity, []).append(mention)
            starting_at.setdefault((draft.entity, draft.nodes[0]), mention)
        links = tuple(self._links(chains, starting_at))
        return tuple(tuple(sorted(chain)) for chain in chains.values()), links

    def _mention(self, draft: _Draft, sentence_starts: list[int]) -> Mention:
        nodes = [self.nodes[index] for index in sorted(set(draft.nodes))]
        words = [node for node in nodes if isinstance(node, int)]
        zeros = tuple(node for node in nodes if isinstance(node, Zero))
        head = draft.values.pop("head", "")
        if head and not (head.isdecimal() and 1 <= int(head) <= len(nodes)):
            problem = f"the head {head!r} is not one of this mention's {len(nodes)} words."
            raise FormatError(self.source, draft.line, problem)
        start = words[0] if words else sentence_starts[zeros[0].sentence] + zeros[0].after
        return Mention(
            start,
            words[-1] + 1 if words else start,
            gaps_between(words),
            zeros,
            head=nodes[int(head) - 1] if head else None,
            labels=tuple(
                (name, value if name == "other" else unquote(value))
                for name, value in draft.values.items()
                if value
            ),
        )

    def _links(
        self, chains: dict[str, list[Mention]], starting_at: dict[tuple[str, int], Mention]
    ) -> Iterator[Link]:
        indices = {entity: index for index, entity in enumerate(chains)}
        for attribute, value, node, line in self.relations:
            for relation in value.split(","):
                pair, _, label = relation.partition(":")
                antecedent, _, anaphor = pair.partition("<")
                if antecedent not in chains or anaphor not in chains:
                    problem = f"{attribute}={relation} names an entity that has no mention."
                    raise FormatError(self.source, line, problem)
                mention = starting_at.get((anaphor, node), chains[anaphor][0])
                yield Link(LINK_KINDS[attribute], mention, indices[antecedent], label)
