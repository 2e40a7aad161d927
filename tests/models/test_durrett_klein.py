from functools import cache
from math import exp, log

import numpy as np
import pytest

import coreflib
from coreflib import CoreflibError
from coreflib.corpora import example
from coreflib.features import Pairs
from coreflib.learning import entities_of
from coreflib.models import DurrettKlein
from coreflib.models.durrett_klein import (
    TYPES,
    error_costs,
    mention_features,
    pair_features,
    scores_of,
    softmax_margin,
    type_of,
)

PILOT = example("pilot")


def trained(**settings):
    return DurrettKlein(**{"epochs": 3} | settings).fit(coreflib.load("classroom", "train"))


fitted = cache(trained)


@pytest.fixture(scope="module")
def task():
    phrases = fitted().phrases(PILOT)
    weights = np.random.default_rng(0).normal(0, 0.2, fitted().weights_.shape)
    return phrases, entities_of(phrases, PILOT), fitted().choices(PILOT, phrases), weights


def plain_score(weights, phrases, i, j):
    """s(i, j) from the features' names, one at a time. An `i` of None is the dummy."""
    known = fitted().vocabulary_

    def own(role, at):
        for word, tag in mention_features(PILOT, phrases[at], "final"):
            yield f"{role} {word}" if f"{role} {word}" in known else f"{role} {tag}"

    if i is None:
        names = list(own("new", j))
    else:
        values = pair_features(Pairs.of(PILOT, phrases, [(i, j)]), "final")
        names = [*own("anaphor", j), *own("antecedent", i)]
        names += [f"{name}={int(value)}" for name, [value] in values.items()]
    later, earlier = type_of(phrases[j]), TYPES.index("ε") if i is None else type_of(phrases[i])
    tables = [weights[known.index(name)] for name in set(names) if name in known]
    return sum(w[-1, -1] + w[later, -1] + w[later, earlier] for w in tables)


def test_the_loss_is_the_formula_written_out(task):
    phrases, entities, choices, weights = task
    expected = 0
    for j, entity in enumerate(entities):
        right = [i for i in range(j) if entity is not None and entities[i] == entity] or [None]
        scores = {i: plain_score(weights, phrases, i, j) for i in [None, *range(j)]}
        for_link = 0.1 if right == [None] else 1
        costs = {i: 0 if i in right else 3 if i is None else for_link for i in scores}
        expected += log(sum(exp(scores[i] + costs[i]) for i in scores))
        expected -= log(sum(exp(scores[i]) for i in right))
    loss, _ = softmax_margin(weights, choices, *error_costs(choices, entities, (0.1, 3, 1)))
    assert loss == pytest.approx(expected)


def test_the_gradient_is_the_slope_of_the_loss(task):
    _, entities, choices, weights = task
    labels = error_costs(choices, entities, (0.1, 3, 1))
    _, gradient = softmax_margin(weights, choices, *labels)
    for seed in range(5):
        step = np.random.default_rng(seed).normal(0, 1e-6, weights.shape)
        above, below = (softmax_margin(weights + s, choices, *labels)[0] for s in (step, -step))
        assert (above - below) / 2 == pytest.approx((gradient * step[choices.features]).sum(), 1e-4)


def test_a_mention_is_described_by_its_words_and_their_neighbours():
    text = coreflib.parse("Anna sold the old ferry yesterday.")
    [ferry] = [p for p in DurrettKlein().phrases(text) if p.text == "the old ferry"]
    assert dict(mention_features(text, ferry, "surface")) == {
        "head=ferry": "head=<NN>",
        "first=the": "first=<DT>",
        "last=ferry": "last=<NN>",
        "before=sold": "before=<VBD>",
        "after=yesterday": "after=<NN>",
        "length=3": "length=<rare>",
    }


def test_a_pronouns_type_is_its_citation_form():
    text = coreflib.parse("Anna gave my boat to them, and we thanked her for his help.")
    types = {p.text: TYPES[type_of(p)] for p in DurrettKlein().phrases(text)}
    wanted = {"Anna": "name", "my boat": "nominal", "my": "I", "them": "they", "we": "we"}
    assert types.items() >= (wanted | {"her": "she", "his": "he"}).items()


def test_a_rare_word_gives_way_to_its_tag():
    assert {"new first=the", "new head=<NN>"} <= set(fitted().vocabulary_)
    assert "new head=ferry" not in fitted().vocabulary_


@pytest.mark.slow
def test_a_costlier_false_new_makes_more_links():
    def links(costs):
        model, dev = trained(costs=costs), coreflib.load("classroom", "dev")
        return sum(bool(d.antecedent) for each in dev for d in model.predict(each).decisions)

    assert links((0, 0, 0)) < links((0, 3, 0)) and links((3, 0, 0)) < links((0, 0, 0))


def test_the_penalty_sets_weights_to_zero():
    assert np.count_nonzero(trained(penalty=0.5).weights_) < np.count_nonzero(fitted().weights_) / 3


def test_each_mention_takes_its_best_row_and_names_what_weighed_most(task):
    phrases, _, choices, _ = task
    scores, result = scores_of(fitted().weights_, choices), fitted().predict(PILOT)
    for j, decision in enumerate(result.decisions):
        own = choices.anaphors == j
        best = choices.antecedents[own][scores[own].argmax()]
        assert decision.antecedent == (None if best < 0 else phrases[best].mention)
        assert len(decision.candidates) == j and all("=" in c.note for c in decision.candidates)


def test_it_learns_agreement_from_the_classroom_corpus():
    assert "Anna = She = her" in repr(trained(learning_rate=1).predict(PILOT))


@pytest.mark.parametrize(
    "wrong",
    [
        {"costs": (1, 2)},
        {"costs": "abc"},
        {"costs": (1, -1, 1)},
        {"penalty": float("nan")},
        {"learning_rate": 0},
        {"feature_set": "deep"},
        {"epochs": 0},
    ],
)
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(CoreflibError, match=next(iter(wrong))):
        DurrettKlein(**wrong).fit([PILOT])
