"""Instance creation: which pairs of phrases to train on.

Nearly all pairs are not coreferent, so a classifier trained on every pair learns to say no.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from coreflib.arrays import Array
from coreflib.document import Document
from coreflib.language import NounPhrase
from coreflib.learning.candidates import WINDOW, candidate_pairs
from coreflib.metrics.counts import chain_index


class Instance(NamedTuple):
    """A training pair, as indices into the document's phrases."""

    antecedent: int
    anaphor: int
    is_coreferent: bool


def all_pairs(
    phrases: Sequence[NounPhrase], entities: Sequence[Hashable | None]
) -> Iterator[Instance]:
    """Every phrase with every earlier one. Their number grows with the square of the text."""
    for anaphor, entity in enumerate(entities):
        for earlier in range(anaphor):
            yield Instance(earlier, anaphor, entity is not None and entities[earlier] == entity)


def nearby_pairs(
    phrases: Sequence[NounPhrase], entities: Sequence[Hashable | None], window: int | None = WINDOW
) -> Iterator[Instance]:
    """The very pairs that a model with this `window` scores when it resolves a document."""
    antecedents, anaphors = candidate_pairs(phrases, window)
    chain = labels_of(entities)
    labels = chain[antecedents] == chain[anaphors]
    return map(Instance, antecedents.tolist(), anaphors.tolist(), labels.tolist())


def soon_instances(
    phrases: Sequence[NounPhrase], entities: Sequence[Hashable | None]
) -> Iterator[Instance]:
    """Soon et al. (2001): an anaphor with its closest antecedent, and with each phrase between."""
    latest: dict[Hashable, int] = {}
    for anaphor, entity in enumerate(entities):
        if entity in latest:
            yield Instance(latest[entity], anaphor, True)
            for between in range(latest[entity] + 1, anaphor):
                yield Instance(between, anaphor, False)
        if entity is not None:
            latest[entity] = anaphor


def ng_cardie_instances(
    phrases: Sequence[NounPhrase], entities: Sequence[Hashable | None]
) -> Iterator[Instance]:
    """Ng & Cardie (2002): as Soon et al., but only a pronoun may have a pronoun as its antecedent.

    Two cases are our reading. A coreferent pronoun that is passed over makes no instance, as it is
    no negative. Nor does a name or description whose antecedents are all pronouns.
    """
    latest: dict[Hashable, int] = {}
    latest_in_full: dict[Hashable, int] = {}
    for anaphor, (phrase, entity) in enumerate(zip(phrases, entities, strict=True)):
        antecedent = (latest if phrase.kind == "pronoun" else latest_in_full).get(entity)
        if antecedent is not None:
            yield Instance(antecedent, anaphor, True)
            for between in range(antecedent + 1, anaphor):
                if entities[between] != entity:
                    yield Instance(between, anaphor, False)
        if entity is not None:
            latest[entity] = anaphor
            if phrase.kind != "pronoun":
                latest_in_full[entity] = anaphor


def entities_of(phrases: Sequence[NounPhrase], key: Document) -> list[int | None]:
    """For each phrase, the index of the key's chain that has exactly its span, or None."""
    chain_of = chain_index(key.chains)
    return [chain_of.get(phrase.mention) for phrase in phrases]


def labels_of(entities: Sequence[Hashable | None]) -> Array:
    """Label each phrase with the first of its entity. One that is in no chain stays alone.

    >>> labels_of(["Ada", None, "Ada", None]).tolist()
    [0, 1, 0, 3]
    """
    first: dict[Hashable, int] = {}
    labels = [at if e is None else first.setdefault(e, at) for at, e in enumerate(entities)]
    return np.array(labels, dtype=np.intp)
