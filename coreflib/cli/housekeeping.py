"""Commands that fetch data and check on the installation."""

import platform
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import click

from coreflib import __version__
from coreflib.corpora import catalogue, store
from coreflib.corpora.wikipedia import check_index, index_path, index_wikipedia
from coreflib.errors import CoreflibError, MissingResource

_PACKAGES = (
    "numpy",
    "scipy",
    "scikit-learn",
    "nltk",
    "spacy",
    "matplotlib",
    "ipywidgets",
    "jupyterlab",
)


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option(
    "--split", metavar="train|dev|test", help="Only this split need be here, or in the mirror."
)
@click.option("--mirror", type=Path, metavar="FOLDER_OR_ZIP", help="Also copy the files here.")
@click.option("--wikipedia", type=Path, metavar="DUMP", help="Index this MediaWiki XML export.")
@click.option(
    "--model", metavar="NAME", help="Fetch this Hugging Face model, or with `course`, the lessons'."
)
def data(
    names: tuple[str, ...],
    split: str | None,
    mirror: Path | None,
    wikipedia: Path | None,
    model: str | None,
) -> None:
    """List the corpora with their licences, or fetch the named ones.

    With --mirror and no names, everything is fetched. Point COREFLIB_DATA at a mirror to use it.
    """
    if (wikipedia or model) and (names or split or mirror or (wikipedia and model)):
        option = "--wikipedia" if wikipedia else "--model"
        raise CoreflibError(f"{option} stands alone. Fetch corpora with a second command.")
    if model:
        _fetch_models(model)
        return
    if wikipedia:
        click.echo(f"The Wikipedia index is ready: {index_wikipedia(wikipedia)}")
        return
    if "wikipedia" in names:
        raise CoreflibError("Wikipedia is not fetched. Run `coreflib data --wikipedia DUMP`.")
    notices = catalogue.notices()
    chosen = names or tuple(notices)
    files = {name: catalogue.files_of(name, split) for name in chosen}
    for name in chosen:
        if names or mirror:
            store.fetch(files[name], name)
        click.echo(f"{notices[name]}\n  Status:  {_status(name, split)}\n")
    if mirror:
        store.make_mirror(chosen, mirror, split)
        click.echo(f"To use this mirror, set COREFLIB_DATA to {mirror.resolve()}")


@click.command()
def doctor() -> None:
    """Check the installation. The exit status is 1 if something needs mending."""
    click.echo(f"coreflib {__version__}, Python {platform.python_version()}, {platform.system()}")
    findings = [*_package_findings(), _resolver_finding(), *_data_findings(), _index_finding()]
    findings.append(_neural_finding())
    for state, message in findings:
        click.echo(f"{state:8}{message}")
    sys.exit(1 if any(state == "BROKEN" for state, _ in findings) else 0)


def _fetch_models(model: str) -> None:
    from coreflib.models.neural.pretrained import MODELS, what_is_missing

    for name in MODELS if model == "course" else [model]:
        if problem := what_is_missing(name):
            raise MissingResource(problem)
        click.echo(f"{name} is ready.")


def _status(name: str, split: str | None = None) -> str:
    if store.is_at_hand(name, split):
        return "ready"
    splits = [] if split else store.splits_at_hand(name)
    partly = f"{' and '.join(splits)} ready; the rest is " if splits else ""
    return f"{partly}fetched on first use, or by `coreflib data {name}`"


def _package_findings() -> Iterator[tuple[str, str]]:
    for package in _PACKAGES:
        try:
            yield "ok", f"{package} {metadata.version(package)}"
        except metadata.PackageNotFoundError:
            yield "BROKEN", f"{package} is missing. Get it with: python -m pip install {package}"


def _resolver_finding() -> tuple[str, str]:
    try:
        from coreflib import resolve

        chains = resolve("Ada smiled. She had won.").chains
    except (CoreflibError, ImportError) as error:
        return "BROKEN", str(error)
    return ("ok", "raw text resolves") if chains else ("BROKEN", "a test sentence got no chain")


def _data_findings() -> Iterator[tuple[str, str]]:
    yield "", f"mirror: {store.mirror() or 'none'}; downloads: {store.cache_folder()}"
    try:
        for name in catalogue.notices():
            status = _status(name)
            yield "ok" if status == "ready" else "later", f"{name}: {status}"
    except CoreflibError as error:
        yield "BROKEN", str(error)


def _neural_finding() -> tuple[str, str]:
    try:
        return "ok", ", ".join(f"{p} {metadata.version(p)}" for p in ("torch", "transformers"))
    except metadata.PackageNotFoundError:
        return "", "neural (optional): not installed. Get it with: python course.py neural"


def _index_finding() -> tuple[str, str]:
    try:
        check_index()
    except MissingResource as error:
        return "", f"wikipedia (optional): {error}"
    return "ok", f"wikipedia: {index_path()}"


COMMANDS = [data, doctor]
