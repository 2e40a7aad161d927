"""What each type of error costs, found by repairing it and scoring again (Kummerfeld & Klein 2013).

Span errors are repaired first, since the other types are defined on what that leaves. A type's
`gain` is what repairing it alone then adds to the CoNLL average. Errors interact, so the gains do
not add up to the whole loss, and one can be negative. Mentions must match exactly.

>>> from coreflib import labelled
>>> key = labelled("[Ada]1 met [Bo]2. [She]1 thanked [him]2.")
>>> response = labelled("[Ada]1 met [Bo]1. [She]1 thanked [him]1.")
>>> analyse_errors(key, response).errors
(conflated entities: [Bo = him] with [Ada = She],)
"""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from coreflib.decisions import Resolution
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.experiments.error_types import KINDS, SPAN, Diagnosis, Error
from coreflib.language.parsing import ensure_parsed
from coreflib.metrics import score
from coreflib.metrics.comparison import RepeatedMentions
from coreflib.metrics.pairing import pair_documents

if TYPE_CHECKING:
    from coreflib.display.markup import View

Documents = Document | Resolution | Iterable[Document | Resolution]


class Price(NamedTuple):
    """What one type of error costs. Scores are CoNLL averages, as fractions."""

    errors: int
    gain: float
    cumulative: float  # the score once this type and all those before it are repaired


@dataclass(frozen=True, repr=False)
class ErrorAnalysis:
    """Every error of a response, and the price of each type. It prints as a table."""

    errors: Sequence[Error]
    prices: Mapping[str, Price]
    conll: float  # before any repair

    def _view(self) -> "View":
        from coreflib.display import table

        rows = (
            {"Type": kind, "Errors": errors, "Gain alone": 100 * gain, "Repaired so far": 100 * now}
            for kind, (errors, gain, now) in self.prices.items()
        )
        return table(rows, f"CoNLL average, which starts at {100 * self.conll:.1f}.", decimals=1)

    def __repr__(self) -> str:
        return self._view().text

    def _repr_html_(self) -> str:
        return self._view()._repr_html_()


def analyse_errors(
    key: Documents, response: Documents, *, singletons: str = "drop"
) -> ErrorAnalysis:
    """Find and price the errors of a response. Each side is a document or a list of them."""
    pairs = pair_documents(_documents(key), _documents(response))
    pairs = [(_to_score(one, singletons), _to_score(other, singletons)) for one, other in pairs]
    keys = [ensure_parsed(one) for one, _ in pairs]
    responses = [other for _, other in pairs]
    diagnoses = list(map(Diagnosis, keys, responses))

    def conll(documents: list[Document]) -> float:
        with warnings.catch_warnings(action="ignore", category=RepeatedMentions):
            return score(keys, documents, singletons=singletons).conll

    def after(kinds: Sequence[str]) -> float:
        return conll([diagnosis.repaired(kinds) for diagnosis in diagnoses])

    errors = tuple(error for diagnosis in diagnoses for error in diagnosis.errors())
    counts = Counter(error.kind for error in errors)
    before = conll([k.with_chains(r.chains) for k, r in zip(keys, responses, strict=True)])
    with_spans = after([SPAN])
    prices = {SPAN: Price(counts[SPAN], with_spans - before, with_spans)}
    for done, kind in enumerate(KINDS[1:], 2):
        prices[kind] = Price(counts[kind], after([kind]) - with_spans, after(KINDS[:done]))
    return ErrorAnalysis(errors, prices, before)


def _documents(side: Documents) -> list[Document]:
    items = list(side) if isinstance(side, Iterable) else [side]
    documents = [item.document if isinstance(item, Resolution) else item for item in items]
    if not documents or not all(isinstance(document, Document) for document in documents):
        raise CoreflibError("Errors are found in documents. Give a key and a response as such.")
    return documents


def _to_score(document: Document, singletons: str) -> Document:
    smallest = 2 if singletons == "drop" else 1
    return replace(
        document, chains=tuple(c for c in document.chains if len(c) >= smallest), links=()
    )
