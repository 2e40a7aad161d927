"""Running many evaluations through joblib, and keeping each on disk as soon as it is done.

Entries lie in the folder `runs` of the download cache, and may be deleted at any time. Each begins
with a checksum, so a damaged one is computed again.

A run with a user's own code in it is never kept, and is made in this process: a worker would import
that code once, and go on using it after it had been changed.
"""

import hashlib
import pickle
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from joblib import Parallel, delayed

from coreflib.corpora.store import cache_folder
from coreflib.document import Document
from coreflib.errors import CoreflibError, CoreflibWarning
from coreflib.experiments.documents import with_syntax
from coreflib.experiments.evaluation import Answers, answer, needs
from coreflib.experiments.identity import ForeignCode, identity, library_identity, names_a_file
from coreflib.files import write_bytes
from coreflib.resolver import Resolver

_CHECKSUM_BYTES = 32


class Run(NamedTuple):
    """A resolver, and the parsed documents to train it on, if it needs any."""

    resolver: Resolver
    training: Sequence[Document]


class Runner:
    """Does what is not yet in the cache, `jobs` runs at a time."""

    def __init__(self, jobs: int | None, cache: bool) -> None:
        if jobs is not None and (not isinstance(jobs, int) or jobs == 0):
            raise CoreflibError(f"`jobs` is a number of processes, or -1 for all, not {jobs!r}.")
        self.jobs, self.cache, self.library = jobs, cache, library_identity()

    def parsed(self, documents: Sequence[Document], syntax: str | None) -> list[Document]:
        """The documents with their syntax."""
        if syntax != "spacy" and all(d.has_dependencies and d.has_trees for d in documents):
            return with_syntax(documents, syntax)
        entry = self._entry(documents, syntax)
        # An entry may have been made from a file of the same content elsewhere.
        found = _read(entry) or _write(entry, with_syntax(documents, syntax))
        return [replace(new, origin=old.origin) for new, old in zip(found, documents, strict=True)]

    def answers(self, runs: Sequence[Run], keys: Sequence[Document]) -> list[Answers]:
        """Each run's answers to the keys."""
        digests = [self._digest(run.resolver) for run in runs]
        entries = [
            self._entry(digest, run.training, keys) if digest and _is_closed(run.resolver) else None
            for digest, run in zip(digests, runs, strict=True)
        ]
        found = list(map(_read, entries))
        ours = [n for n, digest in enumerate(digests) if digest and not found[n]]
        parallel = Parallel(self.jobs, batch_size=1, return_as="generator_unordered")
        tasks = [delayed(_numbered)(n, runs[n], keys) for n in ours]
        for number, answers, library in parallel(tasks) if tasks else ():
            found[number] = _write(entries[number] if library == self.library else None, answers)
        return [done or answer(*run, keys) for done, run in zip(found, runs, strict=True)]

    def _digest(self, resolver: Resolver) -> str | None:
        try:
            return identity(resolver) if self.library else None
        except ForeignCode:
            return None

    def _entry(self, *content: Any) -> Path | None:
        is_kept = self.cache and self.library
        return cache_folder() / "runs" / identity(self.library, content) if is_kept else None


def _is_closed(resolver: Resolver) -> bool:
    """Whether it reads nothing on disk that may change, such as Wikipedia's index."""
    return not needs(resolver, "wikipedia") and not names_a_file(resolver.get_params().values())


def _numbered(number: int, run: Run, keys: Sequence[Document]) -> tuple[int, Answers, str | None]:
    return number, answer(run.resolver, run.training, keys), library_identity()


def _read(entry: Path | None) -> Any:
    try:
        content = entry.read_bytes() if entry else b""
    except OSError:
        return None
    checksum, data = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    return pickle.loads(data) if hashlib.sha256(data).digest() == checksum else None


def _write(entry: Path | None, value: Any) -> Any:
    if entry:
        data = pickle.dumps(value)
        try:
            entry.parent.mkdir(parents=True, exist_ok=True)
            write_bytes(entry, hashlib.sha256(data).digest() + data)
        except (OSError, CoreflibError):
            advice = "Name another folder in COREFLIB_CACHE."
            message = f"This run is not cached, because {entry.parent} cannot be written. {advice}"
            warnings.warn(message, CoreflibWarning, stacklevel=2)
    return value
