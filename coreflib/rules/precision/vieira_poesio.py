"""Vieira & Poesio (2000): decide whether a phrase with *the* has an antecedent, and find it.

About half of all definite descriptions introduce something new. So the search for an earlier phrase
with the same head comes after the surest signs of newness, and before the weaker ones.

This is the hand-ordered version of "An Empirically Based System for Processing Definite
Descriptions", Computational Linguistics 26(4). Only excerpts of it and of its authors' later papers
could be checked. They confirm the three classes, head matching within a five-sentence window with
regard to premodifiers, restrictive modifiers as signs of newness, and the WordNet relations. The
other signs, their order, the rules for comparing modifiers and the exceptions to the window are as
we remember them, unchecked. Departures:

- The paper matches patterns in Penn Treebank trees. We read dependencies, with our own word lists.
- Of bridging, only the kind that is coreference is here, and only with `wordnet=True`: the head's
  first sense is a synonym or hypernym of an earlier head's. Parts, sister terms, the types of names
  and the modifiers of compounds are left out.
- At most the 50 nearest phrases with the same head are tried.

>>> from coreflib.corpora import example
>>> VieiraPoesio().predict(example("vieira-mill"))
an old mill = The mill
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from coreflib.decisions import Candidate, Decision
from coreflib.document import Document, Mention
from coreflib.language import NounPhrase, sentences_apart
from coreflib.language.constraints import i_within_i
from coreflib.language.dependencies import Dependencies
from coreflib.language.wordnet import first_sense_ancestors
from coreflib.resolver import MentionSource, Resolver
from coreflib.rules.precision.clusters import MOST_MATCHES
from coreflib.rules.precision.descriptions import (
    SURE_SIGNS,
    WEAKER_SIGNS,
    is_definite_description,
    postmodifiers,
    premodifiers,
    signs,
)
from coreflib.rules.precision.matching import head_word

WINDOW = 4  # earlier sentences


@dataclass(kw_only=True, eq=False, repr=False)
class VieiraPoesio(Resolver):
    """Resolves definite descriptions. Each decision's reason opens with the class it was given."""

    mentions: MentionSource = "parser"
    wordnet: bool = False

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        earlier = _Antecedents(Dependencies(document))
        for phrase in phrases:
            is_anaphoric = False
            if is_definite_description(phrase):
                decision = self._classify(phrase, earlier)
                is_anaphoric = decision.antecedent is not None
                yield decision
            earlier.add(phrase, is_anaphoric)

    def _classify(self, phrase: NounPhrase, earlier: "_Antecedents") -> Decision:
        anaphor = phrase.mention
        if found := signs(phrase, earlier.syntax, SURE_SIGNS):
            return Decision(anaphor, None, (), f"discourse-new, {found[0]}")
        tried: tuple[Candidate, ...] = ()
        for candidate in earlier.same_head(phrase):
            tried += (candidate,)
            if not candidate.ruled_out:
                return Decision(anaphor, candidate.mention, tried, "direct anaphora")
        if found := signs(phrase, earlier.syntax, WEAKER_SIGNS):
            return Decision(anaphor, None, tried, f"discourse-new, {found[0]}")
        if self.wordnet and (anchor := next(earlier.bridges(phrase), None)):
            return Decision(anaphor, anchor.mention, (*tried, anchor), "bridging")
        return Decision(anaphor, None, tried, "unclassified")


class _Antecedents:
    """The phrases so far that a description could refer to."""

    def __init__(self, syntax: Dependencies) -> None:
        self.syntax = syntax
        self._phrases: list[NounPhrase] = []
        self._by_head: dict[str, deque[NounPhrase]] = defaultdict(
            lambda: deque(maxlen=MOST_MATCHES)
        )
        self._anaphoric: set[Mention] = set()

    def add(self, phrase: NounPhrase, is_anaphoric: bool) -> None:
        if head_word(phrase) and not phrase.non_referring:
            self._phrases.append(phrase)
            self._by_head[head_word(phrase)].append(phrase)
        if is_anaphoric:
            self._anaphoric.add(phrase.mention)

    def same_head(self, phrase: NounPhrase) -> Iterator[Candidate]:
        """The phrases with the same head, nearest first."""
        for other in reversed(self._by_head[head_word(phrase)]):
            yield Candidate(other.mention, None, self._objection(phrase, other), "same head")

    def bridges(self, phrase: NounPhrase) -> Iterator[Candidate]:
        """The nouns in the window of which this one is a synonym or hypernym, nearest first."""
        meaning = first_sense_ancestors(phrase.head_lemma)
        for other in reversed(self._phrases):
            if not meaning or sentences_apart(phrase, other) > WINDOW:
                return
            is_other_noun = other.kind == "nominal" and other.head_lemma != phrase.head_lemma
            fits = (
                not i_within_i(phrase, other) and phrase.agreement.number & other.agreement.number
            )
            if is_other_noun and fits and meaning <= first_sense_ancestors(other.head_lemma):
                yield Candidate(other.mention, note="WordNet")

    def _objection(self, phrase: NounPhrase, other: NounPhrase) -> str:
        if i_within_i(phrase, other):
            return "i-within-i"
        # What has been mentioned twice, or is repeated word for word, outlives the window.
        outlives = other.mention in self._anaphoric or other.words == phrase.words
        if sentences_apart(phrase, other) > WINDOW and not outlives:
            return "too far back"
        before, other_before = (premodifiers(each, self.syntax) for each in (phrase, other))
        if other_before and not before <= other_before:
            return "premodifiers differ"
        after, other_after = (postmodifiers(each, self.syntax) for each in (phrase, other))
        return "postmodifiers differ" if after and other_after and after != other_after else ""
