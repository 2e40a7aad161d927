"""Experiments of several runs: different models on one corpus, or one model on more and more data.

Runs go through joblib, so inside `with joblib.parallel_config(backend="dask")` they use a cluster.
Each is kept on disk as soon as it is done, under a digest of everything that it depends on.
"""

from __future__ import annotations

import copyreg
import hashlib
import pickle
import random
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence, ValuesView
from dataclasses import fields, replace
from functools import cache
from importlib import metadata
from numbers import Integral
from os.path import exists
from pathlib import Path, PurePath
from types import FunctionType, MappingProxyType
from typing import Any, NamedTuple

from joblib import Parallel, delayed
from sklearn.base import clone

from coreflib.corpora.store import cache_folder
from coreflib.document import Document
from coreflib.errors import CoreflibError, CoreflibWarning
from coreflib.experiments.evaluation import (
    Answers,
    Corpus,
    Evaluation,
    Exam,
    Model,
    answer,
    check_held_out,
    configured,
    default_split,
    labelled_documents,
    model_name,
    needs,
    training_documents,
    with_syntax,
)
from coreflib.experiments.significance import Scoreboard, check_same_mentions
from coreflib.files import write_bytes
from coreflib.resolver import Resolver
from coreflib.runtime import fingerprint


def compare(
    models: Iterable[Model] | Mapping[str, Model],
    corpus: Corpus,
    split: str | None = None,
    *,
    train: Corpus | None = None,
    mentions: str | None = None,
    syntax: str | None = None,
    singletons: str = "drop",
    match: str = "exact",
    jobs: int | None = None,
    cache: bool = True,
) -> Scoreboard:
    """Evaluate models in one setting, as `evaluate` does, and rank them.

    `models` is a list, or a dictionary by the names to show. Those that need training get it on
    `train`, if that is given. `jobs` is the number of processes. A finished run is cached on disk.
    Both hold only for models that are built wholly from the library's parts.
    """
    resolvers = {name: configured(model, mentions) for name, model in _by_name(models).items()}
    check_same_mentions({name: resolver.mentions for name, resolver in resolvers.items()})
    runner = Runner(jobs, cache)
    exam = Exam(corpus, split, syntax, singletons, match, runner.parsed)
    for resolver in resolvers.values():
        check_held_out(exam.keys, resolver.training_digests if resolver.is_ready else ())
    is_needed = not all(resolver.is_ready for resolver in resolvers.values())
    training = runner.parsed(_training(exam, train), syntax) if is_needed else []
    runs = [Run(resolver, [] if resolver.is_ready else training) for resolver in resolvers.values()]
    evaluations = {}
    for name, run, answers in zip(resolvers, runs, runner.answers(runs, exam.keys), strict=True):
        notes = _trained_on(train, run.training) if train is not None and run.training else {}
        evaluations[name] = exam.mark(name, run.resolver, answers, **notes)
    return Scoreboard(evaluations)


def learning_curve(
    model: Model,
    corpus: Corpus,
    split: str | None = None,
    *,
    sizes: Iterable[int],
    train: Corpus | None = None,
    mentions: str | None = None,
    syntax: str | None = None,
    singletons: str = "drop",
    match: str = "exact",
    jobs: int | None = None,
    cache: bool = True,
    random_state: int = 0,
) -> dict[int, Evaluation]:
    """A model's evaluation after training afresh on each of these numbers of documents.

    The documents are shuffled once, so each training set contains the smaller ones.
    """
    resolver, name = clone(configured(model, mentions)), model_name(model)
    if resolver.is_ready:
        raise CoreflibError(f"{name} learns nothing, so it has no learning curve.")
    runner = Runner(jobs, cache)
    exam = Exam(corpus, split, syntax, singletons, match, runner.parsed)
    training = _training(exam, train)
    sizes = list(sizes) if isinstance(sizes, Iterable) else []
    if not sizes or not all(isinstance(n, Integral) and 1 <= n <= len(training) for n in sizes):
        raise CoreflibError(f"`sizes` must list numbers of documents from 1 to {len(training)}.")
    random.Random(random_state).shuffle(training)
    training = runner.parsed(training[: max(sizes)], syntax)
    runs = [Run(resolver, training[:size]) for size in sorted(set(sizes))]
    return {
        len(run.training): exam.mark(name, resolver, answers, **_trained_on(train, run.training))
        for run, answers in zip(runs, runner.answers(runs, exam.keys), strict=True)
    }


def _by_name(models: Iterable[Model] | Mapping[str, Model]) -> Mapping[str, Model]:
    if isinstance(models, Mapping):
        return models
    listed = [models] if isinstance(models, str) or not isinstance(models, Iterable) else [*models]
    named = {model_name(model): model for model in listed}
    if len(named) < len(listed):
        raise CoreflibError('Two models have the same name. Name them: {"one": …, "other": …}.')
    return named


def _training(exam: Exam, train: Corpus | None) -> list[Document]:
    if train is None:
        documents = training_documents(exam.corpus, exam.split)
    else:
        documents = labelled_documents(train, default_split(train, "train"))
    check_held_out(exam.keys, [document.digest for document in documents])
    return documents


def _trained_on(train: Corpus | None, documents: Sequence[Document]) -> dict[str, str]:
    source = f" of {train}" if isinstance(train, str | Path) else ""
    return {"trained on": f"{len(documents)} documents{source}"}


# Running and keeping

_CHECKSUM_BYTES = 32


class Run(NamedTuple):
    """A resolver, and the parsed documents to train it on, if it needs any."""

    resolver: Resolver
    training: Sequence[Document]


class Runner:
    """Does what is not yet in the cache, `jobs` runs at a time.

    Entries lie in the folder `runs` of the download cache, and may be deleted at any time. Each
    begins with a checksum, so a damaged one is computed again.

    A run with a user's own code in it is never kept, and is made in this process: a worker would
    import that code once, and go on using it after it had been changed.
    """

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
            self._entry(digest, training, keys) if digest and not _reads_files(resolver) else None
            for digest, (resolver, training) in zip(digests, runs, strict=True)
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


def _reads_files(resolver: Resolver) -> bool:
    return needs(resolver, "wikipedia") or names_a_file(resolver.get_params().values())


# What a run depends on

_IMPORTS = ("numpy", "scipy", "sklearn", "nltk", "rapidfuzz", "spacy", "torch", "transformers")
_PACKAGES = (*_IMPORTS, "scikit-learn", "en_core_web_sm")
_TRUSTED = {"coreflib", *_IMPORTS, *sys.stdlib_module_names}
_MADE_AT_RUN_TIME = 1 << 9


class ForeignCode(Exception):
    """A value has a part that is not the library's."""


def identity(*values: Any) -> str:
    """A digest of values that are built wholly from the library's parts.

    Data counts by its content. Any other code may read a file, the environment or the clock, so it
    gets no digest.
    """
    digests: dict[int, tuple[str, Any]] = {}  # holding each value keeps its id from being reused

    def digest(value: Any) -> Any:
        if value is None or type(value) in (bool, int, float, str, bytes):
            return value
        if id(value) not in digests:
            digests[id(value)] = f"cycle {len(digests)}", value
            parts = [digest(part) for part in _parts(value)]
            parts = sorted(parts, key=repr) if type(value) in (set, frozenset) else parts
            digests[id(value)] = fingerprint(type(value).__name__, parts), value
        return (digests[id(value)][0],)

    return fingerprint(digest(values))


def library_identity() -> str | None:
    """The library by its source, and what it builds on by their versions.

    None, if the source has changed since it was imported.
    """
    is_current = _source() == _IMPORTED_SOURCE
    return fingerprint(_IMPORTED_SOURCE, sys.version, _versions()) if is_current else None


def _parts(value: Any) -> list[Any]:
    """What makes a value what it is."""
    if type(value) in (list, tuple, set, frozenset):
        return list(value)
    if type(value) in (dict, MappingProxyType):
        return [part for item in value.items() for part in item]
    if isinstance(value, Document):  # its fields are plain data, and it caches others
        content = [getattr(value, field.name) for field in fields(value) if field.compare]
        return [fingerprint(content, value.origin.format)]
    if isinstance(value, type):
        if getattr(sys.modules.get(value.__module__), value.__name__, value) is not value:
            raise ForeignCode  # it was replaced, or its module was reloaded
        for kind in value.__mro__:
            if kind.__module__ == "builtins" and kind.__flags__ & _MADE_AT_RUN_TIME:  # by exec
                raise ForeignCode
            _check(kind.__module__, vars(kind).values())
        return [value.__module__, value.__qualname__]
    if isinstance(value, FunctionType):
        _check(_home(value))
        bound = [cell.cell_contents for cell in value.__closure__ or ()]
        place = _home(value), value.__qualname__, value.__code__.co_firstlineno
        return [*place, value.__defaults__, value.__kwdefaults__, bound]
    if hasattr(type(value), "cache_info"):
        return [value.__wrapped__]
    try:
        reducer = copyreg.dispatch_table.get(type(value))
        recipe = reducer(value) if reducer else value.__reduce_ex__(4)
    except TypeError as error:  # such as a module, a lock or an open file
        raise ForeignCode from error
    parts = [list(part) if isinstance(part, Iterator) else part for part in recipe]
    return [type(value), *parts]


def names_a_file(setting: Any) -> bool:
    """Whether a setting points at something on disk, which may change under the same name."""
    if isinstance(setting, list | tuple | ValuesView):
        return any(map(names_a_file, setting))
    return isinstance(setting, PurePath) or (isinstance(setting, str) and exists(setting))  # noqa: PTH110


def _check(module: str, members: Iterable[Any] = ()) -> None:
    """Refuse someone else's module, or one of ours into which their code has been put."""
    homes = [module]
    if module.startswith("coreflib."):
        for member in [*members, *vars(sys.modules[module]).values()]:
            function = getattr(member, "__func__", getattr(member, "fget", member))
            homes += [_home(function)] if isinstance(function, FunctionType) else []
    if not all(home.partition(".")[0] in _TRUSTED for home in homes):
        raise ForeignCode


def _home(function: FunctionType) -> str:
    """The module that a function was written in, which a decorator may hide from `__module__`."""
    return function.__globals__.get("__name__", "")


@cache
def _versions() -> list[str]:
    return [found.version for name in _PACKAGES for found in metadata.distributions(name=name)]


def _source() -> str:
    files = sorted(Path(__file__).parents[1].rglob("*.*"))
    ours = (path for path in files if not {"__pycache__", "_bundled"} & set(path.parts))
    return fingerprint([path.read_bytes() for path in ours if path.is_file()])


_IMPORTED_SOURCE = _source()
