"""Turning a clustering of scored pairs into the decisions that the viewer replays.

What a clustering algorithm may know of the phrases, as arrays and without their text.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby

import numpy as np

from coreflib.clustering import Clustering, PairScores
from coreflib.decisions import Candidate, Decision
from coreflib.features import Feature, Pairs
from coreflib.language import NounPhrase
from coreflib.language.noun_phrases import i_within_i
from coreflib.learning.arrays import Array

# MERGED models.explaining

Candidates = dict[int, list[Candidate]]  # by the index of the anaphor

_ALL_NOTED, _SOME_NOTED = 13, 8  # enough for the twelve features of `soon`, and one more


def scored_candidates(
    pairs: Pairs, features: Sequence[Feature], rows: Array, scores: Array
) -> Candidates:
    """Each anaphor's candidates, closest first, with the features that are not zero.

    Of a long list of features, only the first few are noted, and an ellipsis says so.
    """
    noted = features if len(features) <= _ALL_NOTED else features[:_SOME_NOTED]
    distinct, kinds = np.unique(rows[:, : len(noted)], axis=0, return_inverse=True)
    rest = " …" if len(noted) < len(features) else ""
    notes = [(_note(noted, row) + rest).strip() for row in distinct]
    found: Candidates = {}
    columns = (pairs.antecedents, pairs.anaphors, scores, kinds.ravel())
    for antecedent, anaphor, score, kind in zip(*(c[::-1].tolist() for c in columns), strict=True):
        candidate = Candidate(pairs.phrases[antecedent].mention, score, note=notes[kind])
        found.setdefault(anaphor, []).append(candidate)
    return found


def decisions(
    phrases: Sequence[NounPhrase], clustering: Clustering, candidates: Candidates | None
) -> Iterator[Decision]:
    """One decision for each phrase. With `candidates=None`, they list none."""
    caveat = " (approximately, as a bound was reached)" if clustering.approximate else ""
    for index, phrase in enumerate(phrases):
        listed = tuple((candidates or {}).get(index, ()))
        if index not in clustering.links:
            yield Decision(phrase.mention, None, listed, "it starts a new chain" + caveat)
            continue
        antecedent = phrases[clustering.links[index]].mention
        if candidates is not None and all(each.mention != antecedent for each in listed):
            listed += (Candidate(antecedent, note="not scored, but in the same cluster"),)
        yield Decision(phrase.mention, antecedent, listed, clustering.reason + caveat)


def _note(features: Sequence[Feature], row: Array) -> str:
    named = zip(features, row, strict=True)
    return ", ".join(f"{feature.name}={value:.3g}" for feature, value in named if value)


# MERGED models.pair_constraints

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
