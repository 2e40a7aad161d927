"""brat's standoff format: a text in `NAME.txt`, and offsets into it in `NAME.ann`.

T1  person 0 3           Ada       a mention, with its type
T2  person 9 12          She
*   Coreference T1 T2              a chain; `R1  Coreference Arg1:T2 Arg2:T1` is one link of it
A1  number T2 singular             a label

Our own `NAME.tokens` keeps the boundaries of words and sentences. It may be absent.
"""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, pairwise
from pathlib import Path
from urllib.parse import quote, unquote

from coreflib.document import Document, Link, Mention, Origin, chain_index, transitive_closure
from coreflib.errors import CoreflibError, CoreflibWarning, FormatError
from coreflib.files import printable, read_text, split_lines, write_text
from coreflib.formats import marks
from coreflib.formats.text import token_lines

_UNTYPED = "Mention"

_PIECE = r"\d{1,9}\s+\d{1,9}"
_MENTION = re.compile(rf"(T\S+)\s+(\S+)\s+({_PIECE}(?: *; *{_PIECE})*)(?:\s(.*))?")
_LINK = re.compile(r"(bridg)|split", re.IGNORECASE)


@dataclass
class _Annotations:
    """The lines of a file, sorted by kind."""

    quotes: dict[str, marks.Quote] = field(default_factory=dict)
    labels: dict[str, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))
    identities: list[list[str]] = field(default_factory=list)
    links: list[tuple[str, str, str, str]] = field(default_factory=list)  # kind, from, to, label
    cited: list[tuple[str, int]] = field(default_factory=list)  # each id with its line
    triggers: dict[str, str] = field(default_factory=dict)  # the mention that evokes each event
    ignored: Counter[str] = field(default_factory=Counter)


def read(text: str, source: str = "<text>") -> list[Document]:
    """The one document that the annotations in `text`, from the file `source`, describe."""
    stem = Path(source).stem
    text_file = marks.companion(source, [f"{stem}.txt", f"{stem}.TXT"])
    found, story = _annotations(text, source), read_text(text_file)
    locate = marks.locator(story, list(found.quotes.values()), source)
    marked = [
        marks.Mark([locate(piece) for piece in quote.pieces], quote.line, tuple(found.labels[name]))
        for name, quote in found.quotes.items()
    ]
    layout_file = text_file.with_suffix(".tokens")
    layout = read_text(layout_file) if layout_file.is_file() else ""
    document, mentions = marks.split_text(story, source, marked, layout)

    index_of = {name: index for index, name in enumerate(found.quotes)}
    index_of |= {event: index_of[at] for event, at in found.triggers.items() if at in index_of}
    pairs = [pair for ids in found.identities for pair in pairwise(index_of[name] for name in ids)]
    groups = transitive_closure(range(len(mentions)), pairs)
    chain_of = chain_index(groups)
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
    found.quotes[name] = marks.Quote(pieces, words, number)
    if kind != _UNTYPED:
        found.labels[name].insert(0, ("etype", unquote(kind)))


def _add_statement(found: _Annotations, cells: list[str], source: str, number: int) -> None:
    fewest = 2 if cells[0][0] == "E" else 3  # an event needs no arguments
    if len(cells) < fewest or not re.fullmatch(r"\*|[RAMEN]\d\S*", cells[0]):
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


# Writing

_LINK_TYPES = {"bridging": "Bridge", "split antecedent": "SplitAnte"}


def write_files(documents: Sequence[Document], path: Path) -> None:
    """Write one document to `NAME.ann` and `NAME.txt`, or any number into a folder."""
    if path.suffix in (".ann", ".txt") and not path.is_dir():
        if len(documents) != 1:
            raise CoreflibError(
                f"{path}: a brat file holds one document, not {len(documents)}. Name a folder."
            )
        text_files = [path.with_suffix(".txt")]
    else:
        text_files = _files_in(path, documents)
    contents: dict[Path, str] = {}
    for document, file in zip(documents, text_files, strict=True):
        contents[file] = document.text
        contents[file.with_suffix(".tokens")] = marks.layout(document) + "\n"
        contents[file.with_suffix(".ann")] = "".join(f"{line}\n" for line in _lines(document))
    changed = [file for file in contents if not file.exists() or read_text(file) != contents[file]]
    for file in changed:
        if file.exists() and not _is_named(file, path):
            held = "another text" if file.suffix == ".txt" else "other annotation"
            raise CoreflibError(f"{file}: holds {held}. Remove it, or write elsewhere.")
    for file in changed:
        write_text(file, contents[file])


def _is_named(file: Path, output: Path) -> bool:
    """Naming an `.ann` file names the lengths of its words too, but nobody else's `.tokens`."""
    if output != file.with_suffix(".ann") or file.suffix == ".txt":
        return False
    return file == output or (output.exists() and not re.search(r"[^\d\s]", read_text(file)))


def _files_in(folder: Path, documents: Sequence[Document]) -> list[Path]:
    """Names are escaped, so that none leaves the folder or hides in it."""
    stems = [re.sub(r"^\.", "%2E", _escape(document.name or "text")) for document in documents]
    for stem, times in Counter(map(str.lower, stems)).items():
        if times > 1:
            raise CoreflibError(f"{times} documents would be saved as {stem}.ann. Rename them.")
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise CoreflibError(f"{folder}: cannot be made a folder: {error.strerror}.") from None
    return [folder / f"{stem}.txt" for stem in stems]


def _escape(text: str) -> str:
    return re.sub(r"[^\w.-]", lambda match: quote(match[0], safe=""), text)


def _lines(document: Document) -> Iterator[str]:
    numbers, attributes = count(1), count(1)
    id_of: dict[Mention, str] = {}
    first_ids = []
    for chain in document.chains:
        mentions = [(f"T{next(numbers)}", m) for m in chain if m.end > m.start]
        for name, mention in mentions:
            id_of.setdefault(mention, name)
            yield _mention_line(document, mention, name)
            for label, value in mention.labels:
                if label != "etype":
                    yield f"A{next(attributes)}\t{_escape(label)} {name} {_escape(value)}"
        if len(mentions) > 1:
            yield f"*\tCoreference {' '.join(name for name, _ in mentions)}"
        first_ids.append(mentions[0][0] if mentions else "")
    for number, link in enumerate(document.links, 1):
        if link.anaphor in id_of and (antecedent := first_ids[link.antecedent_chain]):
            kind = _LINK_TYPES[link.kind] + (f"-{_escape(link.label)}" if link.label else "")
            yield f"R{number}\t{kind} Arg1:{id_of[link.anaphor]} Arg2:{antecedent}"


def _mention_line(document: Document, mention: Mention, name: str) -> str:
    """brat wants a mention in pieces wherever it has a gap or runs over a line end."""
    edges = [mention.start, *(edge for gap in mention.gaps for edge in gap), mention.end]
    on_one_line = re.compile(r"\S+(?:[ \xa0]+\S+)*")
    pieces = [
        piece
        for start, end in map(document.characters, edges[::2], edges[1::2])
        for piece in on_one_line.finditer(document.text, start, end)
    ]
    offsets = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces)
    kind = _escape(dict(mention.labels).get("etype") or _UNTYPED)
    return f"{name}\t{kind} {offsets}\t{' '.join(piece[0] for piece in pieces)}"
