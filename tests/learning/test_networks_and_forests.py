import numpy as np
import pytest

from coreflib.learning import boosted_trees
from coreflib.learning.classifiers import PlainForest
from coreflib.learning.network import RankingNetworks, gradients
from coreflib.storage import _data, _networks


def test_a_plain_forest_gives_scikit_learns_probabilities():
    random = np.random.default_rng(0)
    rows = random.normal(size=(4500, 4)).astype(np.float32).round(1)
    learner = boosted_trees().set_params(max_iter=15, random_state=0)
    learner.fit(rows, rows[:, 0] * rows[:, 1] > random.normal(size=len(rows)))
    assert PlainForest.of(learner).predict_proba(rows) == pytest.approx(learner.predict_proba(rows))


def test_a_forest_of_bare_leaves_gives_the_share_of_positives():
    rows = np.zeros((4, 1))
    forest = PlainForest.of(boosted_trees().set_params(max_iter=2).fit(rows, [0, 0, 0, 1]))
    assert forest.predict_proba(rows)[:, 1] == pytest.approx(0.25)


def test_the_gradient_equals_finite_differences():
    random = np.random.default_rng(0)
    layers = [random.normal(0.3, 0.5, size=shape) for shape in [(5, 3), (4, 2), (3, 1)]]
    inputs, keep = random.normal(size=(6, 4)), random.choice([0.0, 2.0, 2.0], size=(6, 3))
    labels, sizes = np.array([1, 0, 1, 0, 0, 1], dtype=bool), np.array([3, 2, 1])

    def loss():
        first = np.maximum(inputs @ layers[0][:-1] + layers[0][-1], 0) * keep
        second = np.maximum(first @ layers[1][:-1] + layers[1][-1], 0)
        a, b, c, d, e, f = np.exp(second @ layers[2][:-1] + layers[2][-1]).ravel()
        return -np.log([(a + c) / (1 + a + b + c), 1 / (1 + d + e), f / (1 + f)]).mean()

    for layer, slope in zip(layers, gradients(layers, inputs, labels, sizes, keep), strict=True):
        assert slope.any()
        for place in np.ndindex(layer.shape):
            before = loss()
            layer[place] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(slope[place], abs=1e-4)
            layer[place] -= 1e-7


def test_a_network_learns_what_no_linear_ranker_can():
    rows = np.random.default_rng(0).integers(2, size=(6000, 2)).astype(np.float32)
    labels = rows[:, 0] != rows[:, 1]
    model = RankingNetworks.fit(rows, labels, np.arange(6000) // 2, count=1, epochs=4, seed=0)
    assert ((model.scores(rows) > 0) == labels).all()
    assert (_networks(_data(model), 2).scores(rows) == model.scores(rows)).all()
