"""Memorisation: what the training documents said about these very words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self
from zlib import crc32

from coreflib.features.declaration import feature
from coreflib.features.pairs import Array, Pairs, index_pairs
from coreflib.features.statistics import Statistic
from coreflib.language import NounPhrase
from coreflib.learning.rates import Rates, smoothed
from coreflib.learning.texts import TrainingText

_WINDOW = 20


@dataclass(frozen=True, eq=False, repr=False)
class WordPairs(Statistic):
    """How often nearby phrases with two given words were seen, and how often they coreferred."""

    reads_labels = True

    counts: dict[str, list[int]]
    overall: float

    @staticmethod
    def word(phrase: NounPhrase) -> str:
        """What is remembered of a phrase."""
        raise NotImplementedError

    @classmethod
    def fit(cls, texts: Sequence[TrainingText]) -> Self:
        keys, labels = [], []
        for text in texts:
            pairs = Pairs.within(text.document, text.phrases, _WINDOW)
            words = list(map(cls.word, text.phrases))
            keys += [f"{words[i]}\t{words[j]}" for i, j in index_pairs(pairs)]
            labels += pairs.labels(text.entities).tolist()
        rates = Rates.count(keys, labels)
        # Most pairs were seen once or twice and did not corefer, which is not worth storing.
        kept = {key: count for key, count in rates.counts.items() if count[0] or count[1] > 4}
        return cls(kept, rates.overall)

    def look_up(self, pairs: Pairs, measure: Callable[[int, int], float]) -> Array:
        """`measure(times coreferent, times seen)` for the words of each pair."""
        return pairs.compare(self.word, lambda i, j: measure(*self.counts.get(f"{i}\t{j}", (0, 0))))


class HeadPairs(WordPairs):
    """Counts for pairs of heads."""

    @staticmethod
    def word(phrase: NounPhrase) -> str:
        return phrase.head_lemma


class StringPairs(WordPairs):
    """Counts for pairs of whole phrases. Only checksums are kept, so a model quotes no text."""

    @staticmethod
    def word(phrase: NounPhrase) -> str:
        return f"{crc32(ascii(phrase.words).encode()):x}"


@feature("other", "Luo et al. 2004", statistic=HeadPairs)
def memorised(pairs: Pairs, heads: HeadPairs) -> Array:
    """These two heads coreferred somewhere in training.

    The paper has one indicator for each pair of words. We keep one column, for all that coreferred.
    """
    return heads.look_up(pairs, lambda coreferent, seen: coreferent > 0)


@feature("other", "Ng 2007", statistic=HeadPairs)
def memorised_rate(pairs: Pairs, heads: HeadPairs) -> Array:
    """How likely these two heads were to corefer in training. We smooth, for rare pairs."""
    return heads.look_up(pairs, lambda yes, seen: smoothed(yes, seen, heads.overall))


@feature("other", "Luo et al. 2004", statistic=StringPairs)
def memorised_strings(pairs: Pairs, strings: StringPairs) -> Array:
    """How likely these two strings were to corefer in training: the paper's `spell`.

    The paper learns a weight for each pair of strings. A smoothed rate stands in for that weight.
    """
    return strings.look_up(pairs, lambda yes, seen: smoothed(yes, seen, strings.overall))
