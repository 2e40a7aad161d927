from dataclasses import replace

import pytest

import coreflib
from coreflib.corpora import example
from coreflib.document import Mention
from coreflib.errors import MissingResource
from coreflib.features import Pairs, get_features
from coreflib.language import describe
from coreflib.models import load_model, pronouns_on_stack, pronouns_on_vein, save_model, soon
from tests.features.examples import pair_in

FILTERS = [pronouns_on_stack, pronouns_on_vein]
MAIN_LINE = ["Marta", "the lighthouse"]


def candidates(pair_filter, document, anaphor="she"):
    pairs = Pairs.within(document, describe(document, document.mentions), None, pair_filter)
    is_asked = pairs.anaphor(lambda phrase: phrase.text == anaphor)
    return pairs.antecedent(lambda phrase: phrase.text)[is_asked].tolist()


@pytest.mark.parametrize("pair_filter", FILTERS, ids=repr)
def test_a_closed_aside_is_out_of_a_pronouns_reach(pair_filter):
    assert "Anna" in candidates(None, example("lighthouse-paint"))
    assert candidates(pair_filter, example("lighthouse-paint")) == MAIN_LINE


def test_only_the_vein_keeps_an_aside_that_leads_in():
    story = example("lighthouse-paint")
    first, second, *rest = story.discourse_units
    story = replace(story, discourse_units=(first, second._replace(parent=3), *rest))
    assert candidates(pronouns_on_stack, story) == MAIN_LINE
    assert candidates(pronouns_on_vein, story) == [*MAIN_LINE, "Anna", "it"]


@pytest.mark.parametrize("pair_filter", FILTERS, ids=repr)
def test_a_noun_reaches_everything(pair_filter):
    story = example("lighthouse-paint")
    at = story.words.index("Friday")
    story = story.with_chains([*story.chains, [Mention(at, at + 1)]])
    assert candidates(pair_filter, story, "Friday") == candidates(None, story, "Friday")
    assert "Anna" in candidates(pair_filter, story, "Friday")


@pytest.mark.parametrize("pair_filter", FILTERS, ids=repr)
def test_a_text_without_a_tree_is_refused(pair_filter):
    with pytest.raises(MissingResource, match="no discourse tree"):
        pair_filter(pair_in("[Ada]1 left. [She]1 ran."))


@pytest.mark.needs("ontogum")
def test_a_filtered_model_is_saved_and_declares_its_trees(tmp_path):
    train, dev = coreflib.load("ontogum", "dev", sample=2)
    model = soon(features=get_features("dist", "head_match"), pair_filter=pronouns_on_vein)
    save_model(model.fit([train]), tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json")
    assert loaded.pair_filter is pronouns_on_vein
    assert coreflib.evaluate(loaded, [dev]).settings["discourse trees"] == "manual"
