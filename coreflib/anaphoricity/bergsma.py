"""Bergsma, Lin & Goebel (2008): ask what else can stand where this *it* stands.

In plain text, the gap in *make _ in advance* is filled by *it*, *them* and many nouns. The gap in
*make _ in Hollywood* is filled by little but *it*, which therefore refers to nothing. A logistic
regression learns to read the logarithms of such counts.

We checked the paper's opening. Its five kinds of filler and its stemming are as we remember them.
Departure: it counts patterns of four and five words in the web. In a small corpus those hardly
ever recur, so we count shorter ones as well. `sizes=(4, 5)` leaves them out.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import log1p
from typing import Any, Self

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from coreflib.anaphoricity.pleonastic import PleonasticDetector
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.language.agreement import PRONOUNS
from coreflib.language.parsing import as_document, one_or_many

Pattern = tuple[str, ...]

GAP = "_"
FILLERS = ("it", "they", "other pronoun", "rare word", "other word")
_EDGE = (-1, -1, -1)  # between sentences, so that no pattern runs across
_PRONOUN_FILLERS = {"it": "it", "its": "it", "they": "they", "them": "they", "their": "they"}
# *It is* and *they are* must give the same pattern.
_IRREGULAR = {"be": "is are am was were 's 're 'm", "have": "has had 've", "do": "does did"}
_STEMS = {form: stem for stem, forms in _IRREGULAR.items() for form in forms.split()}


@dataclass(kw_only=True, eq=False, repr=False)
class Bergsma(PleonasticDetector):
    """A distributional detector of pleonastic *it*, which needs only words."""

    sizes: Sequence[int] = (2, 3, 4, 5)

    def fit(
        self, documents: Iterable[Document], *, unlabelled: Iterable[Document | str] = ()
    ) -> Self:
        """Count in the `unlabelled` texts and in the documents, then learn from the documents."""
        documents = list(documents)
        self.count([*documents, *one_or_many(unlabelled)])
        return super().fit(documents)

    def count(self, texts: Iterable[Document | str]) -> Self:
        """The half of `fit` that needs no labels. It is enough for `fillers`."""
        if min(self.sizes, default=0) < 2:
            raise CoreflibError(f"A pattern needs at least two words, but `sizes` is {self.sizes}.")
        self.corpus_ = _Concordance(map(as_document, one_or_many(texts)))
        return self

    def patterns(self, document: Document, position: int) -> Iterator[Pattern]:
        """Each run of stems in the sentence that spans this word, with a gap in its place."""
        sentence = document.sentences[document.sentence_of(position)]
        for size in self.sizes:
            first = max(sentence.start, position - size + 1)
            for start in range(first, min(position, sentence.end - size) + 1):
                span = range(start, start + size)
                yield tuple(GAP if at == position else _stem(document.words[at]) for at in span)

    def fillers(self, document: Document, position: int) -> dict[Pattern, dict[str, int]]:
        """For each pattern around a word, how often each kind of word fills its gap elsewhere."""
        if not hasattr(self, "corpus_"):
            raise CoreflibError("This Bergsma has counted nothing yet. Call fit(documents).")
        # A text's own words are left out, or every training *it* would count itself.
        return {p: self.corpus_.fillers(p, document) for p in self.patterns(document, position)}

    def clues(self, document: Document, position: int) -> dict[str, Any]:
        found: dict[str, float] = {}
        for pattern, counts in self.fillers(document, position).items():
            shape = f"word {pattern.index(GAP) + 1} of {len(pattern)}"
            found |= {f"{filler} as {shape}": log1p(count) for filler, count in counts.items()}
        return found

    def new_learner(self) -> Any:
        return make_pipeline(DictVectorizer(), LogisticRegression(max_iter=1000))


class _Concordance:
    """Texts end to end, with the places of every stem."""

    def __init__(self, texts: Iterable[Document]) -> None:
        distinct = {text.words: text for text in texts}
        frequency = Counter(word.lower() for words in distinct for word in words)
        self.numbers = {words: number for number, words in enumerate(distinct)}
        self.codes: dict[str, int] = {}
        rows = [_EDGE]
        for number, text in enumerate(distinct.values()):
            for sentence in text.sentences:
                for word in text.words[sentence.start : sentence.end]:
                    code = self.codes.setdefault(_stem(word), len(self.codes))
                    rows.append((code, FILLERS.index(_filler(word.lower(), frequency)), number))
                rows.append(_EDGE)
        self.stems, self.kinds, self.texts = np.array(rows).T.copy()
        self.order = np.argsort(self.stems)
        self.starts = np.searchsorted(self.stems[self.order], np.arange(len(self.codes) + 1))

    def fillers(self, pattern: Pattern, apart_from: Document) -> dict[str, int]:
        """How often each kind of word fills the pattern's gap."""
        gap = pattern.index(GAP)
        around = {at - gap: self.codes.get(stem) for at, stem in enumerate(pattern) if at != gap}
        gaps = np.empty(0, dtype=int)
        for step, (offset, code) in enumerate(around.items()):
            if code is None:
                return dict.fromkeys(FILLERS, 0)
            if step == 0:
                gaps = self.order[self.starts[code] : self.starts[code + 1]] - offset
            gaps = gaps[self.stems.take(gaps + offset, mode="clip") == code]
        texts = self.texts.take(gaps, mode="clip")
        gaps = gaps[(texts >= 0) & (texts != self.numbers.get(apart_from.words, -1))]
        counts = np.bincount(self.kinds[gaps], minlength=len(FILLERS))
        return dict(zip(FILLERS, counts.tolist(), strict=True))


def _filler(word: str, frequency: Counter[str]) -> str:
    if word in PRONOUNS:
        return _PRONOUN_FILLERS.get(word, "other pronoun")
    return "rare word" if frequency[word] == 1 else "other word"


@cache
def _stem(word: str) -> str:
    from nltk.stem import PorterStemmer  # NLTK takes a second to import

    plain = word.lower().replace("’", "'").replace(GAP, "-")
    return _STEMS.get(plain) or PorterStemmer().stem(plain)
