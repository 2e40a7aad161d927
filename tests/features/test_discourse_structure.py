from dataclasses import replace

import pytest

import coreflib
from coreflib import CoreflibError
from coreflib.corpora import example
from coreflib.document import DiscourseUnit
from coreflib.errors import MissingResource
from coreflib.features import Pairs
from coreflib.features.discourse import (
    SalienceRanker,
    focus_stacks,
    heads,
    on_focus_stack,
    on_vein,
    salience_rank,
    veins,
)
from coreflib.formats.conllu import units_from
from coreflib.language import describe
from tests.features.examples import knowledge_from, pair_in

# Nuclei are starred:  ( ( ( 0 1* )* 2 )* ( 3* ( 4 5* ) )* )* 6
TREE = ["s:0->1:0", "ROOT:1:0", "s:2->1:1", "j_m:3->1:2", "s:4->5:0", "s:5->3:0", "s:6->1:3"]


def units(values):
    return units_from(dict(enumerate(values)), len(values))


def test_heads_veins_and_stacks_as_worked_by_hand():
    assert heads(units(TREE)) == [{0}, {1, 3}, {2}, {3}, {4}, {5}, {6}]
    plain = [{0, 1, 3}, {1, 3}, {1, 2, 3}, {1, 3}, {1, 3, 4, 5}, {1, 3, 5}, {1, 3, 6}]
    marked = [set(), {0}, set(), set(), set(), {4}, set()]
    assert veins(units(TREE)) == list(zip(plain, marked, strict=True))
    assert focus_stacks(units(TREE)) == plain


def test_the_veins_of_the_papers_first_example():
    found = veins(units(["s:0->1:1", "ROOT:1:0", "s:2->1:0", "s:3->1:2"]))
    assert found == [({0, 1}, set()), ({1}, {0}), ({1, 2}, set()), ({1, 3}, set())]


def test_the_order_of_attachment_decides_how_far_a_left_satellite_is_seen():
    over_both = veins(units(["s:0->1:1", "ROOT:1:0", "j_m:2->1:0", "s:3->2:0"]))
    over_one = veins(units(["s:0->1:0", "ROOT:1:0", "j_m:2->1:1", "s:3->2:0"]))
    assert [vein.marked for vein in over_both] == [set(), {0}, {0}, set()]
    assert [vein.marked for vein in over_one] == [set(), {0}, set(), set()]


def reach_of_the_last_pronoun(feature, document):
    pairs = Pairs.within(document, describe(document, document.mentions), None)
    pairs = pairs.subset(pairs.anaphors == pairs.anaphors.max())
    return pairs.antecedent(lambda phrase: phrase.text)[feature(pairs)].tolist()


def with_annas_story_before_the_last_sentence():
    document = example("lighthouse-paint")
    first, second, third, last = document.discourse_units
    return replace(document, discourse_units=(first, second._replace(parent=3), third, last))


def test_on_focus_stack():
    for document in (example("lighthouse-paint"), with_annas_story_before_the_last_sentence()):
        assert reach_of_the_last_pronoun(on_focus_stack, document) == ["Marta", "the lighthouse"]


def test_on_vein():
    first = ["Marta", "the lighthouse"]
    assert reach_of_the_last_pronoun(on_vein, example("lighthouse-paint")) == first
    leading_in = with_annas_story_before_the_last_sentence()
    assert reach_of_the_last_pronoun(on_vein, leading_in) == [*first, "Anna", "it"]


@pytest.mark.parametrize("feature", [on_focus_stack, on_vein])
def test_a_text_without_a_tree_is_refused(feature):
    with pytest.raises(MissingResource, match=r"no discourse tree.*ontogum"):
        feature(pair_in("[Ada]1 left. [She]1 ran."))


@pytest.mark.parametrize("parent", [0, 7, -1])
def test_a_unit_that_leads_to_no_root_is_refused(parent):
    with pytest.raises(CoreflibError, match="parent by parent"):
        veins([DiscourseUnit(0, 1, "s", parent)])


@pytest.mark.needs("gum")
def test_in_gum_the_theories_differ_only_in_marked_units(mirror):
    for document in coreflib.load("gum", "dev", sample=2):
        found = veins(document.discourse_units)
        assert [vein.plain for vein in found] == focus_stacks(document.discourse_units)
        assert any(vein.marked for vein in found)


SUBJECT, OBJECT = "[Anna]1 met [Marta]2. [She]1 smiled.", "[Anna]2 met [Marta]1. [She]1 smiled."


def test_salience_rank():
    for favoured, other in ((SUBJECT, OBJECT), (OBJECT, SUBJECT)):
        knowledge = knowledge_from(SalienceRanker, [favoured] * 2)
        assert [salience_rank(pair_in(text), knowledge)[0] for text in (favoured, other)] == [1, 2]
    assert salience_rank(pair_in("[Anna]1 lost [her]1 hat."), knowledge) == [0]


def test_a_phrase_drops_out_of_a_full_cache():
    subjects = " ".join(f"[Tom]{number} ran." for number in range(3, 13))
    pairs = pair_in(f"[Anna]2 met [Marta]1. {subjects} [She]1 smiled.")
    assert salience_rank(pairs, knowledge_from(SalienceRanker, [SUBJECT] * 2)) == [11]
