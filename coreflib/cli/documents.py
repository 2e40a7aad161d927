"""Commands that work on files of documents."""

from pathlib import Path

import click

from coreflib.cli import streams
from coreflib.errors import CoreflibError

FORMATS = (*streams.OUTPUT_FORMATS, *streams.APPLICATIONS)

to_option = click.option("--to", metavar="FORMAT", help=f"One of {', '.join(FORMATS)}.")
output_option = click.option(
    "-o", "--output", type=Path, metavar="FILE", help="Write here; its ending sets the format."
)


@click.command()
@click.argument("source", metavar="INPUT")
@click.option("--model", default="default", metavar="NAME_OR_FILE", help="See `coreflib list`.")
@to_option
@output_option
@streams.from_option
def resolve(
    source: str, model: str, to: str | None, output: Path | None, source_format: str | None
) -> None:
    """Find the chains in a text or corpus file (- is standard input).

    Any annotation in the input is ignored. The default output is bracket notation.
    `--to text` replaces the pronouns, and `--to offsets` lists the mentions' places as JSON.
    """
    format = streams.output_format(to, output, default="brackets", choices=FORMATS)
    documents = streams.read_input(source, source_format, keep_mark=format in streams.APPLICATIONS)

    from coreflib.language.parsing import corpus_in
    from coreflib.models import get_model
    from coreflib.runtime import progress

    resolver = get_model(model)
    if not resolver.is_ready:
        corpus = corpus_in(resolver.profile.name)
        file = f"{model}.safetensors" if "encoder" in resolver.get_params() else f"{model}.json"
        raise CoreflibError(
            f"The model {model} is not trained. Run `coreflib train {model} --corpus {corpus} "
            f"-o {file}`, then pass --model {file}."
        )
    results = [
        resolver.predict(document, explain=False).document
        for document in progress(documents, "Resolving", "document")
    ]
    streams.write_output(results, format, output)


COMMANDS = [resolve]
