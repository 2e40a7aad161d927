"""Full results, computed once and shipped, so that a lesson can rest on them without the wait.

Each lesson declares its RUNS: a name, and the function that computes it. Every resolver in the
catalogue has a run on OntoGUM too, and the main ones have another on LitBank.
`python course.py results` stores them all in `datasets/results/`.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from coreflib import catalogue
from coreflib.course.content import all_studies
from coreflib.errors import unknown_name
from coreflib.experiments import Evaluation, evaluate
from coreflib.files import bundled
from coreflib.models import get_model

Record = dict[str, Any]

_ON_LITBANK = ("default", "recency", "hobbs", "sieve", "soon", "mention-ranker")
_PRONOUN_GROUPS = {"th": "they", "it": "it"}  # by first letters; the rest are he and she


def stored(name: str) -> Record:
    """The stored record of a run, with its settings. Scores are fractions."""
    if not result_file(name).is_file():
        raise unknown_name("stored result", name, runs())
    return {key: value for key, value in _read(name).items() if key != "costs"}


def stored_costs(name: str) -> Record:
    """The time and memory that a run took, if known. They vary, so its record leaves them out."""
    return _read(name).get("costs", {}) if result_file(name).is_file() else {}


def recompute(name: str) -> Record:
    """Compute a stored record afresh. This needs its corpus."""
    if name not in runs():
        raise unknown_name("stored result", name, runs())
    return as_record(runs()[name]())


def runs() -> dict[str, Callable[[], Evaluation | Record]]:
    """Every lesson's runs, and then those of the catalogue that no lesson has."""
    declared = {name: run for each in all_studies().values() for name, run in each.RUNS.items()}
    return declared | {
        name: partial(evaluate, resolver, corpus, "dev")
        for name, (resolver, corpus) in _catalogue_runs().items()
        if name not in declared
    }


def slow_runs() -> set[str]:
    """The runs that the tests never recompute: SLOW_RUNS, and the catalogue's own that train."""
    lessons = all_studies().values()
    declared = {name for each in lessons for name in each.RUNS}
    return {name for each in lessons for name in getattr(each, "SLOW_RUNS", ())} | {
        name
        for name, (resolver, _) in _catalogue_runs().items()
        if name not in declared and not get_model(resolver).is_ready
    }


def _catalogue_runs() -> dict[str, tuple[str, str]]:
    """A resolver and a corpus, by the name of the run."""
    names = [method.name for method in catalogue.methods("resolver")]
    on_litbank = {f"{name}-litbank": (name, "litbank") for name in names if name in _ON_LITBANK}
    return {name: (name, "ontogum") for name in names} | on_litbank


def result_file(name: str) -> Path:
    """Where a run is stored."""
    return bundled("datasets") / "results" / f"{name}.json"


def _read(name: str) -> Record:
    return json.loads(result_file(name).read_text(encoding="utf-8"))


def as_record(result: Evaluation | Record) -> Record:
    """What is stored of a run's result."""
    if not isinstance(result, Evaluation):
        return result
    record, results = result.as_dict(), result.pronouns
    record["pronouns"] |= {
        "by_pronoun": _accuracies(
            (_PRONOUN_GROUPS.get(r.word[:2], "he/she"), r.is_right) for r in results
        ),
        "by_genre": _accuracies((r.document.genre, r.is_right) for r in results),
    }
    disclosure = result.disclosure().as_dict()
    record["disclosure"] = {key: value for key, value in disclosure.items() if key != "settings"}
    return record


def _accuracies(results: Iterable[tuple[str, bool]]) -> Record:
    groups = defaultdict(list)
    for group, is_right in results:
        groups[group].append(is_right)
    return {
        group: {"accuracy": sum(marks) / len(marks), "count": len(marks)}
        for group, marks in sorted(groups.items())
    }
