"""MUC's SGML: `<COREF ID="2" REF="1" MIN="ferry">the old ferry</COREF>`, inside the text.

`REF` links a mention to another. `MIN` is the least that a response must include: it becomes the
label "min", and its last word the mention's head. `STATUS="OPT"` marks a link that a response may
leave out: the link joins the chain, and its mention gets the label "status".

>>> [document] = read('<COREF ID="1" MIN="ferry">A ferry</COREF> sank <COREF ID="2" REF="1">'
...                   'itself</COREF>.')
>>> document.chains, document.mentions[0].head
(((Mention(0, 2), Mention(3, 4)),), 1)
"""

from __future__ import annotations

import html
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from coreflib.document import Document, Mention, Origin, transitive_closure
from coreflib.errors import CoreflibWarning, FormatError
from coreflib.formats import marks, writing
from coreflib.formats.text import token_starts, with_final_newline

_INLINE_TAGS = ("COREF", "ENAMEX", "TIMEX", "NUMEX", "!--")  # any other tag ends a sentence
_LAYOUT = " word lengths\n"


def read(text: str, source: str = "<text>") -> list[Document]:
    """A document for each `<DOC>`, or one for a text that has none."""
    plain = strip(text, source)
    groups: list[list[Tag]] = [[]]
    for tag in plain.tags:
        if tag.name == "DOC":
            groups.append([])
        groups[-1].append(tag)
    edges = pairwise([0, *(tags[0].offset for tags in groups[1:]), len(plain.text)])
    documents = [
        _document(plain, tags, start, end, source)
        for tags, (start, end) in zip(groups, edges, strict=True)
        if any(tag.name in ("DOC", "COREF", "/COREF") for tag in tags)
    ]
    if not documents and text.strip():
        raise FormatError(source, 1, "a MUC file needs <DOC> or <COREF> tags, and this has none.")
    return documents


def _document(plain: Plain, tags: list[Tag], start: int, end: int, source: str) -> Document:
    tags = [tag._replace(offset=tag.offset - start) for tag in tags]
    name, text = _name_and_rest(plain.text[start:end], tags)
    elements = _coref_elements(tags, source)
    marked = [_mark(tag, closes_at, text) for tag, closes_at in elements]
    layout = "".join(t.inside.removeprefix(_LAYOUT) for t in tags if t.inside.startswith(_LAYOUT))
    breaks = [tag.offset for tag in tags if tag.name.lstrip("/") not in _INLINE_TAGS]
    has_sentences = any(tag.name == "S" for tag in tags)
    document, mentions = marks.split_text(text, source, marked, layout, breaks, has_sentences)
    groups = transitive_closure(range(len(marked)), _links([tag for tag, _ in elements], source))
    lines = [1 + bisect_right(plain.line_starts, start + at) for at in token_starts(document)]
    return replace(
        document,
        tokens=with_final_newline(document.tokens),
        chains=marks.chains(mentions, groups),
        name=name,
        space_before="",
        origin=Origin(source, "muc", lines),
    )


def _name_and_rest(text: str, tags: list[Tag]) -> tuple[str, str]:
    """The document's number, and its text with spaces in place of that."""
    names = {}
    for tag, following in pairwise(tags):
        if tag.name in ("DOCNO", "DOCID") and following.name == f"/{tag.name}":
            names[tag.name] = text[tag.offset : following.offset]
            text = text[: tag.offset] + " " * len(names[tag.name]) + text[following.offset :]
    return names.get("DOCNO", names.get("DOCID", "")).strip(), text


def _coref_elements(tags: list[Tag], source: str) -> list[tuple[Tag, int]]:
    """Each opening tag, in order, with the offset at which it is closed."""
    opening: list[Tag] = []
    unclosed, ends = [], {}
    for tag in tags:
        if tag.name == "COREF":
            unclosed.append(len(opening))
            opening.append(tag)
        elif tag.name == "/COREF":
            if not unclosed:
                raise FormatError(source, tag.line, "this </COREF> closes nothing.")
            ends[unclosed.pop()] = tag.offset
    if unclosed:
        raise FormatError(source, opening[unclosed[0]].line, "this <COREF> is never closed.")
    return [(tag, ends[index]) for index, tag in enumerate(opening)]


def _mark(tag: Tag, end: int, text: str) -> marks.Mark:
    attributes = tag.attributes
    least = " ".join(attributes.get("MIN", "").split())
    labels = {"min": least, "status": attributes.get("STATUS", "").upper()}
    head = None
    if words := least.split("|")[0].split():  # bars separate alternatives
        pattern, mention = r"\s*".join(map(re.escape, words)), text[tag.offset : end]
        found = re.search(rf"(?<!\w){pattern}(?!\w)", mention) or re.search(pattern, mention)
        head = tag.offset + found.end() - 1 if found else None
    stated = tuple((name, value) for name, value in labels.items() if value)
    return marks.Mark([(tag.offset, end)], tag.line, stated, head)


def _links(tags: list[Tag], source: str) -> Iterator[tuple[int, int]]:
    attributes = [tag.attributes for tag in tags]
    index_of: dict[str, int] = {}
    for index, tag in enumerate(tags):
        name = attributes[index].get("ID", "").strip()
        if not name or index_of.setdefault(name, index) != index:
            problem = f"every <COREF> needs an ID of its own, but this has {name or 'none'}"
            raise FormatError(source, tag.line, f"{problem}{' again' if name else ''}.")
    for index, tag in enumerate(tags):
        kind = attributes[index].get("TYPE", "IDENT")
        for target in attributes[index].get("REF", "").split():
            if target not in index_of:
                raise FormatError(source, tag.line, f'REF="{target}" is the ID of no mention.')
            if kind.upper() == "IDENT":
                yield index, index_of[target]
            else:
                message = f"{source}:{tag.line}: a link of type {kind} is not identity; left out."
                warnings.warn(message, CoreflibWarning, stacklevel=2)


def write(documents: Iterable[Document]) -> str:
    """A `<DOC>` for each document, with the lengths of its words in a comment."""
    return "".join(
        f"<DOC>\n<DOCNO> {html.escape(document.name, quote=False)} </DOCNO>\n"
        f"<TEXT>\n{_marked_up(document).strip()}\n</TEXT>\n"
        f"<!--{_LAYOUT}{marks.layout(document)}\n-->\n</DOC>\n"
        for document in documents
    )


def _marked_up(document: Document) -> str:
    edges = writing.edges_by_position(_tagged_spans(document))
    pieces = []
    for position, token in enumerate(document.tokens):
        here = edges[position]
        closing = "</COREF>" * len(here.single + here.closing)
        word = html.escape(token.word, quote=False)
        pieces += [*here.opening, *here.single, word, closing, token.space_after]
    return "".join(pieces)


def _tagged_spans(document: Document) -> Iterator[tuple[int, int, str]]:
    """Each mention with its tag. None refers to an optional one, which would make it optional."""
    spans = [
        (mention.start, mention.end, (index, mention))
        for index, chain in enumerate(document.chains)
        for mention in chain
        if mention.end > mention.start
    ]
    nested = writing.nested(spans, document.name, "muc")
    antecedents: dict[int, int] = {}
    for number, (start, end, (chain, mention)) in enumerate(nested, 1):
        yield start, end, _tag(document, mention, number, antecedents.get(chain))
        if chain not in antecedents or ("status", "OPT") not in mention.labels:
            antecedents[chain] = number


def _tag(document: Document, mention: Mention, number: int, antecedent: int | None) -> str:
    labels = dict(mention.labels)
    head = document.words[mention.head] if isinstance(mention.head, int) else ""
    attributes = {
        "ID": str(number),
        "TYPE": "IDENT" if antecedent else "",
        "REF": str(antecedent or ""),
        "MIN": labels.get("min", head),
        "STATUS": labels.get("status", ""),
    }
    values = {k: html.escape(v, quote=False).replace('"', "&quot;") for k, v in attributes.items()}
    return "<COREF" + "".join(f' {k}="{v}"' for k, v in values.items() if v) + ">"


# The loose SGML of MUC and ACE

NO_ENTITIES = "entities are never expanded. Write their text in place, and remove <!ENTITY ...>."

_ESCAPE = re.compile(r"&(?:amp|AMP|lt|LT|gt|GT|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_LINE_END = re.compile(r"\r\n|\r|\n")
_MARKUP = re.compile(
    r"<(?P<comment>!--)(?P<remark>(?:(?!<!--).)*?)-->"
    r"|<(?P<name>[/!?]?[A-Za-z][\w:.-]*+)(?P<inside>(?:=\s*\"[^\"<]*\"|[^<>])*+)>"
    rf"|(?P<escape>{_ESCAPE.pattern})|(?P<line_end>{_LINE_END.pattern})",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")


class Tag(NamedTuple):
    """A tag or a comment."""

    name: str  # in capitals, such as "COREF" or "/COREF"; a comment's is "!--"
    inside: str
    offset: int  # in the text without tags
    line: int

    @property
    def attributes(self) -> dict[str, str]:
        """Its attributes, with their names in capitals."""
        found = _ATTRIBUTE.findall(self.inside)
        return {name.upper(): unescape("".join(value)) for name, *value in found}


@dataclass
class Plain:
    """A text without its tags."""

    text: str = ""
    tags: list[Tag] = field(default_factory=list)
    line_starts: list[int] = field(default_factory=list)  # where the file's later lines begin
    escapes: dict[int, int] = field(default_factory=dict)  # how much longer each was, by offset


def strip(markup: str, source: str) -> Plain:
    """Take the tags out of a text, and remember where they were.

    No XML parser accepts this SGML, with its bare `&` and unclosed `<p>`. Only `&amp;`, its four
    standard relatives and numbered characters are decoded, never an entity that a file declares.

    >>> plain = strip("<s>AT&T <B ID=1>&lt;3</B></s>", "example")
    >>> plain.text, [(tag.name, tag.offset) for tag in plain.tags]
    ('AT&T <3', [('S', 0), ('B', 5), ('/B', 7), ('/S', 7)])
    """
    plain, pieces = Plain(), []
    length = done = 0
    for match in _MARKUP.finditer(markup):
        kept = match["line_end"] or unescape(match["escape"] or "")
        pieces += [markup[done : match.start()], kept]
        length, done = length + match.start() - done + len(kept), match.end()
        if match["escape"]:
            plain.escapes[length - 1] = len(match[0]) - len(kept)
        elif name := match["comment"] or match["name"]:
            line = len(plain.line_starts) + 1
            if name.upper() == "!ENTITY":
                raise FormatError(source, line, NO_ENTITIES)
            inside = match["remark"] or match["inside"] or ""
            plain.tags.append(Tag(name.upper(), inside, length, line))
        plain.line_starts += [length] * len(_LINE_END.findall(match[0]))
    plain.text = "".join(pieces) + markup[done:]
    return plain


def unescape(text: str) -> str:
    """Decode the standard escapes, and leave every other `&` as it is."""
    return _ESCAPE.sub(lambda match: html.unescape(match[0]), text)
