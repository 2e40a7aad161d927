"""What must hold of every feature in the library."""

import json
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import coreflib
from coreflib.features import FAMILIES, Pairs, get_features
from coreflib.learning.instances import TrainingText
from coreflib.mentions import unlabelled_text
from coreflib.storage import _data, _record

SELF_CONTAINED = [
    pytest.param(each, id=each.name, marks=[pytest.mark.needs("wordnet")] * each.needs_wordnet)
    for each in get_features()
    if not each.needs
]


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
