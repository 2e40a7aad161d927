"""Reading CoNLL-U.

Only words, syntax, speakers and the shape of a discourse tree are there for a resolver to see.
Every other comment and attribute goes into the document's `origin`, as corpora keep answers there.
"""

import re
from dataclasses import dataclass, field

from coreflib import penn
from coreflib.document import Document, Origin, Sentence, Token, Zero
from coreflib.errors import FormatError
from coreflib.formats import ptb
from coreflib.formats.conllu import discourse, spaces
from coreflib.formats.conllu.entities import LINK_KINDS, EntityReader, Node
from coreflib.formats.conllu.rows import Row, blocks

_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:_id)?\b(?:\s*id\b)?\s*=?\s*(.*)")
_OTHER_CHAINS = re.compile(r"(?i)(?:^|\|)(\w*(?:coref|cluster|chain)\w*=|\(\d+\)?(?=\||$))")
_UNDERSTOOD = {"newpar", "newpar id", "sent_id", "text", "speaker", "addressee", "constituency"}
_UNDERSTOOD |= {"global.Entity", "meta::genre"}


def read(text: str, source: str = "<text>") -> list[Document]:
    """The documents in a file."""
    builders: list[_Builder] = []
    for comments, rows in blocks(text, source):
        for number, comment in comments:
            header = _NEW_DOCUMENT.match(comment)
            if header:
                fields = builders[-1].fields if builders else ()
                earlier = builders.pop().comments if builders and builders[-1].is_preamble else []
                builders.append(_Builder(source, header[1], fields, comments=earlier))
                continue
            builders = builders or [_Builder(source, "", has_header=False)]
            builders[-1].add_comment(comment, number)
        if rows:
            builders = builders or [_Builder(source, "", has_header=False)]
            builders[-1].add_sentence(rows)
    return [builder.finish() for builder in builders]


def _known(value: str) -> str:
    return "" if value == "_" else value


@dataclass
class _Builder:
    source: str
    name: str
    fields: tuple[str, ...] = ()  # as `global.Entity` declares them
    has_header: bool = True
    genre: str = ""
    space_before: str = ""
    tokens: list[Token] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    zeros: list[Zero] = field(default_factory=list)
    comments: list[tuple[int, str]] = field(default_factory=list)
    columns: list[tuple[Node, str, str]] = field(default_factory=list)
    pending: dict[str, tuple[int, str]] = field(default_factory=dict)  # for the next sentence
    exact_space_at: int = -1  # the latest token whose white space the file spelled out

    def __post_init__(self) -> None:
        self.entities = EntityReader(self.source)

    @property
    def is_preamble(self) -> bool:
        return not self.has_header and not self.tokens

    def add_comment(self, comment: str, number: int) -> None:
        key, _, value = (part.strip() for part in comment[1:].partition("="))
        if key == "global.Entity":
            self.fields = tuple(value.split("-"))
        elif key == "meta::genre":
            self.genre = value
        elif key in _UNDERSTOOD:
            self.pending[key] = number, value
        else:
            self.comments.append((len(self.sentences), comment))

    def add_sentence(self, rows: list[Row]) -> None:
        start = len(self.tokens)
        paragraph = self._paragraph()
        contractions = []
        for number, columns in rows:
            if "-" in columns[0]:
                contractions.append((number, columns))
            elif "." in columns[0]:
                self._add_zero(columns, start, number)
            else:
                self._add_word(columns, start, number)
        end = len(self.tokens)
        if start == end:
            raise FormatError(self.source, rows[0][0], "this sentence has no words.")
        self._check_governors(start)
        said = {key: value for key, (_, value) in self.pending.items()}
        self.sentences.append(
            Sentence(
                start,
                end,
                paragraph,
                speaker=said.get("speaker", ""),
                addressee=said.get("addressee", ""),
                parse=self._parse(end - start),
                name=said.get("sent_id", ""),
                contractions=tuple(self._contract(row, start) for row in contractions),
            )
        )
        self.pending = {}

    def _paragraph(self) -> int:
        if not self.sentences:
            return 0
        is_new = "newpar" in self.pending or "newpar id" in self.pending
        if is_new:
            self._imply_space("\n\n")
        return self.sentences[-1].paragraph + is_new

    def _imply_space(self, space: str) -> None:
        if self.exact_space_at != len(self.tokens) - 1:
            self.tokens[-1] = self.tokens[-1]._replace(space_after=space)

    def _add_word(self, columns: list[str], start: int, number: int) -> None:
        index, word, lemma, universal_tag, tag, morphology, head, relation, _, _ = columns
        position = len(self.tokens)
        if index != str(position - start + 1):
            problem = f"expected word number {position - start + 1}, but found {index!r}."
            raise FormatError(self.source, number, problem)
        if head != "_" and not head.isdecimal():
            raise FormatError(self.source, number, f"the head {head!r} is not a word number.")
        governor = start + int(head) - 1 if head not in ("_", "0") else None
        space = self._read_attributes(position, columns, number)
        self.lines.append(number)
        self.tokens.append(
            Token(
                word.strip() or "_",
                space,
                _known(lemma),
                _known(tag),
                _known(universal_tag),
                _known(morphology),
                governor,
                _known(relation) if head != "_" else "",
            )
        )

    def _add_zero(self, columns: list[str], start: int, number: int) -> None:
        after, _, order = columns[0].partition(".")
        if after != str(len(self.tokens) - start) or not order.isdecimal():
            raise FormatError(self.source, number, f"the empty node {columns[0]} is out of place.")
        word, lemma, universal_tag, tag, morphology = map(_known, columns[1:6])
        token = Token(word, " ", lemma, tag, universal_tag, morphology)
        zero = Zero(len(self.sentences), int(after), int(order), token, _known(columns[8]))
        self.zeros.append(zero)
        self._read_attributes(zero, columns, number)

    def _read_attributes(self, node: Node, columns: list[str], number: int) -> str:
        """File the node's attributes away, and return the white space that follows it."""
        self.entities.nodes.append(node)
        others = []
        for attribute in columns[9].split("|") if columns[9] != "_" else ():
            key, _, value = attribute.partition("=")
            if key == "Entity":
                self.entities.read_brackets(value, self.fields, number)
            elif key == "coref_chains":
                self.entities.read_stanza(value, number)
            elif key in LINK_KINDS:
                self.entities.relations.append((key, value, len(self.entities.nodes) - 1, number))
            elif key == "SpacesBefore" and node == 0:
                self.space_before = spaces.decode(value)
            elif key not in ("SpaceAfter", "SpacesAfter"):
                others.append(attribute)
        if others or columns[8] != "_":
            self.columns.append((node, _known(columns[8]), "|".join(others)))
        return self._space(columns[9], len(self.tokens))

    def _space(self, attributes: str, position: int) -> str:
        if "Space" not in attributes:
            return " "
        if exact := re.search(r"(?:^|\|)SpacesAfter=([^|]*)", attributes):
            self.exact_space_at = max(position, self.exact_space_at)
            return spaces.decode(exact[1])
        return "" if "SpaceAfter=No" in attributes.split("|") else " "

    def _contract(self, row: Row, sentence_start: int) -> tuple[int, int, str]:
        """Close up the words of a multiword token, if that spells it."""
        number, (index, spelling, *_, attributes) = row
        first, _, last = index.partition("-")
        length = len(self.tokens) - sentence_start
        if not (first.isdecimal() and last.isdecimal() and 1 <= int(first) <= int(last) <= length):
            raise FormatError(self.source, number, f"{index} is not a range of this sentence.")
        start, end = sentence_start + int(first) - 1, sentence_start + int(last)
        inner = "" if "".join(token.word for token in self.tokens[start:end]) == spelling else " "
        for position in range(start, end):
            space = inner if position < end - 1 else self._space(attributes, position)
            self.tokens[position] = self.tokens[position]._replace(space_after=space)
        return start, end, spelling

    def _check_governors(self, start: int) -> None:
        rooted: set[int | None] = {None}
        for first in range(start, len(self.tokens)):
            path: set[int] = set()
            position: int | None = first
            while position is not None and position not in rooted:
                path.add(position)
                line, position = self.lines[position], self.tokens[position].governor
                if position is not None and not start <= position < len(self.tokens):
                    raise FormatError(self.source, line, "the head lies outside the sentence.")
                if position in path:
                    raise FormatError(self.source, line, "the heads form a cycle, not a tree.")
            rooted |= path

    def _parse(self, words: int) -> str:
        if "constituency" not in self.pending:
            return ""
        number, brackets = self.pending["constituency"]
        tree = penn.check_tree(brackets, self.source, number)
        ptb.check_length(tree, words, self.source, number)
        return tree

    def _refuse_other_chains(self) -> None:
        for node, _, attributes in self.columns:
            if isinstance(node, int) and (found := _OTHER_CHAINS.search(attributes)):
                notation = "CorefUD 0.1's" if found[1] == "ClusterId=" else "an unknown"
                problem = f"{found[1]} marks chains in {notation} notation, which is not read."
                advice = "Write them as Entity=(e1), as CorefUD 1.0 and later do."
                raise FormatError(self.source, self.lines[node], f"{problem} {advice}")

    def finish(self) -> Document:
        if self.tokens and self.tokens[-1].space_after == " ":
            self._imply_space("\n")
        chains, links = self.entities.finish([sentence.start for sentence in self.sentences])
        if not chains:
            self._refuse_other_chains()
        origin = Origin(
            self.source, "conllu", self.lines, tuple(self.comments), tuple(self.columns)
        )
        return Document(
            tuple(self.tokens),
            tuple(self.sentences),
            chains,
            name=self.name,
            genre=self.genre,
            space_before=self.space_before,
            zeros=tuple(self.zeros),
            links=links,
            origin=origin,
            discourse_units=discourse.read(origin),
        )
