"""Writing brat's files: one set for each document."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from urllib.parse import quote

from coreflib.document import Document, Mention
from coreflib.errors import CoreflibError
from coreflib.files import read_text, write_text
from coreflib.formats import marks
from coreflib.formats.brat.reading import UNTYPED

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
    kind = _escape(dict(mention.labels).get("etype") or UNTYPED)
    return f"{name}\t{kind} {offsets}\t{' '.join(piece[0] for piece in pieces)}"
