"""Ng & Cardie's two features that sum up others, so that one test in a rule can ask them all."""

import numpy as np

from coreflib.features.concord import agreement, number_match
from coreflib.features.constructions import contraindices, maximal_np, span
from coreflib.features.declaration import UNKNOWN, feature
from coreflib.features.grammatical import gender
from coreflib.features.pairs import Array, Pairs
from coreflib.features.phrase_types import pronoun_before_noun
from coreflib.features.semantic.animacy import animacy
from coreflib.features.shared_words import contains_pn
from coreflib.features.syntactic.binding import binding


@feature("grammatical", "Ng & Cardie 2002")
def syntax_clash(pairs: Pairs) -> Array:
    """Any of binding, contraindices, span and maximal_np rules the pair out (SYNTAX)."""
    return np.any([each(pairs) for each in (binding, contraindices, span, maximal_np)], axis=0)


@feature("grammatical", "Ng & Cardie 2002")
def all_constraints(pairs: Pairs) -> Array:
    """Some constraint is broken (0), or none is and they agree (1) or may (0.5) (CONSTRAINTS)."""
    broken = [each(pairs) == 0 for each in (gender, number_match, animacy)]
    broken += [each(pairs) for each in (contraindices, span, pronoun_before_noun, contains_pn)]
    return np.select([np.any(broken, axis=0), agreement(pairs) == 1], [0, 1], UNKNOWN)
