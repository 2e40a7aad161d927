from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import coreflib
from coreflib import CoreflibError, Document, Mention, labelled
from coreflib.corpora import example
from coreflib.decisions import Decision
from coreflib.display import side_by_side
from coreflib.experiments import analyse_errors, breakdown
from coreflib.experiments.error_analysis import KINDS, Diagnosis
from coreflib.resolver import Resolver

KEY = "[The old pilot]1 met [Ada]2 at a dock. [He]1 thanked [her]2 for it, and [he]1 left."
ONE_ERROR = {
    "span error": KEY.replace("[The old pilot]", "The old [pilot]"),
    "conflated entities": KEY.replace("]2", "]1"),
    "extra mention": KEY.replace("a dock", "[a dock]1"),
    "extra entity": KEY.replace("a dock", "[a dock]3").replace(" it", " [it]3"),
    "missing mention": KEY.replace("[he]1", "he"),
    "missing entity": KEY.replace("[Ada]2", "Ada").replace("[her]2", "her"),
}


@pytest.mark.parametrize("kind", ONE_ERROR)
def test_one_error_is_named_and_costs_the_whole_loss(kind):
    key, response = labelled(KEY), labelled(ONE_ERROR[kind])
    analysis = analyse_errors(key, response)
    assert [error.kind for error in analysis.errors] == [kind]
    loss = 1 - coreflib.score(key, response).conll
    gains = {name: price.gain for name, price in analysis.prices.items()}
    assert loss > 0 and gains == pytest.approx(dict.fromkeys(KINDS, 0) | {kind: loss})


def test_a_divided_entity_priced_by_hand():
    key = labelled("[Ada]1 said [she]1 won. [She]1 hugged [herself]1.")
    response = labelled("[Ada]1 said [she]1 won. [She]2 hugged [herself]2.")
    # MUC has recall 2/3 and B³ 1/2. CEAF-e aligns 2/3, of one chain and of two.
    loss = 1 - (4 / 5 + 2 / 3 + 4 / 9) / 3
    price = analyse_errors(key, response).prices["divided entity"]
    assert price == pytest.approx((1, loss, 1))


def test_a_mention_in_the_wrong_chain_is_both_conflated_and_divided():
    errors = analyse_errors(labelled(KEY), labelled(KEY.replace("[he]1", "[he]2"))).errors
    assert list(map(repr, errors)) == [
        "conflated entities: [he] with [Ada = her]",
        "divided entity: [he] apart from [The old pilot = He]",
    ]


def test_singletons_are_errors_only_if_they_are_kept():
    key, response = labelled(KEY.replace("a dock", "[a dock]3")), labelled(KEY)
    assert analyse_errors(key, response).errors == ()
    assert repr(analyse_errors(key, response, singletons="keep").errors) == (
        "(missing entity: [a dock],)"
    )


FERRY = example("ferry")
SPANS = [Mention(start, start + size) for start in range(6) for size in (1, 2, 3)]


@st.composite
def documents(draw):
    labels = draw(st.dictionaries(st.sampled_from(SPANS), st.integers(0, 3)))
    return FERRY.with_chains([m for m in labels if labels[m] == n] for n in range(4))


@given(documents(), documents())
def test_repairing_everything_gives_the_key(key, response):
    diagnosis = Diagnosis(key, response)
    assert diagnosis.repaired(KINDS).chains == key.chains
    assert (not list(diagnosis.errors())) == (key.chains == response.chains)
    for kind in KINDS:
        left = Counter(error.kind for error in Diagnosis(key, diagnosis.repaired([kind])).errors())
        assert not left[kind]


def test_the_analysis_runs_from_the_evaluations_score_to_a_perfect_one(results):
    for evaluation in results.values():
        analysis = evaluation.errors()
        assert analysis.conll == evaluation.conll
        assert analysis.prices["missing entity"].cumulative == pytest.approx(1)


@pytest.mark.needs("ontogum")
@pytest.mark.filterwarnings("ignore:.*repeated mentions")
def test_a_key_with_a_repeated_mention_is_repaired_to_itself(ontogum_dev):
    keys = [key for key in ontogum_dev if len(key.mentions) < sum(map(len, key.chains))]
    repaired = coreflib.evaluate("sieve", keys).errors().prices["missing entity"].cumulative
    assert repaired == pytest.approx(coreflib.score(keys, keys).conll)


def test_errors_need_documents():
    with pytest.raises(CoreflibError, match="documents"):
        analyse_errors([{"a", "b"}], [{"a"}])


def test_breakdowns_counted_by_hand():
    key = labelled("[Ada]1 met [Bo]2. [She]1 thanked [him]2. It rained. [Bo]2 said [he]2 won.")
    ada, bo, she, him, bo_again, _ = key.mentions

    class Fixed(Resolver):
        def decide(self, document, phrases, explain):
            return [Decision(she, ada), Decision(him, she), Decision(bo_again, bo)]

    evaluation = coreflib.evaluate(Fixed(), [key])
    assert breakdown(evaluation, "mention type") == {
        "pronoun": pytest.approx((3, 1 / 3, 1 / 2, 2 / 5)),
        "name": (1, 1, 1, 1),
    }
    assert breakdown(evaluation, "distance") == {
        "0": (1, 0, 0, 0),
        "1": pytest.approx((2, 1 / 2, 1, 2 / 3)),
        "2": (1, 1, 0, 0),  # the key's link of the second Bo spans two sentences, and ours three
        "3–5": (0, 0, 1, 0),
    }


def test_a_genre_scores_as_its_documents_alone():
    whole = coreflib.evaluate("recency", "classroom")
    news = coreflib.evaluate("recency", [key for key in whole.corpus if key.genre == "news"])
    group = breakdown(whole, "genre")["news"]
    assert (group.size, group.f1) == pytest.approx((2, news.conll))


def test_side_by_side_marks_the_sentences_that_differ():
    key = labelled("[Ada]1 met [Bo]2. [She]1 left. [[His]2 dog]3 bit [itself]3.")
    response = labelled("Ada met [Bo]1. She left. [[His]1 dog]2 bit [itself]2.")
    assert side_by_side(key, response, slice(1, None)).text.splitlines() == [
        "  Key:      [She]1 left.",
        "≠ Response: She left.",
        "  Key:      [[His]2 dog]3 bit [itself]3.",
        "  Response: [[His]2 dog]3 bit [itself]3.",
    ]
    markup = Document.from_words([["<i>"]])
    assert "<i>" not in side_by_side(markup, markup).html
    with pytest.raises(CoreflibError, match="same words"):
        side_by_side(key, markup)
