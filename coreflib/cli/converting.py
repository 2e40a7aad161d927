"""The command that turns one file format into another."""

import warnings
from pathlib import Path

import click

from coreflib import formats
from coreflib.cli import streams
from coreflib.errors import CoreflibWarning, FormatError
from coreflib.formats import hidden_chains, writing


@click.command()
@click.argument("source", metavar="INPUT")
@click.option("--to", metavar="FORMAT", help=f"One of {', '.join(streams.OUTPUT_FORMATS)}.")
@click.option(
    "-o",
    "--output",
    type=Path,
    metavar="FILE",
    help="Write here; its ending sets the format. For brat, a .ann file or a folder.",
)
@streams.from_option
def convert(source: str, to: str | None, output: Path | None, source_format: str | None) -> None:
    """Write a file, folder or corpus (- is standard input) in another format.

    Whatever that format cannot hold is named in a warning.
    """
    format = streams.output_format(to, output)
    documents = streams.read_input(source, source_format)
    if not documents:
        raise FormatError(source, 1, "there is no document in this file.")
    for document in documents if source_format is None else ():
        if hidden_chains(document):
            problem = f"{document.origin.source} is read as prose, and keeps its brackets."
            warnings.warn(
                f"{problem} For chains, add --from brackets.", CoreflibWarning, stacklevel=1
            )
    streams.write_output(documents, format, output)
    if format in formats.WRITABLE:
        writing.warn_of_layers(documents, format)


COMMANDS = [convert]
