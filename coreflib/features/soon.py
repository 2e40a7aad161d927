"""The twelve features of Soon, Ng & Lim (2001), from which the later sets grew.

In their names, i is the antecedent and j is the anaphor. Three later features stand here too, as
the parts that `alias`, `appositive` and `semclass` are made of.
"""

import numpy as np

from coreflib.features.declaration import UNKNOWN, Pairs, feature
from coreflib.language import Gender, NounPhrase
from coreflib.language.noun_phrases import (
    DEMONSTRATIVES,
    acronym,
    initials,
    surname,
    without_determiner,
)
from coreflib.language.wordnet import first_sense_ancestors
from coreflib.learning.arrays import Array


@feature("discourse", "Soon et al. 2001")
def dist(pairs: Pairs) -> Array:
    """How many sentences apart they are; 0 within one sentence."""
    return pairs.anaphor(lambda p: p.sentence) - pairs.antecedent(lambda p: p.sentence)


@feature("grammatical", "Soon et al. 2001")
def i_pronoun(pairs: Pairs) -> Array:
    """The antecedent is a personal, possessive or reflexive pronoun."""
    return pairs.antecedent(lambda phrase: phrase.kind == "pronoun")


@feature("grammatical", "Soon et al. 2001")
def j_pronoun(pairs: Pairs) -> Array:
    """The anaphor is a personal, possessive or reflexive pronoun."""
    return pairs.anaphor(lambda phrase: phrase.kind == "pronoun")


@feature("string", "Soon et al. 2001")
def str_match(pairs: Pairs) -> Array:
    """The words are the same, apart from articles and demonstratives.

    We also ignore capitals and a final possessive *'s*, which OntoNotes puts inside the mention.
    """
    return pairs.same(without_determiner)


@feature("grammatical", "Soon et al. 2001")
def def_np(pairs: Pairs) -> Array:
    """The anaphor begins with *the*."""
    return pairs.anaphor(lambda phrase: phrase.words[0] == "the")


@feature("grammatical", "Soon et al. 2001")
def dem_np(pairs: Pairs) -> Array:
    """The anaphor begins with *this*, *that*, *these* or *those*."""
    return pairs.anaphor(lambda phrase: phrase.words[0] in DEMONSTRATIVES)


@feature("grammatical", "Soon et al. 2001")
def number(pairs: Pairs) -> Array:
    """Both can be singular, or both can be plural."""
    earlier = pairs.antecedent(lambda phrase: phrase.agreement.number.value)
    later = pairs.anaphor(lambda phrase: phrase.agreement.number.value)
    return earlier & later > 0


@feature("semantic", "Soon et al. 2001", needs_wordnet=True)
def semclass(pairs: Pairs) -> Array:
    """The semantic classes agree (1), clash (0), or are not both known (0.5).

    A class agrees with itself and its parent. If one is unknown, equal heads count as agreement.
    The paper classes names with an entity recogniser; we go by their gender, then by WordNet.
    """
    agreement = wordnet_class.function(pairs)
    same_head = pairs.same(lambda phrase: phrase.head_lemma)
    return np.where((agreement == UNKNOWN) & same_head, 1, agreement)


@feature("grammatical", "Soon et al. 2001")
def gender(pairs: Pairs) -> Array:
    """The genders agree (1), clash (0), or are not both known (0.5)."""
    earlier = pairs.antecedent(lambda phrase: phrase.agreement.gender.value)
    later = pairs.anaphor(lambda phrase: phrase.agreement.gender.value)
    is_known = pairs.both(
        lambda phrase: phrase.agreement.gender not in (Gender.PERSONAL, Gender.UNKNOWN)
    )
    return np.select([earlier & later == 0, is_known], [0, 1], UNKNOWN)


@feature("grammatical", "Soon et al. 2001")
def proper_name(pairs: Pairs) -> Array:
    """Both are proper names."""
    return pairs.both(lambda phrase: phrase.kind == "name")


@feature("string", "Soon et al. 2001")
def alias(pairs: Pairs) -> Array:
    """Two people's names end in the same word, or one name is the other's acronym.

    The paper takes the kind of name from an entity recogniser, and compares dates too. We have
    none, so any name not known to be a thing's may be a person's, and dates are left out.
    """
    return pairs.same(surname) | acronym_match.function(pairs)


@feature("grammatical", "Soon et al. 2001")
def appositive(pairs: Pairs) -> Array:
    """The anaphor is in apposition to the antecedent, and at least one is a name.

    The paper finds appositions by their commas, and we by the parse. OntoNotes makes one mention
    of both halves, so on its kind of corpus this feature is almost never true.
    """
    return apposition.function(pairs) & ~pairs.both(lambda phrase: phrase.kind != "name")


SOON_FEATURES = (
    dist,
    i_pronoun,
    j_pronoun,
    str_match,
    def_np,
    dem_np,
    number,
    semclass,
    gender,
    proper_name,
    alias,
    appositive,
)
"""The twelve features of Soon, Ng & Lim (2001), in the paper's order."""


@feature("string", "Luo et al. 2004")
def acronym_match(pairs: Pairs) -> Array:
    """One name is the other's acronym."""
    return pairs.same(initials, acronym) | pairs.same(acronym, initials)


@feature("grammatical", "Luo et al. 2004")
def apposition(pairs: Pairs) -> Array:
    """The anaphor is in apposition to the antecedent, whether or not one is a name."""
    return pairs.same(lambda p: p.head, lambda p: p.governor if p.relation == "appos" else None)


@feature("semantic", "Ng & Cardie 2002", needs_wordnet=True)
def wordnet_class(pairs: Pairs) -> Array:
    """Like semclass, but equal heads do not make up for an unknown class (WNCLASS)."""
    return pairs.compare(semantic_class, lambda i, j: classes_agree(i, j) if i and j else UNKNOWN)


# Soon et al.'s classes, most specific first, each with its parent and the senses that head it.
_CLASSES = {
    "female": ("person", {"female.n.02"}),
    "male": ("person", {"male.n.02"}),
    "person": ("person", {"person.n.01", "people.n.01"}),
    "organization": ("object", {"organization.n.01"}),
    "location": ("object", {"location.n.01"}),
    "date": ("object", {"date.n.01", "calendar_day.n.01", "calendar_month.n.01"}),
    "time": ("object", {"time_period.n.01", "time_unit.n.01", "clock_time.n.01"}),
    "money": ("object", {"medium_of_exchange.n.01", "monetary_unit.n.01"}),
    "percent": ("object", {"percentage.n.01"}),
    "object": ("object", {"object.n.01"}),
}
_BY_GENDER = {Gender.FEMININE: "female", Gender.MASCULINE: "male", Gender.PERSONAL: "person"}


def semantic_class(phrase: NounPhrase) -> str:
    """The class of the head's first WordNet sense, or the empty string if it is unknown."""
    if phrase.kind != "nominal" and phrase.agreement.gender in _BY_GENDER:
        return _BY_GENDER[phrase.agreement.gender]
    if phrase.kind == "pronoun":
        return "object" if phrase.agreement.gender is Gender.NEUTER else ""
    ancestors = first_sense_ancestors(phrase.head_lemma)
    return next((name for name, (_, senses) in _CLASSES.items() if senses & ancestors), "")


def classes_agree(one: str, other: str) -> bool:
    """Whether two classes are known, and are the same or parent and child."""
    return bool(one and other) and (one in (other, _CLASSES[other][0]) or other == _CLASSES[one][0])
