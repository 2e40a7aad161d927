"""Where a score comes from, line by line. The lines are the terms that the metric added up."""

from collections.abc import Callable, Collection, Hashable, Iterable
from fractions import Fraction
from typing import Any

from coreflib.display.markup import GREY, PALETTE, View, safe, tint
from coreflib.document import chain_index
from coreflib.errors import CoreflibError, unknown_name
from coreflib.metrics.blanc import Blanc
from coreflib.metrics.counts import Counts, Score, Term
from coreflib.metrics.scoring import (
    TITLES,
    Comparison,
    Scorable,
    check_settings,
    compare,
    measure,
    text_table,
)

Row = dict[str, View]


def explain_score(
    key: Scorable,
    response: Scorable,
    metric: str,
    *,
    singletons: str = "keep",
    match: str = "exact",
    twinless: str = "keep",
) -> View:
    """The working of one metric, such as "muc", on two partitions or two documents.

    Each mention carries the number and colour of its chain in the key.
    """
    if metric not in _LAYOUTS:
        raise unknown_name("metric", metric, _LAYOUTS)
    check_settings(singletons=singletons, match=match, twinless=twinless)
    comparison = one_comparison(key, response, singletons, match)
    score, chips = measure(comparison, metric, twinless), Chips(comparison)
    if isinstance(score, Blanc):
        parts = [
            _working("Coreference links", score.coreference, _LAYOUTS[metric], chips),
            _working("Non-coreference links", score.non_coreference, _links_between, chips),
            heading(f"BLANC, their mean: {_figures(score)}"),
        ]
        return joined(parts)
    return _working(TITLES[metric], score, _LAYOUTS[metric], chips)


def one_comparison(key: Any, response: Any, singletons: str, match: str) -> Comparison:
    """Sets are sorted first, so that a picture is the same in every run."""
    key, response = (
        [sorted(c, key=str) if isinstance(c, set | frozenset) else c for c in side]
        if isinstance(side, list | tuple)
        else side
        for side in (key, response)
    )
    comparisons = compare(key, response, singletons, match)
    if len(comparisons) != 1:
        raise CoreflibError(f"This shows one document at a time, not {len(comparisons)}.")
    return comparisons[0]


class Chips:
    """Draws the numbered mentions of a comparison."""

    def __init__(self, comparison: Comparison) -> None:
        document = comparison.document
        self.labels: dict[Hashable, str] = {
            number: document.text_of(mention) if document else str(mention)
            for number, mention in enumerate(comparison.mentions)
        }
        self.key_chain = chain_index(comparison.key)

    def groups(self, groups: Iterable[Collection[Hashable]], between: str = " ") -> View:
        """Groups of mentions, each in braces."""
        groups = [group for group in groups if group]
        html = (f"{{{' '.join(map(self._chip, group))}}}" for group in groups)
        text = (f"{{{', '.join(self.labels[m] for m in group)}}}" for group in groups)
        return View(between.join(html) or "–", between.join(text) or "–")

    def _chip(self, mention: Hashable) -> str:
        chain = self.key_chain.get(mention)
        colour = GREY if chain is None else PALETTE[chain % len(PALETTE)]
        number = "" if chain is None else f"<sub><b>{chain + 1}</b></sub>"
        style = f"background-color:{tint(colour)};border-radius:3px;padding:1px 3px"
        return f'<span style="{style}">{safe(self.labels[mention])}{number}</span>'


def _cuts(term: Term, chips: Chips) -> Row:
    return {"Chain, as cut": chips.groups(term.evidence, " ✂ "), **_sum(term, "Links left")}


def _shares(term: Term, chips: Chips) -> Row:
    together, chain = term.evidence
    kept = set(together)
    return {
        "Mention": _plain(", ".join(chips.labels[mention] for mention in term.subject)),
        "Its chain: kept ✂ lost": chips.groups(
            [together, [mention for mention in chain if mention not in kept]], " ✂ "
        ),
        "Share": _plain(f"{len(together)}/{len(chain)}"),
    }


def _partners(term: Term, chips: Chips) -> Row:
    partner = chips.groups(term.evidence)
    return {"Chain": chips.groups([term.subject]), "Partner": partner, **_sum(term, "Worth")}


def _links_within(term: Term, chips: Chips) -> Row:
    return {"Chain, as cut": _pieces(term, chips), **_sum(term, "Pairs together")}


def _links_between(term: Term, chips: Chips) -> Row:
    chain = chips.groups([term.subject])
    return {"Chain, paired with those above": chain, **_sum(term, "Pairs apart")}


def _weighed_links(term: Term, chips: Chips) -> Row:
    share = _number(term.numerator / term.denominator)
    return {"Chain, as cut": _pieces(term, chips), "Links kept": share, **_sum(term, "× size")}


def _twins(term: Term, chips: Chips) -> Row:
    return {"Twinless": chips.groups([_twinless(term)]), **_sum(term, "With a twin")}


_LAYOUTS: dict[str, Callable[[Term, Chips], Row]] = {
    "mentions": _twins,
    "muc": _cuts,
    "bcub": _shares,
    "ceafm": _partners,
    "ceafe": _partners,
    "blanc": _links_within,
    "lea": _weighed_links,
}


def _working(title: str, score: Score, layout: Callable[[Term, Chips], Row], chips: Chips) -> View:
    sides = [
        _side(f"{name}, over the {side}", counts, [layout(term, chips) for term in counts.terms])
        for name, side, counts in [
            ("Recall", "key", score.recall_counts),
            ("Precision", "response", score.precision_counts),
        ]
    ]
    return joined([heading(f"{title}: {_figures(score)}"), side_by_side(sides)])


def _side(title: str, counts: Counts, rows: list[Row]) -> View:
    numerator, denominator = (f"{round(n, 2):.12g}" for n in (counts.numerator, counts.denominator))
    caption = f"{title}: {numerator} / {denominator}"
    if not rows:  # an empty side, or an official scorer's own way with repeated mentions
        return _plain(caption)
    lines = [[_plain(column) for column in rows[0]], *(list(row.values()) for row in rows)]
    html = (
        f'<div>{safe(caption)}</div><table style="margin:0.3em 0;table-layout:auto">\n'
        f"<thead>{_line('th', lines[0])}</thead>\n"
        f"<tbody>{''.join(_line('td', line) for line in lines[1:])}</tbody></table>"
    )
    text = text_table([[cell.text for cell in line] for line in lines], len(lines[0]))
    return View(html, f"{caption}\n{text}")


def _line(tag: str, cells: list[View]) -> str:
    style = "text-align:left;padding:0.2em 0.6em;line-height:1.9"
    inner = "".join(f'<{tag} style="{style}">{cell.html}</{tag}>' for cell in cells)
    return f"<tr>{inner}</tr>\n"


def _sum(term: Term, title: str) -> Row:
    return {title: _number(term.numerator), "Out of": _number(term.denominator)}


def _pieces(term: Term, chips: Chips) -> View:
    return chips.groups([*term.evidence, *([mention] for mention in _twinless(term))], " ✂ ")


def _twinless(term: Term) -> list[Hashable]:
    twinned = {mention for piece in term.evidence for mention in piece}
    return [mention for mention in term.subject if mention not in twinned]


def _number(value: float) -> View:
    """A fraction where a reader could have got one by hand."""
    fraction = Fraction(value).limit_denominator(99)
    return _plain(str(fraction) if abs(fraction - value) < 1e-9 else f"{value:.2f}")


def _figures(score: Score) -> str:
    return f"recall {score.recall:.1%}, precision {score.precision:.1%}, F1 {score.f1:.1%}"


def _plain(text: str) -> View:
    return View(safe(text), text)


def heading(text: str) -> View:
    """A line in bold."""
    return View(f'<div style="margin:0.6em 0 0.2em"><b>{safe(text)}</b></div>', text)


def joined(views: list[View]) -> View:
    """One view above another."""
    return View("\n".join(view.html for view in views), "\n".join(view.text for view in views))


def side_by_side(views: list[View]) -> View:
    """Views in a row, where there is room for it."""
    inner = "\n".join(f"<div>{view.html}</div>" for view in views)
    html = f'<div style="display:flex;flex-wrap:wrap;gap:0.3em 2em">{inner}</div>'
    return View(html, joined(views).text)
