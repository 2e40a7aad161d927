"""The corpora that can be loaded by name: where their files are, and whose work they are."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from coreflib.errors import unknown_name
from coreflib.files import bundled

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class RemoteFile:
    """A published file, pinned by its checksum."""

    path: str  # within a mirror or the cache
    url: str
    sha256: str | None


@dataclass(frozen=True)
class Corpus:
    """One entry of `datasets/catalogue/corpora.toml`."""

    name: str
    about: str
    licence: str
    credit: str
    source: str = ""  # empty for a corpus that ships with the package
    address: str = ""
    chains: str = ""
    trees: str = ""
    licence_file: str = ""
    own_split: str = ""  # how we split it, if its makers did not

    def document_names(self, split: str | None = None) -> list[str]:
        """The documents of a split, or of all splits."""
        if split is not None and split not in SPLITS + self.splits:
            raise unknown_name("split", split, self.splits)
        if not self.source:
            paths = self.folder.glob(f"{split or '*'}/*.conllu")
            return sorted(path.stem for path in paths)
        return [name for part, name in _rows(f"{self.source}.splits") if split in (None, part)]

    def files(self, document: str) -> list[RemoteFile]:
        """The file with a document's chains, then any file with its trees."""
        return [self.file(path.format(document)) for path in (self.chains, self.trees) if path]

    def file(self, path: str) -> RemoteFile:
        """The file at a path within the corpus's repository."""
        checksum = _checksums(self.source)[path]
        return RemoteFile(f"{self.source}/{path}", f"{self.address}/{path}", checksum)

    @property
    def splits(self) -> tuple[str, ...]:
        """The splits that it has. A challenge set has none to train on."""
        named = [part for part, _ in _rows(f"{self.source}.splits")] if self.source else SPLITS
        return (*(split for split in SPLITS if split in named), *sorted({*named} - {*SPLITS}))

    @property
    def folder(self) -> Path:
        """Where a corpus that ships with the package lies."""
        return bundled("datasets") / self.name / "parsed"

    @property
    def notice(self) -> str:
        """What it is, its licence and its credit."""
        split = f"\n  Split:   ours, {self.own_split}" if self.own_split else ""
        return (
            f"{self.name}: {self.about}\n  Licence: {self.licence}\n  Credit:  {self.credit}{split}"
        )


@cache
def corpora() -> dict[str, Corpus]:
    """Every corpus by name."""
    catalogue = tomllib.loads(_catalogue_file("corpora.toml"))
    return {
        name: Corpus(name, address=catalogue["sources"].get(entry.get("source"), ""), **entry)
        for name, entry in catalogue["corpora"].items()
    }


def _catalogue_file(name: str) -> str:
    return (bundled("datasets") / "catalogue" / name).read_text(encoding="utf-8")


def _rows(name: str) -> list[list[str]]:
    return [line.split(maxsplit=1) for line in _catalogue_file(name).splitlines()]


@cache
def _checksums(source: str) -> dict[str, str]:
    return {path: checksum for checksum, path in _rows(f"{source}.sha256")}
