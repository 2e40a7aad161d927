"""The measurements behind lesson 15's sequel: what each unsupervised model owes to its learning."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import exp
from typing import Any

from coreflib.corpora import load
from coreflib.decisions import Decision
from coreflib.document import Document
from coreflib.experiments import evaluate
from coreflib.language import NounPhrase
from coreflib.models import get_model
from coreflib.models.unsupervised import (
    RANKS,
    HaghighiKlein,
    PartitionEM,
    PoonDomingos,
    first_guess,
)
from coreflib.resolver import Resolver

_TABLE_1 = (0.75, 0.55, 0.39, 0.20, 0.00)  # Haghighi & Klein's P(pronoun | salience)


class FirstGuess(Resolver):
    """Head match and closest agreement, from which two of the models start."""

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        ordered, latest = sorted(phrases, key=lambda p: (p.head, len(p.words))), dict[int, Any]()
        for phrase, entity in zip(ordered, first_guess(ordered).tolist(), strict=True):
            yield Decision(phrase.mention, latest.get(entity))
            latest[entity] = phrase.mention


def compare_variants() -> dict[str, Any]:
    """With gold mentions, as in the papers. A list has one result for each `random_state`."""
    variants: dict[str, Resolver] = {
        "sieve": get_model("sieve"),
        "em_before": PartitionEM(iterations=0),
        "em_supervised": PartitionEM(seed_documents=30, iterations=0),
        "hk_paper_priors": HaghighiKlein(concentration=0.4, head_prior=exp(-4)),
        "hk_no_noun_agreement": HaghighiKlein(noun_agreement=False),
        "pd_before": PoonDomingos(iterations=0),
        "pd_no_predicates": PoonDomingos(predicate_nominals=False),
    }
    repeated: dict[str, Callable[..., Resolver]] = {
        "em_seed_before": partial(PartitionEM, seed_documents=1, iterations=0),
        "em_seed_after": partial(PartitionEM, seed_documents=1),
        "hk": HaghighiKlein,
    }
    train, dev = load("ontogum", "train"), load("ontogum", "dev")

    def measure(model: Resolver) -> dict[str, float]:
        result = evaluate(model.set_params(mentions="gold").fit(train), dev)
        return {"conll": result.conll, "pronouns": result.pronoun_accuracy}

    found: dict[str, Any] = {name: measure(model) for name, model in variants.items()}
    for name, build in repeated.items():
        found[name] = [measure(build(random_state=seed)) for seed in range(3)]
    return found | {"settings": {"corpus": "ontogum", "split": "dev", "mentions": "gold"}}


def learned_salience() -> dict[str, Any]:
    """P(pronoun | salience) in the first guess, after training, and in the paper."""
    found: dict[str, Any] = {"paper": dict(zip(RANKS, _TABLE_1, strict=True))}
    train = load("ontogum", "train")
    for name, model in {"before": HaghighiKlein(iterations=0), "after": HaghighiKlein()}.items():
        counts = model.fit(train).salience_
        found[name] = dict(zip(RANKS, (counts[:, 0] / counts.sum(axis=1)).tolist(), strict=True))
    return found | {"settings": {"corpus": "ontogum", "split": "train", "mentions": "parser"}}


RUNS: dict[str, Callable[[], Any]] = {
    "first-guess": partial(evaluate, FirstGuess(), "ontogum", "dev"),
    "first-guess-gold": partial(evaluate, FirstGuess(), "ontogum", "dev", mentions="gold"),
    **{
        f"{name}-gold": partial(evaluate, name, "ontogum", "dev", mentions="gold")
        for name in ("partition-em", "haghighi-klein", "poon-domingos")
    },
    "unsupervised-variants": compare_variants,
    "unsupervised-salience": learned_salience,
}
SLOW_RUNS = {"unsupervised-variants"}
