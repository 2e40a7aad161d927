"""Lesson 09's comparison: every clustering algorithm on the scores of one classifier."""

import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple, cast

from coreflib import clustering
from coreflib.clustering import (
    BellTree,
    BestCut,
    Clustering,
    PairScores,
    TransitiveILP,
)
from coreflib.corpora import load
from coreflib.document import Document
from coreflib.experiments import Evaluation, paired_test
from coreflib.learning import entities_of
from coreflib.metrics import score
from coreflib.metrics.scoring import RepeatedMentions
from coreflib.models import MentionPair, get_model

from . import supervised_clustering

Algorithm = Callable[[PairScores, float], Clustering]

CLASSIFIER = "mention-pair"
THRESHOLDS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
_HOLD_OUT_EVERY = 6
_METRICS = ("muc", "bcub", "ceafe")
_SETTINGS = {"model": CLASSIFIER, "corpus": "ontogum", "mentions": "learned", "syntax": "corpus"}


class Scored(NamedTuple):
    """A labelled document, and what the classifier makes of it."""

    key: Document
    mentions: Sequence[Any]
    entities: Sequence[Any]
    scores: PairScores


def comparison() -> dict[str, Any]:
    """The stored run."""
    model, held_out = trained_classifier()
    return compare(scored(model, held_out), scored(model, load("ontogum", "dev")))


def trained_classifier() -> tuple[MentionPair, list[Document]]:
    """The classifier, trained on most of OntoGUM's training documents, and the rest of those."""
    train, model = load("ontogum", "train"), cast(MentionPair, get_model(CLASSIFIER))
    model.fit([document for index, document in enumerate(train) if index % _HOLD_OUT_EVERY])
    return model, train[::_HOLD_OUT_EVERY]


def scored(model: MentionPair, documents: Sequence[Document]) -> list[Scored]:
    """The documents with their scores."""
    found = []
    for key in documents:
        phrases, scores = model.pair_scores(key)
        found.append(Scored(key, [p.mention for p in phrases], entities_of(phrases, key), scores))
    return found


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
        tuning = {t: _run(algorithm, t, held_out, "train")[0].conll for t in THRESHOLDS}
        threshold = max(tuning, key=tuning.__getitem__)
        report, costs = _run(algorithm, threshold, dev, "dev")
        reports[name] = report
        rows[name] = {
            "threshold": threshold,
            "tuning": {str(t): conll for t, conll in tuning.items()},
            **{key: report.as_dict()[key] for key in (*_METRICS, "conll")},
            **costs,
        }
    for name, row in rows.items():
        row["gain"] = asdict(paired_test(reports[name], reports["best-first"]))
    settings = {**report.settings, "held_out": len(held_out)}
    wrong = _wrong_links(dev, rows["best-first"]["threshold"])
    return {"algorithms": rows, "wrong_links": wrong, "settings": settings}


def _run(
    algorithm: Algorithm, threshold: float, documents: Sequence[Scored], split: str
) -> tuple[Evaluation, dict[str, float]]:
    started = time.process_time()
    results = [algorithm(document.scores, threshold) for document in documents]
    seconds = time.process_time() - started
    responses = [
        document.key.with_chains([document.mentions[m] for m in c] for c in result.clusters)
        for document, result in zip(documents, results, strict=True)
    ]
    keys = [document.key for document in documents]
    with warnings.catch_warnings(action="ignore", category=RepeatedMentions):
        report = score(keys, responses, singletons="drop")
    settings = {**_SETTINGS, "split": split, "documents": len(keys), **report.settings}
    evaluation = Evaluation(report.scores, settings, corpus=keys, documents=report.documents)
    return evaluation, {"seconds": seconds, "approximate": sum(r.approximate for r in results)}


def _wrong_links(documents: Sequence[Scored], threshold: float) -> dict[str, float]:
    """How many of best-first's links are wrong, and the share that had no right choice."""
    hopeless = [
        entities[j] is None or entities[j] not in entities[:j]
        for _, _, entities, scores in documents
        for j, i in clustering.best_first(scores, threshold).links.items()
        if entities[j] is None or entities[j] != entities[i]
    ]
    return {"count": len(hopeless), "no_antecedent": sum(hopeless) / len(hopeless)}


RUNS = {"clustering": comparison, **supervised_clustering.RUNS}
SLOW_RUNS = {"clustering", *supervised_clustering.SLOW_RUNS}
