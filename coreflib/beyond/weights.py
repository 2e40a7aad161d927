"""Learning a weight for each named sign and clue, and the weights that come with the library.

`python course.py linkers` trains the latter again, on GUM's train split.
"""

import json
import re
import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MultiLabelBinarizer

from coreflib.errors import CoreflibError, CoreflibWarning
from coreflib.files import read_text
from coreflib.learning.ranking import ranking_loss

Weights = dict[str, float]
Example = tuple[list[str], bool]  # what is true of a phrase, and whether it is the right one

BIAS = "any phrase"
_PENALTY = 3.0
_QUOTED = re.compile("“[^”]*”")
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


def checked_weights(weights: Mapping[str, float]) -> Mapping[str, float]:
    """A user's own weights, once they are known to be numbers."""
    if not isinstance(weights, Mapping) or not all(isinstance(w, Real) for w in weights.values()):
        raise CoreflibError('`weights` must give each clue a number, as in {"place 1": 0.5}.')
    return weights


def unknown_names(names: Iterable[str], known: Iterable[str]) -> list[str]:
    """The names that are not known. Any word will do between “ and ”.

    >>> unknown_names(["verb “sink”", "verbs “sink”"], ["verb “float”"])
    ['verbs “sink”']
    """
    forms = {_QUOTED.sub("“”", name) for name in known}
    return [name for name in names if _QUOTED.sub("“”", name) not in forms]


def warn_of_names(names: Sequence[str], known: Collection[str]) -> None:
    """Say that these weights go unused, and what the first may have been meant for."""
    nearest = get_close_matches(names[0], known, n=1)
    listed = ", ".join(map(repr, names[:3])) + ", …" * (len(names) > 3)
    advice = f"Did you mean {nearest[0]!r}?" if nearest else "See the names in learned()."
    message = f"No sign or clue is named {listed}, here or in the learned weights. {advice}"
    warnings.warn(message, CoreflibWarning, stacklevel=4)
