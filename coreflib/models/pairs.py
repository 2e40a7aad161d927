"""What the models that score pairs share: from mentions to rows of features, and back to decisions.

`candidate_pairs` is the way in. A mention's candidate antecedents are those in a window before it.
A pair filter and an anaphoricity filter may take some away, and each pair that is left gets a row
of features. `decisions` is the way out, to what the viewer replays.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, combinations, groupby
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from coreflib.clustering import Clustering, PairScores
from coreflib.decisions import Candidate, Decision
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.features import Feature, Pairs, feature_matrix
from coreflib.language import NounPhrase
from coreflib.language.noun_phrases import i_within_i
from coreflib.learning.arrays import Array
from coreflib.learning.instances import Knowledge, TrainingText


class CandidatePairs(NamedTuple):
    """A document's candidate pairs, in the order of their anaphors, with a row of `X` for each."""

    pairs: Pairs
    X: Array
    p_anaphoric: Array | None  # for each mention, if there is an anaphoricity filter


def candidate_pairs(
    model: Any,
    document: Document,
    phrases: Sequence[NounPhrase],
    statistics: Knowledge,
    anaphoricity: Any = None,
    features: Any = None,
) -> CandidatePairs:
    """The pairs within the model's `window` that pass its `pair_filter`, with their features.

    With a trained `anaphoricity` classifier, a mention that it puts below the model's
    `anaphoricity_threshold` gets no candidate. The features are the model's, unless given.
    """
    pairs, p_anaphoric = Pairs.within(document, phrases, model.window, model.pair_filter), None
    if anaphoricity is not None:
        p_anaphoric = anaphoricity.probabilities(document, phrases)
        pairs = pairs.subset(p_anaphoric[pairs.anaphors] >= model.anaphoricity_threshold)
    X = feature_matrix(model.features if features is None else features, pairs, statistics)
    return CandidatePairs(replace(pairs), X, p_anaphoric)  # a copy, to free the features' caches


class TrainingPairs(NamedTuple):
    """A training text's candidate pairs. `y` says whether each corefers."""

    pairs: Pairs
    X: Array
    y: Array
    anaphors: Array  # numbered through the corpus, so that no two share a number


def training_pairs(model: Any, texts: Sequence[TrainingText]) -> list[TrainingPairs]:
    """The very pairs that the model would score in each text, with their labels."""
    found, firsts = [], accumulate((len(text.phrases) for text in texts), initial=0)
    for text, first in zip(texts, firsts, strict=False):
        pairs, X, _ = candidate_pairs(model, text.document, text.phrases, text.statistics)
        found.append(TrainingPairs(pairs, X, pairs.labels(text.entities), first + pairs.anaphors))
    if not any(each.y.any() for each in found):
        raise CoreflibError("Training needs coreferent pairs. Add documents with chains.")
    return found


def trained_filter(anaphoricity: Any, texts: Sequence[TrainingText]) -> Any:
    """A trained copy of a model's `anaphoricity` setting, or None if it has none."""
    if anaphoricity is not None and not hasattr(anaphoricity, "probabilities"):
        raise CoreflibError("`anaphoricity` must be None, or like AnaphoricityClassifier().")
    return None if anaphoricity is None else clone(anaphoricity).fit(texts)


# From scores to decisions

Candidates = dict[int, list[Candidate]]  # by the index of the anaphor

_ALL_NOTED, _SOME_NOTED = 13, 8  # enough for the twelve features of `soon`, and one more
_ARGUMENTS = ("subject", "object", "indirect object")


def scored_candidates(
    pairs: Pairs, features: Sequence[Feature], X: Array, scores: Array
) -> Candidates:
    """Each anaphor's candidates, closest first, with the features that are not zero.

    Of a long list of features, only the first few are noted, and an ellipsis says so.
    """
    noted = features if len(features) <= _ALL_NOTED else features[:_SOME_NOTED]
    distinct, kinds = np.unique(X[:, : len(noted)], axis=0, return_inverse=True)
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


def constrained_scores(pairs: Pairs, values: Array, p_anaphoric: Array | None = None) -> PairScores:
    """The scores of some pairs, with their mentions' agreement, clashes and kinds attached.

    Only a clustering that enforces constraints reads those. Closest-first and best-first do not.
    """
    phrases = pairs.phrases
    agreement = [(p.agreement.number.value, p.agreement.gender.value) for p in phrases]
    return PairScores(
        len(phrases),
        pairs.antecedents,
        pairs.anaphors,
        values,
        anaphoricity=p_anaphoric,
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
