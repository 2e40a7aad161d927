"""Mentions highlighted in their text. Brackets and labels say all that the colours say."""

import warnings
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from coreflib.decisions import Resolution
from coreflib.display.markup import PALETTE, View, safe, tint
from coreflib.document import Document, Mention, Sentence
from coreflib.formats import brackets, writing


class Mark(NamedTuple):
    """A mention to highlight."""

    mention: Mention
    label: str
    colour: str


def highlight(document: Document | Resolution, sentences: slice = slice(None)) -> View:
    """A document with its chains marked and numbered, or a slice of its sentences."""
    document = document.document if isinstance(document, Resolution) else document
    marks = [
        Mark(mention, str(index + 1), PALETTE[index % len(PALETTE)])
        for index, chain in enumerate(document.chains)
        for mention in chain
    ]
    shown = document.sentences[sentences]
    if len(shown) < len(document.sentences):
        return View(marked_text(document, shown, marks), " ".join(map(document.text_of, shown)))
    with warnings.catch_warnings(action="ignore"):  # the HTML shows what the notation cannot
        return View(marked_text(document, shown, marks), brackets.write([document]).strip())


def marked_text(document: Document, sentences: Iterable[Sentence], marks: list[Mark]) -> str:
    """Some sentences as HTML paragraphs."""
    paragraphs = [
        list(group) for _, group in groupby(sentences, lambda s: (s.paragraph, s.speaker))
    ]
    paragraph_of = {
        position: index
        for index, group in enumerate(paragraphs)
        for sentence in group
        for position in range(sentence.start, sentence.end)
    }
    before, after = _markup(marks, paragraph_of)
    html = []
    for group in paragraphs:
        pieces = [f"<b>{safe(group[0].speaker)}:</b> "] if group[0].speaker else []
        for index, sentence in enumerate(group):
            pieces.append("… " if index and sentence.start != group[index - 1].end else "")
            for at in range(sentence.start, sentence.end):
                token = document.tokens[at]
                space = " " if token.space_after else ""
                pieces.append(before.get(at, "") + safe(token.word) + after.get(at, "") + space)
        html.append(f'<p style="line-height:2.1;margin:0.4em 0">{"".join(pieces).rstrip()}</p>')
    return "\n".join(html)


def _markup(
    marks: list[Mark], paragraph_of: dict[int, int]
) -> tuple[dict[int, str], dict[int, str]]:
    """The HTML that goes before and after each token."""
    pieces = [(*run, mark) for mark in marks for run in _runs(mark.mention, paragraph_of)]
    nested = writing.without_crossings(pieces)
    before, after = {}, {}
    for position, edges in writing.edges_by_position(nested).items():
        before[position] = "".join(map(_opening, edges.opening + edges.single))
        after[position] = "".join(map(_closing, edges.single + edges.closing))
    for start, end, mark in sorted(set(pieces) - set(nested)):  # HTML elements cannot cross
        before[start] = f"{_label(mark)}{{{before.get(start, '')}"
        after[end - 1] = f"{after.get(end - 1, '')}}}{_label(mark)}"
    for mark in sorted(marks, reverse=True):  # so that zeros in one place keep their order
        position = mark.mention.start
        if position == mark.mention.end:
            before[position] = f"{_opening(mark)}∅{_closing(mark)} {before.get(position, '')}"
    return before, after


def _runs(mention: Mention, paragraph_of: dict[int, int]) -> Iterator[tuple[int, int]]:
    """The unbroken stretches of a mention that are on show."""
    shown = enumerate(at for at in mention.positions if at in paragraph_of)
    for _, run in groupby(shown, lambda pair: (pair[1] - pair[0], paragraph_of[pair[1]])):
        positions = [at for _, at in run]
        yield positions[0], positions[-1] + 1


def _opening(mark: Mark) -> str:
    style = f"background-color:{tint(mark.colour)};border-bottom:2px solid rgb({mark.colour})"
    return f'<span style="{style};border-radius:3px;padding:1px 2px">['


def _closing(mark: Mark) -> str:
    return f"]{_label(mark)}</span>"


def _label(mark: Mark) -> str:
    label = f"<b>{safe(mark.label)}</b>"
    return f"<sub>{label}</sub>" if mark.label.isdecimal() else label  # a small ? reads as a 2
