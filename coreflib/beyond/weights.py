"""Learning a weight for each named sign and clue, and the weights that come with the library.

`python course.py linkers` trains the latter again, on GUM's train split.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MultiLabelBinarizer

from coreflib.files import read_text
from coreflib.learning.ranking import ranking_loss

Weights = dict[str, float]
Example = tuple[list[str], bool]  # what is true of a phrase, and whether it is the right one

BIAS = "any phrase"
_PENALTY = 3.0
SHIPPED = Path(__file__).with_name("trained.json")


def sign_weights(examples: Sequence[Example], least_probability: float) -> Weights:
    """Logistic regression, shifted so that the weights add up to 0 at `least_probability`."""
    names, matrix, labels = _encoded(examples)
    if labels.all():
        return {}
    model = LogisticRegression(C=0.5, max_iter=1000).fit(matrix, labels)
    shift = model.intercept_[0] - logit(least_probability)
    return _named(names, model.coef_[0] + shift * (names == BIAS))


def clue_weights(choices: Sequence[Sequence[Example]]) -> Weights:
    """The maximum-entropy ranker: in each choice, the right candidates should get the most."""
    names, matrix, labels = _encoded([example for choice in choices for example in choice])
    groups = np.repeat(np.arange(len(choices)), [len(choice) for choice in choices])
    task = (matrix, groups, labels, False, _PENALTY)
    return _named(names, minimize(ranking_loss, np.zeros(len(names)), task, "L-BFGS-B", True).x)


def _encoded(examples: Sequence[Example]) -> tuple[Any, Any, Any]:
    encoder = MultiLabelBinarizer(sparse_output=True)
    matrix = encoder.fit_transform([names for names, _ in examples]).astype(float)
    return encoder.classes_, matrix, np.array([is_right for _, is_right in examples])


def _named(names: Sequence[str], values: Sequence[float]) -> Weights:
    """Most words are too rare to earn a weight worth keeping."""
    return {n: round(float(v), 2) for n, v in zip(names, values, strict=True) if abs(v) >= 0.05}


@cache
def shipped(name: str) -> dict[str, Any]:
    """What the linker of this name learned from GUM."""
    return json.loads(read_text(SHIPPED))[name]
