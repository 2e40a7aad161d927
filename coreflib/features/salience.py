"""Iida, Inui & Matsumoto (2009): learn which phrases a reader keeps in mind.

Their dynamic *cache* holds a few candidates. After each sentence a ranker orders the cache together
with that sentence's phrases, and only the best stay. It is a ranking SVM, trained to put the
phrases that a pronoun will take up above those that none will.

Departures: the paper treats Japanese zero pronouns, and we third-person pronouns, with clues to
suit. It trains on all earlier phrases, and we on those of the last three sentences. When a pronoun
takes up a phrase, the paper makes that phrase recent again, whereas here the pronoun competes in
its place. The rank is a feature, where the paper drops whatever has left the cache. Its static
cache is left out.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from math import log1p
from typing import ClassVar, Self

import numpy as np
from sklearn.svm import LinearSVC

from coreflib.document import Document
from coreflib.features.declaration import feature
from coreflib.features.pairs import Array, Pairs, each_pair
from coreflib.features.statistics import Statistic
from coreflib.language import NounPhrase
from coreflib.language.roles import ROLES
from coreflib.learning.texts import TrainingText

_CACHE_SIZE = 10
_TRAINING_SENTENCES = 3
_CLUES = (*ROLES, "pronoun", "name", "third person", "animate", "refers", "main clause")
_CLUES += ("first sentence", "earlier mentions", "age")


@dataclass(frozen=True, eq=False, repr=False)
class SalienceRanker(Statistic):
    """A weight for each clue to a phrase's salience."""

    reads_labels: ClassVar[bool] = True
    weights: dict[str, float]

    @classmethod
    def fit(cls, texts: Sequence[TrainingText]) -> Self:
        differences = [each for text in texts for each in _preferences(text)]
        if sum(map(len, differences)) < 2:
            return cls(dict.fromkeys(_CLUES, 0.0))
        # To rank is to classify differences. Every other one is turned round, to make two classes.
        rows = np.vstack(differences)
        signs = np.resize([1, -1], len(rows))
        ranker = LinearSVC(fit_intercept=False, dual=False).fit(rows * signs[:, None], signs)
        return cls(dict(zip(_CLUES, ranker.coef_[0].tolist(), strict=True)))

    def caches(self, document: Document, phrases: Sequence[NounPhrase]) -> list[list[int]]:
        """The phrases in the cache as each sentence begins, best first, and the later in a tie."""
        clues, weights = _Clues(document, phrases), np.array([self.weights[c] for c in _CLUES])
        caches: list[list[int]] = [[]]
        for sentence, fresh in enumerate(clues.by_sentence):
            rivals = sorted([*caches[-1], *fresh], reverse=True)
            scores = (clues.after(sentence, rivals) @ weights).round(9)
            caches.append([rivals[at] for at in np.argsort(-scores, kind="stable")[:_CACHE_SIZE]])
        return caches


@feature("discourse", "Iida et al. 2009", statistic=SalienceRanker)
def salience_rank(pairs: Pairs, ranker: SalienceRanker) -> Array:
    """The candidate's place in a learned cache of ten salient phrases, or 11 if it has dropped out.

    It is 0 in the anaphor's own sentence, which has not reached the cache yet.
    """
    caches = ranker.caches(pairs.document, pairs.phrases)
    places = [{index: place for place, index in enumerate(cache, 1)} for cache in caches]
    seen_from = [places[phrase.sentence] for phrase in pairs.phrases]
    apart = ~pairs.same(lambda phrase: phrase.sentence)
    return each_pair(pairs, apart, lambda i, j: seen_from[j].get(i, _CACHE_SIZE + 1))


class _Clues:
    def __init__(self, document: Document, phrases: Sequence[NounPhrase]) -> None:
        self.by_sentence: list[list[int]] = [[] for _ in document.sentences]
        self.sentences = np.array([phrase.sentence for phrase in phrases], dtype=int)
        self.lasting = np.zeros((len(phrases), len(_CLUES) - 1))
        seen: Counter[str] = Counter()
        for index, phrase in enumerate(phrases):
            self.by_sentence[phrase.sentence].append(index)
            self.lasting[index] = [
                *[phrase.role == role for role in ROLES],
                phrase.kind == "pronoun",
                phrase.kind == "name",
                phrase.agreement.person == 3,
                bool(phrase.agreement.is_animate),
                not phrase.non_referring,
                phrase.governor is None or document.tokens[phrase.governor].governor is None,
                phrase.sentence == 0,
                log1p(seen[phrase.head_lemma]),
            ]
            seen[phrase.head_lemma] += 1

    def after(self, sentence: int, indices: list[int]) -> Array:
        """A row for each of these phrases, as they stand at the end of a sentence."""
        return np.column_stack([self.lasting[indices], sentence - self.sentences[indices]])


def _preferences(text: TrainingText) -> Iterator[Array]:
    """After each sentence, a phrase that a pronoun will take up, less each of its rivals."""
    clues, awaited = _Clues(text.document, text.phrases), _pronoun_sentences(text)
    for sentence in range(len(clues.by_sentence)):
        recent = clues.by_sentence[max(0, sentence + 1 - _TRAINING_SENTENCES) : sentence + 1]
        rivals = [index for in_sentence in recent for index in in_sentence]
        stays = np.array([awaited.get(index, 0) > sentence for index in rivals], dtype=bool)
        if stays.any():
            rows = clues.after(sentence, rivals)
            yield from (row - rows[~stays] for row in rows[stays])


def _pronoun_sentences(text: TrainingText) -> dict[int, int]:
    """For each phrase whose entity is next mentioned by a pronoun, that pronoun's sentence."""
    latest: dict[Hashable, int] = {}
    found = {}
    for index, (phrase, entity) in enumerate(zip(text.phrases, text.entities, strict=True)):
        if entity in latest and phrase.is_third_person_pronoun:
            found[latest[entity]] = phrase.sentence
        if entity is not None:
            latest[entity] = index
    return found
