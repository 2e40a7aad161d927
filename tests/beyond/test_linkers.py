"""The four linkers: worked examples, what they may see, training and measuring."""

from dataclasses import replace

import pytest
from sklearn.base import clone

import coreflib
from coreflib import CoreflibError, catalogue
from coreflib.beyond import Bridging, DiscourseDeixis, OtherAnaphora, SplitAntecedents, measure
from coreflib.beyond.baselines import collected_patterns, wordnet_relations
from coreflib.corpora import example
from coreflib.display import show_decision
from coreflib.document import Link, Mention
from coreflib.errors import CoreflibWarning

PUZZLE, HULL, CREW = (example(f"beyond-{name}") for name in ("puzzle", "hull", "crew"))
LINKERS = [Bridging(wordnet=False), OtherAnaphora(wordnet=False), SplitAntecedents()]
LINKERS += [DiscourseDeixis()]


def mention(document, text):
    return next(m for m in document.mentions if document.text_of(m) == text)


def linked(document, kind, anaphor, *antecedents):
    chain_of = {m: at for at, chain in enumerate(document.chains) for m in chain}
    indices = (chain_of[mention(document, text)] for text in antecedents)
    return replace(
        document, links=tuple(Link(kind, mention(document, anaphor), i) for i in indices)
    )


def pairs(result):
    text_of = result.document.text_of
    return [(text_of(d.anaphor), d.antecedent and text_of(d.antecedent)) for d in result.decisions]


@pytest.mark.needs("wordnet")
def test_each_linker_takes_its_own_part_of_the_puzzle():
    assert {m.name: pairs(m.load()().predict(PUZZLE)) for m in catalogue.methods("linker")} == {
        "bridging": [("The hull", "the ferry")],
        "other-anaphora": [("other boats", "the ferry")],
        "split-antecedents": [("them", "Marta"), ("them", "Tom")],
        "discourse-deixis": [("That", "The hull was rotten, and other boats were cheaper")],
    }


@pytest.mark.needs("wordnet")
def test_wordnet_relations_have_a_direction():
    assert "WordNet: has it as a part" in wordnet_relations("hull", "ferry")
    assert "WordNet: has it as a part" not in wordnet_relations("ferry", "hull")
    assert "WordNet: a kind of it" in wordnet_relations("boat", "ferry")
    assert list(wordnet_relations("hull", "cheque")) == []


def test_patterns():
    assert collected_patterns([example("beyond-rust")]) == ["rust and other risk"]
    assert collected_patterns([example("reference-captains")]) == ["captain of ferry"]


def test_other_anaphora_learns_from_unlabelled_text():
    linker, risks = OtherAnaphora(wordnet=False), example("beyond-other-risks")
    assert pairs(linker.predict(risks)) == [("other risks", "Tom")]
    assert pairs(linker.fit([example("beyond-rust")]).predict(risks)) == [("other risks", "rust")]


def test_other_in_a_list_is_no_anaphor():
    text = example("beyond-rust")
    at = text.words.index("other")
    listed = text.with_chains([[Mention(at - 2, at - 1)], [Mention(at, at + 2)]])
    assert OtherAnaphora(wordnet=False).predict(listed).decisions == ()


def test_with_no_weights_the_nearest_entity_wins_by_its_latest_mention():
    result = Bridging(weights={}, wordnet=False).predict(HULL, [mention(HULL, "The hull")])
    candidates = [HULL.text_of(c.mention) for c in result.decisions[0].candidates]
    assert candidates == ["a cheque", "She", "a farmer", "an old ferry"]
    assert result.document.links == linked(HULL, "bridging", "The hull", "a cheque").links


def test_an_anaphor_with_nothing_before_it_gets_no_link():
    result = SplitAntecedents().predict(CREW, [mention(CREW, "Marta")])
    assert pairs(result) == [("Marta", None)] and result.document.links == ()


@pytest.mark.parametrize("linker", LINKERS, ids=repr)
def test_the_viewer_replays_every_decision(linker):
    result = clone(linker).predict(PUZZLE, [mention(PUZZLE, "them")])
    assert result.decisions
    for index, decision in enumerate(result.decisions):
        best = max(candidate.score for candidate in decision.candidates)
        assert {c.mention: c.score for c in decision.candidates}[decision.antecedent] == best
        assert "✓ chosen" in show_decision(result, index).text


@pytest.mark.needs("gum")
@pytest.mark.parametrize("linker", LINKERS, ids=repr)
def test_links_and_labels_are_never_read(linker):
    decisions = 0
    for key in coreflib.load("gum", "dev", sample=4):
        bare = key.with_chains([[m.bare() for m in chain] for chain in key.chains])
        result = linker.predict(key)
        assert result.decisions == linker.predict(bare).decisions
        assert not any(m.labels for m in result.document.mentions)
        decisions += len(result.decisions)
    assert decisions


def test_deixis_reads_no_mentions_either():
    key = example("beyond-insurance")
    assert pairs(DiscourseDeixis().predict(key)) == pairs(DiscourseDeixis().predict(key.text))
    assert DiscourseDeixis().predict(key).chains not in ((), key.chains)


@pytest.mark.parametrize("anchor", ["a farmer", "an old ferry", "a cheque"])
def test_training_learns_whatever_the_links_say(anchor):
    linker = Bridging(wordnet=False).fit([linked(HULL, "bridging", "The hull", anchor)] * 20)
    assert pairs(linker.predict(HULL)) == [("The hull", anchor)]


def test_training_on_split_antecedents_and_deixis():
    key = linked(CREW, "split antecedent", "They", "the shop", "lunch")
    result = SplitAntecedents().fit([key] * 20).predict(CREW)
    assert set(result.document.links) == set(key.links)
    key = example("beyond-insurance")
    [(_, clause)] = pairs(DiscourseDeixis().fit([key] * 20).predict(key))
    assert clause.startswith("to sell")


@pytest.mark.needs("gum")
def test_the_shipped_weights_are_what_training_gives():
    trained = DiscourseDeixis().fit(coreflib.load("gum", "train")).weights_
    expected = DiscourseDeixis().learned()["weights"]
    assert max(abs(trained.get(n, 0) - expected.get(n, 0)) for n in {*trained, *expected}) < 0.1


def test_measuring_by_hand():
    right, wrong = (linked(HULL, "bridging", "The hull", a) for a in ("a cheque", "a farmer"))
    nearest = Bridging(weights={}, wordnet=False)
    given = measure(nearest, [right, wrong], anaphors_given=True)
    entity = given.f1["entity"]
    assert (given.cases, entity.value, entity.low, entity.high) == (2, 0.5, 0, 1)
    found = measure(nearest, [right, wrong])  # every entity but the first gets an anchor
    assert (found.answered, found.f1["entity"].value) == (8, pytest.approx(2 * 1 / (2 + 8)))


def test_a_resample_without_cases_is_left_out():
    keys = [linked(HULL, "bridging", "The hull", "a cheque"), HULL]
    nearest = Bridging(weights={}, wordnet=False)
    assert measure(nearest, keys, anaphors_given=True).f1["entity"].low == 1


def test_measuring_sets_and_clauses_by_hand():
    keys = [linked(CREW, "split antecedent", "They", "Marta", other) for other in ("Tom", "lunch")]
    f1 = measure(SplitAntecedents(), keys).f1
    assert [f1[name].value for name in ("recognition", "exact", "sets")] == [1, 0.5, 0.75]
    f1 = measure(DiscourseDeixis(), [example("beyond-pier"), example("beyond-insurance")]).f1
    assert [f1[name].value for name in ("recognition", "span", "head")] == [1, 0.5, 0.5]
    assert f1["conll"].value == pytest.approx((1 / 2 + 5 / 8 + 3 / 4) / 3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Bridging().predict(HULL.without_annotation()), "needs identity chains"),
        (lambda: SplitAntecedents().fit([CREW]), "labelled with split antecedent"),
        (lambda: measure(SplitAntecedents(), [CREW, CREW]), "labelled with split antecedent"),
        (lambda: measure(DiscourseDeixis(), [example("beyond-pier")]), "at least two"),
        (lambda: DiscourseDeixis().predict(CREW, [Mention(90, 91)]), "must cover"),
        (lambda: Bridging().predict(HULL, ["The hull"]), "list of mentions"),
        (lambda: Bridging().predict(HULL, Mention(0, 1)), "list of mentions"),
        (lambda: DiscourseDeixis(weights=["place 1"]).predict(CREW), "each feature a number"),
        (lambda: DiscourseDeixis(weights={"place 1": "1"}).predict(CREW), "each feature a number"),
        (lambda: Bridging().fit(["The hull was rotten."]), "labelled documents, not text"),
        (lambda: measure(SplitAntecedents(), "gum"), "not text or a name"),
        (lambda: measure(DiscourseDeixis(), example("beyond-pier")), "at least two"),
        (lambda: measure(SplitAntecedents, [CREW, CREW]), "Expected a linker"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(CoreflibError, match=message):
        call()


def test_the_advice_for_a_text_without_chains_works():
    with pytest.raises(CoreflibError) as refusal:
        Bridging(wordnet=False).predict("A ferry sank. The deck broke.")
    marked = coreflib.labelled(str(refusal.value).split('"')[1])
    [decision] = Bridging(weights={}, wordnet=False).predict(marked, marked.mentions[1:]).decisions
    assert marked.text_of(decision.antecedent) == "A ferry"


def test_other_anaphora_reads_raw_text():
    text = "The survey lists rust and other risks."
    assert OtherAnaphora().fit([text]).patterns_ == ["rust and other risk"]
    assert OtherAnaphora().fit(text).patterns_ == ["rust and other risk"]


def test_a_misspelt_feature_gets_a_warning_with_the_nearest_name():
    linker = DiscourseDeixis(weights={"root in an earlier sentense": 1})
    with pytest.warns(CoreflibWarning, match="sentense.*mean 'root in an earlier sentence'"):
        result = linker.predict(PUZZLE)
    assert result == DiscourseDeixis(weights={}).predict(PUZZLE)


@pytest.mark.filterwarnings("error::coreflib.errors.CoreflibWarning")
def test_a_rare_word_or_a_feature_of_ones_own_is_no_misspelling():
    class Mine(DiscourseDeixis):
        kind = "mine"

        def candidate_features(self, text, anaphor, candidate, chosen):
            yield f"about {text.lemma(candidate.end - 1)}"

    assert DiscourseDeixis(weights={"verb “caulk”": 1}).predict(PUZZLE).decisions
    decisions = Mine(weights={"about ferry": 1}).predict("Tom sold the ferry. That hurt.").decisions
    assert [candidate.score for candidate in decisions[0].candidates] == [1]


def test_a_result_prints_its_links():
    marked = coreflib.labelled("[A <b> ferry]1 sank. [The deck]2 broke.")
    result = Bridging(weights={}, wordnet=False).predict(marked, marked.mentions[1:])
    assert repr(result) == "A <b> ferry\nThe deck\nThe deck → A <b> ferry (bridging)"
    assert "bridging" in result._repr_html_() and "<b> ferry" not in result._repr_html_()


@pytest.mark.needs("gum")
def test_a_linker_is_not_measured_on_what_it_learned_from():
    documents = coreflib.load("gum", "dev", sample=8)
    with pytest.raises(CoreflibError, match="both trained on and scored"):
        measure(SplitAntecedents().fit(documents), documents)
