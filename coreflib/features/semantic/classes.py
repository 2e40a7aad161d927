"""Semantic classes, such as person and location, from a noun's first WordNet sense."""

import numpy as np

from coreflib.features.declaration import UNKNOWN, feature
from coreflib.features.pairs import Array, Pairs
from coreflib.language import Constraints, Gender, NounPhrase
from coreflib.language.wordnet import first_sense_ancestors
from coreflib.learning.candidates import WINDOW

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


@feature("semantic", "Soon et al. 2001", needs_wordnet=True)
def semclass(pairs: Pairs) -> Array:
    """The semantic classes agree (1), clash (0), or are not both known (0.5).

    A class agrees with itself and its parent. If one is unknown, equal heads count as agreement.
    The paper classes names with an entity recogniser; we go by their gender, then by WordNet.
    """
    agreement = wordnet_class.function(pairs)
    same_head = pairs.same(lambda phrase: phrase.head_lemma)
    return np.where((agreement == UNKNOWN) & same_head, 1, agreement)


@feature("semantic", "Ng & Cardie 2002", needs_wordnet=True)
def wordnet_class(pairs: Pairs) -> Array:
    """Like semclass, but equal heads do not make up for an unknown class (WNCLASS)."""
    return pairs.compare(semantic_class, lambda i, j: _agree(i, j) if i and j else UNKNOWN)


@feature("semantic", "Ng & Cardie 2002", needs_wordnet=True)
def closest_compatible(pairs: Pairs) -> Array:
    """The antecedent is the closest phrase of an agreeing class that no constraint rules out.

    This is CLOSEST_COMP, with this library's `Constraints`, looking back over 50 phrases at most.
    The paper asks for the same class, here and in WNCLASS, and we also accept its parent.
    """
    phrases, constraints = pairs.phrases, Constraints(pairs.document)
    classes = [semantic_class(phrase) for phrase in phrases]
    closest = np.full(len(phrases), -1)
    for j in np.unique(pairs.anaphors).tolist():
        for i in reversed(range(max(0, j - WINDOW), j)) if classes[j] else ():
            if _agree(classes[i], classes[j]) and not constraints.objection(phrases[j], phrases[i]):
                closest[j] = i
                break
    return pairs.antecedents == closest[pairs.anaphors]


def _agree(one: str, other: str) -> bool:
    return bool(one and other) and (one in (other, _CLASSES[other][0]) or other == _CLASSES[one][0])
