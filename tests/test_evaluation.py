import pytest

import coreflib
from coreflib import CoreflibError, Document, Mention
from coreflib.corpora import example
from coreflib.decisions import Decision, Resolution
from coreflib.experiments.pronouns import judge_pronouns
from coreflib.features import SOON_FEATURES
from coreflib.models import soon


def test_pronoun_accuracy_on_the_ferry_story_counted_by_hand():
    results = coreflib.evaluate("recency", [example("ferry")]).pronouns
    assert [result.word for result in results if result.is_right] == [
        "her", "it", "his", "it", "herself"
    ]  # fmt: skip
    assert [result.word for result in results if not result.is_right] == ["she", "he", "him"]


@pytest.mark.parametrize(
    ("answer", "is_right"),
    [(Mention(3, 6), True), (Mention(5, 6), True), (Mention(4, 5), False), (None, False)],
)
def test_an_answer_is_judged_by_its_head(answer, is_right):
    ferry = example("ferry")
    it = ferry.chains[1][1]
    results = judge_pronouns(ferry, Resolution(ferry, (Decision(it, answer),)))
    assert [result.is_right for result in results if result.pronoun == it] == [is_right]


def test_a_pronoun_with_no_earlier_mention_does_not_count():
    assert coreflib.evaluate("hobbs", [example("cabin")]).pronouns == []


def test_evaluating_trains_a_copy():
    model = soon(features=SOON_FEATURES[:4])
    evaluation = coreflib.evaluate(model, "classroom", mentions="gold")
    assert evaluation.settings["mentions"] == "gold" and evaluation.conll > 0.3
    assert model.mentions == "parser" and not hasattr(model, "learner_")


def test_a_model_is_never_trained_on_what_it_is_scored_on():
    with pytest.raises(CoreflibError, match="no train split"):
        coreflib.evaluate("soon", [example("ferry")])


def test_a_corpus_without_syntax_gets_spacys_and_says_so():
    bare = Document.from_words([["Anna", "said", "she", "won"]])
    corpus = [bare.with_chains([[Mention(0, 1), Mention(2, 3)]])]
    evaluation = coreflib.evaluate("hobbs", corpus)
    assert evaluation.settings["syntax"] == "spacy" and evaluation.conll == 1
    with pytest.raises(CoreflibError, match="no dependency parses"):
        coreflib.evaluate("hobbs", corpus, syntax="corpus")


def test_hobbs_match_links_names_descriptions_and_speakers():
    key = coreflib.labelled(
        "@Al: [I]1 met [Anna Quill]2 at [a bank]3.\n\n@Bo: [I]4 know [the bank]3. [My]4 son works "
        "for [Ms. Quill]2.\n\n@Al: That surprises [me]1."
    )
    assert coreflib.resolve(key, "hobbs-match").chains == key.chains
