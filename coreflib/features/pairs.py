"""Many pairs of phrases at once, so that a feature is one array operation and not a loop."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from coreflib.arrays import Array, numbered
from coreflib.caching import fingerprint
from coreflib.collector import collector_paused
from coreflib.document import Document
from coreflib.language import NounPhrase
from coreflib.learning.candidates import candidate_pairs
from coreflib.learning.texts import content

Fact = Callable[[NounPhrase], Any]
Filter = Callable[["Pairs"], Array]
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False, repr=False)
class Pairs:
    """Pair k is `phrases[antecedents[k]]` with the later `phrases[anaphors[k]]`.

    Each method takes a function of one phrase, calls it once for each phrase, and returns an
    array with one value for each pair.
    """

    document: Document
    phrases: Sequence[NounPhrase]
    antecedents: Array
    anaphors: Array
    _results: dict[Any, Any] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls, document: Document, phrases: Sequence[NounPhrase], pairs: Iterable[Sequence[int]]
    ) -> Self:
        """The given (antecedent, anaphor) pairs of indices."""
        indices = np.array([pair[:2] for pair in pairs], dtype=np.intp).reshape(-1, 2)
        return cls(document, phrases, indices[:, 0], indices[:, 1])

    @classmethod
    def within(
        cls,
        document: Document,
        phrases: Sequence[NounPhrase],
        window: int | None,
        pair_filter: Filter | None = None,
    ) -> Self:
        """Each phrase with the `window` before it, and with the last ten that share its head.

        All pairs, which `window=None` gives, grow with the square of the document's length.
        """
        pairs = cls(document, phrases, *candidate_pairs(phrases, window))
        return pairs.subset(pairs.passing(pair_filter))

    def antecedent(self, fact: Fact) -> Array:
        """A fact about the earlier phrase."""
        return np.array([fact(phrase) for phrase in self.phrases])[self.antecedents]

    def anaphor(self, fact: Fact) -> Array:
        """A fact about the later phrase."""
        return np.array([fact(phrase) for phrase in self.phrases])[self.anaphors]

    def both(self, test: Fact) -> Array:
        """Whether both phrases pass a test."""
        passes = np.array([bool(test(phrase)) for phrase in self.phrases], dtype=bool)
        return passes[self.antecedents] & passes[self.anaphors]

    def same(self, fact: Fact, anaphor_fact: Fact | None = None) -> Array:
        """Whether a fact, or two different ones, are equal. None and empty values match nothing."""
        codes: dict[Hashable, int] = {}

        def encode(fact: Fact) -> Array:
            values = (fact(phrase) for phrase in self.phrases)
            return np.array(
                [-1 if v in (None, "", ()) else codes.setdefault(v, len(codes)) for v in values]
            )

        earlier = encode(fact)
        later = encode(anaphor_fact) if anaphor_fact else earlier
        return (earlier[self.antecedents] == later[self.anaphors]) & (later[self.anaphors] >= 0)

    def compare(
        self, fact: Fact, measure: Callable[[Any, Any], float], where: Array | None = None
    ) -> Array:
        """`measure(earlier fact, later fact)`, called once for each distinct pair of values.

        This is for what no array operation can do. Pairs outside the mask `where` get 0.
        """
        coded, facts = numbered(map(fact, self.phrases))
        chosen = slice(None) if where is None else where
        keys = coded[self.antecedents[chosen]] * len(facts) + coded[self.anaphors[chosen]]
        distinct, inverse = np.unique(keys, return_inverse=True)
        indices = (divmod(key, len(facts)) for key in distinct.tolist())
        values = np.zeros(len(self))
        values[chosen] = np.array([measure(facts[i], facts[j]) for i, j in indices])[inverse]
        return values

    def shared(self, analyse: Callable[["Pairs"], Result]) -> Result:
        """`analyse(pairs)`, worked out once for all the features that ask for it."""
        if analyse not in self._results:
            self._results[analyse] = analyse(self)
        return self._results[analyse]

    def labels(self, entities: Sequence[Hashable | None]) -> Array:
        """For training: whether each pair corefers, given each phrase's entity or None."""
        entity_of = dict(zip(map(id, self.phrases), entities, strict=True))
        return self.same(lambda phrase: entity_of[id(phrase)]).astype(bool)

    def passing(self, pair_filter: Filter | None) -> Array:
        """Which pairs a filter keeps. With no filter, that is all of them."""
        if pair_filter is None or not len(self):
            return np.ones(len(self), dtype=bool)
        return np.asarray(pair_filter(self)) > 0

    def subset(self, mask: Array) -> Self:
        """The pairs for which a mask is true."""
        return type(self)(self.document, self.phrases, self.antecedents[mask], self.anaphors[mask])

    @cached_property
    def _fingerprint(self) -> str:
        indices = self.antecedents.tobytes(), self.anaphors.tobytes()
        return fingerprint(content(self.document, self.phrases), indices)

    def __len__(self) -> int:
        return len(self.anaphors)

    def __repr__(self) -> str:
        return f"<{len(self)} pairs of {len(self.phrases)} phrases>"


def index_pairs(pairs: Pairs) -> Iterator[tuple[int, int]]:
    """Each (antecedent, anaphor), for what has to be done one pair at a time."""
    return zip(pairs.antecedents.tolist(), pairs.anaphors.tolist(), strict=True)


def each_pair(pairs: Pairs, where: Array, value: Callable[[int, int], float]) -> Array:
    """`value(antecedent, anaphor)` for the pairs in a mask, and 0 for the others."""
    values = np.zeros(len(pairs))
    with collector_paused():
        chosen = pairs.antecedents[where].tolist(), pairs.anaphors[where].tolist()
        values[where] = list(map(value, *chosen))
    return values
