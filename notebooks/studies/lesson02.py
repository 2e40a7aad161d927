"""Lesson 02's measurements."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from coreflib.corpora import load
from coreflib.document import Document
from coreflib.experiments import evaluate
from coreflib.language import (
    Constraints,
    NounPhrase,
    describe,
    is_implicit_cause,
    is_parallel,
    sentences_apart,
)
from coreflib.learning import entities_of
from coreflib.mentions import parser_mentions
from coreflib.rules import Recency

_SETTINGS = {"corpus": "ontogum", "split": "dev", "mentions": "parser", "syntax": "corpus"}


def pronoun_pairs(
    documents: Iterable[Document],
) -> Iterator[tuple[Document, Any, Any, bool, list[str]]]:
    """Each anaphoric pronoun with each earlier phrase of its sentence and the two before."""
    for document in documents:
        phrases, constraints = describe(document, parser_mentions(document)), Constraints(document)
        entities = entities_of(phrases, document)
        for index, (pronoun, entity) in enumerate(zip(phrases, entities, strict=True)):
            if (
                pronoun.is_third_person_pronoun
                and entity is not None
                and entity in entities[:index]
            ):
                for other, other_entity in zip(phrases[:index], entities, strict=False):
                    if sentences_apart(pronoun, other) <= 2:
                        objections = list(constraints.objections(pronoun, other))
                        yield document, pronoun, other, other_entity == entity, objections


def _what_constraints_remove() -> dict[str, Any]:
    removed: dict[str, Counter[str]] = {}
    before: Counter[tuple[str, NounPhrase]] = Counter()
    after: Counter[tuple[str, NounPhrase]] = Counter()
    reachable, kept = set(), set()
    for document, pronoun, _, corefers, objections in pronoun_pairs(load("ontogum", "dev")):
        place = document.name, pronoun
        for name in objections:
            removed.setdefault(name, Counter(rightly=0, wrongly=0))
            removed[name]["wrongly" if corefers else "rightly"] += 1
        before[place] += 1
        after[place] += not objections
        reachable |= {place} if corefers else set()
        kept |= {place} if corefers and not objections else set()
    return {
        "removed": dict(sorted(removed.items(), key=lambda item: -item[1].total())),
        "before": {
            "candidates": before.total() / len(before),
            "solvable": len(reachable) / len(before),
        },
        "after": {"candidates": after.total() / len(before), "solvable": len(kept) / len(before)},
        "settings": _SETTINGS,
    }


def _what_preferences_find() -> dict[str, Any]:
    seen: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for document, pronoun, other, corefers, objections in pronoun_pairs(load("ontogum", "train")):
        holds = {
            "any": True,
            "same sentence": sentences_apart(pronoun, other) == 0,
            "subject": other.role == "subject",
            "object": other.role == "object",
            "oblique": other.role == "oblique",
            "parallel": is_parallel(pronoun, other),
            "implicit cause": is_implicit_cause(document, pronoun, other),
        }
        for name in holds:
            seen[name] += holds[name] and not objections
            right[name] += holds[name] and not objections and corefers
    shares = {name: {"count": seen[name], "right": right[name] / seen[name]} for name in seen}
    return {"candidates": shares, "settings": _SETTINGS | {"split": "train"}}


def _mention_quality() -> dict[str, Any]:
    sides = [(set(parser_mentions(d)), set(d.mentions)) for d in load("ontogum", "dev")]
    both = sum(len(found & gold) for found, gold in sides)
    found, gold = (sum(map(len, side)) for side in zip(*sides, strict=True))
    return {"recall": both / gold, "precision": both / found, "settings": _SETTINGS}


RUNS = {
    "parser-mentions": _mention_quality,
    "constraints": _what_constraints_remove,
    "preferences": _what_preferences_find,
    "recency-constrained": lambda: evaluate(Recency(all_constraints=True), "ontogum", "dev"),
}
