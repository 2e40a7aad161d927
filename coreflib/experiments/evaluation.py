"""Training, predicting and scoring in one call, with every setting recorded beside the scores."""

from __future__ import annotations

import time
import warnings
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from sklearn.base import BaseEstimator

from coreflib.corpora import is_challenge, load, refuse_items, splits
from coreflib.corpora.catalogue import corpora
from coreflib.decisions import Decision, Resolution
from coreflib.document import Chain, Document, Mention
from coreflib.errors import CoreflibError, unknown_name
from coreflib.experiments.error_analysis import ErrorAnalysis, analyse_errors
from coreflib.experiments.pronouns import (
    Disclosure,
    PronounResult,
    count_pronouns,
    judge_pronouns,
    written_mentions,
)
from coreflib.features import Feature
from coreflib.formats import with_chains
from coreflib.language import describe
from coreflib.language.noun_phrases import KINDS
from coreflib.language.parsing import ensure_parsed, parse, tagged_language
from coreflib.metrics import Report, Score, score
from coreflib.metrics.counts import Counts, homes
from coreflib.metrics.matching import as_keys
from coreflib.metrics.scoring import CONLL_METRICS, RepeatedMentions, check_settings
from coreflib.models import get_model
from coreflib.resolver import Resolver
from coreflib.runtime import progress

Corpus = str | Path | Sequence[Document]

Model = str | Path | Resolver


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
    check_held_out(
        exam.keys, [document.digest for document in training] or resolver.training_digests
    )
    answers = answer(resolver, with_syntax(training, syntax) if training else [], exam.keys)
    return exam.mark(model_name(model), resolver, answers)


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


class Answers(NamedTuple):
    """What a resolver made of each document: all that scoring needs, and small enough to keep."""

    chains: list[tuple[Chain, ...]]
    decisions: list[tuple[Decision, ...]]
    costs: dict[str, float | None]


class Exam:
    """The keys of a corpus, and the settings under which any answers to them are scored."""

    def __init__(
        self,
        corpus: Corpus,
        split: str | None,
        syntax: str | None,
        singletons: str,
        match: str,
        parser: Callable[[Sequence[Document], str | None], list[Document]] | None = None,
    ) -> None:
        check_settings(singletons=singletons, match=match)
        self.corpus, self.singletons, self.match = corpus, singletons, match
        self.split = split or default_split(corpus, "dev")
        originals = labelled_documents(corpus, self.split)
        self.keys = (parser or with_syntax)(originals, syntax)
        self.syntax = syntax or _syntax_label(originals)

    def mark(self, name: str, resolver: Resolver, answers: Answers, **notes: str) -> Evaluation:
        """Score a resolver's answers. `notes` are further settings to record."""
        keys, is_named = self.keys, isinstance(self.corpus, str | Path)
        responses = list(map(Document.with_chains, keys, answers.chains))
        with warnings.catch_warnings():
            if not is_named or self.corpus in corpora():  # no file for a user to mend
                warnings.simplefilter("ignore", RepeatedMentions)
            report = score(keys, responses, singletons=self.singletons, match=self.match)
        is_ours = is_named and self.corpus in corpora() and corpora()[str(self.corpus)].own_split
        settings = {
            "model": name,
            "corpus": str(self.corpus) if is_named else "given documents",
            "split": f"{self.split} (our own split)" if is_ours else self.split or "all",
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


# The documents of an experiment


def default_split(corpus: Corpus, split: str) -> str | None:
    """This split if the corpus has it, or None if the corpus is all of a piece."""
    found = splits(corpus) if isinstance(corpus, str | Path) else set()
    # A lone split may be scored as a whole, but a lone dev or test is never trained on.
    if split not in found and len(found) > (split != "train"):
        raise CoreflibError(
            f"{corpus} has {' and '.join(sorted(found))}, but no {split} split. "
            "Name the split, or the subfolder or file, that you mean."
        )
    return split if split in found else None


def labelled_documents(corpus: Corpus, split: str | None) -> list[Document]:
    """The documents of a corpus, which must have chains."""
    if isinstance(corpus, str | Path):
        documents, name = load(corpus, None if is_challenge(corpus) else split), str(corpus)
    elif split:
        raise CoreflibError("A list of documents has no splits. Leave `split` out.")
    else:
        documents, name = [corpus] if isinstance(corpus, Document) else list(corpus), "The corpus"
    refuse_items(documents)
    documents = as_keys(with_chains(documents) if isinstance(corpus, str | Path) else documents)
    if not any(document.chains for document in documents):
        raise CoreflibError(f"{name} has no labelled chains to train on or to score against.")
    if isinstance(corpus, str | Path):
        [((twice, _), count)] = Counter((d.name, d.digest) for d in documents).most_common(1)
        if count > 1:
            raise CoreflibError(f"{name} has {count} labellings of {twice}. Keep one of them.")
    return documents


def training_documents(corpus: Corpus, split: str | None) -> list[Document]:
    """The train split, for a model that is to be scored on `split`."""
    if not split or not isinstance(corpus, str | Path) or "train" not in splits(corpus):
        raise CoreflibError(
            "This model needs training, and the corpus has no train split. "
            "Train it first, with `coreflib train` or fit(documents)."
        )
    return labelled_documents(corpus, "train")


def check_held_out(documents: Iterable[Document], trained_on: Collection[str]) -> None:
    """Refuse to score a model on a text that it learned from. Those are given by their digests."""
    seen = set(trained_on)
    for document in documents if seen else ():
        if document.tokens and document.digest in seen:
            problem = f"{document.name} would be both trained on and scored."
            raise CoreflibError(f"{problem} Keep the two apart.")


def with_syntax(documents: Sequence[Document], syntax: str | None) -> list[Document]:
    """Parsed documents: by their corpus, by spaCy, or with None by spaCy only where needed."""
    if syntax not in (None, "corpus", "spacy"):
        raise unknown_name("syntax", str(syntax), ["corpus", "spacy"])
    if syntax == "corpus" and _syntax_label(documents) != "corpus":
        raise CoreflibError("This corpus has no dependency parses of its own. Use spaCy's syntax.")
    parser = parse if syntax == "spacy" else ensure_parsed
    return [parser(document) for document in progress(documents, "Parsing", "document")]


def _syntax_label(documents: Sequence[Document]) -> str:
    """Where the syntax of these documents will come from, if nobody chooses."""
    if all(document.has_dependencies or tagged_language(document) for document in documents):
        return "corpus"
    has_some = any(doc.tokens and (doc.has_trees or doc.has_dependencies) for doc in documents)
    return "corpus and spacy" if has_some else "spacy"


# One evaluation, split up

Links = dict[Mention, Mention]  # from an anaphor to the mention before it

_DISTANCES = ("0", "1", "2", "3–5", "6–10", "11+")
_FURTHEST = (0, 1, 2, 5, 10)


class Group(NamedTuple):
    """The scores of one part of a corpus, as fractions."""

    size: int  # in documents for a genre, and otherwise in anaphors of the key
    recall: float
    precision: float
    f1: float


def breakdown(evaluation: Evaluation, by: str) -> dict[str, Group]:
    """Scores by "genre", by the anaphor's "mention type", or by "distance" in sentences.

    A genre has the CoNLL average of its documents. The other two judge *links*: every mention but
    the first of a chain is linked to the one before it. A link of the response is right if both its
    ends are in one chain of the key, with exactly the key's spans. Recall asks how many of the
    key's anaphors have a right link, and precision how many of the response's links are right.
    """
    if by == "genre":
        return _by_genre(evaluation)
    if by == "mention type":
        return _by_link(evaluation, _kinds, KINDS)
    if by == "distance":
        return _by_link(evaluation, _distances, _DISTANCES)
    raise unknown_name("breakdown", by, ["genre", "mention type", "distance"])


def _by_genre(evaluation: Evaluation) -> dict[str, Group]:
    genres: dict[str, list[Report]] = defaultdict(list)
    for key, report in zip(evaluation.corpus, evaluation.documents, strict=True):
        genres[key.genre or "unknown"].append(report)
    groups = {}
    for genre, reports in sorted(genres.items()):
        totals = [sum((r[name] for r in reports), Score()) for name in CONLL_METRICS]
        means = (fmean(getattr(total, part) for total in totals) for part in Group._fields[1:])
        groups[genre] = Group(len(reports), *means)
    return groups


def _by_link(
    evaluation: Evaluation,
    classify: Callable[[Document, Links], dict[Mention, str]],
    groups: tuple[str, ...],
) -> dict[str, Group]:
    wanted, found, made, right = (Counter[str]() for _ in range(4))
    for key, response in zip(evaluation.corpus, evaluation.responses, strict=True):
        home, links = homes(key.chains), _links(response)
        good = {m for m, before in links.items() if home.get(m, set()) & home.get(before, set())}
        for total, hits, side in ((wanted, found, _links(key)), (made, right, links)):
            for anaphor, group in classify(key, side).items():
                total[group] += 1
                hits[group] += anaphor in good
    scores = {g: Score(Counts(found[g], wanted[g]), Counts(right[g], made[g])) for g in groups}
    return {
        group: Group(wanted[group], score.recall, score.precision, score.f1)
        for group, score in scores.items()
        if wanted[group] or made[group]
    }


def _links(document: Document) -> Links:
    return {m: before for c in document.chains for before, m in pairwise(written_mentions(c))}


def _kinds(document: Document, links: Links) -> dict[Mention, str]:
    return {phrase.mention: phrase.kind for phrase in describe(document, list(links))}


def _distances(document: Document, links: Links) -> dict[Mention, str]:
    sentence_of = document.sentence_of
    gaps = {m: sentence_of(m.start) - sentence_of(before.start) for m, before in links.items()}
    return {anaphor: _DISTANCES[bisect_left(_FURTHEST, gap)] for anaphor, gap in gaps.items()}
