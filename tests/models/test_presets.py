from collections import Counter

import coreflib
from coreflib import features as sets
from coreflib.features import Pairs
from coreflib.language import describe
from coreflib.learning.instances import entities_of
from coreflib.models.mention_pair import (
    bengtson_roth,
    bengtson_roth_instances,
    ng_cardie,
    no_pronoun_before_noun,
)


def story():
    key = coreflib.labelled("[Anna]1 met [Tom]2. [She]1 smiled. [Anna]1 lost [her]1 hat.")
    return key, describe(key, key.mentions)


def test_the_sets_have_the_sizes_that_their_sources_give():
    assert len(sets.ng_cardie_features()) == 53
    assert len(sets.luo_features()) == 17
    assert len(sets.pronoun_features()) == 8


def test_ng_and_cardie_have_34_grammatical_features():
    families = Counter(each.family for each in sets.ng_cardie_features())
    assert families["grammatical"] + 2 == 34  # binding and animacy are in other families here


def test_the_hand_selected_features_are_some_of_the_53():
    selected = set(sets.ng_cardie_features(hand_selected=True))
    assert len(selected) == 27 and selected < set(sets.ng_cardie_features())


def test_bengtson_and_roth_train_on_the_closest_antecedent_and_every_negative():
    key, phrases = story()
    instances = list(bengtson_roth_instances(phrases, entities_of(phrases, key)))
    assert sorted((i, j) for i, j, label in instances if label) == [(0, 2), (0, 3), (3, 4)]
    negatives = sorted((i, j) for i, j, label in instances if not label)
    assert negatives == [(0, 1), (1, 2), (1, 3), (1, 4)]


def test_only_a_pronoun_may_refer_back_to_a_pronoun():
    key, phrases = story()
    pairs = Pairs.within(key, phrases, None)
    dropped = pairs.subset(~no_pronoun_before_noun(pairs))
    assert list(zip(dropped.antecedents, dropped.anaphors, strict=True)) == [(2, 3)]


def test_a_preset_takes_changes():
    assert ng_cardie(window=7).window == 7
    assert bengtson_roth(learner__learner__epochs=9).learner.learner.epochs == 9
