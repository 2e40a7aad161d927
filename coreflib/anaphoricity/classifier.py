"""An anaphoricity classifier, after Ng & Cardie (2002): does this phrase have an antecedent?

Each phrase is an instance, and it is positive if an earlier phrase is in its chain. Departures: the
clues are our own (see `clues.py`), the learner is boosted trees, and no phrase can bypass the
classifier: a string match or an alias is only one more clue. Of the paper we checked the opening.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, clone

from coreflib.anaphoricity.clues import clue_rows
from coreflib.arrays import Array
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.language import NounPhrase
from coreflib.learning import boosted_trees
from coreflib.learning.classifier import new_learner
from coreflib.learning.instances import labels_of
from coreflib.learning.saving import learner_data, restored_learner
from coreflib.learning.texts import TrainingText


def anaphoric_labels(entities: Sequence[Hashable | None]) -> list[bool]:
    """For each phrase, whether an earlier one is in its chain.

    >>> anaphoric_labels(["Ada", None, "Ada", None])
    [False, False, True, False]
    """
    return (labels_of(entities) < np.arange(len(entities))).tolist()


def training_set(texts: Sequence[TrainingText]) -> tuple[Array, Array]:
    """The clues and the label of every phrase."""
    labels = np.array([label for text in texts for label in anaphoric_labels(text.entities)])
    if not labels.any():  # a text's first phrase is always a negative
        raise CoreflibError("No training phrase has an antecedent. Add documents with chains.")
    return np.vstack([clue_rows(t.document, t.phrases) for t in texts if t.phrases]), labels


@dataclass(kw_only=True, eq=False, repr=False)
class AnaphoricityClassifier(BaseEstimator):
    """Gives each phrase its probability of being anaphoric. `learner` is any classifier."""

    learner: Any = None
    random_state: int | None = 0

    def fit(self, texts: Sequence[TrainingText]) -> Self:
        """Learn from phrases whose chains are known."""
        default = boosted_trees().set_params(max_iter=100)
        learner = new_learner(self.learner, default, self.random_state)
        if not hasattr(learner, "predict_proba"):
            raise CoreflibError(f"{type(learner).__name__} has no predict_proba. Choose another.")
        rows, labels = training_set(texts)
        self.learner_, self.width_ = learner.fit(rows, labels), rows.shape[1]
        return self

    def probabilities(self, document: Document, phrases: Sequence[NounPhrase]) -> Array:
        """One for each of a parsed document's phrases, which must all be given, in order."""
        if not hasattr(self, "learner_"):
            raise CoreflibError("This anaphoricity classifier is not trained. Call fit(texts).")
        if not phrases:
            return np.empty(0)
        rows = clue_rows(document, phrases)
        if rows.shape[1] != self.width_:
            raise CoreflibError("This classifier was trained on other clues. Train it again.")
        return self.learner_.predict_proba(rows)[:, 1]

    def learned(self) -> dict[str, Any]:
        """What `fit` found, as plain data."""
        return learner_data(self.learner_) | {"width": self.width_}

    def restore(self, learned: dict[str, Any]) -> None:
        """Take back what `learned` gave."""
        self.learner_, self.width_ = restored_learner(learned, learned["width"]), learned["width"]


def untrained_copy(anaphoricity: Any) -> Any:
    """For a resolver's `anaphoricity` setting: a classifier to train, or None."""
    if anaphoricity is not None and not hasattr(anaphoricity, "probabilities"):
        raise CoreflibError("`anaphoricity` must be None, or like AnaphoricityClassifier().")
    return None if anaphoricity is None else clone(anaphoricity)
