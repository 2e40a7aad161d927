"""Where a command's documents come from, and where its results go."""

import json
import sys
from codecs import BOM_UTF8
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from coreflib import formats
from coreflib.corpora import load, refuse_items
from coreflib.document import Document
from coreflib.errors import CoreflibError, unknown_name
from coreflib.files import MAX_FILE_BYTES, decode, write_text
from coreflib.formats.detection import format_of

OUTPUT_FORMATS = (*formats.WRITABLE, "html")
APPLICATIONS = ("text", "offsets")  # these answer to the input, character for character

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
from_option = click.option(
    "--from",
    "source_format",
    metavar="FORMAT",
    help=f"One of {', '.join(formats.READABLE)}, if the input's own look misleads.",
)


def read_input(name: str, format: str | None = None, keep_mark: bool = False) -> list[Document]:
    """The documents in a file, a folder, a named corpus or, for `-`, standard input.

    With `keep_mark`, a raw text in UTF-8 keeps its byte order mark.
    """
    if name != "-":
        documents = load(Path(name) if Path(name).is_file() else name, format=format)
        refuse_items(documents)
        return [_marked(doc, _first_bytes(doc)) for doc in documents] if keep_mark else documents
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise CoreflibError(f"<stdin>: larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
    documents = formats.read(decode(data, "<stdin>"), format, source="<stdin>")
    return [_marked(document, data) for document in documents] if keep_mark else documents


def _first_bytes(document: Document) -> bytes:
    source = Path(document.origin.source)
    if not source.is_file():  # a pipe cannot be read twice
        return b""
    with source.open("rb") as file:
        return file.read(len(BOM_UTF8))


def _marked(document: Document, data: bytes) -> Document:
    from coreflib.language.parsing import with_byte_order_mark

    had_mark = document.origin.format == "text" and data.startswith(BOM_UTF8)
    return with_byte_order_mark(document) if had_mark else document


def output_format(
    chosen: str | None,
    output: Path | None,
    default: str = "",
    choices: Sequence[str] = OUTPUT_FORMATS,
) -> str:
    """The chosen format, or else the one that the output's name implies."""
    if chosen is None and output is not None:
        check_writable(output)
        chosen = "html" if output.suffix.lower() == ".html" else format_of(output.name)
        if output.suffix.lower() in ("", ".txt") and chosen not in OUTPUT_FORMATS:
            chosen = None  # any format is plain text
        elif chosen not in OUTPUT_FORMATS:
            raise CoreflibError(
                f"{output}: the ending {output.suffix} names no format to write. "
                f"Name one with --to: {', '.join(choices)}."
            )
    format = chosen or default
    if not (format == "brat" and output is not None and output.is_dir()):
        check_writable(output)
    if not format:
        raise CoreflibError(f"Name a format with --to: {', '.join(choices)}.")
    if format not in choices:
        raise unknown_name("format", format, choices)
    if format == "brat" and output is None:
        raise CoreflibError("brat keeps a document in two files. Add -o NAME.ann or -o FOLDER.")
    return format


def check_writable(output: Path | None) -> None:
    """Refuse now an output path that would fail after the work is done."""
    if output is not None and output.is_dir():
        raise CoreflibError(f"{output}: is a folder. Name a file to write.")
    if output is not None and not output.parent.is_dir():
        raise CoreflibError(f"{output}: cannot be written, since {output.parent} is not a folder.")


def write_output(documents: list[Document], format: str, output: Path | None) -> None:
    """Write documents to a file, or to standard output."""
    if format == "brat" and output is not None:
        formats.write_file(documents, output, format)
        return
    writers = {"html": _page, "text": _replaced_text, "offsets": _offsets}
    text = writers[format](documents) if format in writers else formats.write(documents, format)
    if output is not None:
        write_text(output, text)
        return
    is_exact = format == "text" and not sys.stdout.isatty()
    sys.stdout.write(text if is_exact or text.endswith("\n") or not text else f"{text}\n")


def print_json(value: Any) -> None:
    """Print JSON to standard output."""
    click.echo(json.dumps(value, indent=2, ensure_ascii=False))


def _replaced_text(documents: list[Document]) -> str:
    from coreflib.applications import replace_pronouns

    texts = [replace_pronouns(document) for document in documents]
    ended = [text if text.endswith("\n") else f"{text}\n" for text in texts[:-1]]
    return "\n".join(ended + texts[-1:])


def _offsets(documents: list[Document]) -> str:
    from coreflib.applications import mention_rows

    entries = (
        {"name": doc.name, "text": doc.text, "mentions": [r._asdict() for r in mention_rows(doc)]}
        for doc in documents
    )
    return "".join(json.dumps(entry) + "\n" for entry in entries)


def _page(documents: list[Document]) -> str:
    from coreflib.display import highlight
    from coreflib.display.markup import View, safe

    html = "\n".join(f"<h2>{safe(doc.name)}</h2>\n{highlight(doc).html}" for doc in documents)
    return View(html, "").page("Coreference chains")
