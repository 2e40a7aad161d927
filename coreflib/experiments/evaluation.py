"""Training, predicting and scoring in one call, with every setting recorded beside the scores."""

import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from sklearn.base import BaseEstimator

from coreflib.corpora.catalogue import corpora
from coreflib.decisions import Decision, Resolution
from coreflib.document import Chain, Document, check_held_out
from coreflib.experiments.disclosure import Disclosure, count_pronouns
from coreflib.experiments.documents import (
    Corpus,
    default_split,
    labelled_documents,
    split_label,
    syntax_label,
    training_documents,
    with_syntax,
)
from coreflib.experiments.error_analysis import ErrorAnalysis, analyse_errors
from coreflib.experiments.pronouns import PronounResult, judge_pronouns
from coreflib.features import Feature
from coreflib.metrics import Report, score
from coreflib.metrics.comparison import RepeatedMentions
from coreflib.metrics.scoring import check_settings
from coreflib.models import get_model
from coreflib.progress import progress
from coreflib.resolver import Resolver

Model = str | Path | Resolver


@dataclass(frozen=True, repr=False)
class Evaluation(Report):
    """A report that also has the result for each pronoun."""

    pronouns: Sequence[PronounResult] = ()
    corpus: Sequence[Document] = ()  # the keys, as parsed
    responses: Sequence[Document] = ()
    costs: Mapping[str, float | None] = field(default_factory=dict, compare=False)  # in CPU time

    @property
    def pronoun_accuracy(self) -> float:
        """The share of anaphoric third-person pronouns that got a right antecedent."""
        return sum(result.is_right for result in self.pronouns) / max(1, len(self.pronouns))

    def disclosure(self) -> Disclosure:
        """Byron's table of every pronoun in the corpus, with the resolution rate."""
        relevant = ("model", "corpus", "split", "mentions", "syntax")
        settings = {name: value for name, value in self.settings.items() if name in relevant}
        return Disclosure(count_pronouns(self.corpus, self.pronouns), settings)

    def errors(self) -> ErrorAnalysis:
        """Every error by type, and what repairing each type would gain."""
        return analyse_errors(self.corpus, self.responses, singletons=self.settings["singletons"])

    def as_dict(self) -> dict[str, Any]:
        pronouns = {"accuracy": self.pronoun_accuracy, "count": len(self.pronouns)}
        return {**super().as_dict(), "pronouns": pronouns}

    def __repr__(self) -> str:
        accuracy = f"{100 * self.pronoun_accuracy:.2f}% of {len(self.pronouns)}"
        return f"{super().__repr__()}\nPronoun accuracy: {accuracy}"


def evaluate(
    model: Model,
    corpus: Corpus,
    split: str | None = None,
    *,
    mentions: str | None = None,
    syntax: str | None = None,
    singletons: str = "drop",
    match: str = "exact",
) -> Evaluation:
    """Score a model on a corpus name, a path or a list of documents.

    A model that needs training and has had none is first trained, as a copy, on the train split.
    `split` defaults to "dev" for a corpus that has splits. `syntax` is "corpus" or "spacy", and
    defaults to what the corpus has.
    """
    resolver = configured(model, mentions)
    exam = Exam(corpus, split, syntax, singletons, match)
    training = [] if resolver.is_ready else training_documents(corpus, exam.split)
    check_held_out(exam.keys, [document.digest for document in training] or resolver.trained_on)
    answers = answer(resolver, with_syntax(training, syntax) if training else [], exam.keys)
    return exam.mark(model_name(model), resolver, answers)


class Answers(NamedTuple):
    """What a resolver made of each document: all that scoring needs, and small enough to keep."""

    chains: list[tuple[Chain, ...]]
    decisions: list[tuple[Decision, ...]]
    costs: dict[str, float | None]


def answer(resolver: Resolver, training: Sequence[Document], keys: Sequence[Document]) -> Answers:
    """Train a copy of the resolver, if there are training documents, and resolve the keys."""
    started = time.process_time()
    resolver = copy(resolver).fit(training) if training else resolver
    trained = time.process_time()
    results = [
        resolver.predict(key, explain=False) for key in progress(keys, "Resolving", "document")
    ]
    speed = sum(len(key.tokens) for key in keys) / max(time.process_time() - trained, 1e-3)
    return Answers(
        [result.chains for result in results],
        [tuple(Decision(d.anaphor, d.antecedent) for d in result.decisions) for result in results],
        {"training_seconds": trained - started if training else None, "words_per_second": speed},
    )


class Exam:
    """The keys of a corpus, and the settings under which any answers to them are scored."""

    def __init__(
        self,
        corpus: Corpus,
        split: str | None,
        syntax: str | None,
        singletons: str,
        match: str,
        parser: Callable[[Sequence[Document], str | None], list[Document]] = with_syntax,
    ) -> None:
        check_settings(singletons=singletons, match=match)
        self.corpus, self.singletons, self.match = corpus, singletons, match
        self.split = split or default_split(corpus, "dev")
        originals = labelled_documents(corpus, self.split)
        self.keys, self.syntax = parser(originals, syntax), syntax or syntax_label(originals)

    def mark(self, name: str, resolver: Resolver, answers: Answers, **notes: str) -> Evaluation:
        """Score a resolver's answers. `notes` are further settings to record."""
        keys, is_named = self.keys, isinstance(self.corpus, str | Path)
        responses = list(map(Document.with_chains, keys, answers.chains))
        with warnings.catch_warnings():
            if not is_named or self.corpus in corpora():  # no file for a user to mend
                warnings.simplefilter("ignore", RepeatedMentions)
            report = score(keys, responses, singletons=self.singletons, match=self.match)
        settings = {
            "model": name,
            "corpus": str(self.corpus) if is_named else "given documents",
            "split": split_label(self.corpus, self.split),
            "documents": len(keys),
            "mentions": getattr(resolver.mentions, "__name__", resolver.mentions),
            "syntax": self.syntax,
            **({"discourse trees": "manual"} if needs(resolver, "discourse trees") else {}),
            **notes,
            **report.settings,
        }
        resolutions = map(Resolution, responses, answers.decisions)
        judged = map(partial(judge_pronouns, profile=resolver.profile), keys, resolutions)
        pronouns = [result for results in judged for result in results]
        details = pronouns, keys, responses, answers.costs
        return Evaluation(report.scores, settings, *details, documents=report.documents)


def configured(model: Model, mentions: str | None) -> Resolver:
    """A copy of a model, with this source of mentions or else its own."""
    resolver = copy(get_model(model))
    return resolver if mentions is None else resolver.set_params(mentions=mentions)


def model_name(model: Model) -> str:
    """What to call a model in a table."""
    return str(model) if isinstance(model, str | Path) else type(model).__name__


def needs(part: object, resource: str) -> bool:
    """Whether a resolver has a feature that needs this resource, however deep among its parts."""
    if isinstance(part, BaseEstimator):
        return needs(list(vars(part).values()), resource)
    if isinstance(part, list | tuple):
        return any(needs(inner, resource) for inner in part)
    return isinstance(part, Feature) and part.needs == resource
