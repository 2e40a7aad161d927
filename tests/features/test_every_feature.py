"""What must hold of every feature in the library."""

import json
import pkgutil
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import coreflib
from coreflib import catalogue, features
from coreflib.features import FAMILIES, Feature, Pairs, get_features
from coreflib.learning.instances import TrainingText
from coreflib.mentions import unlabelled_text
from coreflib.storage import _data, _record

SELF_CONTAINED = [
    pytest.param(each, id=each.name, marks=[pytest.mark.needs("wordnet")] * each.needs_wordnet)
    for each in get_features()
    if not each.needs
]


def test_the_catalogue_lists_each_declared_feature_once():
    modules = pkgutil.iter_modules(features.__path__, "coreflib.features.")
    members = [each for module in modules for each in vars(import_module(module.name)).values()]
    declared = {each for each in members if isinstance(each, Feature)}
    filters = {method.load() for method in catalogue.methods("filter")}
    assert sorted(catalogue.feature_order()) == sorted(each.name for each in declared - filters)
    assert [each.name for each in get_features()] == catalogue.feature_order()


def test_a_feature_stands_in_the_module_of_its_family():
    for each in get_features():
        module = each.function.__module__.removeprefix("coreflib.features.")
        assert module.replace("corpus_semantics", "semantic") in ("soon", each.family), each


def test_every_feature_has_examples():
    tested = set()
    for path in Path(__file__).parent.glob("test_*.py"):
        module = vars(import_module(f"tests.features.{path.stem}"))
        tested |= {*module.get("CASES", ()), *(name.removeprefix("test_") for name in module)}
    assert [each.name for each in get_features() if each.name not in tested] == []


def test_every_feature_has_a_family_and_a_description():
    assert all(each.family in FAMILIES and each.description for each in get_features())


@pytest.fixture(scope="module")
def texts():
    keys = coreflib.load("classroom", "train", sample=4)
    return [TrainingText.of(key, unlabelled_text(key).phrases) for key in keys]


@pytest.mark.parametrize("feature", SELF_CONTAINED)
def test_a_value_depends_only_on_its_own_pair_and_survives_saving(feature, texts):
    kinds = [feature.statistic] if feature.statistic else []
    knowledge = {kind: kind.fit(texts[:1]) for kind in kinds}
    pairs = Pairs.within(texts[3].document, texts[3].phrases, 8)
    values = feature(pairs, knowledge)
    assert np.isfinite(values).all()
    saved = {kind: _record(kind, json.loads(json.dumps(_data(knowledge[kind])))) for kind in kinds}
    some = np.arange(len(pairs)) % 3 == 0
    assert feature(pairs.subset(some), saved) == pytest.approx(values[some])
