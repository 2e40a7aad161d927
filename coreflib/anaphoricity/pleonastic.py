"""Three detectors of pleonastic *it*: by patterns, by memory, and by distribution.

The two that learn take their labels from a treebank, which marks such an *it* as `expl`. So they
read only words, lemmas and tags, and never the dependencies.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import log1p
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from coreflib.document import Document, Token
from coreflib.errors import CoreflibError
from coreflib.language.agreement import PRONOUNS
from coreflib.language.parsing import as_document, one_or_many
from coreflib.learning.memory import NearestNeighbours

_REACH = 25
_PREPOSITION = "about|at|by|for|from|in|into|of|on|through|to|under|with|without"
_STATUS = (  # how a task stands
    "(un|im|in|il)?(possible|necessary|important|easy|easier|hard|harder|difficult|good|better|best"
    "|nice|great|fun|wise|safe|fair|useful|helpful|essential|vital|crucial|common|usual|rare|legal"
    "|appropriate|reasonable|interesting|tempting|wrong|okay|time|idea|mistake|honou?r|pleasure"
    "|duty|takes?|took|costs?|helps?|sense)"
)
_COGNITIVE = (  # how well something is known
    "(un|im)?(clear|certain|likely|probable|possible|obvious|evident|apparent|true|doubtful|known"
    "|said|thought|believed|assumed|expected|estimated|reported|noted|noting|argued|shown|found"
    "|agreed|suggested|recommended|important|surprising|(seem|appear|follow|matter)(s|ed)?|turn(s|ed))"
)
_ANY = "([^,]+ )??"
_PATTERNS = {
    "it … STATUS … to": f"{_ANY}{_STATUS} {_ANY}to",
    "it … COGNITIVE … that": f"{_ANY}{_COGNITIVE} {_ANY}that",
    "it … COGNITIVE … whether": f"{_ANY}{_COGNITIVE} {_ANY}(whether|if|what|how|why|when|where)",
    "it is … who": r"(is|was|'s) (\w+ ){1,4}(who|which)",
    "idiom": r"((is|was|'s) (\w+ )?(raining|snowing|time|o'clock|worth)|remains to|goes without)",
}


def paice_husk_pattern(document: Document, position: int) -> str:
    """Paice & Husk (1987): spot a pleonastic *it* by the word that closes its construction.

    In *it is hard to steer*, the words *it … to* form a bracket, and a word of the right kind
    stands inside. No parser or tagger is needed. A bracket is at most 25 words long, any
    punctuation in it comes in pairs, and an *it* after a preposition opens none.

    We could not check the paper, so the constructions and limits are as we remember them, and the
    word lists are our own. Lappin & Leass's patterns are in `rules/salience`.

    The pattern that makes the word at this position a pleonastic *it*, or the empty string.

    >>> paice_husk_pattern(Document.from_words(["It is , alas , hard to steer".split()]), 0)
    'it … STATUS … to'
    """
    if not 0 <= position < len(document.tokens):
        raise CoreflibError(f"There is no word {position}: the text has {len(document.tokens)}.")
    sentence = document.sentences[document.sentence_of(position)]
    before = document.words[position - 1].lower() if position > sentence.start else ""
    if document.words[position].lower() != "it" or re.fullmatch(_PREPOSITION, before):
        return ""
    words = document.words[position + 1 : min(sentence.end, position + 1 + _REACH)]
    after = re.sub("[;:—–()]|--", ",", " ".join(words).lower().replace("’", "'")) + " "
    if before == "," and re.match("(seem|appear)(s|ed) ,", after):
        return "aside"  # the ferry, *it* seems, has sunk
    readings = after, re.sub(", [^,]*, ", "", after)  # with and without what is set off by commas
    matches = (
        name for name, p in _PATTERNS.items() for text in readings if re.match(f"{p} ", text)
    )
    return next(matches, "")


# Learned detectors


def pleonastic_labels(document: Document) -> dict[int, bool]:
    """For the position of each *it*, whether the document's dependencies mark it as `expl`."""
    return {at: document.tokens[at].relation == "expl" for at in _positions(document)}


class PleonasticDetector(BaseEstimator):
    """A subclass describes an *it* by named values, and says which learner takes them."""

    def clues(self, document: Document, position: int) -> dict[str, Any]:
        """The features of the *it* at this position, by name."""
        raise NotImplementedError

    def new_learner(self) -> Any:
        """An untrained classifier of dictionaries."""
        raise NotImplementedError

    def fit(self, documents: Iterable[Document]) -> Self:
        """Learn from the documents of a treebank."""
        examples = [(d, *each) for d in documents for each in pleonastic_labels(d).items()]
        labels = [label for _, _, label in examples]
        if len(set(labels)) < 2:
            raise CoreflibError(
                "Training needs both kinds of “it”, with the pleonastic ones marked as `expl`. "
                "Use a Universal Dependencies treebank, such as ontogum."
            )
        rows = [self.clues(document, position) for document, position, _ in examples]
        self.learner_ = self.new_learner().fit(rows, labels)
        return self

    def probabilities(self, document: Document) -> dict[int, float]:
        """For the position of each *it*, how likely it is to be pleonastic."""
        if not hasattr(self, "learner_"):
            raise CoreflibError(f"This {type(self).__name__} is not trained. Call fit(documents).")
        positions = _positions(document)
        rows = [self.clues(document, position) for position in positions]
        found = self.learner_.predict_proba(rows)[:, 1].tolist() if rows else []
        return dict(zip(positions, found, strict=True))


def _positions(document: Document) -> list[int]:
    return [at for at, word in enumerate(document.words) if word.lower() == "it"]


_FAR = 8  # words; longer distances are all alike
_CLAUSE_OPENERS = frozenset(["that", "whether", "if", "who", "which", "how"])


@dataclass(kw_only=True, eq=False, repr=False)
class Evans(PleonasticDetector):
    """Evans (2001): classify an *it* by the training examples whose surroundings are most like its
    own.

    We could not check the paper, so the features follow our memory of its groups: position, nearby
    tags, the nearest verbs and adjective, and the distance to a word that could close a
    construction. Departures: two classes for its seven, and scikit-learn's nearest neighbours for
    TiMBL's. As there, a feature counts for more if it says more about the label.
    """

    neighbours: int = 15

    def clues(self, document: Document, position: int) -> dict[str, Any]:
        if not document.tokens[position].tag:
            raise CoreflibError(f"{document.name} has no tags. Call coreflib.parse() on it first.")
        sentence = document.sentences[document.sentence_of(position)]
        before = document.tokens[sentence.start : position][::-1]
        after = document.tokens[position + 1 : sentence.end]
        tags = [token.tag for token in after]
        return {
            "words before": min(len(before), _FAR),
            "words after": min(len(after), _FAR),
            **{f"tag -{n + 1}": before[n].tag if n < len(before) else "" for n in range(4)},
            **{f"tag +{n + 1}": after[n].tag if n < len(after) else "" for n in range(4)},
            "previous verb": _nearest(before, "VB"),
            "next verb": _nearest(after, "VB"),
            "next adjective": _nearest(after, "JJ"),
            "distance to to": _distance([tag == "TO" for tag in tags]),
            "distance to that": _distance([t.word.lower() in _CLAUSE_OPENERS for t in after]),
            "distance to -ing": _distance([tag == "VBG" for tag in tags]),
            "distance to preposition": _distance([tag == "IN" for tag in tags]),
            "adjective before noun": any(
                one.startswith("JJ") and other.startswith("NN")
                for one, other in pairwise(tags[: _FAR + 1])
            ),
        }

    def new_learner(self) -> Any:
        return NearestNeighbours(self.neighbours)


def _nearest(tokens: Sequence[Token], tag: str) -> str:
    return next((token.lemma.lower() for token in tokens[:_FAR] if token.tag.startswith(tag)), "")


def _distance(is_wanted: list[bool]) -> int:
    return is_wanted.index(True) + 1 if any(is_wanted[:_FAR]) else 0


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
    """Bergsma, Lin & Goebel (2008): ask what else can stand where this *it* stands.

    In plain text, the gap in *make _ in advance* is filled by *it*, *them* and many nouns. The gap
    in *make _ in Hollywood* is filled by little but *it*, which therefore refers to nothing. A
    logistic regression learns to read the logarithms of such counts.

    We checked the paper's opening. Its five kinds of filler and its stemming are as we remember
    them. Departure: it counts patterns of four and five words in the web. In a small corpus those
    hardly ever recur, so we count shorter ones as well. `sizes=(4, 5)` leaves them out.
    """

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
