"""Learned mentions: a classifier picks, from many candidate spans, those that are in some chain.

This is the third way of getting mentions in Ng's survey (2010, section 5.1). It is no one paper's
detector. It keeps any span with a modest chance, and hands that chance on as the phrase's
`confidence`: a resolver can leave a phrase alone, but cannot link one that it was never given.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple, Self

import numpy as np

from coreflib.arrays import Array
from coreflib.caching import fingerprint, remembered
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.language import NounPhrase
from coreflib.learning.boosting import PlainForest, boosted_trees
from coreflib.learning.rates import Rates
from coreflib.learning.saving import restored_learner
from coreflib.learning.texts import content, fold_numbers, outside_each_fold
from coreflib.mentions.clues import NUMBER_CLUES, WORD_CLUES, Clues
from coreflib.spans import properly_nested

THRESHOLD = 0.08
ROUNDS = 100  # of boosting; with more, each takes a smaller step


class Example(NamedTuple):
    """One document's candidates, and whether each is a mention."""

    rows: Array
    labels: list[bool]


@dataclass(frozen=True, eq=False, repr=False)
class MentionDetector:
    """A trained detector: a table of rates for each kind of word clue, and trees over all clues."""

    rates: Sequence[Rates]
    trees: PlainForest

    @classmethod
    def train(
        cls, keys: Sequence[Document], rounds: int = ROUNDS
    ) -> tuple[Self, list[list[NounPhrase]]]:
        """A detector, and each key's phrases according to a detector that never saw that key.

        A resolver should train on those, since they have the mistakes that it will meet later.
        """
        return remembered(
            lambda: (cls, rounds, *(fingerprint(content(key, ())) for key in keys)),
            lambda: cls._train(keys, rounds),
        )

    def detect(self, document: Document) -> list[NounPhrase]:
        """The likely mentions of a parsed document, in order."""

        def compute() -> list[NounPhrase]:
            clues = Clues.of(document)
            return _choose(clues.phrases, _rows(clues, self.rates), self.trees)

        return list(remembered(lambda: (self, fingerprint(content(document, ()))), compute))

    @classmethod
    def _train(cls, keys: Sequence[Document], rounds: int) -> tuple[Self, list[list[NounPhrase]]]:
        clues = [Clues.of(key.without_annotation()) for key in keys]
        labels = [_labels(own, key) for own, key in zip(clues, keys, strict=True)]
        rates = _rates(clues, labels)
        # A text's own labels, in every copy of it, are taken out of the rates that describe it.
        copies = defaultdict(list)
        for index, key in enumerate(keys):
            copies[key.words].append(index)
        examples = []
        for index, key in enumerate(keys):
            own = _rates(*([each[k] for k in copies[key.words]] for each in (clues, labels)))
            examples.append(Example(_rows(clues[index], rates, without=own), labels[index]))
        if not (trees := _fitted(examples, rounds)):
            raise CoreflibError("A detector needs mentions and other phrases. Add documents.")
        folds = fold_numbers(keys)
        others = [_fitted(part, rounds) or trees for part in outside_each_fold(examples, folds)]
        held_out = [
            _choose(clues[k].phrases, examples[k].rows, others[f]) for k, f in enumerate(folds)
        ]
        return cls([each.without_rare(len(keys) // len(copies)) for each in rates], trees), held_out

    def as_data(self) -> dict[str, Any]:
        """The detector as plain data."""
        return asdict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        """The detector that `as_data` described."""
        if len(data["rates"]) != WORD_CLUES:
            raise CoreflibError("its mention detector is inconsistent")
        trees = restored_learner({"forest": data["trees"]}, WORD_CLUES + NUMBER_CLUES)
        return cls([Rates(**rates) for rates in data["rates"]], trees)


def _labels(clues: Clues, key: Document) -> list[bool]:
    mentions = set(key.mentions)
    return [phrase.mention in mentions for phrase in clues.phrases]


def _rates(clues: Sequence[Any], labels: Sequence[Any]) -> list[Rates]:
    """For each kind of word clue, its rates in some documents."""
    words, answers = chain(*(each.words for each in clues)), [*chain(*labels)]
    return [Rates.count(column, answers) for column in zip(*words, strict=True)]


def _rows(clues: Clues, rates: Sequence[Rates], without: Sequence[Rates] = ()) -> Array:
    columns = enumerate(zip(*clues.words, strict=True))
    encoded = [rates[k].of(column, without[k] if without else None) for k, column in columns]
    return np.column_stack([*encoded, clues.numbers])


def _fitted(examples: Sequence[Example], rounds: int) -> PlainForest | None:
    """Boosted trees, unless the examples are all of one class."""
    labels = [label for example in examples for label in example.labels]
    if len(set(labels)) < 2:
        return None
    rows = np.vstack([example.rows for example in examples if example.labels])
    learner = boosted_trees().set_params(max_iter=rounds, learning_rate=15 / rounds, random_state=0)
    return PlainForest.of(learner.fit(rows, labels))


def _choose(phrases: list[NounPhrase], rows: Array, trees: PlainForest) -> list[NounPhrase]:
    """The best span for each head. *Ada* and *Ada and Tom* share one, but are no rivals."""
    chances = trees.predict_proba(rows)[:, 1].tolist()
    best = {}
    for chance, phrase in sorted(zip(chances, phrases, strict=True), key=itemgetter(0)):
        if chance > THRESHOLD:
            best[phrase.head, phrase.is_coordination] = replace(phrase, confidence=chance)
    chosen = {phrase.mention: phrase for phrase in best.values()}
    return [chosen[mention] for mention in properly_nested(chosen)]
