"""Running many evaluations through joblib, and keeping each on disk as soon as it is done.

Entries lie in the folder `runs` of the download cache, and may be deleted at any time. Each begins
with a checksum, so a damaged one is computed again.
"""

import hashlib
import pickle
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from joblib import Parallel, delayed

from coreflib.corpora.store import cache_folder
from coreflib.document import Document
from coreflib.errors import CoreflibError, CoreflibWarning
from coreflib.experiments.documents import with_syntax
from coreflib.experiments.evaluation import Answers, answer, needs
from coreflib.experiments.identity import identity, library_identity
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
        self.jobs, self.library = jobs, library_identity() if cache else None

    def parsed(self, documents: Sequence[Document], syntax: str | None) -> list[Document]:
        """The documents with their syntax."""
        if syntax != "spacy" and all(d.has_dependencies and d.has_trees for d in documents):
            return with_syntax(documents, syntax)
        entry = self._entry(documents, syntax)
        return _read(entry) or _write(entry, with_syntax(documents, syntax))

    def answers(self, runs: Sequence[Run], keys: Sequence[Document]) -> list[Answers]:
        """Each run's answers to the keys."""
        # Wikipedia's index on disk may change.
        entries = [None if needs(r.resolver, "wikipedia") else self._entry(*r, keys) for r in runs]
        found = list(map(_read, entries))
        tasks = [delayed(_numbered)(n, run, keys) for n, run in enumerate(runs) if not found[n]]
        parallel = Parallel(self.jobs, batch_size=1, return_as="generator_unordered")
        try:
            for number, answers in parallel(tasks) if tasks else ():
                found[number] = _write(entries[number], answers)
        except pickle.PicklingError as error:
            advice = "Move its code to a module, or leave `jobs` out."
            raise CoreflibError(f"A resolver cannot be sent to a process. {advice}") from error
        return found

    def _entry(self, *content: Any) -> Path | None:
        if self.library is None:
            return None
        try:
            return cache_folder() / "runs" / identity(self.library, content)
        except Exception as error:  # pickling runs a user's code, which may raise anything
            _warn(f"we could not tell if the resolver changed ({error})")
            return None


def _numbered(number: int, run: Run, keys: Sequence[Document]) -> tuple[int, Answers]:
    return number, answer(run.resolver, run.training, keys)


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
            _warn(f"{entry.parent} cannot be written. Name another folder in COREFLIB_CACHE")
    return value


def _warn(reason: str) -> None:
    warnings.warn(f"This run is not cached, because {reason}.", CoreflibWarning, stacklevel=2)
