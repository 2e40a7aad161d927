"""WordNet's senses, hypernyms and glosses, read by NLTK from the zip in the mirror or the cache."""

import re
import warnings
from collections.abc import Mapping, Set
from functools import cache, cached_property
from itertools import product
from typing import Any

from coreflib.corpora.store import wordnet_zip

Sense = Any
"""One of NLTK's synsets."""


@cache
def senses(word: str, part_of_speech: str = "n") -> tuple[Sense, ...]:
    """The senses of a noun ("n") or verb ("v"), commonest first. Empty for an unknown word."""
    return tuple(dict.fromkeys(_reader().synsets(word, pos=part_of_speech))) if word else ()


@cache
def sense_ancestors(sense: Sense) -> Mapping[str, int]:
    """The names of a sense and of all its hypernyms, with the fewest steps up to each."""
    steps = {sense.name(): 0}
    for parent in sense.hypernyms() + sense.instance_hypernyms():
        for name, above in sense_ancestors(parent).items():
            steps[name] = min(above + 1, steps.get(name, above + 1))
    return steps


@cache
def ancestors(noun: str, first_senses: int | None = None) -> Mapping[str, int]:
    """`sense_ancestors` for all of a noun's senses together, or for the first few."""
    steps = [item for s in senses(noun)[:first_senses] for item in sense_ancestors(s).items()]
    return dict(sorted(steps, key=lambda item: -item[1]))  # the fewest steps come last, and stay


@cache
def first_sense_ancestors(noun: str) -> frozenset[str]:
    """The names of a noun's commonest sense and of all its hypernyms. Empty for an unknown word."""
    return frozenset(ancestors(noun, 1))


def lesk(noun: str, context: Set[str]) -> int:
    """The index of the sense whose definition has most of the context's other words.

    This is the simplified form of Lesk's (1986) algorithm. A tie goes to the commoner sense.
    """
    overlaps = [len(definition & context) for definition in _definitions(noun)]
    return overlaps.index(max(overlaps)) if overlaps else 0


@cache
def _definitions(noun: str) -> list[set[str]]:
    return [set(re.findall(r"\w+", sense.definition().lower())) - {noun} for sense in senses(noun)]


@cache
def _reader() -> Any:
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class English(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Skip the slow mapping between versions, which only other languages need."""

    archive = wordnet_zip()
    nltk.data.path.append(str(archive.parents[1]))  # NLTK opens only files on its own path
    with warnings.catch_warnings(action="ignore"):  # that the other languages are missing
        return English(nltk.data.ZipFilePathPointer(str(archive), "wordnet/"), None)


class Gloss:
    """A short text that explains a word, without its case and punctuation."""

    def __init__(self, text: str) -> None:
        self.words: list[str] = re.findall(r"\w+", text.lower())
        self._padded = f" {' '.join(self.words)} "

    def mentions(self, term: "Gloss") -> bool:
        """Whether the term's words occur here in a row, perhaps in the plural."""
        return any(form in self._padded for form in term._forms)

    def overlap(self, other: "Gloss") -> int:
        """The score of Banerjee & Pedersen (2003): m² for each shared run of m words.

        The longest run goes first, and no word counts twice. A run neither starts nor ends with a
        function word, for which we take scikit-learn's stop words.

        >>> Gloss("a bay of ice and a ferry").overlap(Gloss("the ferry in a bay of ice"))
        10
        """
        shared = self._content.keys() & other._content.keys()
        starts = sorted(at for w in shared for at in product(self._content[w], other._content[w]))
        mine, theirs = dict(enumerate(self.words)), dict(enumerate(other.words))  # not yet counted

        def run(start: tuple[int, int]) -> int:
            (i, j), length, step = start, 0, 0
            while i + step in mine and mine[i + step] == theirs.get(j + step):
                step += 1
                length = step if mine[i + step - 1] in shared else length
            return length

        score = 0
        while starts := [(i, j) for i, j in starts if i in mine and j in theirs]:
            i, j = max(starts, key=run)
            length = run((i, j))
            score += length**2
            for step in range(length):
                del mine[i + step], theirs[j + step]
        return score

    @cached_property
    def _forms(self) -> set[str]:
        term = self._padded.strip()
        plural = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|x|z|ch|sh)$", r"\1e", term)) + "s"
        return {f" {form} " for form in (term, plural, re.sub("man$", "men", term)) if term}

    @cached_property
    def _content(self) -> dict[str, list[int]]:
        """The positions of each word that is not a function word."""
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        positions: dict[str, list[int]] = {}
        for position, word in enumerate(self.words):
            if word not in ENGLISH_STOP_WORDS:
                positions.setdefault(word, []).append(position)
        return positions
