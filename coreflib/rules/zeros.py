"""Two baselines of our own for other languages: matching strings, and a rule for dropped pronouns."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import takewhile

from coreflib.decisions import Candidate, Decision
from coreflib.document import Document
from coreflib.language import NounPhrase
from coreflib.profiles import ENGLISH, HUNGARIAN, Profile
from coreflib.resolver import MentionSource, Resolver

_REACH = 2  # sentences before the zero's own


class StringMatch(Resolver):
    """Links a phrase to the last one that has the same head word. It leaves zeros alone."""

    def __init__(self, *, profile: Profile = ENGLISH, mentions: MentionSource = "parser") -> None:
        self.profile = profile
        self.mentions = mentions

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        latest: dict[Hashable, NounPhrase] = {}
        for index, phrase in enumerate(phrases):
            if phrase.mention.start == phrase.mention.end:
                yield self.decide_zero(document, phrases, index)
            elif match := latest.get(phrase.head_lemma):
                found = (Candidate(match.mention),)
                yield Decision(phrase.mention, match.mention, found, "it has the same head")
            else:
                yield Decision(phrase.mention, None, reason="its head is new")
            latest[phrase.head_lemma] = phrase

    def decide_zero(
        self, document: Document, phrases: Sequence[NounPhrase], index: int
    ) -> Decision:
        """The decision about `phrases[index]`, which has no words."""
        return Decision(phrases[index].mention, None, reason="it has no word to match")


class ZeroResolver(StringMatch):
    """A dropped pronoun goes on with the nearest subject that fits, or else with any phrase.

    Written phrases are linked by their heads. With neither `constraints` nor `subjects_first`,
    a zero simply takes the phrase before it.
    """

    def __init__(
        self,
        *,
        constraints: bool = True,
        subjects_first: bool = True,
        profile: Profile = HUNGARIAN,
        mentions: MentionSource = "parser",
    ) -> None:
        self.constraints = constraints
        self.subjects_first = subjects_first
        self.profile = profile
        self.mentions = mentions

    def decide_zero(
        self, document: Document, phrases: Sequence[NounPhrase], index: int
    ) -> Decision:
        zero = phrases[index]
        earlier = (phrases[at] for at in reversed(range(index)))
        candidates, fitting = [], []
        for phrase in takewhile(lambda p: zero.sentence - p.sentence <= _REACH, earlier):
            clash = _clash(zero, phrase) if self.constraints else ""
            candidates.append(Candidate(phrase.mention, None, clash, _part(document, phrase)))
            fitting += [] if clash else [phrase]
        subjects = [p for p in fitting if p.role == "subject"] if self.subjects_first else []
        chosen = next((phrase.mention for phrase in subjects or fitting), None)
        found = f"the nearest {'subject' if subjects else 'phrase'} that fits" if chosen else "none"
        return Decision(
            zero.mention, chosen, tuple(candidates), f"the {_part(document, zero)} takes {found}"
        )


def _clash(zero: NounPhrase, phrase: NounPhrase) -> str:
    if zero.role == "possessor" and phrase.head == zero.governor:
        return "it is the thing possessed"
    if phrase.governor == zero.governor:
        return "it depends on the same word"
    return zero.agreement.clash(phrase.agreement)


def _part(document: Document, phrase: NounPhrase) -> str:
    if phrase.governor is None or phrase.role == "other":
        return ""
    return f"{phrase.role} of “{document.words[phrase.governor]}”"
