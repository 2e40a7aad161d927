"""Scoring a linker on a corpus. Cases are few, so every score comes with an interval."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from coreflib.arrays import Array
from coreflib.beyond.linker import Linker, answers_of
from coreflib.beyond.text import parsed_keys
from coreflib.document import Document, check_held_out
from coreflib.errors import CoreflibError
from coreflib.experiments.significance import (
    Estimate,
    count_table,
    middle_95,
    resampled,
    weighted_scores,
)
from coreflib.metrics import Score


@dataclass(frozen=True, repr=False)
class Measurement:
    """F1 by each measure, with how many anaphors the key has and how many the linker answered."""

    cases: int
    answered: int
    f1: dict[str, Estimate]

    def as_dict(self) -> dict[str, Any]:
        """The same as plain data."""
        return asdict(self)

    def __repr__(self) -> str:
        lines = (f"{name}: {estimate}" for name, estimate in self.f1.items())
        return "\n".join([f"{self.cases} cases, {self.answered} answers. F1:", *lines])


def measure(
    linker: Linker, documents: Iterable[Document], *, anaphors_given: bool = False
) -> Measurement:
    """Score a linker as it stands. The 95% intervals come from resampling the documents."""
    if not isinstance(linker, Linker):
        raise CoreflibError(f"Expected a linker, such as Bridging(), but got {linker!r}.")
    cases, answered = [], 0
    by_name: dict[str, list[list[Score]]] = {}
    keys = list(parsed_keys(documents))
    check_held_out(keys, getattr(linker, "trained_on_", ()))
    for key in keys:
        answers = linker.answers(key)
        result = linker.predict(key, answers if anaphors_given else None)
        cases.append(len(answers))
        answered += len(answers_of(result.decisions))
        for name, scores in linker.scores(key, result).items():
            by_name.setdefault(name, []).append(scores)
    if not any(cases):
        raise CoreflibError(f"Scoring needs documents labelled with {linker.kind}, as GUM is.")
    if len(cases) < 2:
        raise CoreflibError("An interval needs at least two documents. Add another.")
    draws = resampled(len(cases), 10_000, random_state=0)
    draws = draws[draws @ cases > 0]  # a corpus without a case has no score
    f1 = {name: _estimate(count_table(scores), draws) for name, scores in by_name.items()}
    return Measurement(sum(cases), answered, f1)


def _estimate(counts: Array, draws: Array) -> Estimate:
    [value] = weighted_scores(np.ones((1, len(counts))), counts).tolist()
    return Estimate(value, *middle_95(weighted_scores(draws, counts)))
