"""The command that scores one file against another."""

import warnings
from typing import TYPE_CHECKING

import click

from coreflib.cli import streams
from coreflib.document import Document
from coreflib.errors import CoreflibWarning, FormatError
from coreflib.formats import with_chains
from coreflib.formats.detection import format_of
from coreflib.runtime import collector_paused

if TYPE_CHECKING:
    from coreflib.metrics import Report


@click.command()
@click.argument("key")
@click.argument("response")
@click.option(
    "--singletons",
    default="keep",
    metavar="keep|drop",
    show_default=True,
    help="What to do with chains of one mention, on both sides.",
)
@click.option(
    "--match",
    default="exact",
    metavar="exact|head|partial",
    show_default=True,
    help="When a response mention counts as a key mention.",
)
@click.option(
    "--twinless",
    default="keep",
    metavar="keep|b3-all|b3-0|rahman-ng",
    show_default=True,
    help="How B3 and CEAF treat a mention that only one side has.",
)
@click.option("--per-document", is_flag=True, help="Also give each document's scores.")
@streams.json_option
def score(key: str, response: str, per_document: bool, as_json: bool, **settings: str) -> None:
    """Score the chains in RESPONSE against those in KEY. Each is a file, folder or corpus."""
    from coreflib.metrics import scoring

    scoring.check_settings(**settings)
    with collector_paused():
        report = scoring.score(_labelled(key), _labelled(response), **settings)
    _explain_a_zero(report, key, response)
    if as_json:
        documents = {"documents": [each.as_dict() for each in report.documents]}
        streams.print_json(report.as_dict() | (documents if per_document else {}))
    else:
        click.echo(f"{report.by_document()}\n\n{report}" if per_document else report)


def _labelled(name: str) -> list[Document]:
    """Refuse a file that could only ever score zero."""
    documents = with_chains(streams.read_input(name))
    if not documents:
        raise FormatError(name, 1, "there is no document in this file.")
    for document in documents:
        if document.origin.format in ("text", "ptb"):
            problem = "this file has no chains in any format that coreflib reads."
            if format_of(document.origin.source) == "text":
                problem += " If it has some, give it its format's ending, such as .brackets."
            raise FormatError(document.origin.source, 1, problem)
    return documents


def _explain_a_zero(report: "Report", key: str, response: str) -> None:
    in_key, in_response = report["mentions"].recall_counts, report["mentions"].precision_counts
    if in_key.numerator:
        return
    if in_key.denominator and in_response.denominator:
        cause = f"no mention in {response} matches one in {key}"
    else:
        lacking = "mentions" if report.settings["singletons"] == "keep" else "linked mentions"
        cause = f"{response if in_key.denominator else key} has no {lacking}"
    warnings.warn(f"Nothing can be right, as {cause}.", CoreflibWarning, stacklevel=1)


COMMANDS = [score]
