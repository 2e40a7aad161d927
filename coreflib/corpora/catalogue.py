"""The corpora that can be loaded by name: where their files are, and whose work they are."""

import hashlib
import tomllib
import zipfile
import zlib
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from pathlib import Path

from coreflib.errors import check_choice, unknown_name
from coreflib.files import bundled

SPLITS = ("train", "dev", "test")
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError)


@dataclass(frozen=True)
class RemoteFile:
    """A published file, pinned by its checksum."""

    path: str  # within a mirror or the cache
    url: str  # of the file, or of the git repository in which it is a blob
    sha256: str | None
    blob: str = ""

    def matches(self, data: bytes) -> bool:
        """Whether this is the file's content. One that is not pinned is a zip."""
        if self.sha256 is None:
            return is_whole_zip(data)
        return hashlib.sha256(data).hexdigest() == self.sha256


# NLTK repacks this file now and then, so the zip's own checksums must do.
WORDNET = RemoteFile(
    "nltk_data/corpora/wordnet.zip",
    "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip",
    sha256=None,
)

WORDNET_NOTICE = (
    "wordnet: WordNet 3.0, a lexical database of English, as NLTK publishes it\n"
    "  Licence: the WordNet 3.0 licence\n"
    "  Credit:  Princeton University"
)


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
        checksum, blob = (_hashes(f"{self.source}.{kind}")[path] for kind in ("sha256", "blobs"))
        return RemoteFile(f"{self.source}/{path}", self.address, checksum, blob)

    def published(self, split: str | None = None) -> list[RemoteFile]:
        """The files of a split or of all, and any licence file. A shipped corpus has none."""
        files = [file for document in self.document_names(split) for file in self.files(document)]
        return [*files, self.file(self.licence_file)] if self.licence_file else files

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


def notices() -> dict[str, str]:
    """The description, licence and credit of each resource, by name."""
    return {name: corpus.notice for name, corpus in corpora().items()} | {"wordnet": WORDNET_NOTICE}


def files_of(name: str, split: str | None = None) -> list[RemoteFile]:
    """The published files of a resource. One that ships with the package has none."""
    check_choice("corpus", name, notices())
    return [WORDNET] if name == "wordnet" else corpora()[name].published(split)


@cache
def landmarks() -> tuple[str, ...]:
    """A few paths, of which every mirror has at least one, however little it holds."""
    public = [corpus for corpus in corpora().values() if corpus.source]
    last = [corpus.published(split)[-1].path for corpus in public for split in corpus.splits]
    return (*dict.fromkeys(last), WORDNET.path)


def is_whole_zip(data: bytes) -> bool:
    """Whether this is a zip whose files all have the checksums that it lists."""
    try:
        return zipfile.ZipFile(BytesIO(data)).testzip() is None
    except (*ZIP_ERRORS, ValueError):
        return False


def _catalogue_file(name: str) -> str:
    return (bundled("datasets") / "catalogue" / name).read_text(encoding="utf-8")


def _rows(name: str) -> list[list[str]]:
    return [line.split(maxsplit=1) for line in _catalogue_file(name).splitlines()]


@cache
def _hashes(name: str) -> dict[str, str]:
    return {path: digits for digits, path in _rows(name)}
