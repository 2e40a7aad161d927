"""Weighted abduction: the paper's examples, hand calculations, bad input, and the picture."""

import re
from xml.etree import ElementTree

import pytest

from coreflib import CoreflibError, catalogue
from coreflib.display import draw_proof
from coreflib.errors import CoreflibWarning
from coreflib.rules.abduction import interpret

TWO_AXIOMS = ["p1^.6 & p2^.6 -> q1", "p2^.6 & p3^.6 -> q2"]


def test_the_papers_factoring_example_costs_18_and_not_20():
    assert interpret("q1$10 & q2$10").best.cost == 20
    best = interpret("q1$10 & q2$10", TWO_AXIOMS).best
    assert best.cost == 18 and best.assumptions == {"p1": 6, "p2": 6, "p3": 6}


@pytest.mark.parametrize(
    ("axioms", "assumptions"),
    [
        ("p1^.4 & p2^.4 -> q", {"p1": 4, "p2": 4}),  # the most specific
        ("p1^.6 & p2^.6 -> q", {"q": 10}),  # the least specific
        ("p1^.6 & p2^.6 -> q\np1", {"p2": 6}),  # evidence for a part
        ("p1^.5 & p2^.5 -> q", {"q": 10}),  # of equals, the shorter proof
    ],
)
def test_weights_decide_how_specific_to_be_as_in_the_paper(axioms, assumptions):
    assert interpret("q$10", axioms).best.assumptions == assumptions


def test_the_papers_lube_oil_is_given_and_its_adequacy_is_new():
    result = interpret("lube-oil(o)$5 & adequate(o)$3", "lube-oil(O)")
    assert result.referent("o") == "O" and result.best.assumptions == {"adequate(O)": 3}


def test_the_papers_car_says_more_for_a_convertible_than_a_missing_top():
    axioms = ["car(x)^.8 & no-top(x)^.4 -> convertible(x)", "car(A)", "no-top(B)"]
    readings = interpret("convertible(c)$10", axioms).readings("c")
    assert [(name, proof.cost) for name, proof in readings.items()] == [
        ("A", 4),
        ("B", 8),
        (None, 10),
    ]


def test_the_papers_plain_is_what_erodes_and_what_has_a_level():
    # Section 4.2 gives no numbers. Ours make each axiom dearer than its conclusion.
    axioms = """
        decrease(p, l, s)^.5 & vertical(s)^.5 & etc3(p, l, s)^.1 -> reduce'(e, p, l)
        landform(p)^.5 & flat(p)^.5 & etc4(p)^.1 -> plain(p)
        at'(e, y, l)^.1 & on(l, s)^.1 & vertical(s)^.4 & flat(y)^.4 & etc5(e)^.1 -> level'(e, l, y)
        decrease(x, l, s)^.4 & landform(x)^.3 & altitude(s)^.3 & etc6(x, l, s)^.1 -> erode'(e, x)
        vertical(s)^.9 & etc7(s)^.2 -> altitude(s)
    """
    form = "reduce'(e1,p,l)$10 & plain(p)$10 & erode'(e1,x)$10 & present(e2)$10 & level'(e2,l,y)$10"
    result = interpret(form, axioms)
    assert result.referent("x") == result.referent("y") == "p"
    # decrease, vertical, landform, flat; at', on, four etc; etc7; present
    assert result.best.cost == pytest.approx(4 + 2.7 + 3 + 4 + 6 * 1 + 0.6 + 10)


def test_costs_multiply_down_a_chain():
    best = interpret("r(A)$10", ["q(x)^.5 -> r(x)", "p(x)^.4 -> q(x)", "s^9 -> t"]).best
    assert best.assumptions == {"p(A)": 2}
    assert best.axioms == {"q(x)^.5 -> r(x)", "p(x)^.4 -> q(x)"}


@pytest.mark.parametrize("form", ["p(x)$3 & p(y)$7", "p(x)$7 & p(y)$3"])
def test_factoring_pays_the_smaller_cost_in_either_order(form):
    result = interpret(form)
    assert result.best.cost == 3 and (result.referent("x"), result.referent("y")) == ("y", "x")


@pytest.mark.parametrize(
    ("form", "axioms", "cost"),
    [
        ("p(A)$3 & p(B)$7", "", 10),
        ("p(x)$3 & p(y)$7 & x != y", "", 10),
        ("p(x)$3 & p(y)$7 & p(z)$5 & x != y", "", 8),  # y joins z
        ("p(x)$3 & p(y)$7 & x != y", "p(A)", 3),
        ("p(x, y)$9 & q(x, y)$4", "x != y -> p(x, y)\nq(z, z)", 4),  # broken only later
        ("p(A)$1 & p(B)$1", "q(x, y)^1 -> p(x)\nq(A, C)\nq(B, D)", 0),  # y is fresh each time
    ],
)
def test_what_must_stay_apart_does(form, axioms, cost):
    assert interpret(form, axioms).best.cost == cost


def test_a_tie_gives_no_referent_even_when_floats_differ():
    result = interpret("p(x)$1", ["a^.1 & b^.2 -> p(A)", "c^.3 -> p(B)"])
    assert result.referent("x") is None and "costs the same" in repr(result)


def test_there_is_a_reading_for_each_partition():
    assert len(interpret(" & ".join(f"p(x{n})$1" for n in range(5))).proofs) == 52


def test_a_circle_of_axioms_proves_nothing_and_meets_the_depth_bound():
    with pytest.warns(CoreflibWarning, match="raise max_depth=5"):
        result = interpret("p$10", ["q^1 -> p", "p^1 -> q"])
    assert result.best.cost == 10 and "cheaper proof may exist" in draw_proof(result).html


@pytest.mark.filterwarnings("ignore::coreflib.errors.CoreflibWarning")
def test_a_bound_is_reported_only_if_it_cut_something_off():
    chain = ["q^2 -> p", "r^2 -> q", "r"]
    cut, whole = interpret("p$1", chain, max_depth=1), interpret("p$1", chain, max_depth=2)
    assert (cut.best.cost, cut.bounds_reached) == (1, ("max_depth=1",))
    assert (whole.best.cost, whole.bounds_reached) == (0, ())
    assert interpret("p$1", chain, max_steps=whole.steps).bounds_reached == ()
    assert interpret("p$1", chain, max_steps=whole.steps - 1).bounds_reached
    assert interpret("p$1", chain, max_steps=0).best.assumptions == {"p": 1}


def test_spacing_comments_and_line_ends_do_not_matter():
    axioms = "# roofs\r\n\r\n\tcar ( x ) ^ 0.5&né(x)^.25->open(x)  # why\r\ncar(Škoda)\r\n"
    assert interpret("open( c ) $ 8\n", axioms).best.assumptions == {"né(Škoda)": 2}


@pytest.mark.parametrize(
    ("form", "axioms", "message"),
    [
        ("", "", "a literal is missing"),
        ("p(x)", "", "must end in one cost"),
        ("p(x)^1", "", "as in 'p(x)$1.5'"),
        ("p(x)$-1", "", "of 0 or more"),
        ("p(x)$1 q(x)$1", "", "Put '&' between"),
        ("p(f(x))$1", "", "'p(f(x))' is not a literal"),
        ("p(x)$1 & x != x", "", "can never hold"),
        ("p(x)$1 & x != y", "", "'y' is in no literal"),
        ("p$1", "q -> p", "In the axiom 'q -> p': 'q' must end in one weight"),
        ("p$1", "q^nan -> p", "one weight"),
        ("p$1", "q^1 -> p & r", "concludes one literal"),
        ("p$1", "q^1 -> r -> p", "concludes one literal"),
        ("p$1", "q^1 => p", "-> r(x)"),
        ("p$1", "-> p", "a literal is missing"),
        ("p(x)$1", "p(A, B)", "Give p(x) and p(A, B) the same number"),
        (["p$1"], "", "as a string"),
        ("p$1", None, "as a string"),
    ],
)
def test_bad_notation_is_explained(form, axioms, message):
    with pytest.raises(CoreflibError, match=re.escape(message)):
        interpret(form, axioms)


def test_bad_arguments_are_explained():
    with pytest.raises(CoreflibError, match="whole numbers"):
        interpret("p$1", max_depth=-1)
    with pytest.raises(CoreflibError, match="Unknown variable 'It'"):
        interpret("p(it)$1").referent("It")
    with pytest.raises(CoreflibError, match="what `interpret` returned"):
        draw_proof("p$1")


def test_the_picture_shows_what_became_of_each_goal():
    view = draw_proof(interpret("q(A)$10 & p(it)$9", ["p(x)^.6 & r'^.6 -> q(x)", "r'"]))
    assert view.text.splitlines() == [
        "Cost 6: it = A; assuming p(A)",
        "q(A): 10, explained by p(x)^.6 & r'^.6 -> q(x)",
        "  p(A): 6, assumed, for 6",
        "  r': 6, known from r'",
        "p(it): 9, merged, so free",
    ]
    picture = ElementTree.fromstring(view.html[view.html.index("<svg") :])
    assert "explained by p(x)^.6 & r'^.6 -> q(x)" in picture.itertext()
    assert view.html.count("stroke-dasharray") == 1


def test_it_is_in_the_catalogue():
    assert catalogue.look_up("prover", "weighted-abduction") is interpret
