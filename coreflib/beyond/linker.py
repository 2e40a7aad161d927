"""What the four baselines share: first recognise an anaphor, and then rank its candidates.

Both steps are linear models over yes-or-no features, each known by its name. A mention is taken
for an anaphor unless the weights of its features add up to less than 0. Of its candidates, the one
with the highest sum wins. `python course.py linkers` trains the shipped weights on GUM again.
"""

from __future__ import annotations

import json
import re
import warnings
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from difflib import get_close_matches
from functools import cache
from itertools import takewhile
from numbers import Real
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MultiLabelBinarizer

from coreflib.decisions import Candidate, Decision, Resolution
from coreflib.document import Document, Link, Mention, chain_index
from coreflib.errors import CoreflibError, CoreflibWarning
from coreflib.experiments.evaluation import check_held_out
from coreflib.experiments.significance import (
    Estimate,
    count_table,
    estimate,
    resampled,
)
from coreflib.features.pattern import noun_of
from coreflib.files import read_text
from coreflib.language import describe
from coreflib.language.dependencies import Dependencies
from coreflib.language.parsing import ensure_parsed, one_or_many
from coreflib.learning.ranking import ranking_loss
from coreflib.metrics import Score

Answers = dict[Mention, list[Mention]]
"""For each anaphor, a mention of each of its antecedents."""

Weights = dict[str, float]
Example = tuple[list[str], bool]  # the features of a mention, and whether it is the right one

_BIAS = "any phrase"
_PENALTY = 3.0
SHIPPED = Path(__file__).with_name("trained.json")


@dataclass(kw_only=True, eq=False, repr=False)
class Linker(BaseEstimator):
    """Comes trained on GUM. Your own `weights` replace those; with `{}`, the nearest one wins."""

    kind: ClassVar[str]  # of the links that it makes
    reason: ClassVar[str]  # in what way an anaphor refers to its antecedent
    least_probability: ClassVar[float]  # for a mention to be taken for an anaphor; tuned on dev

    weights: Mapping[str, float] | None = None

    def possible_anaphors(self, text: Text) -> Iterable[Mention]:
        """The mentions that could be anaphors."""
        raise NotImplementedError

    def anaphor_features(self, text: Text, anaphor: Mention) -> Iterable[str]:
        """What may tell whether a mention is an anaphor."""
        return ()

    def candidates(self, text: Text, anaphor: Mention) -> Iterable[Mention]:
        """The possible antecedents, nearest first."""
        raise NotImplementedError

    def candidate_features(
        self, text: Text, anaphor: Mention, candidate: Mention, chosen: Sequence[Mention]
    ) -> Iterable[str]:
        """What may tell whether a candidate is right, given any that are chosen already."""
        raise NotImplementedError

    def wanted(self, text: Text, anaphor: Mention) -> int:
        """How many antecedents to choose."""
        return 1

    def scores(self, key: Document, result: Resolution) -> dict[str, list[Score]]:
        """One document's scores by name. Where there are several, their mean is reported."""
        raise NotImplementedError

    def predict(
        self, document: Document | str, anaphors: Iterable[Mention] | None = None
    ) -> Resolution:
        """Find the anaphors, unless they are given, and resolve them."""
        given = None if anaphors is None else _in_order(anaphors)
        parsed = ensure_parsed(document)
        if not all(m.start < m.end <= len(parsed.tokens) for m in given or ()):
            raise CoreflibError(f"Each anaphor must cover some of {parsed.name}'s tokens.")
        text = self.read(parsed, given or ())
        weights = self._weights(text, given or ())
        if given is None:
            possible = self.possible_anaphors(text)
            given = [m for m in possible if _total(weights, self._anaphor_features(text, m)) >= 0]
        decisions = [each for anaphor in given for each in self.decide(text, anaphor, weights)]
        return Resolution(self.linked(text, answers_of(decisions)), tuple(decisions))

    def decide(
        self, text: Text, anaphor: Mention, weights: Mapping[str, float]
    ) -> Iterator[Decision]:
        """One decision for each antecedent that is wanted. A tie goes to the nearest."""
        chosen: list[Mention] = []
        for _ in range(self.wanted(text, anaphor)):
            candidates = tuple(
                Candidate(mention, _total(weights, features), note=_note(weights, features))
                for mention, features in self._described(text, anaphor, chosen)
            )
            if not candidates:
                yield Decision(anaphor, None, reason="there is no candidate")
                return
            chosen.append(max(candidates, key=lambda each: each.score or 0).mention)
            yield Decision(anaphor, chosen[-1], candidates, self.reason)

    def fit(self, documents: Iterable[Document]) -> Self:
        """Learn the weights afresh from documents that are labelled with this kind of anaphora."""
        mentions: list[Example] = []
        choices: list[list[Example]] = []
        keys = parsed_keys(documents)
        for key in keys:
            answers = self.answers(key)
            text = self.read(key, answers)
            for mention in self.possible_anaphors(text):
                mentions.append((self._anaphor_features(text, mention), mention in answers))
            for anaphor, antecedents in answers.items():
                choices += self._choices(text, anaphor, antecedents)
        if not choices or not any(is_anaphor for _, is_anaphor in mentions):
            raise CoreflibError(f"Training needs documents labelled with {self.kind}, as GUM is.")
        self.weights_: Weights = _classifier(mentions, self.least_probability) | _ranker(choices)
        self.training_digests = [key.digest for key in keys]
        return self

    def learned(self) -> dict[str, Any]:
        """What `fit` found, or else what it once found in GUM, as plain data."""
        own = {n: getattr(self, f"{n}_") for n in ("weights", "patterns") if hasattr(self, f"{n}_")}
        return _shipped().get(self.kind, {}) | own

    def read(self, document: Document, anaphors: Iterable[Mention]) -> Text:
        """What the linker may see: the identity chains, but neither links nor labels."""
        if not document.chains:
            raise CoreflibError(
                f"{type(self).__name__} needs identity chains, with a singleton for every other "
                f"phrase, and {document.name} has none. Mark them, and pass the document that "
                'you get from coreflib.labelled("[A ferry]1 sank. [The deck]2 broke.").'
            )
        return Text(document, document.chains, anaphors)

    def answers(self, key: Document) -> Answers:
        """The key's links, each to the latest mention of its chain before the anaphor."""
        found: Answers = {}
        for link in key.links:
            if link.kind == self.kind and link.anaphor.positions:
                chain = key.chains[link.antecedent_chain]
                latest = max((m for m in chain if m < link.anaphor), default=chain[0])
                found.setdefault(link.anaphor, []).append(latest)
        return found

    def linked(self, text: Text, answers: Answers) -> Document:
        """The document with the answers as its links."""
        links = (Link(self.kind, a, text.entity[m]) for a, found in answers.items() for m in found)
        return replace(text.document, links=tuple(links))

    def identity(self, text: Text, mention: Mention) -> Hashable:
        """What a candidate must share with the key's antecedent to be right, in training."""
        return text.entity[mention]

    def _weights(self, text: Text, given: Iterable[Mention]) -> Mapping[str, float]:
        """Features are named after the text, so an unknown name may only be rare. We just warn."""
        if self.weights is None:
            return self.learned()["weights"]
        weights, known = self.weights, {_BIAS, *self.learned().get("weights", ())}
        if not isinstance(weights, Mapping) or any(
            not isinstance(w, Real) for w in weights.values()
        ):
            raise CoreflibError('`weights` must give each feature a number, as {"place 1": 0.5}.')
        if _unknown(weights, known):
            for anaphor in {*self.possible_anaphors(text), *given}:
                known.update(self._anaphor_features(text, anaphor))
                known.update(*(features for _, features in self._described(text, anaphor, ())))
        if strays := _unknown(weights, known):
            nearest = get_close_matches(strays[0], known, n=1)
            listed = ", ".join(map(repr, strays[:3])) + ", …" * (len(strays) > 3)
            advice = f"Did you mean {nearest[0]!r}?" if nearest else "See the names in learned()."
            message = f"No feature is named {listed}, here or in the learned weights. {advice}"
            warnings.warn(message, CoreflibWarning, stacklevel=3)
        return weights

    def _anaphor_features(self, text: Text, anaphor: Mention) -> list[str]:
        return [_BIAS, *{f"anaphor: {name}": None for name in self.anaphor_features(text, anaphor)}]

    def _described(
        self, text: Text, anaphor: Mention, chosen: Sequence[Mention]
    ) -> Iterator[tuple[Mention, list[str]]]:
        for place, mention in enumerate(self.candidates(text, anaphor), 1):
            if mention not in chosen:
                features = [
                    f"place {rounded(place)}",
                    *self.candidate_features(text, anaphor, mention, chosen),
                ]
                yield mention, list(dict.fromkeys(features))

    def _choices(
        self, text: Text, anaphor: Mention, antecedents: Sequence[Mention]
    ) -> Iterator[list[Example]]:
        """The choices that `decide` would face if it took the nearest right candidate each time."""
        right = {self.identity(text, mention) for mention in antecedents}
        chosen: list[Mention] = []
        for _ in antecedents:
            described = dict(self._described(text, anaphor, chosen))
            if hits := [m for m in described if self.identity(text, m) in right]:
                yield [(features, mention in hits) for mention, features in described.items()]
                chosen.append(hits[0])


def answers_of(decisions: Iterable[Decision]) -> Answers:
    """The antecedents that some decisions chose."""
    found: Answers = {}
    for decision in decisions:
        if decision.antecedent is not None:
            found.setdefault(decision.anaphor, []).append(decision.antecedent)
    return found


def _in_order(anaphors: Iterable[Mention]) -> list[Mention]:
    given = list(anaphors) if isinstance(anaphors, Iterable) else None
    if given is None or not all(isinstance(each, Mention) for each in given):
        raise CoreflibError("`anaphors` must be a list of mentions, such as [Mention(7, 9)].")
    return sorted(set(map(Mention.bare, given)))


def _total(weights: Mapping[str, float], names: Iterable[str]) -> float:
    return round(sum(weights.get(name, 0) for name in names), 6)


def _note(weights: Mapping[str, float], features: Iterable[str]) -> str:
    """The three features that weigh most, for or against."""
    weighty = sorted(
        (name for name in features if weights.get(name)), key=lambda name: -abs(weights[name])
    )
    return "; ".join(f"{name} ({weights[name]:+.1f})" for name in weighty[:3])


def _unknown(names: Iterable[str], known: Iterable[str]) -> list[str]:
    """The names that are not known. Any word will do between “ and ”.

    >>> _unknown(["verb “sink”", "verbs “sink”"], ["verb “float”"])
    ['verbs “sink”']
    """
    forms = {re.sub("“.*?”", "“”", name) for name in known}
    return [name for name in map(str, names) if re.sub("“.*?”", "“”", name) not in forms]


class Text:
    """What a linker may know: words, syntax, and the chains' mentions and any `others`, bare."""

    def __init__(
        self, parsed: Document, chains: Iterable[Iterable[Mention]], others: Iterable[Mention]
    ) -> None:
        self.document = parsed.with_chains(map(Mention.bare, chain) for chain in chains)
        self.syntax = Dependencies(self.document)
        described = describe(self.document, {*self.document.mentions, *map(Mention.bare, others)})
        self.phrases = {phrase.mention: phrase for phrase in described}
        self.entity = chain_index(self.document.chains)
        self.noun: dict[Mention, str] = {}  # a pronoun takes the latest noun of its chain
        self.count: dict[Mention, int] = {}  # of its entity's mentions, up to this one
        self.patterns: set[str] = set()
        for chain in [*self.document.chains, *([m] for m in self.phrases if m not in self.entity)]:
            noun = ""
            for count, mention in enumerate((m for m in chain if m in self.phrases), 1):
                noun = noun_of(self.phrases[mention]) or noun
                self.noun[mention], self.count[mention] = noun, count
        self.with_noun: dict[str, list[Mention]] = defaultdict(list)
        for mention in self.phrases:
            self.with_noun[self.noun[mention]].append(mention)
        self.nouns = [sorted({self.noun.get(m, "") for m in name}) for name in self.document.chains]
        self._order = list(self.phrases)

    def entities_before(self, anaphor: Mention) -> Iterator[Mention]:
        """The latest earlier mention of every other entity, nearest first."""
        seen = {self.entity.get(anaphor)}
        for mention in reversed(self._order[: bisect_left(self._order, anaphor)]):
            if mention in self.entity and self.entity[mention] not in seen:
                seen.add(self.entity[mention])
                yield mention

    def inside(self, mention: Mention) -> Iterator[Mention]:
        """The mentions within this one."""
        return takewhile(mention.contains, self._order[bisect_left(self._order, mention) + 1 :])

    def sentences_back(self, anaphor: Mention, earlier: Mention) -> int:
        """How many sentences before the anaphor's the earlier mention ends."""
        return self.document.sentence_of(anaphor.start) - self.document.sentence_of(earlier.end - 1)

    def content_words(self, mention: Mention) -> set[str]:
        """The lemmas of its nouns and adjectives."""
        tokens = self.document.tokens
        return {self.lemma(at) for at in mention.positions if tokens[at].tag[:2] in ("NN", "JJ")}

    def lemmas(self, head: int, *relations: str) -> list[str]:
        """The lemmas of the words that depend on this one by these relations."""
        return [self.lemma(at) for at in self.syntax.dependents(head, *relations)]

    def lemma(self, position: int | None) -> str:
        """A word's lemma in lower case, or the empty string for no word."""
        return "" if position is None else self.document.tokens[position].lemma.lower()


def parsed_keys(documents: Iterable[Document]) -> list[Document]:
    """The labelled documents to train or score on, each with a parse."""
    given = one_or_many(documents)
    if any(isinstance(each, str) for each in given):
        raise CoreflibError(
            'This needs labelled documents, not text or a name. Try coreflib.load("gum", "dev").'
        )
    return list(map(ensure_parsed, given))


def rounded(number: int) -> str:
    """A count as one of a few ranges, so that each is seen often enough to get a weight.

    >>> [rounded(number) for number in (2, 3, 7, 40)]
    ['2', '3-4', '5-8', '17+']
    """
    ranges = {2: str(number), 4: "3-4", 8: "5-8", 16: "9-16"}
    return next((name for most, name in ranges.items() if number <= most), "17+")


# Learning a weight for each feature


def _classifier(examples: Sequence[Example], least_probability: float) -> Weights:
    """Logistic regression, shifted so that the weights add up to 0 at `least_probability`."""
    names, X, y = _encoded(examples)
    if y.all():
        return {}
    model = LogisticRegression(C=0.5, max_iter=1000).fit(X, y)
    shift = model.intercept_[0] - logit(least_probability)
    return _named(names, model.coef_[0] + shift * (names == _BIAS))


def _ranker(choices: Sequence[Sequence[Example]]) -> Weights:
    """The maximum-entropy ranker: in each choice, the right candidates should get the most."""
    names, X, y = _encoded([example for choice in choices for example in choice])
    groups = np.repeat(np.arange(len(choices)), [len(choice) for choice in choices])
    task = (X, groups, y, False, _PENALTY)
    return _named(names, minimize(ranking_loss, np.zeros(len(names)), task, "L-BFGS-B", True).x)


def _encoded(examples: Sequence[Example]) -> tuple[Any, Any, Any]:
    encoder = MultiLabelBinarizer(sparse_output=True)
    X = encoder.fit_transform([names for names, _ in examples]).astype(float)
    return encoder.classes_, X, np.array([label for _, label in examples])


def _named(names: Sequence[str], values: Sequence[float]) -> Weights:
    """Most words are too rare to earn a weight worth keeping."""
    return {n: round(float(v), 2) for n, v in zip(names, values, strict=True) if abs(v) >= 0.05}


@cache
def _shipped() -> dict[str, dict[str, Any]]:
    return json.loads(read_text(SHIPPED))


# Scoring a linker on a corpus


@dataclass(frozen=True, repr=False)
class Measurement:
    """F1 by each measure, with how many anaphors the key has and how many the linker answered."""

    cases: int
    answered: int
    f1: dict[str, Estimate]

    def as_dict(self) -> dict[str, Any]:
        """The same as plain data."""
        return asdict(self)

    def __repr__(self) -> str:
        lines = (f"{name}: {estimate}" for name, estimate in self.f1.items())
        return "\n".join([f"{self.cases} cases, {self.answered} answers. F1:", *lines])


def measure(
    linker: Linker, documents: Iterable[Document], *, anaphors_given: bool = False
) -> Measurement:
    """Score a linker as it stands. Cases are few, so each score has a 95% bootstrap interval."""
    if not isinstance(linker, Linker):
        raise CoreflibError(f"Expected a linker, such as Bridging(), but got {linker!r}.")
    cases, answered = [], 0
    by_name: dict[str, list[list[Score]]] = {}
    keys = parsed_keys(documents)
    check_held_out(keys, getattr(linker, "training_digests", ()))
    for key in keys:
        answers = linker.answers(key)
        result = linker.predict(key, answers if anaphors_given else None)
        cases.append(len(answers))
        answered += len(answers_of(result.decisions))
        for name, scores in linker.scores(key, result).items():
            by_name.setdefault(name, []).append(scores)
    if not any(cases):
        raise CoreflibError(f"Scoring needs documents labelled with {linker.kind}, as GUM is.")
    if len(cases) < 2:
        raise CoreflibError("An interval needs at least two documents. Add another.")
    draws = resampled(len(cases), 10_000, random_state=0)
    draws = draws[draws @ cases > 0]  # a corpus without a case has no score
    f1 = {name: estimate(count_table(scores), draws) for name, scores in by_name.items()}
    return Measurement(sum(cases), answered, f1)
