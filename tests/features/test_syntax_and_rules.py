import pytest

import coreflib
from coreflib.features import Pairs, get_features
from coreflib.language import c_commands
from coreflib.language.constraints import Binding
from coreflib.mentions import unlabelled_text
from coreflib.rules import Hobbs
from coreflib.rules.centering import LRC
from coreflib.rules.precision import Sieve
from coreflib.rules.salience import LappinLeass
from tests.features.examples import check, names_in

SUBJECT_WINS = {
    "[Anna]1 met [Marta]2. [She]1 smiled.": 1,
    "[Anna]2 met [Marta]1. [She]1 smiled.": 0,
    "[Tom]2 met [Marta]1. [She]1 smiled.": 1,
}
CASES = {
    "hobbs_distance": {
        "[Anna]1 met [Tom]2. [He]1 smiled.": 1,
        "[Anna]2 met [Tom]1. [He]1 smiled.": 2,
        "[Anna]1 left. [Tom]2 fed [the dog]3. [She]1 smiled.": 3,
        "[Tom]1 saw [him]1.": 16,
        "[Tom]1 left. [The man]1 smiled.": 16,
    },
    "binding": {
        "[Tom]1 saw [him]1.": 1,
        "[He]1 said that [Tom]1 won.": 1,
        "[Tom]1 said that [Bill]2 cut [himself]1.": 1,
        "[Tom]1 said that [Bill]2 cut [him]1.": 0,
        "[Tom]1 cut [himself]1.": 0,
    },
    "c_command": {"[Tom]1 said that [he]1 won.": 1, "[His]1 mother loves [Tom]1.": 0},
    # Luo & Zitouni's example has a VP on its path, and no NP or clause.
    "np_count": {"[John]1 likes [himself]1.": 0, "[John]1 likes a picture of [himself]1.": 1},
    "vp_count": {"[John]1 likes [himself]1.": 1, "[His]1 mother loves [Tom]1.": 0},
    "s_count": {
        "[John]1 likes [himself]1.": 0,
        "[Tom]1 said that [he]1 won.": 1,
        "[Tom]1 left. Anna said that [he]1 won.": 0,
    },
    "same_governing_category": {
        "[Tom]1 saw [him]1.": 1,
        "[Tom]1 said that [he]1 won.": 0,
        "[Tom]1 saw [his]1 dog.": 0,
        "[Tom]1 left. [He]1 ran.": 0,
    },
    "clauses_apart": {
        "[Tom]1 saw [him]1.": 0,
        "[Tom]1 said that [he]1 won.": 1,
        "[Tom]1 left. Anna said that [he]1 won.": 3,
    },
    "pro_resolve": SUBJECT_WINS,
    "lappin_leass_resolve": SUBJECT_WINS,
    "lrc_resolve": SUBJECT_WINS,
    "rule_resolve": {
        "[Tom Okafor]1 left. [Okafor]1 ran. [He]1 fell.": 1,
        "[Tom Okafor]1 left. [Anna]1 ran.": 0,
    },
}


@pytest.mark.parametrize("name", names_in(CASES))
def test_examples(name):
    check(name, CASES[name])


@pytest.fixture(scope="module")
def documents():
    texts = map(unlabelled_text, coreflib.load("classroom", "dev", sample=3))
    return [Pairs.within(text.document, text.phrases, None) for text in texts]


def phrase_pairs(pairs):
    indices = zip(pairs.antecedents, pairs.anaphors, strict=True)
    return [(pairs.phrases[i], pairs.phrases[j]) for i, j in indices]


def values(name, pairs):
    return get_features(name)[0](pairs).tolist()


def test_the_arrays_say_what_the_theory_says_of_each_pair(documents):
    for pairs in documents:
        theory, both = Binding(pairs.document), phrase_pairs(pairs)
        assert values("binding", pairs) == [bool(theory.violation(j, i)) for i, j in both]
        assert values("c_command", pairs) == [c_commands(*map(theory.node, p)) for p in both]


@pytest.mark.parametrize(
    ("name", "resolver"),
    [("pro_resolve", Hobbs), ("lappin_leass_resolve", LappinLeass), ("lrc_resolve", LRC)],
)
def test_a_pronoun_resolvers_feature_is_its_prediction(name, resolver, documents):
    for pairs in documents:
        links = {(d.antecedent, d.anaphor) for d in resolver().predict(pairs.document).decisions}
        expected = [(i.mention, j.mention) in links for i, j in phrase_pairs(pairs)]
        assert any(expected) and values(name, pairs) == expected


def test_the_sieves_feature_is_its_chains(documents):
    for pairs in documents:
        mentions = [phrase.mention for phrase in pairs.phrases]
        chains = Sieve(mentions=lambda _, given=mentions: given).predict(pairs.document).chains
        linked = {(one, other) for chain in chains for one in chain for other in chain}
        expected = [(i.mention, j.mention) in linked for i, j in phrase_pairs(pairs)]
        assert any(expected) and values("rule_resolve", pairs) == expected
