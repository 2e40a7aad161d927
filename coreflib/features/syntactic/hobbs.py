"""The order of Hobbs's search as a feature."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from coreflib.collector import collector_paused
from coreflib.features.declaration import feature
from coreflib.features.pairs import Array, Pairs, each_pair
from coreflib.features.syntactic.shared import with_kept_trees
from coreflib.language import NounPhrase
from coreflib.language.constraints import disagreement
from coreflib.rules import Hobbs, hobbs_search
from coreflib.rules.hobbs_trees import Forest
from coreflib.rules.pronouns import pronouns_among
from coreflib.rules.salience.ge_tables import MOST_CANDIDATES
from coreflib.trees import Phrase

_LOOKBACK = Hobbs().lookback


@feature("syntactic", "Ge et al. 1998")
def hobbs_distance(pairs: Pairs) -> Array:
    """The candidate's place in Hobbs's search for a third-person pronoun, from 1 to 15, or else 16.

    As in the `ge` resolver, candidates are counted whether or not they agree.
    """
    proposed = pairs.shared(hobbs_proposals)

    def place(antecedent: int, anaphor: int) -> int:
        first = proposed[anaphor][:MOST_CANDIDATES]
        return first.index(antecedent) + 1 if antecedent in first else 0

    places = each_pair(pairs, np.isin(pairs.anaphors, list(proposed)), place)
    return np.where(places > 0, places, MOST_CANDIDATES + 1)


def hobbs_proposals(pairs: Pairs) -> dict[int, list[int]]:
    """For each pronoun, the first 15 referring phrases proposed, and more until one agrees."""
    forest = Forest(pairs.shared(with_kept_trees), pairs.phrases)
    index = {phrase.mention: at for at, phrase in enumerate(pairs.phrases)}
    anaphors = [pairs.phrases[at] for at in np.unique(pairs.anaphors).tolist()]
    with collector_paused():
        return {
            index[pronoun.mention]: [index[p.mention] for p in _search(forest, pronoun)]
            for pronoun in pronouns_among(anaphors)
        }


def _search(forest: Forest, pronoun: NounPhrase) -> list[NounPhrase]:
    # Most searches end within a sentence or two, so earlier trees are built only when reached.
    earlier = map(forest.tree, range(pronoun.sentence)[: -_LOOKBACK - 1 : -1])
    nodes = hobbs_search(forest.node_of(pronoun), cast(Sequence[Phrase], earlier))
    found, one_agrees = [], False
    for proposal in forest.proposals(pronoun, nodes):
        if not proposal.phrase.non_referring:
            found.append(proposal.phrase)
            one_agrees = one_agrees or not disagreement(pronoun, proposal.phrase)
            if one_agrees and len(found) >= MOST_CANDIDATES:
                break
    return found
