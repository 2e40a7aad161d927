"""Scoring a response against a key with every metric."""

from coreflib.metrics.bcubed import b_cubed
from coreflib.metrics.blanc import blanc
from coreflib.metrics.ceaf import ceaf_e, ceaf_m
from coreflib.metrics.comparison import Comparison, Scorable, compare
from coreflib.metrics.conventions import Metric
from coreflib.metrics.counts import Score
from coreflib.metrics.detection import mention_detection
from coreflib.metrics.lea import lea
from coreflib.metrics.matching import MATCHES
from coreflib.metrics.muc import muc
from coreflib.metrics.report import Report
from coreflib.metrics.twinless import b_cubed_all, b_cubed_zero, without_twinless_singletons
from coreflib.settings import check_choice

METRICS: dict[str, Metric] = {
    "mentions": mention_detection,
    "muc": muc,
    "bcub": b_cubed,
    "ceafm": ceaf_m,
    "ceafe": ceaf_e,
    "blanc": blanc,
    "lea": lea,
}

_B_CUBED_VARIANTS: dict[str, Metric] = {"b3-all": b_cubed_all, "b3-0": b_cubed_zero}
_CHOICES = {
    "singletons": ("singleton policy", ("keep", "drop")),
    "match": ("kind of match", MATCHES),
    "twinless": ("treatment of twinless mentions", ("keep", *_B_CUBED_VARIANTS, "rahman-ng")),
}


def score(
    key: Scorable,
    response: Scorable,
    *,
    singletons: str = "keep",
    match: str = "exact",
    twinless: str = "keep",
) -> Report:
    """Score a response against the key. Each is a partition, a document or a list of documents.

    Counts are added over documents before dividing. With `singletons="drop"`, chains of one
    mention are first removed from each side. `match` is "exact", "head" or "partial". `twinless`
    is "keep", as in the official scorers, or else "b3-all", "b3-0" or "rahman-ng".

    >>> round(score([{"a", "b", "c"}], [{"a", "b"}, {"c"}]).conll, 3)
    0.638
    """
    settings = {"singletons": singletons, "match": match, "twinless": twinless}
    check_settings(**settings)
    totals, documents = dict.fromkeys(METRICS, Score()), []
    for comparison in compare(key, response, singletons, match):
        settings["scorer"] = comparison.conventions.name
        # Adding drops the terms, which speak of numbered mentions.
        scores = {name: Score() + measure(comparison, name, twinless) for name in METRICS}
        totals = {name: totals[name] + scores[name] for name in METRICS}
        if comparison.document:
            documents.append(Report(scores, {"document": comparison.document.name, **settings}))
    return Report(totals, settings, documents=tuple(documents))


def measure(comparison: Comparison, name: str, twinless: str = "keep") -> Score:
    """One metric on one document, with the terms that explain it."""
    key, response = comparison.key, comparison.response
    metric = comparison.conventions.metrics(comparison.has_repeats).get(name, METRICS[name])
    if name == "bcub":
        metric = _B_CUBED_VARIANTS.get(twinless, metric)
    if twinless == "rahman-ng" and name in ("bcub", "ceafm", "ceafe"):
        response = without_twinless_singletons(key, response)
    return metric(key, response)


def check_settings(**settings: str) -> None:
    """Refuse a value that is not among a setting's choices."""
    for setting, value in settings.items():
        kind, choices = _CHOICES[setting]
        check_choice(kind, value, choices)
