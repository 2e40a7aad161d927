"""Lesson 03's measurements."""

from collections import Counter
from typing import Any

from coreflib.corpora import load
from coreflib.experiments import evaluate
from coreflib.experiments.pronouns import judge_pronouns
from coreflib.rules import Hobbs


def _answers_by_step() -> dict[str, Any]:
    """Which step gave each answer on OntoGUM dev, and how often it was right."""
    answers: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for key in load("ontogum", "dev"):
        result = Hobbs().predict(key)
        steps = {d.anaphor: d.candidates[-1].note for d in result.decisions if d.antecedent}
        for each in judge_pronouns(key, result):
            step = steps.get(each.pronoun, "no answer")
            answers[step] += 1
            right[step] += each.is_right
    counts = {step: {"answers": answers[step], "right": right[step]} for step in sorted(answers)}
    return {"steps": counts, "settings": {"model": "hobbs", "corpus": "ontogum", "split": "dev"}}


RUNS = {
    "recency": lambda: evaluate("recency", "ontogum", "dev"),
    "recency-test": lambda: evaluate("recency", "ontogum", "test"),
    "hobbs": lambda: evaluate("hobbs", "ontogum", "dev"),
    "hobbs-spacy": lambda: evaluate("hobbs", "ontogum", "dev", syntax="spacy"),
    "hobbs-test": lambda: evaluate("hobbs", "ontogum", "test"),
    "hobbs-selectional": lambda: evaluate("hobbs-selectional", "ontogum", "dev"),
    "hobbs-aspect": lambda: evaluate(Hobbs(aspect=True), "ontogum", "dev"),
    "hobbs-steps": _answers_by_step,
}

SCOREBOARD = ("recency", "hobbs")
