"""What `fit` shows to a resolver that needs no labels."""

import pytest

import coreflib
from coreflib import CoreflibError
from coreflib.corpora import example
from coreflib.resolver import Resolver


class Onlooker(Resolver):
    needs_training = True
    needs_labels = False

    def learn(self, documents):
        self.seen_ = documents
        self.mentions_ = [[phrase.mention for phrase in self.phrases(each)] for each in documents]


def test_the_annotation_is_taken_off():
    assert Onlooker().fit([example("ferry")]).seen_ == [example("ferry").without_annotation()]


def test_one_raw_text_is_parsed_whole():
    [seen] = Onlooker().fit("Ada sat. She read.").seen_
    assert seen.text == "Ada sat. She read." and seen.has_trees


def test_gold_mentions_come_without_their_chains():
    ferry = example("ferry")
    model = Onlooker(mentions="gold").fit([ferry])
    assert model.mentions_ == [list(ferry.mentions)]
    assert {len(chain) for chain in model.seen_[0].chains} == {1}


def test_learned_mentions_are_those_that_a_supervised_model_gets():
    documents = coreflib.load("classroom", "train", sample=6)
    supervised = Onlooker(mentions="learned")
    supervised.needs_labels = True
    model = Onlooker(mentions="learned").fit(documents)
    assert model.mentions_ == supervised.fit(documents).mentions_
    assert not any(each.chains for each in model.seen_)


@pytest.mark.parametrize("mentions", ["gold", "learned"])
def test_mentions_that_come_from_a_key_need_one(mentions):
    with pytest.raises(CoreflibError, match="labelled chains"):
        Onlooker(mentions=mentions).fit([example("ferry").without_annotation()])
    with pytest.raises(CoreflibError, match="Leave out the raw texts"):
        Onlooker(mentions=mentions).fit([example("ferry"), "Ada sat."])


def test_nothing_to_learn_from_is_refused():
    with pytest.raises(CoreflibError, match="got none"):
        Onlooker().fit([])
