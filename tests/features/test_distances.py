import pytest

from coreflib.corpora import example
from coreflib.features import Pairs
from coreflib.features.declaration import quantised
from coreflib.features.discourse import compatible_between, same_head_between
from coreflib.models import soon
from tests.features.examples import check, names_in

NEAR = "[Anna]1 saw [herself]1."
FAR = "[Anna]1 met [Tom]2. [Tom]3 met [Mary]4. Then [Tom]5 thanked [her]1."

CASES = {
    "same_sentence": {NEAR: 1, FAR: 0},
    "sent_dist": {NEAR: 0, FAR: 2, "[Anna]1 left. " + "Night fell. " * 6 + "[She]1 slept.": 5},
    "token_dist": {NEAR: 1, FAR: 6, "[[Her]1 dog]1 left.": 0},
    "gap_dist": {NEAR: 0, FAR: 4},
    "paranum": {FAR: 0, "[Anna]1 left.\n\n[She]1 slept.": 1},
    "compatible_between": {NEAR: 0, FAR: 1},
    "same_head_between": {FAR: 0, "[A dog]1 bit [a dog]2. [A cat]3 bit [the dog]1.": 1},
    "i_place_in_sentence": {NEAR: 0, "[Tom]2 met [Anna]1. [She]1 left.": 1},
    "j_place_in_sentence": {FAR: 1, "[Tom]2 met [Anna]1. [She]1 left.": 0},
    "i_main_subject": {NEAR: 1, "Tom said that [Anna]1 saw [herself]1.": 0},
    "i_head_count": {NEAR: 1, "[Tom]1 met [Tom]2 and [him]1.": 2},
    "j_head_count": {"[Tom]1 met [Tom]2 and [him]1.": 1, "[He]1 met [Tom]2 and [Tom]1.": 2},
    "count_pair": {NEAR: 0, "[Tom]1 met [Tom]2 and [him]1.": 5, "[Tom]1 met [Tom]1.": 6},
}


@pytest.mark.parametrize("name", names_in(CASES))
def test_feature_values(name):
    check(name, CASES[name])


def test_counts_between_match_a_plain_count():
    ferry = example("ferry")
    phrases = soon().phrases(ferry)
    pairs = Pairs.within(ferry, phrases, None)

    def count(is_like):
        indices = zip(pairs.antecedents, pairs.anaphors, strict=True)
        return [sum(is_like(p, phrases[j]) for p in phrases[i + 1 : j]) for i, j in indices]

    def agree(one, other):
        one, other = one.agreement, other.agreement
        return bool(one.number & other.number and one.gender & other.gender)

    assert same_head_between(pairs).tolist() == count(lambda p, q: p.head_lemma == q.head_lemma)
    assert compatible_between(pairs).tolist() == quantised(count(agree)).tolist()
