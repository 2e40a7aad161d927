"""Parsing the bracketed texts, so that lessons need no parser and always see the same trees."""

import tomllib
from dataclasses import replace
from pathlib import Path

from coreflib import formats, parse
from coreflib.document import Document
from coreflib.files import bundled, read_text, write_text
from coreflib.formats import conllu


def sources() -> list[Path]:
    """Every file in bracket notation."""
    return sorted(bundled("datasets").glob("*/source/**/*.brackets"))


def parsed_file(source: Path) -> Path:
    """Where a source's parsed form lies."""
    corpus, _, *rest = source.relative_to(bundled("datasets")).parts
    return bundled("datasets").joinpath(corpus, "parsed", *rest).with_suffix(".conllu")


def parse_source(source: Path) -> None:
    """Parse one file."""
    documents = [parse(_with_genre(document, source)) for document in formats.read_file(source)]
    documents = [_with_discourse_tree(document, source) for document in documents]
    target = parsed_file(source)
    target.parent.mkdir(parents=True, exist_ok=True)
    write_text(target, formats.write(documents, "conllu"))


def _with_genre(document: Document, source: Path) -> Document:
    in_classroom = source.parents[2].name == "classroom"
    return replace(document, genre=source.stem.split("-")[0]) if in_classroom else document


def _with_discourse_tree(document: Document, source: Path) -> Document:
    """A TOML file beside the source may give a `Discourse=` value for each sentence."""
    beside = source.with_suffix(".toml")
    trees = tomllib.loads(read_text(beside)) if beside.exists() else {}
    if document.name not in trees:
        return document
    starts = (sentence.start for sentence in document.sentences)
    values = dict(zip(starts, trees[document.name], strict=True))
    return replace(document, discourse_units=conllu.units_from(values, len(document.tokens)))
