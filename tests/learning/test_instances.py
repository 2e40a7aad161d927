from types import SimpleNamespace

import pytest

from coreflib.features import Pairs
from coreflib.features.other import agreeing
from coreflib.learning import (
    all_pairs,
    entities_of,
    nearby_pairs,
    ng_cardie_instances,
    soon_instances,
)
from coreflib.models import soon


def phrases_of(kinds):
    return [SimpleNamespace(kind="pronoun" if kind == "p" else "name") for kind in kinds]


def test_all_pairs_never_join_two_phrases_that_are_in_no_chain():
    instances = list(all_pairs([], [0, None, None, 0]))
    assert len(set(instances)) == 6
    assert [(i, j) for i, j, label in instances if label] == [(0, 3)]


def test_ng_and_cardie_pass_over_a_pronoun_without_calling_it_negative():
    assert sorted(ng_cardie_instances(phrases_of("npnnp"), ["A", "A", None, "A", "A"])) == [
        (0, 1, True),
        (0, 3, True),
        (2, 3, False),
        (3, 4, True),
    ]


def test_a_name_after_nothing_but_pronouns_makes_no_instance():
    assert list(ng_cardie_instances(phrases_of("ppn"), "AAA")) == [(0, 1, True)]


@pytest.mark.parametrize("kind", "np")
def test_among_phrases_of_one_kind_ng_and_cardie_are_soon(kind):
    entities = ["A", None, "B", "A", None, "A", "B"]
    expected = list(soon_instances([], entities))
    assert list(ng_cardie_instances(phrases_of(kind * 7), entities)) == expected


def test_nearby_pairs_are_those_that_decoding_scores(classroom_train):
    document = classroom_train[0]
    phrases = soon().phrases(document)
    entities = entities_of(phrases, document)
    every, scored = list(all_pairs(phrases, entities)), Pairs.within(document, phrases, 3)
    kept = set(zip(scored.antecedents, scored.anaphors, strict=True))
    assert list(nearby_pairs(phrases, entities, 3)) == [each for each in every if each[:2] in kept]
    assert list(nearby_pairs(phrases, entities, None)) == every


@pytest.mark.parametrize("scheme", [all_pairs, nearby_pairs, ng_cardie_instances])
def test_no_phrases_make_no_instances(scheme):
    assert list(scheme([], [])) == []


def test_the_filter_drops_exactly_the_clashes_of_number_or_gender(classroom_train):
    document = classroom_train[0]
    phrases = soon().phrases(document)
    pairs = Pairs.within(document, phrases, None)
    clashes = [
        set(phrases[i].agreement.clashes(phrases[j].agreement)) - {"person"}
        for i, j in zip(pairs.antecedents, pairs.anaphors, strict=True)
    ]
    assert agreeing(pairs).tolist() == [not found for found in clashes]
    assert all(kind in clashes for kind in (set(), {"number"}, {"gender"}))
