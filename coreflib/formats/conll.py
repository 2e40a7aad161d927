"""CoNLL-2012: one token per line, with the chains in the last column, as in `(2|(1)`.

The first columns are document, part, index, word, tag, parse bit, lemma, frameset, sense and
speaker. Files with fewer are read too, and so are SemEval-2010's, which begin with the index and
the word. Within one cell, brackets are read as the reference scorer reads them: one-token mentions,
then openings, then closings. GUM's `.conll` files are a dialect, with labels in place of numbers.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple
from urllib.parse import unquote

from coreflib.document import Chain, Document, Mention, Origin, Sentence, Token, without_crossings
from coreflib.errors import FormatError
from coreflib.files import with_unix_line_ends
from coreflib.formats import ptb, writing
from coreflib.formats.text import split_sentences, with_final_newline

Column = list[str]

_BRACKET = re.compile(r"\((\d+)\)|\((\d+)|(\d+)\)")
CHAINS = re.compile(rf"(?:(?:{_BRACKET.pattern})(?:\||(?<=\))|(?=\()|$))++")

_FILLERS = frozenset("-_*")
_BLANKS = _FILLERS | {""}
_USED = _WORD, _TAG, _PARSE_BIT, _LEMMA, _SPEAKER = 3, 4, 5, 6, 9
_ONE_COLUMN = "one column"  # stands for the chains of a row that has none
_SEMEVAL_ROW = 17
_FULL_ROW = 11  # columns up to the speaker, and the chains


def read(text: str, source: str = "<text>") -> list[Document]:
    """The documents in a file."""
    return [_document(table, source) for table in _tables(text)]


def _document(table: _Table, source: str) -> Document:
    brackets, width = _Brackets(source, table.lines), _width(table.blocks)
    word_column = _word_column(table, source)
    tokens: list[Token] = []
    sentences = []
    for block in table.blocks:
        words, tags, bits, lemmas, speakers, chains = _columns(block, width, word_column)
        start = len(tokens)
        is_bare = _BLANKS.issuperset(tags) and _BLANKS.issuperset(lemmas)
        tokens += map(_token, words) if is_bare else map(_token, words, tags, lemmas)
        for position, cell in enumerate(chains, start):
            if cell not in _BLANKS:
                _read_chains(cell, position, brackets)
        speaker = "" if speakers[0] in _BLANKS else speakers[0]
        parse = _parse(bits, tags, words, source, table.lines[start])
        sentences.append(Sentence(start, len(tokens), speaker=speaker, parse=parse))
    return Document(
        with_final_newline(tokens),
        tuple(sentences),
        brackets.chains(),
        name=table.name,
        origin=Origin(source, "conll", table.lines),
    )


@lru_cache(maxsize=2**16)  # most words recur, and can share one token
def _token(word: str, tag: str = "", lemma: str = "") -> Token:
    tag, lemma = "" if tag in _BLANKS else tag, "" if lemma in _BLANKS else lemma
    return Token(word.strip() or "_", lemma=lemma, tag=tag)


def _read_chains(cell: str, position: int, brackets: _Brackets) -> None:
    steps = _steps(cell)
    if not steps:
        problem = f"the last column should hold chains, such as (1) or -, not {cell[:60]!r}."
        if cell == _ONE_COLUMN:
            problem = "a CoNLL-2012 line needs columns, with the word and then the chains."
        raise FormatError(brackets.source, brackets.lines[position], problem)
    for opens, chain in steps:
        (brackets.open if opens else brackets.close)(chain, position)


@lru_cache(maxsize=2**12)
def _steps(cell: str) -> list[tuple[bool, str]]:
    """Whether each bracket opens, and its chain, in the reference scorer's order."""
    if not CHAINS.fullmatch(cell):
        return []
    singles, openings, closings = zip(*_BRACKET.findall(cell), strict=True)
    steps = [(opens, chain) for chain in singles for opens in (True, False)]
    steps += [(True, chain) for chain in openings] + [(False, chain) for chain in closings]
    return [(opens, chain) for opens, chain in steps if chain]


def _parse(bits: Column, tags: Column, words: Column, source: str, line: int) -> str:
    if not bits[0].startswith("(") or any("*" not in bit for bit in bits):
        return ""
    pieces = (
        bit.replace("*", f"({ptb.escape(tag)} {ptb.escape(word)})", 1)
        for bit, tag, word in zip(bits, tags, words, strict=True)
    )
    return ptb.check_tree("\n".join(pieces), source, line)


@lru_cache(maxsize=2**16)  # a response repeats most of its key's spans, and can share them
def _mention(start: int, end: int, labels: tuple[tuple[str, str], ...]) -> Mention:
    return Mention(start, end, labels=labels)


class _Brackets:
    """Pairs the brackets of one document into chains, closing the latest opening first."""

    def __init__(self, source: str, lines: list[int]) -> None:
        self.source, self.lines = source, lines
        self.mentions: dict[str, list[Mention]] = {}  # by chain, in the order first seen
        self.starts: dict[str, list[int]] = {}

    def open(self, chain: str, position: int) -> None:
        if chain not in self.starts:
            self.mentions[chain], self.starts[chain] = [], []
        self.starts[chain].append(position)

    def close(self, chain: str, position: int, labels: tuple[tuple[str, str], ...] = ()) -> None:
        if not self.starts.get(chain):
            problem = f"{chain}) closes a mention that was never opened."
            raise FormatError(self.source, self.lines[position], problem)
        self.mentions[chain].append(_mention(self.starts[chain].pop(), position + 1, labels))

    def chains(self) -> tuple[Chain, ...]:
        unclosed = [(at, chain) for chain, starts in self.starts.items() for at in starts]
        if unclosed:
            position, chain = min(unclosed)
            problem = f"the mention ({chain} opens here and is never closed."
            raise FormatError(self.source, self.lines[position], problem)
        return tuple(
            tuple(sorted(chain, key=lambda mention: (mention.start, -mention.end)))
            for chain in self.mentions.values()
        )


# Finding the documents, rows and columns of a file

MARK = re.compile(r"\s*#\s*(?:(?P<begin>begin)|end)\s+document\b(?P<title>.*)", re.IGNORECASE)

_PART = re.compile(r"\bpart\s+(\d{1,9})\Z")
_NOT_A_ROW = re.compile(  # a blank line, or a comment that is not the word # with its chains
    r"\n(?=[#\s])([^\S\n]*+(?:#(?!\S*\t[-_()|\d]+\n)[^\n]*)?)(?=\n)"
)


class _Table(NamedTuple):
    """The rows of one document."""

    name: str
    blocks: list[str]  # the text between blank lines, which is usually a sentence
    lines: list[int]  # the line number of each row


def _tables(text: str) -> Iterator[_Table]:
    """The documents in a file. Either mark may be missing."""
    pieces = _NOT_A_ROW.split(f"\n{with_unix_line_ends(text)}\n# end document\n")
    table, has_header, line = _Table("", [], []), False, 1
    block: list[str] = []
    for rows, other in zip(pieces[::2], pieces[1::2], strict=False):
        count = rows.count("\n")  # each row comes after its line end
        block.append(rows)
        table.lines.extend(range(line, line + count))
        line += count + 1
        mark = MARK.match(other)
        if (mark or not other.strip()) and any(block):
            table.blocks.append("".join(block)[1:])
            block = []
        if mark:
            if has_header or table.blocks:
                yield table
            has_header = bool(mark["begin"])
            table = _Table(_name(mark["title"]) if has_header else "", [], [])


def _name(title: str) -> str:
    """Part 2 of a document is named `NAME#2`; part 0 keeps its name."""
    name, part = title.strip().rstrip(";").strip(), 0
    if numbered := _PART.search(name):
        name, part = name[: numbered.start()].strip().rstrip(";").strip(), int(numbered[1])
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1]
    return f"{name}#{part}" if name and part else name


def _split_loosely(row: str) -> list[str]:
    """The cells of a row that is laid out with tabs, spaces or both, less any empty last ones."""
    by_tabs = [cell.strip() for cell in row.strip().split("\t")]
    is_tabbed = len(by_tabs) >= 3 and " " not in by_tabs[0] + by_tabs[-1] and all(by_tabs[:4])
    return by_tabs if is_tabbed else row.split() or [""]


def _word_column(table: _Table, source: str) -> int | None:
    """Where the words are, if not where CoNLL-2012 has them: after a column that counts them."""
    block = max(table.blocks[:5], key=len, default="")
    rows = [_split_loosely(row) for row in block.split("\n", 3)[:3]]
    width = max(map(len, rows))
    for index in (2, 1, 0) if len(rows) > 1 else (2,):
        counts = "".join(row[index] for row in rows if len(row) > index + 1)
        if len(counts) == len(rows) and counts in "0123" and index + 2 < width:
            return None if index + 1 == _WORD else index + 1
    if width >= _SEMEVAL_ROW and rows[0][0] == "1" and not rows[0][1].isdecimal():
        return 1
    if width > _WORD + 1 and not any(re.fullmatch(r"\d+|[-_*]", cell) for cell in rows[0][1:3]):
        problem = "these columns are not CoNLL-2012's or SemEval's. Put each word after its index."
        raise FormatError(source, table.lines[0], problem)
    return None


def _columns(block: str, width: int, word_column: int | None) -> list[Column]:
    """The columns of a sentence that we use. A tidy table is split all at once, for speed."""
    if word_column is not None:
        rows = [_split_loosely(row) for row in block.split("\n")]
        words = [row[min(word_column, len(row) - 1)] for row in rows]
        chains = [_mended(row, width)[-1] for row in block.split("\n")]
        return [words, *[[""] * len(rows)] * (len(_USED) - 1), chains]
    cells = f"{block}\n".replace("\n", "\t\n\t").split("\t")  # each line end is a cell too
    step = cells.index("\n") + 1
    is_even = cells[step - 1 :: step] == ["\n"] * (block.count("\n") + 1)
    if is_even and step > _FULL_ROW and " " not in block:
        chains = cells[step - 2 :: step]
        if all(chains) or {*cells[step - 3 :: step]} <= _FILLERS:  # so no tab is a stray one
            return [*(cells[index::step] for index in _USED), chains]
    mended = [_mended(row, width) for row in block.split("\n")]
    return [[row[index] for row in mended] for index in (*_USED, -1)]


def _mended(row: str, width: int) -> list[str]:
    """The cells of a row in any layout: the first ten columns, and at the end the chains."""
    cells = _split_loosely(row)
    if _has_empty_last_column(cells, width, row):
        cells.append("")
    *known, chains = cells if len(cells) > 1 else ["", _ONE_COLUMN]
    if len(cells) < _FULL_ROW:  # the word stands fourth, or else just before the chains
        known = ([""] * (_WORD + 1 - len(known)) + known)[:_LEMMA]
    return [*known, *[""] * (_FULL_ROW - len(known)), chains]


def _width(blocks: list[str]) -> int:
    """The number of columns in the first row that has a mention, or 0 if none has."""
    rows = (row for block in blocks for row in block.split("\n"))
    candidates = (_split_loosely(row) for row in rows if "(" in row)
    return next((len(cells) for cells in candidates if CHAINS.fullmatch(cells[-1])), 0)


def _has_empty_last_column(cells: list[str], width: int, row: str) -> bool:
    if len(cells) + 1 == width <= _WORD + 2:  # the last cell is the word, whatever it looks like
        return True
    if cells[-1] in _FILLERS or CHAINS.fullmatch(cells[-1]):
        return False
    return len(cells) + 1 == width or (len(cells) != width and row.endswith("\t"))


# Writing


def write(documents: Iterable[Document]) -> str:
    """The documents in the twelve columns of CoNLL-2012."""
    return "".join(f"{line}\n" for document in documents for line in _lines(document))


def _lines(document: Document) -> Iterator[str]:
    edges = writing.edges_by_position(_readable_spans(document))
    spaced = sum(len(word.split()) > 1 for word in document.words)
    writing.warn_of_loss(document.name, "conll", "spaces inside words", spaced)
    name, part = " ".join(document.name.split()), 0
    if numbered := re.fullmatch(r"(.+)#([1-9]\d{0,8})", name):
        name, part = numbered[1], int(numbered[2])
    yield f"#begin document ({name}); part {part:03}"
    for sentence in document.sentences:
        bits = _parse_bits(sentence)
        for index, position in enumerate(range(sentence.start, sentence.end)):
            token = document.tokens[position]
            cells = [name.lstrip("# "), str(part), str(index), token.word, token.tag, bits[index]]
            cells += [token.lemma, "", "", sentence.speaker, "*", _cell(edges.get(position))]
            yield "\t".join(["_".join(cell.split()) or "-" for cell in cells])
        yield ""
    yield "#end document"


def _readable_spans(document: Document) -> list[tuple[int, int, int]]:
    """Brackets cannot tell apart two mentions of one chain that cross."""
    spans = writing.numbered_spans(document)
    by_chain: dict[int, list[tuple[int, int, int]]] = {}
    for span in spans:
        by_chain.setdefault(span[2], []).append(span)
    kept = [span for chain in by_chain.values() for span in without_crossings(chain)]
    lost = len(spans) - len(kept)
    writing.warn_of_loss(document.name, "conll", "crossing mentions of one chain", lost)
    return kept


def _parse_bits(sentence: Sentence) -> list[str]:
    skeleton = re.sub(r"\([^\s()]+ [^\s()]+\)", "*", sentence.parse).replace(" ", "")
    return re.findall(r"[^*]*\*\)*", skeleton) or ["*"] * (sentence.end - sentence.start)


def _cell(edges: writing.Edges[int] | None) -> str:
    if edges is None:
        return "-"
    opening = [f"({number}" for number in edges.opening]
    single = [f"({number})" for number in edges.single]
    return "|".join(opening + single + [f"{number})" for number in edges.closing])


# GUM's dialect

_LABEL = r"[^\W\d]+-\d+(?:-[^()]*)?"
LABELS = re.compile(rf"(?:\({_LABEL}\)?|{_LABEL}\))++")

_GUM_BRACKET = re.compile(r"(\(?)([^\W\d]+)-(\d+)(?:-([^()]*))?(\)?)")


def read_gum(text: str, source: str = "<text>") -> list[Document]:
    r"""GUM's three columns: an index, a word, and labels such as `(object-1(person-3-Ada)`.

    A label is an entity's type, its number and perhaps a Wikipedia title. The files mark no
    sentences, so these are split by rule, at full stops.

    >>> [notes] = read_gum("0\tHer\t(object-1(person-2-Ada_Lovelace)\n1\tnotes\tobject-1)")
    >>> [(notes.text_of(mention), dict(mention.labels)) for mention in notes.mentions]
    [('Her notes', {'etype': 'object'}), ('Her', {'etype': 'person', 'identity': 'Ada_Lovelace'})]
    """
    return [_gum_document(table, source) for table in _tables(text)]


def _gum_document(table: _Table, source: str) -> Document:
    brackets = _Brackets(source, table.lines)
    blocks = [block.split("\n") for block in table.blocks]
    words = []
    for position, row in enumerate(row for block in blocks for row in block):
        word, cell = _word_and_labels(row, source, table.lines[position])
        words.append(word)
        for opens, kind, number, title, closes in _GUM_BRACKET.findall(cell):
            if opens:
                brackets.open(number, position)
            if closes:
                identity = [("identity", unquote(title))] if title else []
                brackets.close(number, position, (("etype", kind), *identity))
    tokens = with_final_newline([Token(word) for word in words])
    edges = accumulate(map(len, blocks), initial=0)
    marked = [Sentence(start, end) for start, end in pairwise(edges)]
    sentences = tuple(marked if len(marked) > 1 else split_sentences(tokens))
    origin = Origin(source, "gum-columns", table.lines)
    return Document(tokens, sentences, brackets.chains(), name=table.name, origin=origin)


def _word_and_labels(row: str, source: str, line: int) -> tuple[str, str]:
    cells = _split_loosely(row)
    if len(cells) not in (2, 3) or not cells[0].isdecimal():
        raise FormatError(source, line, "a line needs three columns: index, word and labels.")
    labels = cells[2] if len(cells) == 3 else "_"
    if labels not in ("_", "-") and not LABELS.fullmatch(labels):
        problem = f"the last column should hold labels, such as (person-1) or _, not {labels!r}."
        raise FormatError(source, line, problem)
    return cells[1], labels
