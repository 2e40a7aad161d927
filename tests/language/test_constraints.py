from itertools import permutations

import pytest

import coreflib
from coreflib import CoreflibError
from coreflib.corpora import example
from coreflib.language import (
    Constraints,
    accessible_referents,
    c_commands,
    describe,
    is_implicit_cause,
    is_parallel,
)
from coreflib.language.constraints import is_backgrounded
from coreflib.rules import Hobbs


def marked(text):
    """A parsed text, then its marked phrases in the order of their numbers 1 and 2."""
    document = coreflib.labelled(text)
    phrases = describe(document, document.mentions)
    is_reversed = len(phrases) == 2 and text.index("]2") < text.index("]1")
    is_nested = len(phrases) == 2 and phrases[0].mention.contains(phrases[1].mention)
    return document, *(phrases[::-1] if is_reversed != is_nested else phrases)


@pytest.mark.parametrize(
    ("text", "objection"),
    [
        ("[Tom]1 bought [himself]2 a car.", ""),
        ("[Tom]1 bought [him]2 a car.", "principle B"),
        ("[Tom]1 said that Omar cut [himself]2.", "principle A"),
        ("[Tom]1 left. Omar cut [himself]2.", "principle A"),
        ("[Tom]1 said that Omar cut [him]2.", ""),
        ("[Tom]1 lost [his]2 hat.", ""),
        ("[Tom's]1 father blamed [him]2.", ""),
        ("[Tom's]1 father blamed [himself]2.", "principle A"),
        ("[Tom]1 sold a picture of [himself]2.", ""),
        ("[Tom]1 wants to hurt [him]2.", "principle B"),
        ("[Tom]1 wants to hurt [himself]2.", ""),
        ("[Tom]1 asked Omar to help [him]2.", ""),
        ("Tom asked [Omar]1 to help [him]2.", "principle B"),
        ("[He]2 said that [Omar]1 won.", "principle C"),
        ("[His]2 aunt said that [Omar]1 won.", ""),
        ("When [Omar]1 won, [he]2 smiled.", ""),
        ("When [he]2 won, [Omar]1 smiled.", ""),
        ("We met [the owner of [his]2 boat]1.", "i-within-i"),
        ("[Someone]1 called. [They]2 left no name.", ""),
        ("[Every student]1 called. [They]2 left no name.", ""),
        ("[The student]1 called. [They]2 left no name.", "number"),
        ("Anna is [a pilot]1. [She]2 smiled.", "predicate"),
        ("In [fact]1, we left. [It]2 sank.", "idiom"),
        ("@Al: [I]1 won.\n\n@Bo: [You]2 did.", ""),
        ("@Al: [I]1 won.\n\n@Bo: [I]2 lost.", "speaker"),
        ("@Al: [I]1 won.\n\n@Bo: No.\n\n@Al: Yes, [I]2 did.", ""),
        ('[Anna]1 said, "[I]2 won."', ""),
        ('[Anna]1 said, "[She]2 won."', "speaker"),
        ('[I]1 waved. Anna said, "[I]2 won."', "speaker"),
        ("[Anna]1 said that [I]2 won.", "person"),
    ],
)
def test_objections(text, objection):
    document, candidate, anaphor = marked(text)
    assert Constraints(document).objection(anaphor, candidate) == objection


def test_c_command_equals_its_definition_by_tree_addresses():
    for sentence in example("ferry").sentences:
        tree = sentence.tree
        for node, other in permutations(tree.subtrees(), 2):
            here, there = node.treeposition(), other.treeposition()
            forks = [here[:n] for n in range(len(here)) if len(tree[here[:n]]) > 1]
            are_related = here[: len(there)] == there or there[: len(here)] == here
            expected = bool(forks) and there[: len(forks[-1])] == forks[-1] and not are_related
            assert c_commands(node, other) == expected


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("[The dog]1 barked.", "subject"),
        ("There is [a dog]1.", "existential"),
        ("We fed the cat and [the dog]1.", "object"),
        ("We gave [the dog]1 a bone.", "indirect object"),
        ("We walked with [the dog]1.", "oblique"),
        ("The cat is in [the garden]1.", "oblique"),
        ("Rex is [a dog]1.", "predicate"),
        ("We hid [its]1 bone.", "possessor"),
        ("We met the owner of [the dog]1.", "modifier"),
    ],
)
def test_roles(text, role):
    assert marked(text)[1].role == role


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[The boy]1 impressed the captain because [he]2 could swim.", True),
        ("[The boy]1 admired the captain because [he]2 could swim.", False),
        ("[The boy]1 was praised by the captain because [he]2 could swim.", True),
    ],
)
def test_verb_bias(text, expected):
    document, candidate, anaphor = marked(text)
    assert is_implicit_cause(document, anaphor, candidate) is expected


def test_parallelism():
    assert is_parallel(*marked("Tom saw [Omar]1. Ivan heard [him]2.")[1:])
    assert not is_parallel(*marked("[Tom]1 saw Omar. Ivan heard [him]2.")[1:])


@pytest.mark.parametrize(
    ("verb", "expected"),
    [("was eating", True), ("had eaten", True), ("ate", False), ("has eaten", False)],
)
def test_aspect(verb, expected):
    assert is_backgrounded(*marked(f"[The man]1 {verb} the cake.")) is expected


@pytest.mark.parametrize(
    ("text", "plain", "selective"),
    [
        ("The garage held a truck. Tom drove it.", "The garage = it", "a truck = it"),
        ("The waves hit the sailors. They shouted.", "The waves = They", "the sailors = They"),
        ("The waves hit the sailors. They grew.", "The waves = They", "The waves = They"),
    ],
)
def test_selectional_constraints(text, plain, selective):
    assert repr(Hobbs().predict(text)) == plain
    assert repr(Hobbs(selection=True).predict(text)) == selective


def test_accessibility_agrees_with_nltks_own_resolution():
    from nltk.sem.drt import DrtExpression

    boxes = "([x, z], [girl(x), -([y], [boat(y)]), PRO(z)])"
    assert "(z = x)" in str(DrtExpression.fromstring(boxes).resolve_anaphora())
    assert accessible_referents(boxes) == {"z": ["x"]}
    assert accessible_referents("([], [([x], [girl(x)]) -> ([z], [PRO(z)])])") == {"z": ["x"]}
    with pytest.raises(CoreflibError, match="notation"):
        accessible_referents("([x")
