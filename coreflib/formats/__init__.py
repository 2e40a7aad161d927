"""Reading and writing files, with one module for each format.

>>> [document] = read("[Ada]1 sat. [She]1 read.", "brackets")
>>> write([document], "conll").splitlines()[1].split()[-1]
'(1)'
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import ModuleType

from coreflib.document import Document
from coreflib.errors import CoreflibError, FormatError, check_choice
from coreflib.files import printable, read_text, write_text
from coreflib.formats import brackets, conll, writing
from coreflib.formats.detection import detect, format_of
from coreflib.runtime import collector_paused

__all__ = ["read", "read_file", "write", "write_file"]

WRITABLE = ("brackets", "brat", "conll", "conllu", "jsonl", "muc")

READABLE = tuple(sorted([*WRITABLE, "apf", "gum-columns", "ptb", "text", "webanno", "xtsv"]))


def read(text: str, format: str | None = None, *, source: str = "<text>") -> list[Document]:
    """The documents in a text. `source` is the file name that errors cite."""
    text = text.removeprefix("\ufeff")
    if format is None and format_of(source) == "text":
        with suppress(FormatError):  # a .txt file is prose, unless all of it is something else
            documents = read(text, detect(text, source), source=source)
            if any(document.tokens for document in documents):
                return documents
        format = "text"
    format = format or detect(text, source)
    check_choice("format", format, READABLE)
    reader = conll.read_gum if format == "gum-columns" else _module(format).read
    with collector_paused():
        documents = reader(text, source)
    if len(documents) == 1 and not documents[0].name:
        return [replace(documents[0], name=printable(Path(source.strip("<>")).stem))]
    return [  # several without names are numbered, so that they pair up in order
        document if document.name else replace(document, name=f"document-{number}")
        for number, document in enumerate(documents, 1)
    ]


def read_file(path: str | Path, format: str | None = None) -> list[Document]:
    """The documents in a file. For brat and APF, the text must lie beside it."""
    if format == "brat" and format_of(str(path)) == "text":
        path = Path(path).with_suffix(".ann")
    return read(read_text(Path(path)), format, source=str(path))


def hidden_chains(document: Document) -> list[Document] | None:
    """A text that was read as prose, as its bracket notation gives it, if it plainly has some."""
    if document.origin.format != "text" or not brackets.recognises(document.text):
        return None
    return read(document.text, "brackets", source=document.origin.source)


def with_chains(documents: Iterable[Document]) -> list[Document]:
    """Where only chains will do, a `.txt` file in bracket notation is no prose."""
    return [each for document in documents for each in hidden_chains(document) or [document]]


def write(documents: Iterable[Document], format: str) -> str:
    """The documents as the text of one file, with a warning for annotation that it cannot hold."""
    if format == "brat":
        raise CoreflibError("brat keeps a document in two files. Use coreflib.formats.write_file.")
    check_choice("format", format, WRITABLE)
    documents = list(documents)
    writing.warn_of_annotation(documents, format)
    return _module(format).write(documents)


def write_file(documents: Iterable[Document], path: str | Path, format: str | None = None) -> None:
    """Save documents, by default in the format that the file's ending announces.

    For brat, `path` is either one document's `.ann` file or a folder.
    """
    format = format or format_of(str(path))
    if format is None or format == "text":
        raise CoreflibError(f"{path}: name a format to write: {', '.join(WRITABLE)}.")
    if format == "brat":
        documents = list(documents)
        _module(format).write_files(documents, Path(path))
        writing.warn_of_annotation(documents, format)
    else:
        write_text(Path(path), write(documents, format))


def _module(format: str) -> ModuleType:
    return import_module(f"coreflib.formats.{format}")  # only when it is needed
