"""Reading a brat `.ann` file, with the text beside it."""

import re
import warnings
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from coreflib.document import Document, Link, Origin
from coreflib.errors import CoreflibWarning, FormatError
from coreflib.files import printable, read_text, split_lines
from coreflib.formats import marks, standoff
from coreflib.partitions import transitive_closure
from coreflib.tokenizing import token_lines

UNTYPED = "Mention"

_PIECE = r"\d{1,9}\s+\d{1,9}"
_MENTION = re.compile(rf"(T\S+)\s+(\S+)\s+({_PIECE}(?: *; *{_PIECE})*)(?:\s(.*))?")
_LINK = re.compile(r"(bridg)|split", re.IGNORECASE)


@dataclass
class _Annotations:
    """The lines of a file, sorted by kind."""

    quotes: dict[str, standoff.Quote] = field(default_factory=dict)
    labels: dict[str, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))
    identities: list[list[str]] = field(default_factory=list)
    links: list[tuple[str, str, str, str]] = field(default_factory=list)  # kind, from, to, label
    cited: list[tuple[str, int]] = field(default_factory=list)  # each id with its line
    triggers: dict[str, str] = field(default_factory=dict)  # the mention that evokes each event
    ignored: Counter[str] = field(default_factory=Counter)


def read(text: str, source: str = "<text>") -> list[Document]:
    """The one document that the annotations in `text`, from the file `source`, describe."""
    stem = Path(source).stem
    text_file = standoff.companion(source, [f"{stem}.txt", f"{stem}.TXT"])
    found, story = _annotations(text, source), read_text(text_file)
    locate = standoff.locator(story, list(found.quotes.values()), source)
    marked = [
        marks.Mark([locate(piece) for piece in quote.pieces], quote.line, tuple(found.labels[name]))
        for name, quote in found.quotes.items()
    ]
    layout_file = text_file.with_suffix(".tokens")
    layout = read_text(layout_file) if layout_file.is_file() else ""
    document = marks.split_text(story, str(text_file), marked, layout)
    mentions = marks.mentions(document, marked, source)

    index_of = {name: index for index, name in enumerate(found.quotes)}
    index_of |= {event: index_of[at] for event, at in found.triggers.items() if at in index_of}
    pairs = [pair for ids in found.identities for pair in pairwise(index_of[name] for name in ids)]
    groups = transitive_closure(range(len(mentions)), pairs)
    chain_of = {index: number for number, group in enumerate(groups) for index in group}
    links = tuple(
        Link(kind, mentions[index_of[anaphor]], chain_of[index_of[antecedent]], label)
        for kind, anaphor, antecedent, label in found.links
    )
    origin = Origin(str(text_file), "brat", token_lines(document))
    chains, name = marks.chains(mentions, groups), unquote(printable(stem))
    return [replace(document, chains=chains, links=links, name=name, origin=origin)]


def _annotations(text: str, source: str) -> _Annotations:
    found = _Annotations()
    for number, line in enumerate(map(str.strip, split_lines(text)), 1):
        if line.startswith("T"):
            _add_mention(found, line, source, number)
        elif line and line[0] != "#":
            _add_statement(found, line.split(), source, number)
    for name, number in found.cited:
        if found.triggers.get(name, name) not in found.quotes:
            raise FormatError(source, number, f"{name} is the id of no mention.")
    if found.ignored:
        kinds = ", ".join(f"{count} of type {kind}" for kind, count in found.ignored.items())
        message = f"{source}: annotations that are not coreference are left out: {kinds}."
        warnings.warn(message, CoreflibWarning, stacklevel=2)
    return found


def _add_mention(found: _Annotations, line: str, source: str, number: int) -> None:
    match = _MENTION.fullmatch(line)
    if not match:
        raise FormatError(source, number, "a mention needs an id, a type, a start and an end.")
    name, kind, offsets, words = match.groups("")
    if name in found.quotes:
        raise FormatError(source, number, f"{name} is the id of an earlier mention too.")
    pieces = [(int(start), int(end)) for start, end in map(str.split, offsets.split(";"))]
    found.quotes[name] = standoff.Quote(pieces, words, number)
    if kind != UNTYPED:
        found.labels[name].insert(0, ("etype", unquote(kind)))


def _add_statement(found: _Annotations, cells: list[str], source: str, number: int) -> None:
    if len(cells) < (2 if cells[0][0] == "E" else 3) or not re.fullmatch(
        r"\*|[RAMEN]\d\S*", cells[0]
    ):
        raise FormatError(source, number, "this is no brat line, such as `* Coreference T1 T2`.")
    letter, kind = cells[0][0], cells[1]
    ids = [argument.rpartition(":")[2] for argument in cells[2:]]
    if letter in "AM":
        found.labels[cells[2]].append((unquote(kind), unquote(" ".join(cells[3:])) or "yes"))
        return
    if letter == "R" and len(ids) == 2 and (link := _LINK.match(kind)):
        label = unquote(kind.partition("-")[2])
        found.links.append(("bridging" if link[1] else "split antecedent", ids[0], ids[1], label))
    elif letter == "*" or (letter == "R" and marks.IDENTITY.match(kind)):
        found.identities.append(ids)
    else:
        if letter == "E":
            found.triggers[cells[0]] = kind.rpartition(":")[2]
        found.ignored[kind.partition(":")[0]] += 1
        return
    found.cited += [(name, number) for name in ids]
