"""All the scores of one response, with the settings under which they hold."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from coreflib.metrics.counts import Score
from coreflib.tables import settings_line, text_table

TITLES = {
    "mentions": "Mentions",
    "muc": "MUC",
    "bcub": "B3",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
}
CONLL_METRICS = ("muc", "bcub", "ceafe")


@dataclass(frozen=True, repr=False)
class Report(Mapping[str, Score]):
    """Scores by metric, as in `report["muc"].f1`. It prints as a table of percentages.

    `documents` has a report for each document of the key, named in its `settings["document"]`.
    """

    scores: Mapping[str, Score]
    settings: Mapping[str, Any] = field(default_factory=dict)
    documents: Sequence[Report] = field(default=(), kw_only=True)

    @property
    def conll(self) -> float:
        """The CoNLL average: the mean F1 of MUC, B³ and CEAF-e."""
        return (self["muc"].f1 + self["bcub"].f1 + self["ceafe"].f1) / 3

    def as_dict(self) -> dict[str, Any]:
        """The scores as fractions, ready for JSON."""
        scores = {
            name: {"recall": score.recall, "precision": score.precision, "f1": score.f1}
            for name, score in self.items()
        }
        return {**scores, "conll": {"f1": self.conll}, "settings": dict(self.settings)}

    def by_document(self) -> str:
        """A table of each document's F1 scores."""
        rows = [["F1", *(TITLES[name] for name in self), "CoNLL"]]
        for report in self.documents:
            values = [*(score.f1 for score in report.values()), report.conll]
            rows.append([report.settings["document"], *(f"{100 * value:.2f}" for value in values)])
        return text_table(rows)

    def __getitem__(self, metric: str) -> Score:
        return self.scores[metric]

    def __iter__(self) -> Iterator[str]:
        return iter(self.scores)

    def __len__(self) -> int:
        return len(self.scores)

    def __repr__(self) -> str:
        rows = [["", "Recall", "Precision", "F1"]]
        for name, score in self.items():
            values = (score.recall, score.precision, score.f1)
            rows.append([TITLES[name], *(f"{100 * value:.2f}" for value in values)])
        rows.append(["CoNLL average", "", "", f"{100 * self.conll:.2f}"])
        return f"{settings_line(self.settings)}\n{text_table(rows)}"
