"""KorKor's tables (xtsv): a header, then a row for each word and for each word left unwritten.

A row such as `9.POSS DROP` is a dropped pronoun, and `18.1 KOPULA` an unwritten verb. Both become
zeros. A mention is one row, whose `corefhead` names an earlier one as `sentence:id`. A link from a
part to its whole (`holo`) becomes bridging, and all others make chains.

A zero cannot govern a word, so the predicate of an unwritten verb, or else its first dependent,
takes its place in the tree. A head or link that leads nowhere is left out, with a warning.
"""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from coreflib.document import (
    Document,
    Link,
    Mention,
    Origin,
    Sentence,
    Token,
    Zero,
    chain_index,
    transitive_closure,
)
from coreflib.errors import CoreflibWarning, FormatError
from coreflib.files import split_lines
from coreflib.formats.text import with_final_newline

_NEEDED = ("id", "form", "lemma", "xpostag", "upostag", "feats", "deprel", "head")
_OPTIONAL = ("sent_id", "corefhead", "coreftype")
_ZERO_ID = re.compile(r"\d+\.\w[\w.]*")


class LooseEnds(CoreflibWarning):
    """Some heads or links of a file lead nowhere."""


@dataclass(eq=False)
class _Row:
    line: int
    sentence: str
    cells: dict[str, str]  # by column; "_" is read as empty

    @property
    def is_zero(self) -> bool:
        return _ZERO_ID.fullmatch(self.cells["id"]) is not None


def is_header(line: str) -> bool:
    """Whether a line is nothing but the names of KorKor's columns, however they are parted."""
    names = set(re.findall(r"\w+", line.lower()))
    return "xpostag" in names and len(names) > 4 and names <= {*_NEEDED, *_OPTIONAL}


def read(text: str, source: str = "<text>") -> list[Document]:
    """The documents in a file. Each begins with a header."""
    return [_Builder(source).build(rows) for rows in _tables(text, source)]


def _tables(text: str, source: str) -> list[list[_Row]]:
    tables: list[list[_Row]] = []
    columns, block = [], 1
    for number, line in enumerate(split_lines(text), 1):
        if not line.strip() or line.startswith("#"):
            block += not line.strip()
            continue
        line = line.strip()
        cells = [cell.strip() for cell in line.split("\t" if "\t" in line else None)]
        if not tables or is_header(line):
            columns = [cell.lower() for cell in cells]
            if missing := [name for name in _NEEDED if name not in columns]:
                needed = ", ".join(missing)
                problem = f"xtsv begins with a header, parted by tabs. It lacks {needed}."
                raise FormatError(source, number, problem)
            tables.append([])
        elif len(cells) != len(columns):
            problem = f"the header has {len(columns)} columns, but this line has {len(cells)}."
            raise FormatError(source, number, f"{problem} Part them by tabs, and write _ for none.")
        else:
            known = {n: "" if c == "_" else c for n, c in zip(columns, cells, strict=True)}
            tables[-1].append(_Row(number, known.get("sent_id") or str(block), known))
    return tables


@dataclass
class _Builder:
    source: str
    tokens: list[Token] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    mentions: dict[_Row, Mention] = field(default_factory=dict)
    loose: list[int] = field(default_factory=list)  # line numbers

    def build(self, rows: list[_Row]) -> Document:
        for _, sentence in groupby(rows, lambda row: row.sentence):
            self._add_sentence(list(sentence))
        links = list(self._links(rows))
        linked = sorted({mention for link in links for mention in link[:2]})
        chains = transitive_closure(linked, [link[:2] for link in links if link[2] != "holo"])
        chain_of = chain_index(chains)
        if self.loose:
            problem = f"a head or link leads nowhere, and is left out ({len(self.loose)} in all)."
            warnings.warn(f"{self.source}:{min(self.loose)}: {problem}", LooseEnds, stacklevel=2)
        return Document(
            with_final_newline(self.tokens),
            tuple(self.sentences),
            tuple(map(tuple, chains)),
            name="",
            zeros=tuple(zero for mention in self.mentions.values() for zero in mention.zeros),
            links=tuple(Link("bridging", a, chain_of[b], k) for a, b, k in links if k == "holo"),
            origin=Origin(self.source, "xtsv", [row.line for row in rows if not row.is_zero]),
        )

    def _add_sentence(self, rows: list[_Row]) -> None:
        start = len(self.tokens)
        words = {row: at for at, row in enumerate((r for r in rows if not r.is_zero), start)}
        if not words:
            raise FormatError(self.source, rows[0].line, "this sentence has no words.")
        arcs, order = self._arcs(rows), 0
        for row in rows:
            head, relation = arcs[row]
            governor, at = words.get(head) if head else None, len(self.tokens)
            form, lemma, tag, universal, morphology = (row.cells[name] for name in _NEEDED[1:6])
            form = "DROP" if row.is_zero and row.cells["id"][-1].isalpha() else form
            token = Token(form or "_", " ", lemma, tag, universal, morphology)
            order = order + 1 if row.is_zero else 0
            if row.is_zero:
                arc = f"{0 if governor is None else governor - start + 1}:{relation}"
                zero = Zero(len(self.sentences), at - start, order, token, arc)
                self.mentions[row] = Mention(at, at, zeros=(zero,))
            else:
                self.tokens.append(token._replace(governor=governor, relation=relation))
                self.mentions[row] = Mention(at, at + 1)
        self.sentences.append(Sentence(start, len(self.tokens)))

    def _arcs(self, rows: list[_Row]) -> dict[_Row, tuple[_Row | None, str]]:
        """Each row's governor and relation, in a tree where only words govern."""
        by_id = {row.cells["id"]: row for row in reversed(rows)}
        arcs: dict[_Row, tuple[_Row | None, str]] = {}
        for row in rows:
            head = above = by_id.get(row.cells["head"])
            while above in arcs:
                above = arcs[above][0]
            if above is row or (head is None and row.cells["head"] != "0"):  # a cycle, or no head
                self.loose.append(row.line)
                head = None
            arcs[row] = head, row.cells["deprel"] or "dep"
        for verb in (row for row in rows if row.is_zero):
            below = [row for row in rows if arcs[row][0] is verb]
            heirs = [row for row in below if not row.is_zero and arcs[row][1] != "PUNCT"]
            heir = min(heirs, key=lambda row: arcs[row][1] != "PRED", default=None)
            for row in below:
                arcs[row] = arcs[verb] if row is heir else (heir or arcs[verb][0], arcs[row][1])
        return arcs

    def _links(self, rows: list[_Row]) -> Iterator[tuple[Mention, Mention, str]]:
        named = {f"{row.sentence}:{row.cells['id']}": self.mentions[row] for row in reversed(rows)}
        for row in rows:
            if (target := row.cells.get("corefhead")) in named:
                yield self.mentions[row], named[target], row.cells.get("coreftype", "")
            elif target:
                self.loose.append(row.line)
