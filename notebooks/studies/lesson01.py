"""Lesson 01's measurements."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from statistics import mean
from typing import Any

from coreflib.corpora import load
from coreflib.document import Document
from coreflib.language import describe
from coreflib.metrics.agreement import alpha, kappa, pairwise_f1

# Each bin has a label and its largest value.
_CHAIN_LENGTHS = {"1": 1, "2": 2, "3–5": 5, "6–20": 20, "over 20": float("inf")}
_DISTANCES = {"0": 0, "1": 1, "2–4": 4, "5 or more": float("inf")}


def _shares(values: Iterable[int], bins: dict[str, float]) -> dict[str, float]:
    counts = Counter(next(name for name in bins if value <= bins[name]) for value in values)
    return {name: counts[name] / counts.total() for name in bins}


def _size(documents: Sequence[Document]) -> dict[str, Any]:
    lengths = [len(chain) for document in documents for chain in document.chains]
    return {
        "documents": len(documents),
        "tokens": sum(len(document.tokens) for document in documents),
        "mentions": sum(lengths),
        "chains": len(lengths),
        "singletons": lengths.count(1),
        "by_chain_length": _shares((n for n in lengths for _ in range(n)), _CHAIN_LENGTHS),
    }


def _corpus_sizes() -> dict[str, Any]:
    names = ["classroom", "ontogum", "gum", "litbank"]
    sizes = {name: _size(load(name)) for name in names}
    return {"corpora": sizes, "settings": {"corpus": ", ".join(names), "split": "all"}}


def _antecedent_distances() -> dict[str, Any]:
    """How many sentences back each kind of mention has the previous mention of its chain."""
    distances: dict[str, list[int]] = defaultdict(list)
    for document in load("ontogum", "train"):
        phrases = {phrase.mention: phrase for phrase in describe(document, document.mentions)}
        for chain in document.chains:
            for antecedent, anaphor in pairwise(phrases[mention] for mention in chain):
                if anaphor.kind != "pronoun" or anaphor.is_third_person_pronoun:
                    distances[anaphor.kind].append(anaphor.sentence - antecedent.sentence)
    kinds = {kind: _shares(distances[kind], _DISTANCES) for kind in ("pronoun", "nominal", "name")}
    return {"kinds": kinds, "settings": {"corpus": "ontogum", "split": "train"}}


def _scheme_agreement() -> dict[str, Any]:
    """Agreement between two schemes on the same texts, as the mean over documents."""
    pairs = list(zip(load("gum", "dev"), load("ontogum", "dev"), strict=True))
    measures: list[Callable[..., float]] = [pairwise_f1, kappa, alpha]
    means = {each.__name__: mean(each(*pair) for pair in pairs) for each in measures}
    return {**means, "settings": {"corpus": "gum, ontogum", "split": "dev"}}


RUNS = {
    "corpus-sizes": _corpus_sizes,
    "antecedent-distances": _antecedent_distances,
    "scheme-agreement": _scheme_agreement,
}
