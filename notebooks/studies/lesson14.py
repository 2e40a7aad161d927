"""The full-size measurements of lesson 14. None uses the cache, so that their costs are real."""

import warnings
from dataclasses import asdict
from functools import partial
from typing import Any

from coreflib.corpora import evenly_spaced, load
from coreflib.experiments import (
    bootstrap,
    breakdown,
    compare,
    evaluate,
    learning_curve,
    paired_test,
)
from coreflib.experiments.evaluation import with_syntax
from coreflib.metrics import score
from coreflib.metrics.scoring import RepeatedMentions
from coreflib.models import get_model
from coreflib.rules.precision import STANFORD_PASSES, Sieve

Record = dict[str, Any]

_DEV = {"corpus": "ontogum", "split": "dev"}
_SOURCES = ("parser", "learned", "gold")
_DOMAINS = {
    "spoken": ("conversation", "court", "podcast", "vlog"),
    "written": ("academic", "bio", "news", "textbook", "voyage"),
}
_DOMAIN_SIZE = 30  # training documents


def mentions_and_parsers() -> Record:
    """The sieve with each source of mentions and each parser."""
    record: Record = {"settings": _DEV | {"model": "sieve", "singletons": "drop"}}
    for syntax in ("corpus", "spacy"):
        train, dev = (with_syntax(load("ontogum", split), syntax) for split in ("train", "dev"))
        record[syntax] = {s: evaluate(Sieve(mentions=s).fit(train), dev).conll for s in _SOURCES}
    return record


def singleton_policies() -> Record:
    """The same responses scored twice, on a corpus that has singletons."""
    record: Record = {"keep": {}, "drop": {}}
    for source in _SOURCES:
        result = evaluate("sieve", "gum", "dev", mentions=source)
        with warnings.catch_warnings(action="ignore", category=RepeatedMentions):
            for policy, scores in record.items():
                scores[source] = score(result.corpus, result.responses, singletons=policy).conll
    sizes = [len(chain) for key in result.corpus for chain in key.chains]
    settings = {"model": "sieve", "corpus": "gum", "split": "dev", "syntax": "corpus"}
    return record | {"singleton_share": sizes.count(1) / len(sizes), "settings": settings}


def close_rivals() -> Record:
    """Three systems with their intervals, and the sieve tested against the other two."""
    reverse = Sieve(passes=STANFORD_PASSES[::-1])
    models: Record = {"sieve": "sieve", "sieve-reversed": reverse, "hobbs-match": "hobbs-match"}
    board = compare(models, "ontogum", "dev", cache=False)
    return {
        "scores": {name: asdict(bootstrap(result)) for name, result in board.items()},
        "leads": {n: asdict(paired_test(board["sieve"], board[n])) for n in list(models)[1:]},
        "settings": _DEV | {"mentions": "parser", "syntax": "corpus"},
    }


def domain_shift() -> Record:
    """One learner, trained on as many documents of each domain, and scored on both."""
    train, dev = (
        {name: [d for d in documents if d.genre in genres] for name, genres in _DOMAINS.items()}
        for documents in (load("ontogum", "train"), load("ontogum", "dev"))
    )
    models = {
        name: get_model("mention-pair").fit(evenly_spaced(documents, _DOMAIN_SIZE))
        for name, documents in train.items()
    }
    record: Record = {"settings": _DEV | {"model": "mention-pair", "trained on": _DOMAIN_SIZE}}
    for home, away in (("spoken", "written"), ("written", "spoken")):
        board = compare(models, dev[home], cache=False)
        record[home] = {
            "trained on": {name: board[name].conll for name in _DOMAINS},
            "home lead": asdict(paired_test(board[home], board[away])),
            "documents": len(dev[home]),
        }
    return record


def learning_curves() -> Record:
    """A simple learner and a rich one, on more and more documents."""
    record: Record = {"settings": _DEV | {"syntax": "corpus"}}
    for name in ("soon", "mention-pair"):
        curve = learning_curve(name, "ontogum", "dev", sizes=(5, 15, 45), cache=False)
        record[name] = {str(size): result.conll for size, result in curve.items()}
    return record


def errors_of_sieve(corpus: str) -> Record:
    """What the sieve gets wrong, and where."""
    result = evaluate("sieve", corpus, "dev")
    record: Record = {
        by: {name: group._asdict() for name, group in breakdown(result, by).items()}
        for by in ("genre", "mention type", "distance")
    }
    prices = {kind: price._asdict() for kind, price in result.errors().prices.items()}
    return record | {"start": result.conll, "prices": prices, "settings": dict(result.settings)}


RUNS = {
    "fair-settings": mentions_and_parsers,
    "fair-singletons": singleton_policies,
    "fair-rivals": close_rivals,
    "fair-domains": domain_shift,
    "fair-curves": learning_curves,
    "fair-errors": partial(errors_of_sieve, "ontogum"),
    "fair-errors-litbank": partial(errors_of_sieve, "litbank"),
}
SLOW_RUNS = {"fair-settings", "fair-singletons", "fair-domains", "fair-curves"}
