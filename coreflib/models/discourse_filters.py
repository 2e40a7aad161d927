"""Pair filters that keep a pronoun from the parts of a discourse that are closed to it.

Ng's survey (2010, section 4) reports that Tetreault (2005) did this in his rule-based resolvers,
and suggests trying it in a learned one. Here it is as a `pair_filter`. We could not check the
thesis, and `features/accessibility.py` says how we read the two theories. Only a third-person
pronoun is restricted, as a name or a description can reach much further back.

Both are declared like features, so that an evaluation reports the manual trees that they read.
"""

from coreflib.features.accessibility import on_focus_stack, on_vein
from coreflib.features.declaration import feature
from coreflib.features.pairs import Array, Pairs


@feature("discourse", "after Tetreault 2005", needs="discourse trees")
def pronouns_on_stack(pairs: Pairs) -> Array:
    """Keep a pronoun's candidates only if they are on Grosz & Sidner's focus stack."""
    return on_focus_stack(pairs) | _is_unrestricted(pairs)


@feature("discourse", "after Tetreault 2005", needs="discourse trees")
def pronouns_on_vein(pairs: Pairs) -> Array:
    """Keep a pronoun's candidates only if they are on its vein."""
    return on_vein(pairs) | _is_unrestricted(pairs)


def _is_unrestricted(pairs: Pairs) -> Array:
    return ~pairs.anaphor(lambda phrase: phrase.is_third_person_pronoun)
