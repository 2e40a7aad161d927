"""What the four baselines share: first recognise an anaphor, and then rank its candidates.

Both steps add up weights. *Signs* are facts about a phrase, which is taken for an anaphor unless
they add up to less than 0. *Clues* are facts about a candidate, and the highest sum wins.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from sklearn.base import BaseEstimator

from coreflib.beyond.text import Text, parsed_keys, rounded
from coreflib.beyond.weights import (
    BIAS,
    Example,
    Weights,
    checked_weights,
    clue_weights,
    shipped,
    sign_weights,
    unknown_names,
    warn_of_names,
)
from coreflib.decisions import Candidate, Decision, Resolution
from coreflib.document import Document, Link, Mention
from coreflib.errors import CoreflibError
from coreflib.language.parsing import ensure_parsed
from coreflib.metrics import Score

Answers = dict[Mention, list[Mention]]
"""For each anaphor, a mention of each of its antecedents."""


@dataclass(kw_only=True, eq=False, repr=False)
class Linker(BaseEstimator):
    """Comes trained on GUM. Your own `weights` replace those; with `{}`, the nearest one wins."""

    kind: ClassVar[str]  # of the links that it makes
    reason: ClassVar[str]  # in what way an anaphor refers to its antecedent
    least_probability: ClassVar[float]  # for a phrase to be taken for an anaphor; tuned on dev

    weights: Mapping[str, float] | None = None

    def suspects(self, text: Text) -> Iterable[Mention]:
        """The phrases that could be anaphors."""
        raise NotImplementedError

    def signs(self, text: Text, anaphor: Mention) -> Iterable[str]:
        """What may tell whether a suspect is an anaphor."""
        return ()

    def candidates(self, text: Text, anaphor: Mention) -> Iterable[Mention]:
        """The possible antecedents, nearest first."""
        raise NotImplementedError

    def clues(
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
            given = [m for m in self.suspects(text) if _total(weights, self._signs(text, m)) >= 0]
        decisions = [each for anaphor in given for each in self.decide(text, anaphor, weights)]
        return Resolution(self.linked(text, answers_of(decisions)), tuple(decisions))

    def decide(
        self, text: Text, anaphor: Mention, weights: Mapping[str, float]
    ) -> Iterator[Decision]:
        """One decision for each antecedent that is wanted. A tie goes to the nearest."""
        chosen: list[Mention] = []
        for _ in range(self.wanted(text, anaphor)):
            candidates = tuple(
                Candidate(mention, _total(weights, clues), note=_note(weights, clues))
                for mention, clues in self._described(text, anaphor, chosen)
            )
            if not candidates:
                yield Decision(anaphor, None, reason="there is no candidate")
                return
            chosen.append(max(candidates, key=lambda each: each.score or 0).mention)
            yield Decision(anaphor, chosen[-1], candidates, self.reason)

    def fit(self, documents: Iterable[Document]) -> Self:
        """Learn the weights afresh from documents that are labelled with this kind of anaphora."""
        suspects: list[Example] = []
        choices: list[list[Example]] = []
        keys = list(parsed_keys(documents))
        for key in keys:
            answers = self.answers(key)
            text = self.read(key, answers)
            suspects += [(self._signs(text, m), m in answers) for m in self.suspects(text)]
            for anaphor, antecedents in answers.items():
                choices += self._choices(text, anaphor, antecedents)
        if not choices or not any(is_anaphor for _, is_anaphor in suspects):
            raise CoreflibError(f"Training needs documents labelled with {self.kind}, as GUM is.")
        self.weights_: Weights = sign_weights(suspects, self.least_probability)
        self.weights_ |= clue_weights(choices)
        self.trained_on_ = [key.digest for key in keys]
        return self

    def learned(self) -> dict[str, Any]:
        """What `fit` found, or else what it once found in GUM, as plain data."""
        return {"weights": self.weights_} if hasattr(self, "weights_") else shipped(self.kind)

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
        """Clues are named after the text, so an unknown name may only be rare. We just warn."""
        if self.weights is None:
            return self.learned()["weights"]
        weights, known = checked_weights(self.weights), {BIAS}
        with suppress(KeyError):  # a kind of your own has no shipped weights
            known.update(self.learned()["weights"])
        if strays := unknown_names(map(str, weights), known):
            for anaphor in {*self.suspects(text), *given}:
                known.update(self._signs(text, anaphor))
                known.update(*(clues for _, clues in self._described(text, anaphor, ())))
            if strays := unknown_names(strays, known):
                warn_of_names(strays, known)
        return weights

    def _signs(self, text: Text, anaphor: Mention) -> list[str]:
        return [BIAS, *{f"anaphor: {sign}": None for sign in self.signs(text, anaphor)}]

    def _described(
        self, text: Text, anaphor: Mention, chosen: Sequence[Mention]
    ) -> Iterator[tuple[Mention, list[str]]]:
        for place, mention in enumerate(self.candidates(text, anaphor), 1):
            if mention not in chosen:
                clues = [f"place {rounded(place)}", *self.clues(text, anaphor, mention, chosen)]
                yield mention, list(dict.fromkeys(clues))

    def _choices(
        self, text: Text, anaphor: Mention, antecedents: Sequence[Mention]
    ) -> Iterator[list[Example]]:
        """The choices that `decide` would face if it took the nearest right candidate each time."""
        right = {self.identity(text, mention) for mention in antecedents}
        chosen: list[Mention] = []
        for _ in antecedents:
            described = dict(self._described(text, anaphor, chosen))
            if hits := [m for m in described if self.identity(text, m) in right]:
                yield [(clues, mention in hits) for mention, clues in described.items()]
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


def _note(weights: Mapping[str, float], clues: Iterable[str]) -> str:
    """The three clues that weigh most, for or against."""
    weighty = sorted((c for c in clues if weights.get(c)), key=lambda c: -abs(weights[c]))
    return "; ".join(f"{clue} ({weights[clue]:+.1f})" for clue in weighty[:3])
