"""Lesson 13's measurements."""

import warnings
from collections.abc import Callable, Iterable
from typing import Any

from coreflib.corpora import load
from coreflib.document import Document, Mention
from coreflib.experiments import evaluate
from coreflib.language.dependencies import Dependencies
from coreflib.mentions import parser_mentions
from coreflib.metrics import ace_value, score
from coreflib.metrics.counts import Counts
from coreflib.metrics.scoring import RepeatedMentions

Linker = Callable[[Document, Iterable[Mention]], Iterable[Iterable[Mention]]]


def _same_words(document: Document, mentions: Iterable[Mention]) -> list[list[Mention]]:
    chains: dict[str, list[Mention]] = {}
    for mention in mentions:
        chains.setdefault(document.text_of(mention).lower(), []).append(mention)
    return list(chains.values())


_LAZY_LINKERS: dict[str, Linker] = {
    "one chain": lambda document, mentions: [mentions],
    "all singletons": lambda document, mentions: [[mention] for mention in mentions],
    "same words": _same_words,
}


def _figures(keys: list[Document], responses: list[Document], **settings: str) -> dict[str, Any]:
    with warnings.catch_warnings(action="ignore", category=RepeatedMentions):
        return score(keys, responses, **settings).as_dict()


def _ace_value(key: Document, response: Document) -> Counts:
    syntax = Dependencies(key)

    def kind_of(mention: Mention) -> str:
        tag = key.tokens[syntax.head(mention)].tag
        return {"NNP": "name", "PRP": "pronoun"}.get(tag[:3], "nominal")

    return ace_value(key.chains, response.chains, kind_of)


def _lazy_responses(corpus: str) -> dict[str, Any]:
    """Three ways to link the key's own mentions without understanding a word."""
    keys, record = load(corpus, "dev"), {}
    for name, link in _LAZY_LINKERS.items():
        responses = [key.with_chains(link(key, key.mentions)) for key in keys]
        record[name] = _figures(keys, responses)
        record[name]["ace"] = sum(map(_ace_value, keys, responses), Counts()).value
        record[name]["without singletons"] = _figures(keys, responses, singletons="drop")["conll"]
    return {**record, "settings": {"corpus": corpus, "split": "dev", "mentions": "gold"}}


def _under_each_setting() -> dict[str, Any]:
    """One response with predicted mentions, unlinked ones included."""
    keys = load("ontogum", "dev")
    texts = [key.without_annotation() for key in keys]
    responses = [text.with_chains(_same_words(text, parser_mentions(text))) for text in texts]
    treatments, matches = ("keep", "b3-all", "b3-0", "rahman-ng"), ("exact", "partial", "head")
    return {
        "twinless": {name: _figures(keys, responses, twinless=name) for name in treatments},
        "match": {m: _figures(keys, responses, singletons="drop", match=m) for m in matches},
        "settings": {"corpus": "ontogum", "split": "dev", "mentions": "parser"},
    }


RUNS = {
    "lazy-ontogum": lambda: _lazy_responses("ontogum"),
    "lazy-gum": lambda: _lazy_responses("gum"),
    "scorer-settings": _under_each_setting,
    "hobbs-disclosure": lambda: evaluate("hobbs", "ontogum", "dev").disclosure().as_dict(),
}
