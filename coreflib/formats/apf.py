"""ACE's APF: entities in `NAME.apf.xml`, as offsets into the text of `NAME.sgm`.

Offsets count the characters that remain when the tags are taken out, and ends are inclusive. Each
entity becomes a chain. A mention is its extent; its ACE head becomes the label "min", and the last
word of that its head. Relations, events, values and times are not read.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from coreflib.document import Document, Origin
from coreflib.errors import FormatError
from coreflib.files import read_text
from coreflib.formats import marks, muc
from coreflib.formats.text import token_starts

_LINE = "line number"  # no real attribute has a space in its name


def read(text: str, source: str = "<text>") -> list[Document]:
    """The one document that the annotations in `text`, from the file `source`, describe."""
    root = _parse(text, source)
    if root.tag != "source_file" or len(root.findall("document")) != 1:
        raise FormatError(source, 1, "an APF file is a <source_file> with one <document>.")
    stem = re.sub(r"(\.apf)?(\.xml)?$", "", Path(source).name, count=1, flags=re.IGNORECASE)
    names = [f"{stem}.sgm", f"{stem}.sgml", Path(root.get("URI", "")).name]
    text_file = marks.companion(source, [name for name in names if name.strip(".")])
    plain = muc.strip(read_text(text_file), str(text_file))

    entities = [entity for entity in root.iter("entity") if entity.findall("entity_mention")]
    marked = _marks(entities, plain, source)
    breaks = [tag.offset for tag in plain.tags]
    document, found = marks.split_text(plain.text, source, marked, breaks=breaks)
    mentions = iter(found)
    chains = tuple(
        tuple(sorted(next(mentions) for _ in entity.iterfind("entity_mention")))
        for entity in entities
    )
    lines = [1 + bisect_right(plain.line_starts, start) for start in token_starts(document)]
    name = root.findall("document")[0].get("DOCID", stem)
    origin = Origin(str(text_file), "apf", lines)
    return [replace(document, chains=chains, name=name, origin=origin)]


def _parse(text: str, source: str) -> Element:
    """An element tree that knows its lines. Expat fetches no DTD, and we allow it no entity."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    skipped_lines = text[: len(text) - len(text.lstrip())].count("\n")

    def start(tag: str, attributes: dict[str, str]) -> None:
        builder.start(tag, {**attributes, _LINE: str(skipped_lines + parser.CurrentLineNumber)})

    def refuse_entity(*declaration: object) -> None:
        raise FormatError(source, skipped_lines + parser.CurrentLineNumber, muc.NO_ENTITIES)

    parser.StartElementHandler, parser.EndElementHandler = start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        problem = f"this is not well-formed XML ({expat.ErrorString(error.code)})."
        raise FormatError(source, skipped_lines + error.lineno, problem) from None
    return builder.close()


def _marks(entities: Sequence[Element], plain: muc.Plain, source: str) -> list[marks.Mark]:
    mentions = [(entity, m) for entity in entities for m in entity.iterfind("entity_mention")]
    extents = [_quote(mention, "extent", source) for _, mention in mentions]
    heads = [_quote(m, "head", source) if m.findall("head") else None for _, m in mentions]
    locate = marks.locator(plain.text, [*extents, *filter(None, heads)], source, plain.escapes)
    marked = []
    for (entity, mention), extent, head in zip(mentions, extents, heads, strict=True):
        start, end = locate(head.pieces[0]) if head else (0, 0)
        labels = {
            "etype": entity.get("TYPE") or entity.findtext("entity_type", "").strip(),
            "subtype": entity.get("SUBTYPE"),
            "class": entity.get("CLASS"),
            "mtype": mention.get("TYPE"),
            "min": " ".join(plain.text[start:end].split()),
        }
        stated = tuple((name, value) for name, value in labels.items() if value)
        pieces = [locate(extent.pieces[0])]
        marked.append(marks.Mark(pieces, extent.line, stated, end - 1 if head else None))
    return marked


def _quote(mention: Element, part: str, source: str) -> marks.Quote:
    """The offsets are attributes from ACE 2004 on, and child elements before that."""
    for span in mention.iterfind(f"{part}/charseq"):
        start, end = (span.get(key.upper()) or span.findtext(key) or "" for key in ("start", "end"))
        if re.fullmatch(r"\d{1,9} \d{1,9}", f"{start.strip()} {end.strip()}"):
            words = muc.unescape(span.text or "")
            return marks.Quote([(int(start), int(end) + 1)], words, int(span.attrib[_LINE]))
    problem = f"this mention's <{part}> needs a <charseq> with numbers for START and END."
    raise FormatError(source, int(mention.attrib[_LINE]), problem)
