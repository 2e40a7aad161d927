"""Hungarian zeros: finding, resolving, showing and scoring them."""

from dataclasses import replace

import pytest

import coreflib
from coreflib.corpora import example
from coreflib.course.content.studies.languages import _zero_scores
from coreflib.display import highlight, show_decision
from coreflib.experiments.evaluation import Exam, answer
from coreflib.models import get_model, load_model, save_model
from coreflib.profiles import HUNGARIAN, detect_zeros
from coreflib.rules import ZeroResolver

BOOK, CALL = example("hungarian-book"), example("hungarian-call")


def test_a_zero_takes_its_number_from_its_verb_or_from_the_possessive_ending():
    zeros = [p for p in ZeroResolver().phrases(BOOK) if p.mention.zeros]
    assert [(BOOK.words[p.head], p.role, p.agreement.number.name) for p in zeros] == [
        ("Elolvasta", "subject", "SINGULAR"),
        ("Elolvasta", "object", "EITHER"),
        ("barátai", "possessor", "SINGULAR"),  # several friends of one person
        ("kölcsönkérték", "object", "EITHER"),
        ("Örült", "subject", "SINGULAR"),
    ]


@pytest.mark.parametrize("key", [BOOK, CALL], ids=lambda key: key.name)
def test_detection_finds_the_zeros_of_the_examples_without_seeing_them(key):
    assert detect_zeros(replace(key.without_annotation(), zeros=())).zeros == key.zeros


def test_the_rule_explains_what_it_passed_over():
    result = coreflib.resolve(BOOK, "hungarian-zeros")
    assert result.chains == BOOK.chains
    last = show_decision(result, -1).text
    assert "✗ number" in last and "“Örült” takes the nearest subject that fits" in last
    assert "✗ it is the thing possessed" in show_decision(result, 5).text


def test_two_zeros_in_one_place_are_shown_in_their_order():
    after_the_verb = highlight(BOOK).html.partition("Elolvasta")[2]
    assert after_the_verb.index("<b>1</b>") < after_the_verb.index("<b>2</b>")


def test_scores_by_hand():
    # Without roles, every zero of BOOK leads to the book, and the zero of CALL to Anna.
    exam, model = Exam([BOOK, CALL], None, None, "drop", "exact"), ZeroResolver(roles=False)
    answers = answer(model, [], exam.keys)
    result = exam.mark("", model, answers)
    assert [case.is_right for case in result.pronouns] == [False, True, False, False, False, True]
    scores = _zero_scores(result, answers)
    assert (scores["recall"]["count"], scores["recall"]["value"]) == (6, pytest.approx(2 / 6))
    # The second object reaches the book, but by way of a possessor that is not in its chain.
    assert scores["grounded"]["value"] == pytest.approx(3 / 6)


@pytest.mark.parametrize("name", ["hungarian-zeros", "hungarian-ranker"])
def test_models_are_saved_and_never_see_the_chains(name, tmp_path):
    model = get_model(name).fit([BOOK, CALL])
    save_model(model, tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json")
    assert loaded.profile is HUNGARIAN
    assert loaded.predict(BOOK.with_chains([BOOK.mentions])) == model.predict(BOOK)


@pytest.mark.needs("korkor")
def test_the_command_scores_korkor(cli):
    status, output, errors = cli("evaluate", "hungarian-zeros", "--corpus", "korkor")
    assert status == 0 and "% of 98" in output and "leads nowhere" not in errors
    status, _, errors = cli("evaluate", "sieve", "--corpus", "korkor")
    assert status == 2 and "hungarian-zeros" in errors
