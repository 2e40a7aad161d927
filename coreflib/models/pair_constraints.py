"""What a clustering algorithm may know of the phrases, as arrays and without their text."""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby

import numpy as np

from coreflib.arrays import Array
from coreflib.clustering import PairScores
from coreflib.features import Pairs
from coreflib.language import NounPhrase
from coreflib.language.constraints import i_within_i

_ARGUMENTS = ("subject", "object", "indirect object")


def constrained_scores(pairs: Pairs, values: Array) -> PairScores:
    """The scores of some pairs, with the agreement, clashes and kind of their phrases."""
    phrases = pairs.phrases
    agreement = [(p.agreement.number.value, p.agreement.gender.value) for p in phrases]
    return PairScores(
        len(phrases),
        pairs.antecedents,
        pairs.anaphors,
        values,
        attributes=np.array(agreement, dtype=np.intp).reshape(-1, 2),
        cannot_link=np.array(list(clashes(phrases)), dtype=np.intp).reshape(-1, 2),
        is_pronoun=np.array([phrase.kind == "pronoun" for phrase in phrases], dtype=bool),
    )


def clashes(phrases: Sequence[NounPhrase]) -> Iterator[tuple[int, int]]:
    """The pairs within a sentence that cannot corefer, whatever their agreement."""
    for _, sentence in groupby(enumerate(phrases), lambda item: item[1].sentence):
        for (i, earlier), (j, later) in combinations(sentence, 2):
            is_nested = i_within_i(earlier, later) and later.kind != "pronoun"
            if is_nested or _are_coarguments(earlier, later):
                yield i, j


def _are_coarguments(earlier: NounPhrase, later: NounPhrase) -> bool:
    """As in *she saw her*, where only *herself* could corefer."""
    share_a_verb = earlier.governor == later.governor and earlier.role != later.role
    are_arguments = earlier.role in _ARGUMENTS and later.role in _ARGUMENTS
    return share_a_verb and are_arguments and not later.is_reflexive
