import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import coreflib
from coreflib import CoreflibError
from coreflib.clustering import PairScores, closest_first
from coreflib.corpora import example
from coreflib.features import SOON_FEATURES, feature
from coreflib.learning import decision_tree, soon_instances, tree_rules
from coreflib.learning.classifiers import PlainTree
from coreflib.models import load_model, save_model, soon
from coreflib.rules import Hobbs

FEATURES = [each for each in SOON_FEATURES if not each.needs_wordnet]
VERSION_1 = Path(__file__).parents[1] / "data/model-version-1.json"


@pytest.fixture(scope="module")
def model(classroom_train):
    return soon(features=FEATURES).fit(classroom_train)


def test_instances_pair_adjacent_mentions_and_whatever_lies_between():
    assert sorted(soon_instances([], ["A", None, "B", "A", "A", "B"])) == [
        (0, 3, True),
        (1, 3, False),
        (2, 3, False),
        (2, 5, True),
        (3, 4, True),
        (3, 5, False),
        (4, 5, False),
    ]


def test_closest_first_needs_more_than_the_threshold():
    scores = PairScores.from_matrix([[0, 0.5, 0.9], [0, 0, 0.6], [0, 0, 0]])
    assert closest_first(scores).links == {2: 1}
    assert closest_first(scores, 0.7).clusters == [[0, 2], [1]]
    assert closest_first(PairScores.from_matrix([])).clusters == []


@pytest.mark.parametrize("matrix", [[[0, np.nan], [0, 0]], [[0, 1, 1]]])
def test_bad_scores_are_refused(matrix):
    with pytest.raises(CoreflibError, match=r"NaN|square"):
        PairScores.from_matrix(matrix)


def test_decisions_are_the_closest_candidates_above_the_threshold(model):
    decisions = model.predict(example("ferry")).decisions
    for decision in decisions:
        above = [candidate.mention for candidate in decision.candidates if candidate.score > 0.5]
        assert decision.antecedent == max(above, default=None)
    assert sum(decision.antecedent is not None for decision in decisions) >= 5


def test_a_plain_tree_predicts_as_scikit_learn_does():
    random = np.random.default_rng(0)
    rows = random.random((500, 4), dtype=np.float32)
    tree = decision_tree().fit(rows, rows[:, 0] + random.random(500) > 1)
    assert PlainTree.of(tree).predict_proba(rows) == pytest.approx(tree.predict_proba(rows))


def test_a_tree_reads_as_rules():
    rows = np.array([[a, b] for a in (0, 1) for b in (0, 1)] * 10)
    [rule] = tree_rules(decision_tree().fit(rows, rows.all(axis=1)), ["a", "b"])
    assert sorted(rule.split(" and ")) == ["a > 0.5", "b > 0.5"]


def test_any_classifier_and_any_feature_plug_in(classroom_train):
    @feature("string")
    def same_head(pairs):
        return pairs.same(lambda phrase: phrase.head_lemma)

    model = soon(features=[same_head], learner=LogisticRegression()).fit(classroom_train)
    assert "an old ferry = the ferry" in repr(model.predict(example("ferry")))


def test_saving_and_loading_changes_nothing(model, tmp_path):
    save_model(model, tmp_path / "first.json")
    loaded = load_model(tmp_path / "first.json")
    assert loaded.predict(example("ferry")) == model.predict(example("ferry"))
    save_model(loaded, tmp_path / "second.json")
    assert (tmp_path / "first.json").read_text() == (tmp_path / "second.json").read_text()
    save_model(Hobbs(lookback=3), tmp_path / "hobbs.json")
    assert load_model(tmp_path / "hobbs.json").lookback == 3


def test_a_version_1_file_still_opens():
    result = coreflib.resolve(example("pilot"), VERSION_1)
    assert repr(result) == "Tom Okafor = Mr. Okafor\nShe = her"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: content.update(version=99), "newer coreflib"),
        (lambda content: content.pop("format"), "not a coreflib model"),
        (lambda content: content.pop("learned"), "damaged"),
        (lambda content: content["learned"]["tree"]["below"].__setitem__(0, 0), "inconsistent"),
        (lambda content: content["settings"].update(features=["dist"]), "must list features"),
        (
            lambda content: content["settings"]["features"].__delitem__(slice(1, None)),
            "does not list",
        ),
        (lambda content: content["settings"].update(threshold="high"), "not a number"),
    ],
)
def test_a_damaged_file_is_refused(damage, message, tmp_path):
    content = json.loads(VERSION_1.read_text())
    damage(content)
    (tmp_path / "model.json").write_text(json.dumps(content))
    with pytest.raises(CoreflibError, match=message):
        load_model(tmp_path / "model.json")


def test_what_cannot_be_loaded_again_is_not_saved(tmp_path):
    for model in (Hobbs(search=lambda pronoun, earlier: []), soon()):
        with pytest.raises(CoreflibError, match=r"Cannot save|not trained"):
            save_model(model, tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


def test_training_needs_labels():
    with pytest.raises(CoreflibError, match="labelled chains"):
        soon().fit([example("ferry").without_annotation()])


def test_changing_the_features_of_a_trained_model_is_refused():
    model = soon(features=SOON_FEATURES[:3]).fit(coreflib.load("classroom", "train", sample=3))
    with pytest.raises(CoreflibError, match="other settings"):
        model.set_params(features=SOON_FEATURES[1:4]).predict(example("ferry"))
