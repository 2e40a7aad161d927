from dataclasses import asdict
from math import log

import pytest

from coreflib.features import get_features
from coreflib.features.pattern import (
    BootstrappedPatterns,
    LearnedPatterns,
    WrittenPatterns,
    bootstrap,
    surface_patterns,
)
from coreflib.models import MentionPair
from tests.features.examples import check, knowledge_from, labelled

PLAIN = [
    "A sloop is a small boat. The sloop was a boat. A raft is not a boat. The cat is in a boat.",
    "Nora Varga, a cellist, waved. Tom Okafor, a pilot, left.",
    "They sell hammers, saws and other tools. They sell nails and pins.",
    "We saw birds such as gulls and ducks. We saw birds in trees.",
    "Varga works as a cellist. Okafor works as a pilot. Brannock works as a novelist.",
]
LABELLED = [
    "[Varga]1 works as a cellist. [The cellist]1 smiled.",
    "Brannock works as a novelist. Varga met a pilot. Okafor met a baker. Tom met a cook.",
]
CASES = {
    "is_a_pattern": {
        "[A sloop]1 hit [the boat]1.": 2,
        "[The boats]1 hit [the sloops]1.": 2,
        "[A raft]1 hit [the boat]1.": 0,
        "[A cat]1 hit [the boat]1.": 0,
        "[A sloop]1 hit [it]1.": 0,
    },
    "apposition_pattern": {
        "[Ms. Varga]1 met [the cellist]1.": 1,
        "[Ms. Varga]1 met [the pilot]1.": 0,
    },
    "and_other_pattern": {
        "[A hammer]1 hit [the tool]1.": 1,
        "[A saw]1 hit [the tool]1.": 1,
        "[A hammer]1 hit [the saw]1.": 0,
        "[A nail]1 hit [the pin]1.": 0,
    },
    "such_as_pattern": {
        "[A gull]1 saw [the bird]1.": 1,
        "[A duck]1 saw [the bird]1.": 1,
        "[A tree]1 hid [the bird]1.": 0,
    },
    "bootstrapped_patterns": {
        "[Clara Brannock]1 met [the novelist]1.": 2 / 3,
        "[Clara Brannock]1 met [the pilot]1.": 0,
    },
    "learned_patterns": {
        "[Clara Brannock]1 met [the novelist]1.": 1,
        "[Nora Varga]1 met [the pilot]1.": 0,
    },
}


@pytest.mark.parametrize("name", CASES)
def test_examples(name):
    check(name, CASES[name], LABELLED if name == "learned_patterns" else PLAIN)


def test_a_pattern_leaves_out_modifiers_and_stays_in_its_sentence():
    found = surface_patterns([labelled("Nora Varga is an old cello teacher. The bus left.")])
    assert found == {"X is a Y": {"teacher varga": 1}}


def test_a_pattern_has_at_most_three_words():
    found = surface_patterns([labelled("Varga works as a cellist. Tom once worked as a pilot.")])
    assert list(found) == ["X works as a Y"]


def test_reliability_and_relatedness_by_hand():
    corpus = [*LABELLED, "Varga, a cellist."]
    [patterns] = knowledge_from(LearnedPatterns, corpus).values()
    # Of six matches, the one seed has two: one of two "works as a", and the only ", a".
    largest = log(6 / (1 * 2))  # of Brannock and novelist with "works as a"
    works, comma = log(6 / (2 * 2)) / largest, log(6 / (2 * 1)) / largest
    assert patterns.reliability == pytest.approx({"X , a Y": comma, "X works as a Y": works})
    assert patterns.relatedness == pytest.approx(
        {"cellist varga": works**2 + comma**2, "brannock novelist": works}
    )
    assert str(patterns).splitlines()[1:] == ["  1.0000  X , a Y", "  0.3691  X works as a Y"]


def test_bootstrapping_reaches_a_pattern_that_joins_no_seed():
    joins = {"far": {*"cdx"}, "near": {*"abcd"}, "vague": {*"abefghijk"}, "once": {*"az"}}
    assert list(bootstrap({*"ab"}, joins).items()) == [("near", 2 / 4), ("far", 2 / 3)]


@pytest.mark.parametrize("kind", [WrittenPatterns, LearnedPatterns, BootstrappedPatterns])
def test_no_text_teaches_nothing(kind):
    for data in (asdict(kind.fit([])), asdict(knowledge_from(kind, ["Go."])[kind])):
        assert not any(data.get("counts", data).values())


def test_a_model_counts_patterns_in_unlabelled_text(classroom_train):
    model = MentionPair(features=get_features("dist", "pattern"))
    model.fit(classroom_train[:3], unlabelled="A sloop is a boat.")
    assert model.knowledge_[WrittenPatterns].counts["X is a Y"] == {"boat sloop": 1}
