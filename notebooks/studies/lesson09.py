"""Lesson 09's comparison: every clustering algorithm on the scores of one classifier."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, cast

from coreflib import clustering
from coreflib.clustering import (
    BellTree,
    BestCut,
    TransitiveILP,
)
from coreflib.corpora import load
from coreflib.document import Document
from coreflib.models import MentionPair, get_model

from . import supervised_clustering
from .thresholds import Algorithm, Scored, conll_by_threshold, gain, report_on, scored

CLASSIFIER = "mention-pair"
THRESHOLDS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
_HOLD_OUT_EVERY = 6
_METRICS = ("muc", "bcub", "ceafe")
_SETTINGS = {"model": CLASSIFIER, "corpus": "ontogum", "mentions": "learned", "syntax": "corpus"}


def comparison() -> dict[str, Any]:
    """The stored run."""
    model, held_out = trained_classifier()
    return compare(scored(model, held_out), scored(model, load("ontogum", "dev")))


def trained_classifier() -> tuple[MentionPair, list[Document]]:
    """The classifier, trained on most of OntoGUM's training documents, and the rest of those."""
    train, model = load("ontogum", "train"), cast(MentionPair, get_model(CLASSIFIER))
    model.fit([document for index, document in enumerate(train) if index % _HOLD_OUT_EVERY])
    return model, train[::_HOLD_OUT_EVERY]


def algorithms(held_out: Sequence[Scored]) -> dict[str, Algorithm]:
    """Every algorithm, ready to call."""
    return {
        "closest-first": clustering.closest_first,
        "best-first": clustering.best_first,
        "aggressive-merge": clustering.aggressive_merge,
        "cardie-wagstaff": clustering.cardie_wagstaff,
        "klenner-ailloud": clustering.klenner_ailloud,
        "correlation": clustering.correlation_clustering,
        "dempster-shafer": clustering.dempster_shafer,
        "transitive-ilp": TransitiveILP(),
        "bell-tree": BellTree(),
        "bell-tree-mean": BellTree(link="mean"),
        "best-cut": BestCut().fit([d.scores for d in held_out], [d.entities for d in held_out]),
    }


def compare(held_out: Sequence[Scored], dev: Sequence[Scored]) -> dict[str, Any]:
    """Tune each threshold on the held-out documents, and report on dev."""
    rows, reports = {}, {}
    for name, algorithm in algorithms(held_out).items():
        tuning = conll_by_threshold(held_out, algorithm, THRESHOLDS)
        threshold = max(tuning, key=tuning.__getitem__)
        started = time.process_time()
        results = [algorithm(document.scores, threshold) for document in dev]
        seconds = time.process_time() - started
        report = reports[name] = report_on(dev, results)
        rows[name] = {
            "threshold": threshold,
            "tuning": {str(t): conll for t, conll in tuning.items()},
            **{key: report.as_dict()[key] for key in (*_METRICS, "conll")},
            "seconds": seconds,
            "approximate": sum(result.approximate for result in results),
        }
    for name, row in rows.items():
        row["gain"] = asdict(gain(dev, reports[name], reports["best-first"]))
    settings = {**_SETTINGS, "split": "dev", "documents": len(dev), **report.settings}
    settings["held_out"] = len(held_out)
    wrong = _wrong_links(dev, rows["best-first"]["threshold"])
    return {"algorithms": rows, "wrong_links": wrong, "settings": settings}


def _wrong_links(documents: Sequence[Scored], threshold: float) -> dict[str, float]:
    """How many of best-first's links are wrong, and the share that had no right choice."""
    hopeless = [
        entities[j] is None or entities[j] not in entities[:j]
        for entities, scores in ((each.entities, each.scores) for each in documents)
        for j, i in clustering.best_first(scores, threshold).links.items()
        if entities[j] is None or entities[j] != entities[i]
    ]
    return {"count": len(hopeless), "no_antecedent": sum(hopeless) / len(hopeless)}


RUNS = {"clustering": comparison, **supervised_clustering.RUNS}
SLOW_RUNS = {"clustering", *supervised_clustering.SLOW_RUNS}
