r"""What MUC, brat, WebAnno and ACE share: mentions that are marked on characters, not on tokens.

Their texts are split into words by rule, and also wherever a mention begins or ends. So that a
corpus keeps its own words and sentences, the writers add a *layout*: the length of each word, with
a line for each sentence.

>>> layout(Document.from_words([["Ada", "sat", "."], ["So", "?"]]))
'3 3 1\n2 1'
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from coreflib.document import Chain, Document, Mention
from coreflib.errors import FormatError
from coreflib.spans import gaps_between
from coreflib.tokenizing import split_sentences, token_starts, tokenize

Span = tuple[int, int]

IDENTITY = re.compile(  # how people name the relation
    r"ident|equiv|anaph|cataph|anteced|alias|same|refer|.*co[-_]?ref", re.IGNORECASE
)
_WORD_START = re.compile(r"\S")


class Mark(NamedTuple):
    """A mention as character offsets."""

    pieces: Sequence[Span]  # more than one if it has gaps
    line: int  # where the file marks it
    labels: tuple[tuple[str, str], ...] = ()
    head: int | None = None  # the offset of a character in its head


def split_text(
    text: str,
    source: str,
    marks: Iterable[Mark],
    layout: str = "",
    breaks: Collection[int] = (),
    only_at_breaks: bool = False,
) -> Document:
    """A marked text as tokens. Sentences end at the offsets in `breaks`, and perhaps by rule."""
    edges = [edge for mark in marks for piece in mark.pieces for edge in piece]
    if sentences := _laid_out(text, layout):
        words = [word for sentence in sentences for word in sentence]
        document = tokenize(text, source, edges, words)
        breaks, only_at_breaks = [sentence[-1][1] for sentence in sentences], True
    else:
        document = tokenize(text, source, [*edges, *breaks])
    starts = token_starts(document)
    ends = {bisect_left(starts, offset) for offset in breaks}
    split = split_sentences(document.tokens, ends, by_rule=not only_at_breaks)
    return replace(document, sentences=tuple(split))


def mentions(document: Document, marks: Iterable[Mark], source: str) -> list[Mention]:
    """For each mark, the mention made of the tokens that start in it."""
    starts, found = token_starts(document), []
    for mark in marks:
        runs = (range(bisect_left(starts, a), bisect_left(starts, b)) for a, b in mark.pieces)
        inside = sorted({position for run in runs for position in run})
        if not inside:
            raise FormatError(source, mark.line, "this mention has no words.")
        gaps = gaps_between(inside)
        head = None if mark.head is None else word_at(starts, mark.head)
        head = head if head in inside else None
        found.append(Mention(inside[0], inside[-1] + 1, gaps, head=head, labels=mark.labels))
    return found


def word_at(starts: Sequence[int], offset: int) -> int:
    """The word that holds a character, given where each word starts."""
    return bisect_right(starts, offset) - 1


def chains(found: Sequence[Mention], groups: Iterable[Iterable[int]]) -> tuple[Chain, ...]:
    """The chains that these groups of indices stand for."""
    return tuple(tuple(sorted(found[index] for index in group)) for group in groups)


def layout(document: Document) -> str:
    """The lengths of a document's words, with a line for each sentence."""
    sentences = (document.words[span.start : span.end] for span in document.sentences)
    return "\n".join(" ".join(str(len(word)) for word in words) for words in sentences)


def _laid_out(text: str, layout: str) -> list[list[Span]]:
    """The words of each sentence, or nothing if the text has changed since it was laid out."""
    sentences, end = [], 0
    for line in filter(str.strip, layout.splitlines()):
        words = []
        for length in line.split():
            first = _WORD_START.search(text, end)
            if not first or not length.isdecimal() or len(length) > 9:
                return []
            end = first.start() + int(length)
            if not first.start() < end <= len(text) or text[end - 1].isspace():
                return []
            words.append((first.start(), end))
        sentences.append(words)
    return [] if text[end:].strip() else sentences
