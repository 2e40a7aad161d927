"""Lesson 05's measurements."""

from collections import Counter
from typing import Any

from coreflib.corpora import load
from coreflib.experiments import evaluate
from coreflib.rules.salience import Ge, LappinLeass, pleonastic_pattern, salience
from coreflib.rules.salience.lappin_leass import History, Weights

_DEV = {"corpus": "ontogum", "split": "dev"}


def without_halving(history: History, weights: Weights) -> float:
    """Salience that never fades."""
    return sum(salience([(0, f) for age, f in history if age == a], weights) for a in dict(history))


def latest_mention_only(history: History, weights: Weights) -> float:
    """Salience that does not add up over an entity's mentions."""
    return salience(history[:1], weights)


def _lappin_leass_ablation() -> dict[str, Any]:
    documents = load("ontogum", "dev")
    published = [name for name, weight in LappinLeass().all_weights().items() if weight]
    variants = {name: LappinLeass(weights={name: 0}) for name in published} | {
        "halving": LappinLeass(salience=without_halving),
        "pooling": LappinLeass(salience=latest_mention_only),
    }
    without = {name: evaluate(each, documents).pronoun_accuracy for name, each in variants.items()}
    return {"without": without, "settings": {"model": "lappin-leass", **_DEV}}


def _aspect() -> dict[str, Any]:
    documents = load("ontogum", "dev")
    accuracy = {
        str(w): evaluate(LappinLeass(weights={"backgrounded": w}), documents).pronoun_accuracy
        for w in (0, -20, -40, -80)
    }
    return {"accuracy": accuracy, "settings": {"model": "lappin-leass", **_DEV}}


def _ge_factor_by_factor() -> dict[str, Any]:
    """The accuracy as each factor joins those before it."""
    model, documents = Ge().fit(load("ontogum", "train")), load("ontogum", "dev")
    factors, accuracy = model.factors, {}
    for count, name in enumerate(factors, 1):
        model.set_params(factors=factors[:count])
        accuracy[name] = evaluate(model, documents).pronoun_accuracy
    return {"up_to": accuracy, "settings": {"model": "ge", **_DEV}}


def _pleonastic_patterns() -> dict[str, Any]:
    """The patterns against the treebank's own label. Nothing was learned from these documents."""
    counts = Counter(
        (token.relation == "expl", bool(pleonastic_pattern(document, position)))
        for document in load("ontogum", "train")
        for position, token in enumerate(document.tokens)
        if token.word.lower() == "it"
    )
    return {
        "found": counts[True, True],
        "missed": counts[True, False],
        "false_alarms": counts[False, True],
        "left_alone": counts[False, False],
        "settings": {"corpus": "ontogum", "split": "train"},
    }


RUNS = {
    "lappin-leass": lambda: evaluate("lappin-leass", "ontogum", "dev"),
    "lappin-leass-test": lambda: evaluate("lappin-leass", "ontogum", "test"),
    "lappin-leass-spacy": lambda: evaluate("lappin-leass", "ontogum", "dev", syntax="spacy"),
    "lappin-leass-ablation": _lappin_leass_ablation,
    "lappin-leass-aspect": _aspect,
    "lappin-leass-pleonastic": _pleonastic_patterns,
    "mitkov": lambda: evaluate("mitkov", "ontogum", "dev"),
    "mitkov-test": lambda: evaluate("mitkov", "ontogum", "test"),
    "ge": lambda: evaluate("ge", "ontogum", "dev"),
    "ge-test": lambda: evaluate("ge", "ontogum", "test"),
    "ge-factors": _ge_factor_by_factor,
    "mitkov-integrated": lambda: evaluate("mitkov-integrated", "ontogum", "dev"),
    "mitkov-uncertainty": lambda: evaluate("mitkov-uncertainty", "ontogum", "dev"),
    "mitkov-combined": lambda: evaluate("mitkov-combined", "ontogum", "dev"),
}

SCOREBOARD = ("lappin-leass",)
