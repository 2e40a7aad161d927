import random

import pytest

import coreflib
from coreflib import CoreflibError, catalogue
from coreflib.corpora import example
from coreflib.document import transitive_closure
from coreflib.models import load_model, save_model
from coreflib.rules.precision import STANFORD_PASSES, Sieve
from coreflib.rules.precision import sieve as passes
from coreflib.rules.precision.sieve import Clusters, head_word


def links(result):
    text = result.document.text_of
    return {
        (text(d.anaphor), text(d.antecedent)): d.reason for d in result.decisions if d.antecedent
    }


def alone(name, text):
    """The links that one pass makes by itself."""
    return set(links(Sieve(passes=[getattr(passes, name)], post_process=False).predict(text)))


def test_a_passage_built_like_the_example_of_lee_et_al():
    result = Sieve(post_process=False).predict(example("sieve-baker"))
    assert links(result) == {
        ("my", "Ivo"): "speaker match",
        ("Ivo", "Ivo"): "exact match",
        ("a baker", "Ivo"): "precise constructs",
        ("the loaf", "a new loaf"): "strict head match",
        ("He", "Ivo"): "pronoun match",
        ("It", "the loaf"): "pronoun match",
        ("her", "A girl"): "pronoun match",
    }
    assert Sieve().predict(example("sieve-baker")).chains == example("sieve-baker").chains


@pytest.mark.parametrize(
    ("name", "text", "link"),
    [
        ("speaker_match", "I lost my hat.", ("my", "I")),
        ("speaker_match", "You lost your hat.", ("your", "You")),
        ("speaker_match", '"I agree," Anna said.', ("I", "Anna")),
        ("exact_match", "The ferry left. Tom missed the ferry.", ("the ferry", "The ferry")),
        ("exact_match", "Anna left. Tom took Anna's hat.", ("Anna's", "Anna")),
        ("exact_match", "A storm came. We feared a storm.", ("a storm", "A storm")),
        (
            "relaxed_match",
            "We saw the boat that sank. The boat leaked.",
            ("The boat", "the boat that sank"),
        ),
        ("precise_constructs", "Anna is a pilot.", ("a pilot", "Anna")),
        ("precise_constructs", "We met Anna, a pilot.", ("a pilot", "Anna, a pilot")),
        (
            "precise_constructs",
            "We joined the European Union. The EU grew.",
            ("The EU", "the European Union"),
        ),
        ("precise_constructs", "Norway won. The Norwegians cheered.", ("The Norwegians", "Norway")),
        (
            "strict_head_match",
            "We saw an old ferry. The ferry sank.",
            ("The ferry", "an old ferry"),
        ),
        ("head_and_words", "We met Tom Okafor. Mr. Okafor smiled.", ("Mr. Okafor", "Tom Okafor")),
        (
            "head_and_modifiers",
            "We saw an old ferry. Her ferry sank.",
            ("Her ferry", "an old ferry"),
        ),
        ("proper_head_match", "We met Okafor. Tom Okafor smiled.", ("Tom Okafor", "Okafor")),
        ("relaxed_head_match", "We met Tom Okafor. Tom smiled.", ("Tom", "Tom Okafor")),
        ("pronoun_match", "Anna met Marta. She smiled.", ("She", "Anna")),
        (
            "pronoun_match",
            "Anna left. The rain fell. The wind rose. She returned.",
            ("She", "Anna"),
        ),
        ("pronoun_match", "Anna said that Marta lost her hat.", ("her", "Marta")),
    ],
)
def test_what_each_pass_links(name, text, link):
    assert alone(name, text) == {link}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("speaker_match", "I saw you."),
        ("speaker_match", "We lost our way."),
        ("speaker_match", '"You won," Anna said.'),
        ("exact_match", "The red ferry left. Tom missed the ferry."),
        ("exact_match", "She left. She returned."),
        ("exact_match", "Boats leak. Tom repairs boats."),
        ("exact_match", "That hurt. Tom knew that."),
        ("relaxed_match", "We saw the red boat that sank. The boat leaked."),
        ("relaxed_match", "We saw a boat that sank. A boat leaked."),
        ("precise_constructs", "Anna met a pilot."),
        ("precise_constructs", "The problem is the engines."),
        ("precise_constructs", "We joined the European Union. Eastern Utah grew."),
        ("precise_constructs", "Norway won. The Swedes cheered."),
        ("strict_head_match", "We saw an old ferry. The new ferry sank."),
        ("strict_head_match", "We saw an old ferry. Her ferry sank."),
        ("strict_head_match", "We saw an old ferry. A ferry sank."),
        ("strict_head_match", "We met the friend of the friend."),
        ("strict_head_match", "We met Tom Okafor. Mr. Okafor smiled."),
        ("head_and_words", "We saw an old ferry. Her ferry sank."),
        ("head_and_modifiers", "We saw an old ferry. Her new ferry sank."),
        ("proper_head_match", "We met Ivo Okafor. Tom Okafor smiled."),
        ("proper_head_match", "We toured Lebanon. Tom prefers southern Lebanon."),
        ("proper_head_match", "We watched the Olympics. Tom missed the 2012 Olympics."),
        ("proper_head_match", "We saw a ferry. The old ferry sank."),
        ("relaxed_head_match", "We visited Victoria Station. Tom met Mrs. Victoria."),
        ("relaxed_head_match", "We saw the ferry terminal. The ferry sank."),
        ("pronoun_match", "Anna met Marta. He smiled."),
        ("pronoun_match", "Anna left. The rain fell. The wind rose. The sun set. She returned."),
        ("pronoun_match", "Tom blamed him."),
        ("pronoun_match", "The ferry left. It rained."),
    ],
)
def test_what_each_pass_leaves_alone(name, text):
    assert alone(name, text) == set()


def test_speakers_of_a_transcript_swap_i_and_you_and_are_known_by_name():
    talk = coreflib.labelled("@Maya: I sing.\n\n@Tom: You sing well. I like Maya.")
    assert repr(Sieve(passes=[passes.speaker_match]).predict(talk)) == "I = You = Maya"


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("We thanked [[pilot]1 Anna Marsh]1.", ("pilot", "pilot Anna Marsh")),
        ("We met [the pilot [who]1 waved]1.", ("who", "the pilot who waved")),
    ],
)
def test_constructs_that_only_given_mentions_have(text, link):
    document = coreflib.labelled(text)
    kept = Sieve(mentions="gold", post_process=False).predict(document)
    assert links(kept) == {link: "precise constructs"}
    assert links(Sieve(mentions="gold").predict(document)) == {}


def test_pass_6_finds_a_modifier_elsewhere_in_the_cluster():
    result = Sieve().predict("We saw an old ferry. The ferry sank. Tom raised the old ferry.")
    assert links(result)["the old ferry", "an old ferry"] == "strict head match"
    assert result.decisions[-1].candidates[0].ruled_out == "new modifier"
    sixth = Sieve(passes=[passes.head_and_words]).predict(result.document)
    assert ("the old ferry", "The ferry") in links(sixth)


def test_a_cluster_lends_its_gender_only_if_it_is_built_first():
    pilot = example("sieve-pilot")
    assert Sieve().predict(pilot).chains == pilot.chains
    assert ("he", "The pilot") in links(Sieve(passes=STANFORD_PASSES[::-1]).predict(pilot))


def test_binding_rules_out_a_whole_cluster():
    result = Sieve().predict("Tom met Ivo. He thanked him.")
    assert set(links(result)) == {("He", "Tom"), ("him", "Ivo")}


def test_a_quoted_pronoun_does_not_keep_its_speaker_from_matching():
    found = links(Sieve().predict('We met a carpenter. "I agree," the carpenter said.'))
    assert found["the carpenter", "a carpenter"] == "strict head match"


@pytest.mark.parametrize(
    ("text", "chain"),
    [
        ("We hired a pilot, Tom Okafor. Okafor smiled.", "a pilot, Tom Okafor = Okafor"),
        ("Tom Okafor rang. We hired the pilot, Tom Okafor.", "Tom Okafor = the pilot, Tom Okafor"),
    ],
)
def test_an_apposition_is_one_mention_with_the_links_of_both_halves(text, chain):
    assert repr(Sieve().predict(text)) == chain


def test_detection_drops_spurious_phrases():
    document = coreflib.parse("In fact it rained, so no ferry sailed and Anna lost $5.")
    assert [phrase.text for phrase in Sieve().phrases(document)] == ["Anna"]


def test_each_anaphor_has_one_decision(classroom_train):
    for document in classroom_train[::5]:
        anaphors = [decision.anaphor for decision in Sieve().predict(document).decisions]
        assert anaphors and anaphors == sorted(set(anaphors))


def test_indexes_and_merging_agree_with_brute_force(classroom_train):
    document = classroom_train[0]
    phrases = Sieve().phrases(document)
    clusters, made, rng = Clusters(document, phrases), [], random.Random(0)
    for place, phrase in enumerate(phrases):
        same = [p for p in phrases[:place] if head_word(p) and head_word(p) == head_word(phrase)]
        assert clusters.matching(phrase, head_word) == same[::-1]
        if place and rng.random() < 0.6:
            made.append((phrase, rng.choice(phrases[:place])))
            clusters.link(*made[-1])
    for group in transitive_closure(phrases, made):
        cluster = clusters.of(group[0])
        assert set(cluster.mentions) == set(group)
        assert cluster.words == {w for p in group if p.kind != "pronoun" for w in p.words}


def test_a_pass_of_ones_own_is_named_in_its_decisions():
    def boat_is_ferry(mention, clusters):
        if mention.head_lemma == "boat":
            yield from ((other, "") for other in clusters.containing(mention, "ferry"))

    result = Sieve(passes=[*STANFORD_PASSES, boat_is_ferry]).predict(example("ferry"))
    assert links(result)["the boat", "an old ferry"] == "boat is ferry"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([lambda mention, clusters: None], "must yield pairs"),
        ([lambda mention, clusters: [mention]], "must yield pairs"),
        ([lambda mention, clusters: [(mention, True)]], "must yield pairs"),
        (["exact-match"], "list of functions"),
        (passes.exact_match, "list of functions"),
    ],
)
def test_a_malformed_pass_is_explained(given, message):
    with pytest.raises(CoreflibError, match=message):
        Sieve(passes=given).predict(example("ferry"))


def test_a_reordered_sieve_can_be_saved(tmp_path):
    assert tuple(method.load() for method in catalogue.methods("sieve-pass")) == STANFORD_PASSES
    save_model(Sieve(passes=STANFORD_PASSES[::-1]), tmp_path / "sieve.json")
    assert load_model(tmp_path / "sieve.json").passes == STANFORD_PASSES[::-1]
