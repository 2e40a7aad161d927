"""Bean & Riloff (1999): learn from unlabelled text which descriptions need no antecedent.

*The weather* is understood with no introduction. Plain text gives such phrases away: they occur in
a text's first sentence, where nothing can precede them, or they never occur without *the*.

We checked only the paper's opening. The rest is as we remember it: the first-sentence list, the
head patterns made from it, the definite-only list, and the *vaccine*, which distrusts a listed
phrase unless its head is usually definite. Departures: the syntactic tests are those that we have
from Vieira & Poesio; a head pattern keeps one word; and the vaccine's limits are our own.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from sklearn.base import BaseEstimator

from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.language import NounPhrase, describe
from coreflib.language.dependencies import Dependencies
from coreflib.language.forms import head_index
from coreflib.language.parsing import ensure_parsed, one_or_many
from coreflib.mentions import parser_mentions
from coreflib.rules.precision.descriptions import (
    is_definite_description,
    restrictive_postmodifier,
    restrictive_premodifier,
)

_EARLY = 3  # sentences, within which a doubtful phrase is still taken to be new


@dataclass(kw_only=True, eq=False, repr=False)
class BeanRiloff(BaseEstimator):
    """`least` is how often a definite-only phrase must occur. `vaccine` holds two shares.

    A phrase from a first sentence is trusted if its head's share of definite uses reaches the
    higher one. From the lower one, it is trusted only early in a text. (0, 0) trusts them all.
    """

    least: int = 5
    vaccine: tuple[float, float] = (0.25, 0.7)

    def fit(self, documents: Iterable[Document | str]) -> Self:
        """Make the lists. No chain is read."""
        self.first_sentence_: set[tuple[str, ...]] = set()
        uses, definite = Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
        for given in one_or_many(documents):
            text = ensure_parsed(given).without_annotation()
            syntax = Dependencies(text)
            for phrase in describe(text, parser_mentions(text)):
                core = _core(phrase)
                uses.update({core, core[-1:]})
                if is_definite_description(phrase):
                    definite.update({core, core[-1:]})
                    if phrase.sentence == 0 and not _is_restricted(phrase, syntax):
                        self.first_sentence_.add(core)
        heads = Counter(core[-1] for core in self.first_sentence_ if len(core) > 1)
        self.head_patterns_ = {head for head, count in heads.items() if count > 1}
        self.definite_only_ = {c for c, n in definite.items() if n == uses[c] >= self.least}
        self.definite_share_ = {core: count / uses[core] for core, count in definite.items()}
        return self

    def signs(self, document: Document, phrases: Sequence[NounPhrase]) -> list[list[str]]:
        """For each phrase, the reasons to call it new. Only a phrase with *the* can have any."""
        if not hasattr(self, "definite_share_"):
            raise CoreflibError("This BeanRiloff has no lists yet. Call fit(documents).")
        syntax = Dependencies(document)
        return [self._signs(p, syntax) if is_definite_description(p) else [] for p in phrases]

    def _signs(self, phrase: NounPhrase, syntax: Dependencies) -> list[str]:
        core = _core(phrase)
        needed = min(self.vaccine) if phrase.sentence < _EARLY else max(self.vaccine)
        is_trusted = self.definite_share_.get(core[-1:], 0) >= needed
        tests = {
            "syntax": _is_restricted(phrase, syntax),
            "first sentence": is_trusted and core in self.first_sentence_,
            "head pattern": is_trusted and len(core) > 1 and core[-1] in self.head_patterns_,
            "definite only": core in self.definite_only_,
        }
        return [name for name, holds in tests.items() if holds]


def _core(phrase: NounPhrase) -> tuple[str, ...]:
    """The words up to the head, without an article."""
    *modifiers, head = phrase.words[: head_index(phrase) + 1]
    return (*(word for word in modifiers if word not in ("a", "an", "the")), head)


def _is_restricted(phrase: NounPhrase, syntax: Dependencies) -> bool:
    return restrictive_postmodifier(phrase, syntax) or restrictive_premodifier(phrase, syntax)
