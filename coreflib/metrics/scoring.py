"""Scoring a response against a key with every metric.

`score` first turns whatever it is given into pairs of partitions: for each document it warns of
repeated mentions, drops singletons if asked, and matches the mentions. Then it applies each metric,
and reports the scores with the settings under which they hold.
"""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from coreflib.document import Document, Mention, chain_index, syntactic_head
from coreflib.errors import CoreflibError, CoreflibWarning, check_choice
from coreflib.metrics import matching, official
from coreflib.metrics.bcubed import b_cubed, b_cubed_all, b_cubed_zero, without_twinless_singletons
from coreflib.metrics.blanc import blanc
from coreflib.metrics.ceaf import ceaf_e, ceaf_m
from coreflib.metrics.counts import Counts, Partition, Score, Term
from coreflib.metrics.lea import lea
from coreflib.metrics.matching import MATCHES, pair_documents
from coreflib.metrics.muc import muc
from coreflib.metrics.official import Metric

Scorable = Document | Iterable[Document] | Iterable[Collection[Hashable]]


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
        settings["scorer"] = comparison.scorer
        # Adding drops the terms, which speak of numbered mentions.
        scores = {name: Score() + measure(comparison, name, twinless) for name in METRICS}
        totals = {name: totals[name] + scores[name] for name in METRICS}
        if comparison.document:
            documents.append(Report(scores, {"document": comparison.document.name, **settings}))
    return Report(totals, settings, documents=tuple(documents))


def mention_detection(key: Partition, response: Partition) -> Score:
    """Whether the right mentions were found, however they were linked.

    >>> mention_detection([{"a", "b", "c"}], [{"a"}, {"b"}, {"x", "y"}])
    Score(recall=0.667, precision=0.500, f1=0.571)
    """

    def twinned(chains: Partition, other: Partition) -> Counts:
        mentions, others = list(chain_index(chains)), chain_index(other)
        found = [mention for mention in mentions if mention in others]
        return Counts.of([Term(mentions, len(found), len(mentions), [found])])

    return Score(twinned(key, response), twinned(response, key))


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


def measure(comparison: Comparison, name: str, twinless: str = "keep") -> Score:
    """One metric on one document, with the terms that explain it."""
    key, response = comparison.key, comparison.response
    metric = (METRICS | official.own_metrics(comparison.scorer, comparison.has_repeats))[name]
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


# The report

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


def text_table(rows: Sequence[Sequence[str]], text_columns: int = 1) -> str:
    """Rows in columns: the first `text_columns` flush left, and the rest flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join(
            cell.ljust(width) if index < text_columns else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    )
    return "\n".join(line.rstrip() for line in lines)


def settings_line(settings: Mapping[str, object]) -> str:
    """What goes with every table of scores: the settings under which they hold."""
    return ", ".join(f"{name}: {value}" for name, value in settings.items())


# From documents to partitions


class RepeatedMentions(CoreflibWarning):
    """A side lists a mention more than once."""


class Comparison(NamedTuple):
    """Two partitions of numbers, which are quick to look up. Each is an index into `mentions`."""

    document: Document | None  # the key, if it came as one
    key: Partition
    response: Partition
    mentions: Sequence[Any]
    scorer: str  # the official one whose conventions apply
    has_repeats: bool


def compare(key: Scorable, response: Scorable, singletons: str, match: str) -> list[Comparison]:
    """One comparison for each document of the key, or a single one for bare partitions."""
    keys, responses = _items(key), _items(response)
    are_documents = {isinstance(item, Document) for item in keys + responses}
    if True not in are_documents:
        if match != "exact":
            raise CoreflibError(f"Only documents have heads, so match={match!r} needs documents.")
        return [_compare((keys, responses), (None, None), "reference", singletons)]
    if False in are_documents:
        raise CoreflibError("Score documents against documents, or chains against chains.")
    pairs = pair_documents(keys, responses)
    scorer = "corefud" if all(map(_is_conllu, keys)) else "reference"
    return [_compare_documents(pair, scorer, singletons, match) for pair in pairs]


def _compare_documents(
    pair: tuple[Document, Document], scorer: str, singletons: str, match: str
) -> Comparison:
    if not all(map(_is_conllu, pair)) and any(document.zeros for document in pair):
        pair = _without_inner_zeros(pair[0]), _without_inner_zeros(pair[1])
    if match == "exact" and not any(document.zeros for document in pair):
        return _compare([document.chains for document in pair], pair, scorer, singletons)
    headed = pair if match == "exact" else _with_heads(pair, match)
    sides = [matching.spans(document, match) for document in headed]
    return _compare(sides, pair, scorer, singletons, match)


def _without_inner_zeros(document: Document) -> Document:
    """Only CoNLL-U can say that a phrase has a zero in it, so elsewhere its words must do."""
    chains = (
        tuple(replace(m, zeros=(), head=None) if m.zeros and m.positions else m for m in chain)
        for chain in document.chains
    )
    return replace(document, chains=tuple(chains))


def _compare(
    sides: Sequence[Any],
    documents: Sequence[Document | None],
    scorer: str,
    singletons: str,
    match: str | None = None,  # None if only equal mentions match
) -> Comparison:
    has_repeats = False
    for side, chains, document in zip(("key", "response"), sides, documents, strict=True):
        if repeated := _repeats(chains):
            message = f"{_listed(repeated, side, document)} {official.ADVICE[scorer]}"
            warnings.warn(message, RepeatedMentions, stacklevel=2)
            has_repeats = True
    if has_repeats and scorer == "corefud":
        sides = [[list(dict.fromkeys(chain)) for chain in side] for side in sides]
    smallest = 1 if singletons == "keep" else 2
    key, response = ([chain for chain in side if len(chain) >= smallest] for side in sides)
    if match:
        response = matching.with_twins(key, response, match)
    if has_repeats and scorer == "reference":
        response = official.without_later_copies(key, response)
    numbers: dict[Any, int] = {}
    key, response = (
        [[numbers.setdefault(mention, len(numbers)) for mention in chain] for chain in side]
        for side in (key, response)
    )
    mentions = [span.mention for span in numbers] if match else list(numbers)
    return Comparison(documents[0], key, response, mentions, scorer, has_repeats)


def _items(side: Any) -> list[Any]:
    is_one = isinstance(side, Document) or hasattr(side, "document")
    items = list(side) if isinstance(side, Iterable) and not is_one else [side]
    items = [getattr(item, "document", item) for item in items]  # a resolver's result holds one
    if not all(isinstance(item, Document | set | frozenset | list | tuple) for item in items):
        raise CoreflibError(
            "score() compares documents, or lists of chains such as [{'a', 'b'}, {'c'}]. "
            "Read a file with coreflib.load() first."
        )
    return items


def _repeats(chains: Partition) -> list[Any]:
    try:
        copies = Counter(mention for chain in chains for mention in chain)
    except TypeError:
        problem = "A mention must be hashable. Write a span as a tuple, (3, 5), not as a list."
        raise CoreflibError(problem) from None
    return [mention for mention, count in copies.items() if count > 1]


def _listed(repeated: list[Any], side: str, document: Document | None) -> str:
    if document is None:
        return f"The {side} has repeated mentions: {', '.join(map(repr, repeated))}."
    source, lines, cited = document.origin.source, document.origin.lines, []
    for mention in sorted(m if isinstance(m, Mention) else m.mention for m in repeated):
        at = min(mention.start, len(document.tokens) - 1)
        place = f"line {lines[at]}" if lines else f"token {at}"
        cited.append(f"{document.text_of(mention)!r} ({place})")
    where = f"{source}: {document.name}" if source else document.name
    return f"{where} in the {side} has repeated mentions: {', '.join(cited)}."


def _is_conllu(document: Document) -> bool:
    return document.origin.format == "conllu"


def _with_heads(pair: tuple[Document, Document], match: str) -> list[Document]:
    """A head that is not marked is the other side's for the same words, or else the parse's."""
    heads = {m: m.head for side in pair[::-1] for m in side.mentions if m.head is not None}
    parsed = next((side for side in pair if side.has_dependencies), pair[0])
    twins = set(pair[0].mentions) & set(pair[1].mentions)

    def headed(mention: Mention, is_needed: bool) -> Mention:
        if mention.head is not None:
            return mention
        head = heads.get(mention, syntactic_head(parsed.tokens, mention))
        if head is None and is_needed and len(mention.positions) > 1 and mention not in twins:
            raise CoreflibError(
                f"Matching by {match} needs the head of {parsed.text_of(mention)!r} in "
                f"{parsed.name}, but no head is marked, and neither side has dependencies. "
                "Match exactly, or give the key a parse with coreflib.parse."
            )
        return replace(mention, head=head)

    return [
        replace(side, chains=tuple(tuple(headed(m, needs) for m in c) for c in side.chains))
        for side, needs in zip(pair, (True, match == "head"), strict=True)
    ]
