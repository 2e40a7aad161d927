"""Our own baselines for other languages: matching heads, and a rule for dropped pronouns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from coreflib.decisions import Candidate, Decision
from coreflib.document import Document
from coreflib.language import NounPhrase
from coreflib.profiles import DUTCH, HUNGARIAN, Profile
from coreflib.resolver import MentionSource, Resolver

_REACH = 2  # sentences before the zero's own


@dataclass(kw_only=True, eq=False, repr=False)
class StringMatch(Resolver):
    """Links a phrase to the last one that has the same head word. It leaves zeros alone."""

    profile: Profile = DUTCH
    mentions: MentionSource = "parser"

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        latest: dict[str, NounPhrase] = {}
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


@dataclass(kw_only=True, eq=False, repr=False)
class ZeroResolver(StringMatch):
    """A dropped subject or possessor takes the nearest subject, and a dropped object an object.

    Failing that, it takes the nearest phrase. It does not find zeros: the document must have them,
    from its corpus or from `detect_zeros`. Written phrases are linked by their heads.
    With neither `constraints` nor `roles`, a zero simply takes the phrase before it.
    """

    constraints: bool = True
    roles: bool = True
    profile: Profile = HUNGARIAN

    def decide_zero(
        self, document: Document, phrases: Sequence[NounPhrase], index: int
    ) -> Decision:
        zero, earlier = phrases[index], (phrases[at] for at in reversed(range(index)))
        near = list(takewhile(lambda phrase: zero.sentence - phrase.sentence <= _REACH, earlier))
        clashes = [_clash(zero, phrase) if self.constraints else "" for phrase in near]
        fitting = [phrase for phrase, clash in zip(near, clashes, strict=True) if not clash]
        wanted = "object" if zero.role == "object" else "subject"
        preferred = [phrase for phrase in fitting if self.roles and phrase.role == wanted]
        chosen = next((phrase.mention for phrase in preferred or fitting), None)

        candidates = tuple(
            Candidate(phrase.mention, ruled_out=clash, note=_part(document, phrase))
            for phrase, clash in zip(near, clashes, strict=True)
        )
        outcome = f"takes the nearest {wanted if preferred else 'phrase'} that fits"
        reason = f"the {_part(document, zero)} {outcome if chosen else 'fits nothing nearby'}"
        return Decision(zero.mention, chosen, candidates, reason)


def _clash(zero: NounPhrase, phrase: NounPhrase) -> str:
    if zero.role == "possessor" and phrase.head == zero.governor:
        return "it is the thing possessed"
    if phrase.governor == zero.governor:
        return "it depends on the same word"
    return zero.agreement.clash(phrase.agreement)


def _part(document: Document, phrase: NounPhrase) -> str:
    if phrase.governor is None:
        return ""
    role = "dependent" if phrase.role == "other" else phrase.role
    return f"{role} of “{document.words[phrase.governor]}”"
