"""Fetching resources ahead of time, and copying them into a mirror for a class."""

import shutil
import zipfile
from collections.abc import Iterable
from pathlib import Path

from coreflib.corpora.catalogue import WORDNET, RemoteFile, corpora
from coreflib.corpora.store import fetch, find
from coreflib.errors import CoreflibError, check_choice
from coreflib.files import replacing

WORDNET_NOTICE = (
    "wordnet: WordNet 3.0, a lexical database of English, as NLTK publishes it\n"
    "  Licence: the WordNet 3.0 licence\n"
    "  Credit:  Princeton University"
)


def notices() -> dict[str, str]:
    """The description, licence and credit of each resource, by name."""
    return {name: corpus.notice for name, corpus in corpora().items()} | {"wordnet": WORDNET_NOTICE}


def files_of(name: str, split: str | None = None) -> list[RemoteFile]:
    """The published files of a resource. One that ships with the package has none."""
    check_choice("corpus", name, notices())
    return [WORDNET] if name == "wordnet" else corpora()[name].published(split)


def splits_at_hand(name: str) -> list[str]:
    """The splits of a corpus that can be used without the network."""
    splits = corpora()[name].splits if name in corpora() else ()
    return [split for split in splits if is_at_hand(name, split)]


def is_at_hand(name: str, split: str | None = None) -> bool:
    """Whether a resource can be used without the network."""
    return all(find(file) for file in files_of(name, split) if "LICENSE" not in file.path)


def wordnet_zip() -> Path:
    """The path of WordNet's zip file."""
    return fetch([WORDNET], "wordnet", WORDNET_NOTICE)[0]


def make_mirror(names: Iterable[str], target: Path, split: str | None = None) -> None:
    """Add resources to a mirror: a folder, or a zip if its name ends that way."""
    sources: dict[str, Path] = {}
    for name in names:
        files = files_of(name, split)
        sources.update(zip((file.path for file in files), fetch(files, name), strict=True))
    if target.suffix.lower() == ".zip":
        _add_to_zip(sources, target)
        return
    for path, source in sources.items():
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        with replacing(target / path) as scratch:
            shutil.copyfile(source, scratch)


def _add_to_zip(sources: dict[str, Path], target: Path) -> None:
    if target.exists() and not zipfile.is_zipfile(target):
        raise CoreflibError(f"{target}: exists and is not a zip file. Choose another name.")
    with replacing(target) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as new:
        for path, source in sources.items():
            new.write(source, path)
        if target.exists():
            with zipfile.ZipFile(target) as old:
                for path in sorted(set(old.namelist()) - set(sources)):
                    new.writestr(path, old.read(path))
