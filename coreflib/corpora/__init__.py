"""Loading documents from a file, a folder, or the name of a corpus that is downloaded once."""

import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal, TypeVar, overload

from coreflib import formats
from coreflib.corpora.catalogue import Corpus, corpora
from coreflib.corpora.challenges import READERS, Item, families, read_items
from coreflib.corpora.folders import document_files, splits_of, without_copies
from coreflib.corpora.store import fetch
from coreflib.corpora.wikipedia import index_wikipedia, temporary_wikipedia
from coreflib.document import Document
from coreflib.errors import CoreflibError, unknown_name
from coreflib.files import bundled, read_text
from coreflib.formats import ptb
from coreflib.formats.xtsv import LooseEnds

__all__ = ["example", "index_wikipedia", "load", "temporary_wikipedia"]


Thing = TypeVar("Thing")
Challenge = Literal["gap", "winobias", "wsc"]


@overload
def load(  # type: ignore[overload-overlap]
    corpus: Challenge, split: str | None = ..., *, sample: int | None = ...
) -> list[Item]: ...
@overload
def load(
    corpus: str | Path,
    split: str | None = ...,
    *,
    sample: int | None = ...,
    format: str | None = ...,
) -> list[Document]: ...
def load(
    corpus: str | Path,
    split: str | None = None,
    *,
    sample: int | None = None,
    format: str | None = None,
) -> list[Document] | list[Item]:
    """The documents of a named corpus, a file or a folder.

    `split` is "train", "dev" or "test"; a folder keeps each in a subfolder or file of that name.
    `sample` takes only that many documents, evenly spaced, and always the same ones.
    A public corpus is downloaded on first use.

    The challenge sets "gap", "winobias" and "wsc" give items, for `coreflib.challenges`. So does a
    file of your own, with one of these names as its `format`.
    """
    if is_challenge(corpus) or format in READERS:
        return load_items(corpus, split, sample, format)
    if isinstance(corpus, str) and corpus in corpora():
        return _load_named(corpora()[corpus], split, sample)
    path = Path(corpus).expanduser()
    if not path.exists():
        if isinstance(corpus, str) and corpus.replace("-", "").isalnum():
            raise unknown_name("corpus or file", corpus, corpora())
        raise CoreflibError(f"{corpus}: no such file or folder.")
    files = document_files(path, split, format)
    read = [formats.read_file(file, format) for file in files]
    return evenly_spaced(without_copies(read) if len(read) > 1 else read[0], sample)


def load_items(
    corpus: str | Path, split: str | None, sample: int | None, format: str | None = None
) -> list[Item]:
    """The items of a challenge set or a file. A sample grows to keep minimal pairs whole."""
    if is_challenge(corpus):
        entry = corpora()[str(corpus)]
        if split and split not in entry.splits:
            raise unknown_name(f"split of {corpus}", split, entry.splits)
        files = [file for name in entry.document_names(split) for file in entry.files(name)]
        paths, format = fetch(files, entry.name, entry.notice), entry.name
    else:
        paths = document_files(Path(corpus).expanduser(), split, format)
    items = [item for path in paths for item in read_items(path, str(format))]
    groups = families(items)
    count = sample if sample is None or sample < 1 else -(-sample * len(groups) // len(items))
    return [items[index] for group in evenly_spaced(groups, count) for index in group]


def is_challenge(corpus: object) -> bool:
    """Whether this is the name of a challenge set."""
    return isinstance(corpus, str) and corpus in READERS


def refuse_items(loaded: Sequence[object]) -> None:
    """Stop challenge items from being taken for labelled documents."""
    if loaded and isinstance(item := loaded[0], Item):
        raise CoreflibError(
            f"{item.challenge} is a challenge set: it has single pronouns, and no whole chains to "
            f"train on, convert or score. Use `coreflib evaluate MODEL --corpus {item.challenge}`, "
            "or coreflib.challenges.evaluate."
        )


def splits(corpus: str | Path) -> set[str]:
    """Which of train, dev and test a corpus name or a folder has."""
    if isinstance(corpus, str) and corpus in corpora():
        return {"train", "dev", "test"}
    return splits_of(Path(corpus).expanduser())


def example(name: str) -> Document:
    """One of the short, parsed and labelled passages that the lessons work through."""
    if name not in _examples():
        raise unknown_name("example", name, sorted(_examples()))
    return _examples()[name]


@cache
def _examples() -> dict[str, Document]:
    return {document.name: document for document in load(bundled("datasets") / "examples/parsed")}


def evenly_spaced(items: Sequence[Thing], count: int | None) -> list[Thing]:
    """Some of the items, spread over the list so that every genre gets its turn."""
    if count is not None and count < 1:
        raise CoreflibError(f"A sample needs at least one document, not {count}.")
    if count is None or count >= len(items):
        return list(items)
    return [items[index * len(items) // count] for index in range(count)]


def _load_named(corpus: Corpus, split: str | None, sample: int | None) -> list[Document]:
    names = evenly_spaced(corpus.document_names(split), sample)
    if not corpus.source:
        paths = {path.stem: path for path in corpus.folder.glob("*/*.conllu")}
        return [document for name in names for document in formats.read_file(paths[name])]
    files = [file for name in names for file in corpus.files(name)]
    fetched = iter(fetch(files, corpus.name, corpus.notice))
    documents = []
    for _ in names:
        with warnings.catch_warnings(action="ignore", category=LooseEnds):  # not a user's to mend
            [document] = formats.read_file(next(fetched))
        if corpus.trees:
            trees = next(fetched)
            document = ptb.attach_trees(document, read_text(trees), str(trees))
        documents.append(document)
    return documents
