"""Turning a clustering of scored pairs into the decisions that the viewer replays."""

from collections.abc import Iterator, Sequence

import numpy as np

from coreflib.arrays import Array
from coreflib.clustering import Clustering
from coreflib.decisions import Candidate, Decision
from coreflib.features import Feature, Pairs
from coreflib.language import NounPhrase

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
