r"""What MUC, brat, WebAnno and ACE share: mentions that are marked on characters, not on tokens.

Their texts are split into words by rule, and also wherever a mention begins or ends. So that a
corpus keeps its own words and sentences, the writers add a *layout*: the length of each word, with
a line for each sentence.

>>> layout(Document.from_words([["Ada", "sat", "."], ["So", "?"]]))
'3 3 1\n2 1'
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, product
from pathlib import Path
from typing import NamedTuple

from coreflib.document import Chain, Document, Mention, gaps_between
from coreflib.errors import FormatError
from coreflib.formats.text import split_sentences, token_starts, tokenize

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
    marks: Sequence[Mark],
    layout: str = "",
    breaks: Collection[int] = (),
    only_at_breaks: bool = False,
) -> tuple[Document, list[Mention]]:
    """The text as tokens, and each mark's mention. Sentences end at `breaks`, or also by rule."""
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
    return replace(document, sentences=tuple(split)), [_mention(m, starts, source) for m in marks]


def _mention(mark: Mark, starts: list[int], source: str) -> Mention:
    """It is made of the tokens that start in the mark."""
    runs = (range(bisect_left(starts, a), bisect_left(starts, b)) for a, b in mark.pieces)
    inside = sorted({position for run in runs for position in run})
    if not inside:
        raise FormatError(source, mark.line, "this mention has no words.")
    head = None if mark.head is None else bisect_right(starts, mark.head) - 1
    head = head if head in inside else None
    return Mention(inside[0], inside[-1] + 1, gaps_between(inside), head=head, labels=mark.labels)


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


# Offsets that point into a text in another file, as in brat and ACE

Locator = Callable[[Span], Span]


class Quote(NamedTuple):
    """Offsets as a file gives them, and the words that it says are there."""

    pieces: Sequence[Span]
    words: str
    line: int


def companion(source: str, names: Sequence[str]) -> Path:
    """The first of these files that lies beside the annotation."""
    if source.startswith("<") and source.endswith(">"):
        raise FormatError(source, 1, "these offsets point into a second file. Read them by path.")
    for name in names:
        if Path(source).with_name(name).is_file():
            return Path(source).with_name(name)
    raise FormatError(source, 1, f"the text is missing. Put {names[0]} in the same folder.")


def locator(
    text: str, quotes: Sequence[Quote], source: str, escapes: Mapping[int, int] | None = None
) -> Locator:
    """The way from a file's offsets to the text's own under which every quote is right.

    Programs disagree on how to count. A Windows line end is one character or two, and so is an
    emoji or an é; a byte order mark is one or none. brat and ACE quote each span, which settles it.
    """
    failures = []
    for extra, first in _ways_to_count(text, escapes or {}):
        locate = _locator(text, extra, first)
        wrong = [quote for quote in quotes if not _is_right(quote, text, locate)]
        if not wrong:
            return locate
        failures.append((len(wrong), wrong[0], _words_at(wrong[0], text, locate)))
    _, quote, found = min(failures, key=lambda failure: failure[0])
    there = "lie outside the text" if found is None else f"give {found[:60]!r}"
    problem = f"the offsets of {quote.words[:60]!r} {there}. Was the text changed after marking?"
    raise FormatError(source, quote.line, problem)


def _ways_to_count(text: str, escapes: Mapping[int, int]) -> Iterator[tuple[Counter[int], int]]:
    """How much wider each odd character may have been counted, and the first one's offset."""

    def widen(pattern: str, by: int) -> dict[int, int]:
        return {match.start(): by for match in re.finditer(pattern, text)}

    choices: list[list[Mapping[int, int]]] = [
        [widen(r"\r\n", -1), widen(r"(?<!\r)\n", 1)],
        [escapes],
        [widen("[\U00010000-\U0010ffff]", 1)],  # counted in UTF-16
        [widen(".(?=[\u0300-\u036f])", -1)],  # counted as one with its accent
    ]
    for first, ways in product([0, 1], product(*([{}, *filter(None, c)] for c in choices))):
        extra = Counter[int]()
        for way in ways:
            extra.update(way)
        yield extra, first


def _locator(text: str, extra: Counter[int], first: int) -> Locator:
    counted: Sequence[int] = range(first, first + len(text) + 1)
    if extra:
        counted = list(accumulate((1 + extra[at] for at in range(len(text))), initial=first))
    return lambda span: (bisect_left(counted, span[0]), bisect_left(counted, span[1]))


def _words_at(quote: Quote, text: str, locate: Locator) -> str | None:
    spans = [locate(piece) for piece in quote.pieces]
    if not all(start <= end <= len(text) for start, end in spans):
        return None
    return " ".join(text[start:end] for start, end in spans)


def _is_right(quote: Quote, text: str, locate: Locator) -> bool:
    found = _words_at(quote, text, locate)
    return found is not None and _letters(quote.words) in ("", _letters(found))


def _letters(text: str) -> str:
    return unicodedata.normalize("NFC", "".join(text.split()))
