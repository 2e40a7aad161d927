"""Scores for bridging, split antecedents and deixis."""

import random

import pytest

import coreflib
from coreflib import CoreflibError
from coreflib.corpora import example
from coreflib.document import Mention
from coreflib.metrics import bridging_scores, deixis_layer, split_antecedent_score

METRICS = ("muc", "bcub", "ceafm", "ceafe", "lea")


def chains(text):
    """Chains such as "ab cd ac:fg", where f and g refer to the set of a and c."""
    parts = (chain.rpartition(":") for chain in text.split())
    return [[*mentions, *([frozenset(split)] if split else [])] for split, _, mentions in parts]


def test_bridging_by_hand():
    key = {"hull": "it", "mast": "it", "bell": "church", "door": "church", "deck": "it"}
    response = {"hull": "it", "mast": "ferry", "bell": "ferry", "sun": "church"}
    scores = bridging_scores(key, response, [{"ferry", "it"}, {"church"}])
    assert {name: (score.recall, score.precision) for name, score in scores.items()} == {
        "recognition": (3 / 5, 3 / 4),
        "mention": (1 / 5, 1 / 4),
        "entity": (2 / 5, 2 / 4),
    }


def test_an_anchor_outside_the_chains_equals_only_itself():
    scores = bridging_scores({"a": "x", "b": "x"}, {"a": "x", "b": "y"}, [])
    assert scores["entity"].f1 == 0.5


ONE_SET, TWO_SETS = "ab cd e ac:fg", "ab cd e ac:fg ae:h"


# The F1 scores published with the Universal Anaphora scorer, for its cases PA-2 to PB-4.
@pytest.mark.parametrize(
    ("key", "response", "expected"),
    [
        (ONE_SET, "ab cd e ad:fg", (1, 1, 1, 1, 1)),
        (ONE_SET, "ab cd e fg", (6 / 7, 38 / 43, 0.93333, 0.95, 6 / 7)),
        (ONE_SET, "ab cd e ace:fg", (22 / 23, 0.97523, 0.98611, 0.98333, 38 / 39)),
        (ONE_SET, "ab cd e ae:fg", (7 / 8, 0.903, 0.94643, 0.95833, 0.89535)),
        (ONE_SET, "ab c e ac:fg", (5 / 7, 0.84032, 0.91429, 0.90278, 0.68670)),
        (ONE_SET, "ab cd e ac:f bc:g", (1, 1, 1, 1, 1)),
        (ONE_SET, "ab cde ac:fg", (11 / 13, 0.86016, 0.86111, 0.79048, 0.74590)),
        (ONE_SET, "ab cd e ac:f bce:g", (3 / 4, 0.83333, 0.82353, 0.84444, 0.76364)),
        (ONE_SET, "ab cd e ab:fg", (14 / 15, 0.93923, 0.95833, 0.97222, 14 / 15)),
        (TWO_SETS, "ab cd e ad:fg be:h", (1, 1, 1, 1, 1)),
        (TWO_SETS, "ab cd e ac:fg ace:h", (28 / 29, 0.96266, 0.975, 0.98, 0.95833)),
        (TWO_SETS, "ab cd e ac:fgh", (0.8, 0.84158, 0.84211, 0.85714, 0.78873)),
    ],
)
def test_published_split_antecedent_cases(key, response, expected):
    found = [split_antecedent_score(chains(key), chains(response), m).f1 for m in METRICS]
    assert found == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("response", "metric", "recall", "precision"),
    [
        ("ab cd e ae:fg", "muc", 1 / 2, 1 / 2),
        ("ab cd e ae:fg", "bcub", 2 / 4, 2 / 3),
        ("ab cd e ace:fg", "ceafe", 1, 2 / 3),
        ("ab cd e ac:f bce:g", "lea", 1, 4 / 9),  # the set without a partner counts against it
        ("ab cd e fg", "lea", 0, 0),
    ],
)
def test_the_sets_alone(response, metric, recall, precision):
    score = split_antecedent_score(chains(ONE_SET), chains(response), metric, only_sets=True)
    assert (score.recall, score.precision) == pytest.approx((recall, precision))


def test_without_sets_they_are_the_usual_metrics():
    chance = random.Random(0)
    for _ in range(40):
        sides = [{m: chance.randrange(4) for m in chance.sample(range(9), 7)} for _ in "kr"]
        key, response = ([[m for m in s if s[m] == c] for c in set(s.values())] for s in sides)
        for metric in METRICS:
            expected = coreflib.score(key, response)[metric].f1
            assert split_antecedent_score(key, response, metric).f1 == pytest.approx(expected)


def test_a_set_within_a_set_stands_for_its_members():
    nested, flat = chains("a b c ab:f fc:g"), chains("a b c ab:f abc:g")
    assert split_antecedent_score(nested, flat).f1 == 1


@pytest.mark.parametrize("text", ["a ax:f", "a af:f", "a ag:f af:g"])
def test_members_must_be_other_chains(text):
    with pytest.raises(CoreflibError, match="another chain"):
        split_antecedent_score(chains(text), [])


def test_an_unknown_metric_is_refused():
    with pytest.raises(CoreflibError, match="Choose from"):
        split_antecedent_score([], [], "blanc")


def test_the_deixis_layer_has_only_a_clause_and_the_phrase_after_it():
    document = example("reference-gum")
    layer = deixis_layer(document)
    texts = [[document.text_of(mention) for mention in chain] for chain in layer.chains]
    assert texts == [["the ferry struck a pier", "The crash"]]


def test_a_predicate_is_a_clause_only_with_its_copula():
    document = example("beyond-puzzle")
    at = document.words.index
    that, start = Mention(at("That"), at("That") + 1), at("hull") - 1
    clause, adjective = Mention(start, at("rotten") + 1), Mention(at("rotten"), at("rotten") + 1)
    assert deixis_layer(document.with_chains([[clause, that]])).chains == ((clause, that),)
    assert deixis_layer(document.with_chains([[adjective, that]])).chains == ()
