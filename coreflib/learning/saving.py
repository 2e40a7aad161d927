"""Learners as plain data: their settings, and what they learned."""

from dataclasses import asdict
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from coreflib.errors import CoreflibError
from coreflib.learning.classifiers import PlainForest, PlainTree
from coreflib.learning.linear import (
    Bins,
    IndicatorModel,
    PlainLinear,
    PlainVotes,
    VotedPerceptron,
    WithIndicators,
)
from coreflib.learning.memory import MemoryBased, PlainMemory
from coreflib.learning.ripper import PlainRules, Ripper

LEARNERS: dict[str, Any] = {
    "decision-tree": DecisionTreeClassifier,
    "boosted-trees": HistGradientBoostingClassifier,
    "logistic-regression": LogisticRegression,
    "linear-svm": LinearSVC,
    "with-indicators": WithIndicators,
    "memory-based": MemoryBased,
    "ripper": Ripper,
    "voted-perceptron": VotedPerceptron,
}
"""The classes whose settings a model file may hold, by their names in it."""

_FORMS: dict[str, Any] = {
    "tree": PlainTree,
    "forest": PlainForest,
    "linear": PlainLinear,
    "votes": PlainVotes,
    "memory": PlainMemory,
    "rules": PlainRules,
}
_FORM_OF: dict[type, Any] = {
    DecisionTreeClassifier: PlainTree,
    HistGradientBoostingClassifier: PlainForest,
    LogisticRegression: PlainLinear,
    LinearSVC: PlainLinear,
}


def learner_data(learner: Any) -> dict[str, Any]:
    """What a fitted learner learned, under the name of its form."""
    model = getattr(learner, "model_", learner)
    if type(model) is IndicatorModel:
        inner = learner_data(model.learner)
        if not inner.keys() <= {"linear", "votes"}:
            raise CoreflibError("WithIndicators can be saved only around a linear learner.")
        return {"indicators": {"bins": asdict(model.bins), **inner}}
    if type(model) in _FORM_OF:
        model = _FORM_OF[type(model)].of(model)
    for name, form in _FORMS.items():
        if type(model) is form:
            return {name: asdict(model)}
    raise CoreflibError(f"Cannot save a {type(learner).__name__}. Use one of the preset learners.")


def restored_learner(data: dict[str, Any], width: int) -> Any:
    """Something with the `predict_proba` of a saved learner, for rows of `width` features."""
    [name] = data.keys() & {*_FORMS, "indicators"}
    if name == "indicators":
        bins = Bins.from_data(data[name]["bins"], width)
        inner = {form: data[name][form] for form in data[name].keys() & {"linear", "votes"}}
        return IndicatorModel(bins, restored_learner(inner, bins.size))
    learner = _FORMS[name](**data[name])
    if not _fits(learner, width):
        raise CoreflibError("its learner asks for features that it does not list")
    return learner


def _fits(learner: Any, width: int) -> bool:
    if not isinstance(learner, PlainTree | PlainForest):
        return type(learner.width) is int and learner.width == width
    trees = learner.trees if isinstance(learner, PlainForest) else [vars(learner)]
    return all(np.max(tree["column"]) < width for tree in trees)
