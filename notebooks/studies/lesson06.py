"""Lesson 06's measurements."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from coreflib.corpora import load
from coreflib.decisions import Decision
from coreflib.document import Document
from coreflib.experiments import evaluate
from coreflib.experiments.pronouns import judge_pronouns
from coreflib.metrics import score
from coreflib.rules.precision import STANFORD_PASSES, CogNIAC, Sieve, VieiraPoesio

_DEV = {"corpus": "ontogum", "split": "dev"}


def _tally(marks: Iterable[tuple[str, bool]]) -> dict[str, dict[str, float]]:
    """For each label, how many answers bear it and what share of them is right."""
    groups = defaultdict(list)
    for label, is_right in marks:
        groups[label].append(is_right)
    return {
        label: {"answers": len(group), "precision": sum(group) / len(group)}
        for label, group in sorted(groups.items())
    }


def _judged(key: Document, decisions: Iterable[Decision]) -> Iterator[tuple[Decision, bool]]:
    """A link is right if the key has both ends in one chain, and no link if it has none either."""
    chain_of = {mention: chain for chain in key.chains for mention in chain}
    for decision in decisions:
        chain = chain_of.get(decision.anaphor, (decision.anaphor,))
        is_first = chain[0] == decision.anaphor
        yield decision, decision.antecedent in chain if decision.antecedent else is_first


def _cogniac_rules() -> dict[str, Any]:
    """How often each rule fires, and what forcing an answer does for the pronouns left over."""
    marks, left_over, count = [], [], 0
    for key in load("ontogum", "dev"):
        result = CogNIAC().predict(key)
        reasons = {decision.anaphor: decision.reason for decision in result.decisions}
        forced = judge_pronouns(key, CogNIAC(forced=True).predict(key))
        count += len(forced)
        for each, guess in zip(judge_pronouns(key, result), forced, strict=True):
            if each.answer:
                marks.append((reasons[each.pronoun], each.is_right))
            else:
                left_over.append(guess.is_right)
    return {
        "rules": _tally(marks),
        "coverage": len(marks) / count,
        "precision": sum(is_right for _, is_right in marks) / len(marks),
        "left_over": sum(left_over) / len(left_over),
        "settings": {"model": "cogniac", **_DEV},
    }


def _description_classes() -> dict[str, Any]:
    """The class that Vieira & Poesio's rules give each description, and how often it is right."""
    marks = [
        (decision.reason, is_right)
        for key in load("ontogum", "dev")
        for decision, is_right in _judged(key, VieiraPoesio(wordnet=True).predict(key).decisions)
    ]
    return {"classes": _tally(marks), "settings": {"model": "vieira-poesio", **_DEV}}


def _pass_by_pass() -> dict[str, Any]:
    """The links that each pass adds, and the scores when the sieve stops after it."""
    keys, passes = load("ontogum", "dev"), {}
    for count, last in enumerate(STANFORD_PASSES, 1):
        name = last.__name__.replace("_", " ")
        results = [Sieve(passes=STANFORD_PASSES[:count]).predict(k, explain=False) for k in keys]
        links = _tally(
            (decision.reason, is_right)
            for key, result in zip(keys, results, strict=True)
            for decision, is_right in _judged(key, result.decisions)
        )
        scores = score(keys, [result.document for result in results], singletons="drop").as_dict()
        passes[name] = links[name] | {metric: scores[metric] for metric in ("muc", "bcub", "conll")}
    return {"passes": passes, "settings": {"model": "sieve", **_DEV}}


RUNS = {
    "cogniac": lambda: evaluate("cogniac", "ontogum", "dev"),
    "cogniac-forced": lambda: evaluate(CogNIAC(forced=True), "ontogum", "dev"),
    "cogniac-test": lambda: evaluate("cogniac", "ontogum", "test"),
    "cogniac-rules": _cogniac_rules,
    "vieira-poesio": lambda: evaluate("vieira-poesio", "ontogum", "dev"),
    "vieira-poesio-test": lambda: evaluate("vieira-poesio", "ontogum", "test"),
    "vieira-poesio-classes": _description_classes,
    "sieve": lambda: evaluate("sieve", "ontogum", "dev"),
    "sieve-reversed": lambda: evaluate(Sieve(passes=STANFORD_PASSES[::-1]), "ontogum", "dev"),
    "sieve-spacy": lambda: evaluate("sieve", "ontogum", "dev", syntax="spacy"),
    "sieve-test": lambda: evaluate("sieve", "ontogum", "test"),
    "sieve-passes": _pass_by_pass,
}

SCOREBOARD = ("sieve",)
