"""Baselines: the simplest rules, which any other resolver has to beat.

The simplest of all says that a pronoun refers to the nearest earlier phrase that agrees with it.
Cleverer resolvers keep its shape: propose candidates in some order, and take the first that fits.

>>> from coreflib.corpora import example
>>> Recency().predict(example("aunt"))
an aunt = She
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from math import inf
from typing import NamedTuple

from coreflib.decisions import Candidate, Decision
from coreflib.document import Document, upwards
from coreflib.language import Constraints, Gender, NounPhrase, Number
from coreflib.language.constraints import Binding, disagreement
from coreflib.language.noun_phrases import i_within_i
from coreflib.profiles import DUTCH, HUNGARIAN, Profile
from coreflib.resolver import MentionSource, Resolver
from coreflib.trees import Phrase


@dataclass(kw_only=True, eq=False, repr=False)
class Recency(Resolver):
    """Links each third-person pronoun to the nearest earlier phrase that agrees.

    Nearness is measured between head words, and only `lookback` earlier sentences are searched.
    With `all_constraints`, the phrase must also pass binding, i-within-i and the speaker test.
    """

    mentions: MentionSource = "parser"
    lookback: int = 20
    all_constraints: bool = False

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        by_head = sorted(phrases, key=lambda phrase: phrase.head)
        place = {phrase.mention: index for index, phrase in enumerate(by_head)}
        objection = Constraints(document).objection if self.all_constraints else disagreement
        for pronoun in pronouns_among(phrases):
            earlier = (by_head[at] for at in reversed(range(place[pronoun.mention])))
            proposals = map(Proposal, _within(self.lookback, pronoun, earlier))
            yield first_that_agrees(pronoun, proposals, objection=objection)


class Proposal(NamedTuple):
    """A candidate antecedent, with a word on how it was found."""

    phrase: NounPhrase
    note: str = ""
    node: Phrase | None = None


def pronouns_among(phrases: Sequence[NounPhrase]) -> list[NounPhrase]:
    """The forms of *he*, *she*, *it* and *they* that refer to something."""
    return [p for p in phrases if p.is_third_person_pronoun and not p.is_pleonastic]


def first_that_agrees(
    pronoun: NounPhrase,
    proposals: Iterable[Proposal],
    node: Phrase | None = None,
    objection: Callable[[NounPhrase, NounPhrase], str] = disagreement,
) -> Decision:
    """Go through the proposals until one agrees with the pronoun."""
    seen: list[Candidate] = []
    for proposal in proposals:
        mention, ruled_out = proposal.phrase.mention, objection(pronoun, proposal.phrase)
        seen.append(Candidate(mention, None, ruled_out, proposal.note, proposal.node))
        if not ruled_out:
            return Decision(pronoun.mention, mention, tuple(seen), "the first that agrees", node)
    return Decision(pronoun.mention, None, tuple(seen), "no candidate agrees", node)


def _within(
    sentences: int, anaphor: NounPhrase, earlier: Iterable[NounPhrase]
) -> Iterator[NounPhrase]:
    """The earlier phrases, nearest first, until one is more than so many sentences back."""
    return takewhile(lambda phrase: anaphor.sentence - phrase.sentence <= sentences, earlier)


class Parallelism(Resolver):
    """Links each form of *he* and *she* to the closest name, in the same role if there is one.

    This is the baseline for GAP (Webster et al. 2018).

    1. The candidates are the names of people, less those whose place in the sentence rules them
       out. Gender plays no part.
    2. If the pronoun is a subject or a direct object, prefer the candidates with the same role.
    3. Take the closest in the sentence's dependency tree. Failing that, take the closest in words.

    These steps follow our memory of the paper, of which we could check only the abstract.
    Departures: they had a commercial parser and entity recogniser, where we take for a person every
    singular name that is not known to be a thing. The constraints are those of lesson 02.

    >>> Parallelism().predict("Ada met Grace in Oslo. She thanked her.")
    Ada = She
    Grace = her
    """

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        people, binding = list(filter(_names_person, phrases)), Binding(document)

        for pronoun in pronouns_among(phrases):
            if pronoun.agreement.gender not in (Gender.MASCULINE, Gender.FEMININE):
                continue
            seen, choice = [], None
            for name in sorted(people, key=lambda name: _remoteness(document, pronoun, name)):
                objection = "i-within-i" * i_within_i(pronoun, name)
                objection = objection or binding.violation(pronoun, name)
                seen.append(Candidate(name.mention, None, objection, name.role))
                if not objection:
                    choice = name.mention
                    break
            reason = "the closest, with the same role first" if choice else "no name is left"
            yield Decision(pronoun.mention, choice, tuple(seen), reason)


def _remoteness(document: Document, pronoun: NounPhrase, name: NounPhrase) -> tuple[float, ...]:
    """What the candidates are sorted by: role, then steps in the tree, then words."""
    is_parallel = pronoun.role in ("subject", "object") and name.role == pronoun.role
    one, other = (set(upwards(document.tokens, phrase.head)) for phrase in (pronoun, name))
    steps = len(one ^ other) if one & other else inf
    words = max(pronoun.head - name.mention.end, name.mention.start - pronoun.mention.end)
    return not is_parallel, steps, words


def _names_person(phrase: NounPhrase) -> bool:
    agreement = phrase.agreement
    is_single_name = bool(phrase.name) and agreement.number is Number.SINGULAR
    return is_single_name and agreement.gender is not Gender.NEUTER


# Our own baselines for other languages: matching heads, and a rule for dropped pronouns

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
        near = list(_within(_REACH, zero, earlier))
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
