"""Evans (2001): classify an *it* by the training examples whose surroundings are most like its own.

We could not check the paper, so the clues follow our memory of its groups: position, nearby tags,
the nearest verbs and adjective, and the distance to a word that could close a construction.
Departures: two classes for its seven, and scikit-learn's nearest neighbours for TiMBL's. As
there, a clue counts for more if it says more about the label.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.metrics import mutual_info_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import OrdinalEncoder

from coreflib.anaphoricity.pleonastic import PleonasticDetector
from coreflib.document import Document, Token
from coreflib.errors import CoreflibError

_FAR = 8  # words; longer distances are all alike
_CLAUSE_OPENERS = frozenset(["that", "whether", "if", "who", "which", "how"])


@dataclass(kw_only=True, eq=False, repr=False)
class Evans(PleonasticDetector):
    """A memory-based detector of pleonastic *it*, for tagged text."""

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
        return _Memory(self.neighbours)


def _nearest(tokens: Sequence[Token], tag: str) -> str:
    return next((token.lemma.lower() for token in tokens[:_FAR] if token.tag.startswith(tag)), "")


def _distance(is_wanted: list[bool]) -> int:
    return is_wanted.index(True) + 1 if any(is_wanted[:_FAR]) else 0


class _Memory(BaseEstimator):
    """Nearest neighbours. A clue that differs adds its gain ratio to the distance."""

    def __init__(self, neighbours: int) -> None:
        self.neighbours = neighbours

    def fit(self, rows: Sequence[dict[str, Any]], labels: Sequence[bool]) -> Self:
        self.encoder_ = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
        codes = self.encoder_.fit_transform(_as_text(rows)).astype(int)
        ratios = [mutual_info_score(c, labels) / (mutual_info_score(c, c) or 1) for c in codes.T]
        self.nearest_ = KNeighborsClassifier(
            min(self.neighbours, len(rows)),
            weights="distance",
            algorithm="brute",
            metric="hamming",
            metric_params={"w": np.array(ratios) + 1e-9},
        ).fit(codes, labels)
        return self

    def predict_proba(self, rows: Sequence[dict[str, Any]]) -> Any:
        return self.nearest_.predict_proba(self.encoder_.transform(_as_text(rows)))


def _as_text(rows: Sequence[dict[str, Any]]) -> list[list[str]]:
    return [list(map(str, row.values())) for row in rows]
