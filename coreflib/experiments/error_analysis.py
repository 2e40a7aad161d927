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

from __future__ import annotations

import warnings
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from coreflib.decisions import Resolution
from coreflib.document import Chain, Document, Mention
from coreflib.errors import CoreflibError
from coreflib.language.dependencies import Dependencies
from coreflib.language.parsing import ensure_parsed
from coreflib.metrics import score
from coreflib.metrics.counts import homes
from coreflib.metrics.matching import pair_documents
from coreflib.metrics.scoring import RepeatedMentions

if TYPE_CHECKING:
    from coreflib.display.markup import View

KINDS = SPAN, CONFLATED, EXTRA_MENTION, EXTRA_ENTITY, DIVIDED, MISSING_MENTION, MISSING_ENTITY = (
    "span error",
    "conflated entities",
    "extra mention",
    "extra entity",
    "divided entity",
    "missing mention",
    "missing entity",
)

Documents = Document | Resolution | Iterable[Document | Resolution]


def analyse_errors(
    key: Documents, response: Documents, *, singletons: str = "drop"
) -> ErrorAnalysis:
    """A response's errors, with their costs. Each side is a document or a list of them."""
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
    prices = {SPAN: Cost(counts[SPAN], with_spans - before, with_spans)}
    for done, kind in enumerate(KINDS[1:], 2):
        prices[kind] = Cost(counts[kind], after([kind]) - with_spans, after(KINDS[:done]))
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


class Diagnosis:
    """The seven types of error: the edits that turn a response into its parsed key.

    First, a mention with the right head gets the right span. Then each response chain is cut into
    *pieces*, one for each key chain that it touches. What is left over is extra, what is lacking is
    missing, two pieces in one response chain are conflated, and two of one key chain are divided.

    We checked the types against the authors' analyser, but not against the paper. Departures: spans
    are matched by their dependency head alone; an entity is extra or missing only if *none* of its
    mentions is on the other side, where they overlook pronouns; and the piece that is in its right
    place is the largest, where they take the one with the first mention that is no pronoun.
    """

    def __init__(self, key: Document, response: Document) -> None:
        self.key, self.spans = key, _span_repairs(key, response)
        self.chains = [tuple(self.spans.get(m, m) for m in chain) for chain in response.chains]
        self.home = homes(key.chains)
        shared = defaultdict(list)
        for index, chain in enumerate(self.chains):
            for mention in filter(self.home.__contains__, chain):
                shared[index, min(self.home[mention])].append(mention)
        pieces = (Piece(*chains, tuple(mentions)) for chains, mentions in shared.items())
        self.pieces = sorted(pieces, key=lambda piece: (-len(piece.mentions), piece.mentions))
        self.main_of_response = {piece.response: piece for piece in reversed(self.pieces)}
        self.main_of_key = {piece.key: piece for piece in reversed(self.pieces)}
        self.found = {(piece.key, mention) for piece in self.pieces for mention in piece.mentions}

    def errors(self) -> Iterator[Error]:
        """Every error."""
        for wrong, right in self.spans.items():
            yield Error(SPAN, self.key, (wrong,), (right,))
        for piece in self.pieces:
            if (main := self.main_of_response[piece.response]) != piece:
                yield Error(CONFLATED, self.key, piece.mentions, main.mentions)
            if (main := self.main_of_key[piece.key]) != piece:
                yield Error(DIVIDED, self.key, piece.mentions, main.mentions)
        for index, chain in enumerate(self.chains):
            partner = self.main_of_response.get(index)
            yield from self._twinless(self._extra(chain), partner, EXTRA_MENTION, EXTRA_ENTITY)
        for index in range(len(self.key.chains)):
            missing, partner = self._missing(index), self.main_of_key.get(index)
            yield from self._twinless(missing, partner, MISSING_MENTION, MISSING_ENTITY)

    def repaired(self, kinds: Collection[str]) -> Document:
        """The response without its span errors, and without the errors of these kinds."""
        chains: dict[Hashable, list[Mention]] = defaultdict(list)

        def place(piece: Piece) -> Hashable:
            is_intruder = piece != self.main_of_response[piece.response]
            return piece if is_intruder and CONFLATED in kinds else piece.response

        for piece in self.pieces:
            leader = self.main_of_key[piece.key] if DIVIDED in kinds else piece
            chains[place(leader)] += piece.mentions
        for index, chain in enumerate(self.chains):
            if (EXTRA_MENTION if index in self.main_of_response else EXTRA_ENTITY) not in kinds:
                chains[index] += self._extra(chain)
        for index in range(len(self.key.chains)):
            main = self.main_of_key.get(index)
            if (MISSING_MENTION if main else MISSING_ENTITY) in kinds:
                chains[place(main) if main else ("new", index)] += self._missing(index)
        return self.key.with_chains(chains.values())

    def _extra(self, chain: Chain) -> Chain:
        return tuple(mention for mention in chain if mention not in self.home)

    def _missing(self, index: int) -> Chain:
        return tuple(m for m in self.key.chains[index] if (index, m) not in self.found)

    def _twinless(self, mentions: Chain, main: Piece | None, part: str, whole: str) -> list[Error]:
        if main is None:
            return [Error(whole, self.key, mentions)]
        return [Error(part, self.key, (mention,), main.mentions) for mention in mentions]


class Piece(NamedTuple):
    """The mentions that one response chain and one key chain share. Each is given by its index."""

    response: int
    key: int
    mentions: Chain


def _span_repairs(key: Document, response: Document) -> dict[Mention, Mention]:
    """For each twinless response mention, the closest twinless key mention with its head."""
    syntax, ours, theirs = Dependencies(key), set(response.mentions), set(key.mentions)
    unmatched = defaultdict(list)
    for mention in sorted(m for m in theirs - ours if m.positions):
        unmatched[syntax.head(mention)].append(mention)
    repairs = {}
    for wrong in sorted(m for m in ours - theirs if m.positions):
        if rivals := unmatched[syntax.head(wrong)]:
            repairs[wrong] = min(rivals, key=lambda m: len({*m.positions} ^ {*wrong.positions}))
            rivals.remove(repairs[wrong])
    return repairs


# What the analysis returns


@dataclass(frozen=True, repr=False)
class Error:
    """Some wrong mentions. `others` is the right span, or the piece to leave or to join."""

    kind: str
    document: Document
    mentions: Chain
    others: Chain = ()

    def __repr__(self) -> str:
        word = {SPAN: "for", CONFLATED: "with", EXTRA_MENTION: "with"}.get(self.kind, "apart from")
        wrong, others = (
            " = ".join(map(self.document.text_of, c)) for c in (self.mentions, self.others)
        )
        return f"{self.kind}: [{wrong}]" + (f" {word} [{others}]" if others else "")


class Cost(NamedTuple):
    """What one type of error costs. Scores are CoNLL averages, as fractions."""

    errors: int
    gain: float
    cumulative: float  # the score once this type and all those before it are repaired


@dataclass(frozen=True, repr=False)
class ErrorAnalysis:
    """Every error of a response, and the cost of each type. It prints as a table."""

    errors: Sequence[Error]
    prices: Mapping[str, Cost]
    conll: float  # before any repair

    def _view(self) -> View:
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
