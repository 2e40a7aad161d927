"""Bean & Riloff's (2004) contextual roles: whoever is *kidnapped* may later be *released*.

Resolutions that are too easy to get wrong need no labels, and teach which *caseframes* (our slots)
and nouns go together.

Departures: the paper's caseframes are extraction patterns, and ours come from dependencies. It has
seven syntactic kinds of easy case, of which we keep two. It matches names loosely, and trusts a
repeated definite phrase only if that needs no antecedent, as *the FBI* does. Its caseframes also
expect pronouns and semantic classes. It combines the evidence by Dempster-Shafer theory, which we
leave to the learner.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import erf, log, sqrt
from typing import Self

import numpy as np

from coreflib.features.declaration import feature
from coreflib.features.pairs import Array, Pairs, index_pairs
from coreflib.features.semantic.slots import slots_by_head, slots_in
from coreflib.features.semantic.taxonomy import noun
from coreflib.features.statistics import Statistic
from coreflib.language import NounPhrase
from coreflib.language.constraints import disagreement
from coreflib.language.lexicon import words
from coreflib.learning.texts import TrainingText

Table = dict[str, dict[str, float]]


@dataclass(frozen=True, eq=False, repr=False)
class ContextualRoles(Statistic):
    """For each caseframe, our confidence in the caseframes and the nouns that go with it."""

    network: Table
    expectations: Table

    @classmethod
    def fit(cls, texts: Sequence[TrainingText]) -> Self:
        """A caseframe goes with the nouns that fill it, and with their partners in easy cases."""
        frames: Counter[tuple[str, str]] = Counter()
        nouns: Counter[tuple[str, str]] = Counter()
        for text in texts:
            slots = slots_by_head(text.document, text.phrases)
            nouns.update((slots[phrase.head].frame, noun(phrase)) for phrase in text.phrases)
            for pair in easy_resolutions(text):
                for one, other in (pair, pair[::-1]):
                    frames[slots[one.head].frame, slots[other.head].frame] += 1
                    nouns[slots[one.head].frame, noun(other)] += 1
        return cls(associations(frames), associations(nouns))


@feature("semantic", "Bean & Riloff 2004", statistic=ContextualRoles)
def caseframe_network(pairs: Pairs, roles: ContextualRoles) -> Array:
    """The confidence that the two phrases' caseframes go together in easy resolutions."""
    slots = pairs.shared(slots_in)

    def frame(phrase: NounPhrase) -> str:
        return slots[phrase.head].frame

    known = pairs.both(lambda phrase: frame(phrase) in roles.network)
    return pairs.compare(frame, lambda i, j: roles.network[i].get(j, 0), where=known)


@feature("semantic", "Bean & Riloff 2004", statistic=ContextualRoles)
def lexical_expectation(pairs: Pairs, roles: ContextualRoles) -> Array:
    """The confidence that either phrase's caseframe expects the other's head noun."""
    slots = pairs.shared(slots_in)
    expected = [roles.expectations.get(slots[phrase.head].frame, {}) for phrase in pairs.phrases]
    nouns = [noun(phrase) for phrase in pairs.phrases]
    indices = index_pairs(pairs)
    return np.array(
        [max(expected[i].get(nouns[j], 0.0), expected[j].get(nouns[i], 0.0)) for i, j in indices]
    )


def easy_resolutions(text: TrainingText) -> Iterator[tuple[NounPhrase, NounPhrase]]:
    """Repeated names and definite phrases, *Ada cut herself*, and *Ada said that she left*."""
    tokens = text.document.tokens
    speech_verbs = {at for at, token in enumerate(tokens) if token.lemma in words("speech-verbs")}
    latest: dict[tuple[str, ...], NounPhrase] = {}
    subjects: dict[int | None, NounPhrase] = {}
    for phrase in text.phrases:
        if phrase.kind == "name" or (phrase.kind == "nominal" and phrase.words[0] == "the"):
            if phrase.words in latest:
                yield latest[phrase.words], phrase
            latest[phrase.words] = phrase
        elif phrase.is_third_person_pronoun and phrase.governor is not None:
            verb, subject = tokens[phrase.governor], None
            if phrase.is_reflexive:
                subject = subjects.get(phrase.governor)
            elif phrase.role == "subject" and verb.relation == "ccomp":
                is_reported = verb.governor in speech_verbs
                subject = subjects.get(verb.governor) if is_reported else None
            if subject and not disagreement(subject, phrase):
                yield subject, phrase
        if phrase.role == "subject":
            subjects.setdefault(phrase.governor, phrase)


def associations(counts: Counter[tuple[str, str]]) -> Table:
    """The confidence in each pair that is commoner than chance, by the log-likelihood test."""
    counts = Counter({pair: count for pair, count in counts.items() if all(pair)})
    firsts: Counter[str] = Counter()
    seconds: Counter[str] = Counter()
    for (first, second), count in counts.items():
        firsts[first] += count
        seconds[second] += count
    table: Table = defaultdict(dict)
    total = counts.total()
    for (first, second), both in counts.items():
        row, column = firsts[first], seconds[second]
        if both * total > row * column:
            cells = _entropy(both, row - both, column - both, total - row - column + both)
            half_g = _entropy(row, total - row) + _entropy(column, total - column) - cells
            table[first][second] = erf(sqrt(max(half_g, 0)))  # chi-squared, one degree of freedom
    return dict(table)


def _entropy(*counts: int) -> float:
    """The entropy of the counts' distribution, times their sum."""
    return -sum(count * log(count / sum(counts)) for count in counts if count)
