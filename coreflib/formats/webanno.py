r"""WebAnno TSV 3, as INCEpTION exports it: a word on each line, and columns for each layer.

Chains come from every chain layer, where `*->2-1` marks the first mention of chain 2, and from
relations between spans whose layer or label is named for coreference.

>>> rows = ["#T_CH=Link|referenceRelation", "1-1\t0-3\tAda\t*->1-1", "2-1\t4-7\tShe\t*->1-2"]
>>> read("\n".join(rows))[0].chains
((Mention(0, 1), Mention(1, 2)),)
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from coreflib.document import Document, Origin, transitive_closure
from coreflib.errors import FormatError
from coreflib.files import split_lines
from coreflib.formats import marks
from coreflib.formats.text import token_starts

_LAYER = re.compile(r"#T_(SP|CH|RL)=([^|]*)\|?(.*)")
_ROW = re.compile(r"(\d+-\d+(?:\.\d+)?)\s+(\d{1,9})-(\d{1,9})\s+(.+)")
_CHAIN_LINK = re.compile(r"->(\d+)-(\d+)$")
_SPAN_NUMBER = re.compile(r"(?<!\\)\[(\d+)\]$")
_RELATION = re.compile(r"([\d.-]+)(?:\[(\d+)_(\d+)\])?")
_OTHER_RELATION = re.compile("bridg|split", re.IGNORECASE)

Name = tuple[str, ...]  # of a mention: its layer, and what tells it from the others there


class _Layer(NamedTuple):
    kind: str  # SP for spans, CH for chains, or RL for relations
    name: str
    base: str  # the layer whose spans a relation joins
    columns: slice


class _Row(NamedTuple):
    """A word, such as 3-2, or a part of one, such as 3-2.1."""

    id: str
    span: marks.Span  # in the text as we rebuild it
    cells: list[str]
    line: int


def read(text: str, source: str = "<text>") -> list[Document]:
    """The one document in a file."""
    lines = [line.strip() for line in split_lines(text)]
    layers = list(_layers(lines))
    story, rows = _rows(lines, layers[-1].columns.stop if layers else 0, source)
    covered, links = _mentions(rows, layers, source)
    marked = [marks.Mark([(on[0].span[0], on[-1].span[1])], on[0].line) for on in covered.values()]
    words = [row for row in rows if "." not in row.id]
    layout = "\n".join(
        " ".join(str(row.span[1] - row.span[0]) for row in sentence)
        for _, sentence in groupby(words, lambda row: row.id.partition("-")[0])
    )
    document, mentions = marks.split_text(story, source, marked, layout)
    index_of = {name: index for index, name in enumerate(covered)}
    groups = transitive_closure(index_of.values(), [(index_of[a], index_of[b]) for a, b in links])
    chains = marks.chains(mentions, groups)
    starts = [row.span[0] for row in words]
    places = [words[bisect_right(starts, at) - 1].line for at in token_starts(document)]
    return [replace(document, chains=chains, name="", origin=Origin(source, "webanno", places))]


def _layers(lines: list[str]) -> Iterator[_Layer]:
    column = 0
    for header in filter(None, map(_LAYER.fullmatch, lines)):
        features = header[3].split("|")  # a layer without features still has a column
        base = features[-1].removeprefix("BT_")
        yield _Layer(header[1], header[2], base, slice(column, column + len(features)))
        column += len(features)


def _rows(lines: list[str], width: int, source: str) -> tuple[str, list[_Row]]:
    """The text that the words spell, with a space wherever their offsets leave a gap."""
    pieces, rows, length, last_end, shift = [], [], 0, 0, 0
    for number, line in enumerate(lines, 1):
        if not line or line.startswith("#"):
            continue
        match = _ROW.fullmatch(line)
        word, *cells = re.split(r" *\t *" if "\t" in line else " +", match[4] if match else "")
        if not match or len(cells) < width:
            problem = f"a line needs an id, offsets, a word and the {width} columns of its layers."
            raise FormatError(source, number, problem)
        start, end = int(match[2]), int(match[3])
        if "." in match[1]:
            rows.append(_Row(match[1], (start + shift, end + shift), cells, number))
            continue
        space, word = " " * (bool(rows) and start != last_end), re.sub(r"\\(\W|_)", r"\1", word)
        shift, last_end = length + len(space) - start, end
        length += len(space) + len(word)
        pieces.append(space + word)
        rows.append(_Row(match[1], (length - len(word), length), cells, number))
    return "".join(pieces) + "\n", rows


def _mentions(
    rows: list[_Row], layers: list[_Layer], source: str
) -> tuple[dict[Name, list[_Row]], list[tuple[Name, Name]]]:
    """The rows that each mention covers, and the pairs of mentions that corefer."""
    covered: dict[Name, list[_Row]] = defaultdict(list)
    links: list[tuple[Name, Name]] = []
    for layer in layers:
        if layer.kind == "CH":
            first: dict[str, Name] = {}
            for row in rows:
                for link in filter(None, map(_CHAIN_LINK.search, _values(row, layer))):
                    name = layer.name, *link.groups()
                    covered[name].append(row)
                    links.append((first.setdefault(link[1], name), name))
    relations = [layer for layer in layers if layer.kind == "RL"]
    joined = {layer.name: list(_relations(rows, layer)) for layer in relations}
    bases = {each.base for each in relations if joined[each.name] or _is_identity(each.name)}
    for layer in layers:
        for row in rows if layer.kind == "SP" and layer.name in bases else ():
            numbers = (_SPAN_NUMBER.search(value) for value in _values(row, layer))
            for span in dict.fromkeys(number[1] if number else row.id for number in numbers):
                covered[layer.name, span].append(row)
    if not bases and all(layer.kind != "CH" for layer in layers):
        raise FormatError(source, 1, "this WebAnno file has no layer of chains or of coreference.")
    for line, pair in (found for layer in relations for found in joined[layer.name]):
        if not all(name in covered for name in pair):
            raise FormatError(source, line, "this relation joins a span that is not in the file.")
        links.append(pair)
    return covered, links


def _relations(rows: list[_Row], layer: _Layer) -> Iterator[tuple[int, tuple[Name, Name]]]:
    """A span is known by its number, or by its first word if that number is 0 or left out."""
    for row in rows:
        *labels, others = (_stacked(cell) for cell in row.cells[layer.columns])
        for index, relation in enumerate(map(_RELATION.fullmatch, others)):
            own = [label for column in labels for label in column[index : index + 1]]
            is_named = any(map(_is_identity, [layer.name, *own]))
            if relation and is_named and not any(map(_OTHER_RELATION.match, own)):
                word, there, here = relation.groups("0")
                pair = (there if int(there) else word), (here if int(here) else row.id)
                yield row.line, ((layer.base, pair[0]), (layer.base, pair[1]))


def _is_identity(name: str) -> bool:
    return marks.IDENTITY.match(name.rpartition(".")[2]) is not None


def _values(row: _Row, layer: _Layer) -> list[str]:
    return [value for cell in row.cells[layer.columns] for value in _stacked(cell)]


def _stacked(cell: str) -> list[str]:
    return [] if cell == "_" else re.split(r"(?<!\\)\|", cell)
