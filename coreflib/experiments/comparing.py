"""Experiments of several runs: different models on one corpus, or one model on more and more data.

Both go through joblib, so inside `with joblib.parallel_config(backend="dask")` they use a cluster.
"""

import random
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from pathlib import Path

from sklearn.base import clone

from coreflib.document import Document, check_held_out
from coreflib.errors import CoreflibError
from coreflib.experiments.documents import (
    Corpus,
    default_split,
    labelled_documents,
    training_documents,
)
from coreflib.experiments.evaluation import Evaluation, Exam, Model, configured, model_name
from coreflib.experiments.fairness import check_same_mentions
from coreflib.experiments.runs import Run, Runner
from coreflib.experiments.scoreboard import Scoreboard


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
        check_held_out(exam.keys, resolver.trained_on if resolver.is_ready else ())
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
