import numpy as np
import pytest

import coreflib
from coreflib import CoreflibError
from coreflib.anaphoricity import AnaphoricityClassifier, LabelPropagation
from coreflib.anaphoricity.discourse_new import anaphoric_labels, mention_features, propagate
from coreflib.clustering.joint import joint_ilp, minimum_cut
from coreflib.corpora import example
from coreflib.features import get_features
from coreflib.learning.instances import TrainingText
from coreflib.models import load_model, save_model, soon

KINDS = [AnaphoricityClassifier, LabelPropagation]


def texts(split):
    return [TrainingText.of(key, soon().phrases(key)) for key in coreflib.load("classroom", split)]


def trained(**changes):
    model = soon(features=get_features("str_match", "gender", "dist", "j_pronoun"), **changes)
    return model.fit(coreflib.load("classroom", "train", sample=10))


def test_only_later_mentions_of_a_chain_are_anaphoric():
    assert anaphoric_labels([0, None, 1, 0, None, 0]) == [False, False, False, True, False, True]


def test_clues_look_only_backwards():
    document = example("new-ferry")
    phrases = soon().phrases(document)
    found = [
        c
        for p, c in zip(phrases, mention_features(document, phrases), strict=True)
        if "ferry" in p.text
    ]
    assert [each["same_head_count"] for each in found] == [0, 1, 2]
    assert [each["same_string_count"] for each in found] == [0, 0, 1]
    assert [each["same_head_distance"] for each in found[1:]] == [1, 1]
    assert [each["the"] for each in found] == [False, True, False]


@pytest.mark.parametrize("kind", KINDS)
def test_it_beats_calling_just_the_pronouns_anaphoric(kind):
    detector, dev = kind().fit(texts("train")), texts("dev")
    truth = np.concatenate([anaphoric_labels(text.entities) for text in dev])
    found = np.concatenate([detector.probabilities(t.document, t.phrases) for t in dev])
    pronouns = np.array([phrase.kind == "pronoun" for text in dev for phrase in text.phrases])
    assert np.mean((found > 0.5) == truth) > np.mean(pronouns == truth)
    assert detector.probabilities(dev[0].document, []).shape == (0,)


@pytest.mark.parametrize("kind", KINDS)
def test_clear_errors_before_training_and_without_anaphors(kind):
    document = example("new-ferry").without_annotation()
    with pytest.raises(CoreflibError, match="not trained"):
        kind().probabilities(document, soon().phrases(document))
    with pytest.raises(CoreflibError, match="Add documents"):
        kind().fit([TrainingText.of(document, soon().phrases(document))])


def test_propagation_equals_repeated_averaging():
    random = np.random.default_rng(0)
    weights, labels = random.random((9, 9)), np.array([0, 1, 1])
    weights = (weights + weights.T) * (1 - np.eye(9))
    values = np.zeros(9)
    for _ in range(200):
        values[:3] = labels
        values = weights @ values / weights.sum(axis=1)
    assert propagate(weights[3:, :3], labels, weights[3:, 3:]) == pytest.approx(values[3:])


def test_a_label_reaches_a_node_through_another_and_a_lone_node_gets_a_half():
    to_labelled = np.array([[0, 1.0], [0, 0], [0, 0]])
    between = np.array([[0, 1.0, 0], [1, 0, 0], [0, 0, 0]])
    assert propagate(to_labelled, np.array([0, 1]), between) == pytest.approx([1, 1, 0.5])


def test_the_support_vectors_stand_for_every_training_phrase():
    train = texts("train")
    detector = LabelPropagation(sample=300).fit(train)
    labels = np.concatenate([anaphoric_labels(text.entities) for text in train])
    assert detector.weights_.sum() == len(labels)
    assert detector.weights_ @ detector.labels_ == labels.sum()


def test_a_higher_threshold_only_takes_links_away():
    model = trained(anaphoricity=AnaphoricityClassifier(), threshold=0.1)
    key = example("new-ferry")
    links = []
    for least in (0, 0.5, 1):
        decisions = model.set_params(anaphoricity_threshold=least).predict(key).decisions
        links.append({(d.anaphor, d.antecedent) for d in decisions if d.antecedent})
    assert links[0] > links[1] > links[2] == set()


@pytest.mark.parametrize(
    ("kind", "decode"), list(zip(KINDS, [joint_ilp, minimum_cut], strict=True))
)
def test_a_joint_model_survives_saving(kind, decode, tmp_path):
    model = trained(anaphoricity=kind(), clustering=decode)
    key = coreflib.load("classroom", "dev")[0]
    save_model(model, tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json")
    before, after = (each.pair_scores(key)[1].anaphoricity for each in (model, loaded))
    assert after == pytest.approx(before)
    assert loaded.predict(key).chains == model.predict(key).chains != ()
