"""An entity's hidden type, gender and number, which together we call its profile.

The four types are those of Haghighi & Klein and of Poon & Domingos. Neither paper says what becomes
of *I* and *you*, so we add two. Our word lists tell which profiles a phrase may have.
"""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from coreflib.arrays import Array
from coreflib.language import Agreement, Gender, NounPhrase, Number
from coreflib.language.agreement import PRONOUNS
from coreflib.language.forms import head_index
from coreflib.language.lexicon import words

Entity = tuple[Iterable[int], Array]  # its members, and the probability of each profile

_NUMBERS = (Number.SINGULAR, Number.PLURAL)
PROFILES = [
    *(("person", Agreement(n, g)) for g in (Gender.MASCULINE, Gender.FEMININE) for n in _NUMBERS),
    *((t, Agreement(n, Gender.NEUTER)) for t in ("group", "place", "other") for n in _NUMBERS),
    *(("speaker", Agreement(n, Gender.PERSONAL, 1)) for n in _NUMBERS),
    ("hearer", Agreement(Number.EITHER, Gender.PERSONAL, 2)),
]
SHAPE = (len(PRONOUNS) + 1, len(PROFILES))
"""Of a table of counts: a row for each pronoun, and a last one for the entities themselves."""

RARE = np.exp(-4)
_ROWS = {pronoun: row for row, pronoun in enumerate(PRONOUNS)}


@cache
def _matching(agreement: Agreement, kind: str = "") -> Array:
    return np.array([kind in ("", t) and not agreement.clash(each) for t, each in PROFILES])


def possible(phrase: NounPhrase) -> Array:
    """Whether the phrase can have each profile."""
    if phrase.kind != "nominal" or phrase.agreement.gender is not Gender.NEUTER:
        return _matching(phrase.agreement)
    listed = (kind for kind in ("group", "place") if phrase.head_lemma in words(f"{kind}-nouns"))
    return _matching(phrase.agreement, next(listed, "other"))


def head_word(phrase: NounPhrase) -> str:
    """The last word of a name, all of a coordination, and otherwise the head as it is written.

    *A pilot, Tom Okafor* is a single mention here, and goes by its name.
    """
    if phrase.is_coordination:
        return " ".join(phrase.words)
    if phrase.name:
        return phrase.name[-1].lower()
    return phrase.words[head_index(phrase)]


def first_guess(phrases: Sequence[NounPhrase]) -> Array:
    """Each phrase's entity: nouns go by their heads, and pronouns to the closest that agrees."""
    labels, fits = np.arange(len(phrases)), np.array([possible(phrase) for phrase in phrases])
    first_with_head: dict[str, int] = {}
    for at, phrase in enumerate(phrases):
        if phrase.kind == "pronoun":
            agreeing = (z for z in labels[:at][::-1] if (fits[z] & fits[at]).any())
            labels[at] = next(agreeing, at)
        else:
            labels[at] = first_with_head.setdefault(head_word(phrase), at)
        if (fits[labels[at]] & fits[at]).any():
            fits[labels[at]] &= fits[at]
    return labels


class Profiles:
    """P(profile) and P(pronoun | profile), as logarithms, from a table of counts.

    A pronoun has a prior count of 1 + e⁻⁴ with a profile that it can have, and of e⁻⁴ with others.
    """

    def __init__(self, counts: Array) -> None:
        uses = counts[:-1] + np.array([_matching(each) for each in PRONOUNS.values()]) + RARE
        self.pronouns = np.log(uses / uses.sum(axis=0))
        self.prior = np.log((counts[-1] + 1) / (counts[-1] + 1).sum())

    def evidence(self, phrases: Sequence[NounPhrase], clash: float) -> Array:
        """How well each phrase fits each profile. A noun scores 0 if it can, and else `clash`."""
        rows = [
            self.pronouns[_ROWS[p.head_lemma]]
            if p.kind == "pronoun"
            else np.where(possible(p), 0, clash)
            for p in phrases
        ]
        return np.array(rows).reshape(-1, len(PROFILES))


def count_profiles(phrases: Sequence[NounPhrase], entities: Iterable[Entity]) -> Array:
    """Soft counts of the profiles, and of the pronouns that each one is called by."""
    counts = np.zeros(SHAPE)
    for members, belief in entities:
        counts[-1] += belief
        for member in members:
            if phrases[member].kind == "pronoun":
                counts[_ROWS[phrases[member].head_lemma]] += belief
    return counts
