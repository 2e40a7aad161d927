"""Agreement in person, number, gender and animacy.

A value is the set of what is still possible, so "unknown" needs no special case: *the doctor* is
masculine or feminine, an unfamiliar name may be anything, and two phrases agree if their sets meet.

>>> PRONOUNS["she"].clash(PRONOUNS["they"]), PRONOUNS["she"].clash(PRONOUNS["her"])
('number', '')
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Flag
from functools import cache
from pathlib import Path

from coreflib.language.dependencies import Dependencies
from coreflib.language.wordnet import first_sense_ancestors


class Number(Flag):
    """*The team* is EITHER, since it can be *it* or *they*."""

    SINGULAR = 1
    PLURAL = 2
    EITHER = 3


class Gender(Flag):
    """The singular pronouns that could stand for a phrase: *he*, *she* or *it*."""

    MASCULINE = 1
    FEMININE = 2
    PERSONAL = 3  # he or she
    NEUTER = 4
    UNKNOWN = 7


@dataclass(frozen=True, slots=True)
class Agreement:
    """What a phrase's form reveals about the thing that it refers to."""

    number: Number = Number.EITHER
    gender: Gender = Gender.UNKNOWN
    person: int = 3

    def clash(self, other: Agreement) -> str:
        """The first respect in which the two cannot agree, or the empty string if they can."""
        return next(self.clashes(other), "")

    def clashes(self, other: Agreement) -> Iterator[str]:
        """Every respect in which the two cannot agree."""
        if self.person != other.person:
            yield "person"
        if not self.number & other.number:
            yield "number"
        if not self.gender & other.gender:
            yield "gender"

    @property
    def is_animate(self) -> bool | None:
        """Animacy, which English gender encodes: *he* and *she* against *it*. None is unknown."""
        if self.gender is Gender.NEUTER:
            return False
        return None if self.gender & Gender.NEUTER else True

    def __repr__(self) -> str:
        person = ("first", "second", "third")[self.person - 1]
        number = "singular or plural" if self.number is Number.EITHER else self.number.name
        names = {Gender.PERSONAL: "masculine or feminine", Gender.UNKNOWN: "any gender"}
        return f"{person} person, {number}, {names.get(self.gender, self.gender.name)}".lower()


PRONOUNS = {
    word: agreement
    for forms, agreement in {
        "i me my mine myself": Agreement(Number.SINGULAR, Gender.PERSONAL, 1),
        "we us our ours ourselves": Agreement(Number.PLURAL, Gender.PERSONAL, 1),
        "you your yours yourself yourselves": Agreement(Number.EITHER, Gender.PERSONAL, 2),
        "he him his himself": Agreement(Number.SINGULAR, Gender.MASCULINE),
        "she her hers herself": Agreement(Number.SINGULAR, Gender.FEMININE),
        "it its itself": Agreement(Number.SINGULAR, Gender.NEUTER),
        "they them their theirs themselves themself": Agreement(Number.PLURAL),
    }.items()
    for word in forms.split()
}

# Guessing the gender of nouns and names, from word lists and from the rest of the document

_PERSON_ENDINGS = ("ist", "ician", "arian", "grapher", "keeper", "maker", "person", "worker")
_NOT_PEOPLE = frozenset(["list", "checklist", "playlist", "wrist", "fist", "mist", "twist", "gist"])


def noun_gender(lemma: str, wordnet: bool = False) -> Gender:
    """The gender of a common noun. One that is on no list is taken for a thing."""
    if lemma in words("female-nouns") or lemma.endswith("woman"):
        return Gender.FEMININE
    if lemma in words("person-nouns"):
        return Gender.PERSONAL
    if lemma in words("male-nouns") or lemma.endswith("man"):
        return Gender.MASCULINE
    if lemma in words("creature-nouns") or lemma in ("one", "other"):
        return Gender.UNKNOWN
    if lemma.endswith(_PERSON_ENDINGS) and lemma not in _NOT_PEOPLE:
        return Gender.PERSONAL
    if wordnet and "person.n.01" in first_sense_ancestors(lemma):
        return Gender.PERSONAL
    return Gender.NEUTER


def name_genders(syntax: Dependencies, heads: Iterable[int]) -> dict[int, Gender]:
    """The gender of each name. A bare *Okafor* borrows from a *Mrs. Okafor* elsewhere."""
    names = {head: _name(syntax, head) for head in heads}
    own = {head: _name_gender(syntax, head, name) for head, name in names.items()}
    evidence: dict[tuple[str, ...], set[Gender]] = defaultdict(set)
    for head, name in names.items():
        short_forms = [] if own[head] is Gender.NEUTER else [name[:1], name[-1:]]
        for form in (name, *short_forms):
            evidence[form].add(own[head])
    vague = (head for head in names if own[head] in (Gender.UNKNOWN, Gender.PERSONAL))
    return own | {head: _pooled(evidence[names[head]]) for head in vague}


def name_positions(syntax: Dependencies, head: int) -> list[int]:
    """The words of a name, with its titles."""
    parts = syntax.dependents(head, "flat", "compound", "nmod:desc")
    return sorted([head, *parts, *(p for part in parts for p in syntax.dependents(part, "flat"))])


def _name(syntax: Dependencies, head: int) -> tuple[str, ...]:
    return tuple(syntax.tokens[at].word.lower().rstrip(".") for at in name_positions(syntax, head))


def _name_gender(syntax: Dependencies, head: int, name: tuple[str, ...]) -> Gender:
    token = syntax.tokens[head]
    main_words = {name[-1], token.word.lower(), token.lemma.lower()}
    if main_words & words("thing-names", "group-nouns"):
        return Gender.NEUTER
    for word in name:
        if word in words("female-names", "female-nouns"):
            return Gender.FEMININE
        if word in words("male-names", "male-nouns"):
            return Gender.MASCULINE
    if any(word in words("person-nouns") for word in name):
        return Gender.PERSONAL
    for other in _descriptions(syntax, head):
        return noun_gender(syntax.tokens[other].lemma.lower())
    markers = syntax.dependent_words(head, "det", "case")
    if markers & {"the", "a", "an", "in"} or (token.word.isupper() and len(token.word) > 1):
        return Gender.NEUTER
    verb = syntax.tokens[token.governor].lemma if token.governor is not None else ""
    is_speaker = token.relation.startswith("nsubj") and verb in words("speech-verbs")
    return Gender.PERSONAL if is_speaker or token.relation == "vocative" else Gender.UNKNOWN


def _descriptions(syntax: Dependencies, head: int) -> list[int]:
    """Nouns for the same thing, as in *Ivo, the pilot*, *the pilot, Ivo* and *Ivo is a pilot*."""
    token, found = syntax.tokens[head], syntax.dependents(head, "appos")
    if token.governor is not None and (
        token.relation == "appos"
        or (token.relation == "nsubj" and not syntax.dependents(token.governor, "case"))
    ):
        found.append(token.governor)
    return [at for at in found if syntax.tokens[at].tag == "NN"]


def _pooled(genders: set[Gender]) -> Gender:
    """Everything that the evidence allows, where a vague guess yields to a sharper one."""
    known = genders - {Gender.UNKNOWN}
    if known & {Gender.MASCULINE, Gender.FEMININE}:
        known -= {Gender.PERSONAL, Gender.NEUTER}
    if known == {Gender.MASCULINE, Gender.FEMININE}:
        return Gender.PERSONAL
    return known.pop() if len(known) == 1 else Gender.UNKNOWN


@cache
def words(*names: str) -> frozenset[str]:
    """The lower-case words of one or more of our own short lists, which are in `wordlists/`."""
    paths = (Path(__file__).with_name("wordlists") / f"{name}.txt" for name in names)
    return frozenset(word for path in paths for word in path.read_text(encoding="utf-8").split())


def is_year(word: str) -> bool:
    """Whether a word is a number of four digits."""
    return len(word) == 4 and word.isdecimal()
