"""Grammatical features of agreement, beyond Soon et al.'s `number` and `gender`."""

import numpy as np

from coreflib.features.declaration import UNKNOWN, feature
from coreflib.features.grammatical import gender, number
from coreflib.features.pairs import Array, Pairs
from coreflib.language import Number


@feature("grammatical")
def strict_gender(pairs: Pairs) -> Array:
    """Both genders are known, and are the same."""
    return pairs.shared(gender.function) == 1


@feature("grammatical")
def compatible_gender(pairs: Pairs) -> Array:
    """The genders do not clash, though one may be unknown."""
    return pairs.shared(gender.function) > 0


@feature("grammatical", "Ng & Cardie 2002")
def number_match(pairs: Pairs) -> Array:
    """The numbers agree (1), clash (0), or are not both known (0.5)."""
    are_known = pairs.both(lambda phrase: phrase.agreement.number is not Number.EITHER)
    return np.where(are_known, number.function(pairs), UNKNOWN)


@feature("grammatical")
def strict_number(pairs: Pairs) -> Array:
    """Both numbers are known, and are the same."""
    return pairs.shared(number_match.function) == 1


@feature("grammatical")
def person(pairs: Pairs) -> Array:
    """Both are in the first person, or the second, or the third."""
    return pairs.same(lambda phrase: phrase.agreement.person)


@feature("grammatical", "Ng & Cardie 2002")
def agreement(pairs: Pairs) -> Array:
    """They agree in both gender and number (1), in neither (0), or otherwise (0.5)."""
    genders, numbers = pairs.shared(gender.function), pairs.shared(number_match.function)
    return np.where(genders == numbers, genders, UNKNOWN)
