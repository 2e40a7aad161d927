import itertools

import numpy as np
import pytest

from coreflib import CoreflibError
from coreflib.corpora import example
from coreflib.course import check, checking, hint, quiz
from coreflib.course.exercises import Case, Function, Mistake, Value
from coreflib.course.trial import try_out
from coreflib.features import Pairs, feature


def objection(function):
    verdict = check("00.antecedents", function)
    assert not verdict
    return verdict.text


def test_the_smallest_failing_case_is_shown():
    text = objection(lambda chains: {m: c[0] for c in chains for m in c[1:]})
    assert "[[0, 2, 5]]" in text and "{2: 0, 5: 2}" in text and "{2: 0, 5: 0}" in text


def test_an_endless_loop_is_stopped_even_if_it_catches_exceptions():
    def stubborn(chains):
        while True:
            try:
                print("still here")
            except Exception:
                continue

    assert "never finishes" in objection(stubborn)


def test_endless_generators_and_recursion_are_stopped():
    def recurse(chains):
        return recurse(chains)

    assert "never finishes" in objection(lambda chains: itertools.count())
    assert "calling itself" in objection(recurse)


def test_printing_instead_of_returning(capsys):
    assert "Use `return`" in objection(lambda chains: print({2: 0}))
    assert capsys.readouterr().out == ""


def test_a_changed_input_fails_and_spoils_no_later_check():
    def sorts_in_place(chains):
        for chain in chains:
            chain.sort()
        return {b: a for chain in chains for a, b in itertools.pairwise(chain)}

    assert "changes its input" in objection(sorts_in_place)
    assert "changes its input" in objection(sorts_in_place)


def test_a_changed_tree_is_noticed():
    def prunes(top):
        return [top.pop()]

    assert "changes its input" in check("03.breadth-first", prunes).text


def test_an_error_names_the_students_line():
    def divides(chains):
        return 1 / 0

    assert "ZeroDivisionError" in objection(divides) and "return 1 / 0" in objection(divides)


def test_answers_stay_text():
    assert "<script>" not in check("03.predict", "<script>alert(1)</script>").html


def test_a_prediction_forgives_capitals_and_spaces():
    assert check("03.predict", " The  Mayor")


def test_hints_come_one_at_a_time():
    checking._hints_given.clear()
    assert [hint("00.label").text.count("Hint") for _ in range(4)] == [1, 2, 3, 3]


def test_a_quiz_hides_its_answers_until_asked():
    assert quiz("03").html.count("<details") == 9 and "Yes" not in quiz("03").text


def test_a_misspelt_exercise_gets_a_suggestion():
    with pytest.raises(CoreflibError, match=r"Did you mean '03\.search'"):
        check("03.serch", None)


def test_a_value_may_come_in_any_reasonable_shape():
    names = Value(expected=lambda: {"rough-shift", "retain"}, form="a set")
    for answer in ({"rough shift": 1, "Retain": 2}.keys(), iter(["retain", "rough_shift"])):
        assert names.objections(answer) == []
    assert names.objections({"retain": 1}.keys())
    assert "quotation marks" in Value(expected=lambda: 4, form="a number").objections("4")[1]


def test_an_error_in_a_feature_names_the_students_line():
    @feature("string")
    def broken(pairs):
        return 1 / 0

    assert try_out(broken, (Pairs.of(example("ferry"), [], []),)).failure.endswith("`return 1 / 0`")


def test_a_mistake_is_not_named_for_one_chance_likeness():
    doubling = Function(
        reference=lambda n: 2 * n,
        cases=lambda: [Case(f"{n}.", (n,)) for n in (3, 4, 5)],
        mistakes=[Mistake(lambda n: n * n, "That is the square.")],
        form="a number",
    )
    assert doubling.objections(lambda n: n**2)[-1] == "That is the square."
    assert doubling.objections(lambda n: np.int64(3) * n)[-1] == "Yours:    9"
