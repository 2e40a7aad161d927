"""From raw text to tokens, sentences and paragraphs, with every character kept.

Words are split by spaCy's rules, which need no model. Sentences end by rule too, so the same text
always splits the same way, whichever parser comes next.
"""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

from coreflib.document import Document, Origin, Sentence, Token
from coreflib.errors import CoreflibError
from coreflib.files import count_line_ends

MAX_CHARACTERS = 10_000_000  # about three times War and Peace
MAX_SENTENCE_TOKENS = 150  # text without full stops is cut here, to keep its trees shallow

_LONGEST_WORD = 100  # spaCy's rules take quadratic time on longer runs of punctuation
_BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*[\r\n]|\u2029")
_FULL_STOP = re.compile(r"[.!?…]+")
_CLOSERS = frozenset("\"'”’»)]*_")
_BULLETS = frozenset(["-", "*", "•", "#"])


def read(text: str, source: str = "<text>") -> list[Document]:
    """The text as one document, without chains."""
    document = tokenize(text, source)
    return [replace(document, name="", origin=Origin(source, "text", token_lines(document)))]


def tokenize(
    text: str,
    name: str = "text",
    edges: Collection[int] = (),
    words: Sequence[tuple[int, int]] = (),
) -> Document:
    """Split a text, by rule or into the given `words`. Tokens also break at the offsets `edges`."""
    check_size(text, name)
    spans = list(_cut(words or _word_spans(text), sorted(set(edges))))
    next_starts = [start for start, _ in spans[1:]] + [len(text)]
    tokens = tuple(
        Token(text[start:end], text[end:next_start])
        for (start, end), next_start in zip(spans, next_starts, strict=False)
    )
    space_before = text[: spans[0][0]] if spans else text
    return Document(tokens, tuple(split_sentences(tokens)), name=name, space_before=space_before)


def split_sentences(
    tokens: Sequence[Token], ends: Collection[int] = (), by_rule: bool = True
) -> Iterator[Sentence]:
    """Sentences that end at the positions in `ends`, and wherever the rules find an end."""
    start = paragraph = 0
    after_full_stop = False
    for end, token in enumerate(tokens, 1):
        if token.word not in _CLOSERS:
            after_full_stop = _FULL_STOP.fullmatch(token.word) is not None
        following = tokens[end].word if end < len(tokens) else ""
        seems_to_end = by_rule and (
            ends_paragraph(token)
            or (after_full_stop and token.space_after and not following[:1].islower())
            or (following in _BULLETS and "\n" in token.space_after)
            or end - start == MAX_SENTENCE_TOKENS
        )
        if seems_to_end or end in ends or end == len(tokens):
            yield Sentence(start, end, paragraph)
            start, after_full_stop = end, False
            paragraph += ends_paragraph(token)


@cache
def _tokenizer() -> Any:
    import spacy

    return spacy.blank("en").tokenizer


def _word_spans(text: str) -> Iterator[tuple[int, int]]:
    pieces: dict[str, list[tuple[int, int]]] = {}
    for match in re.finditer(r"\S+", text):
        run = match[0]
        if run not in pieces:
            pieces[run] = _split_run(run)
        for start, end in pieces[run]:
            yield match.start() + start, match.start() + end


def _split_run(run: str) -> list[tuple[int, int]]:
    if len(run) > _LONGEST_WORD:
        return [(0, len(run))]
    return [(token.idx, token.idx + len(token)) for token in _tokenizer()(run)]


def _cut(spans: Iterable[tuple[int, int]], edges: list[int]) -> Iterator[tuple[int, int]]:
    for start, end in spans:
        inside = edges[bisect_left(edges, start + 1) : bisect_left(edges, end)]
        yield from pairwise([start, *inside, end])


# For the other formats


def check_size(text: str, name: str) -> None:
    """Refuse a text that is past the limit."""
    if len(text) > MAX_CHARACTERS:
        raise CoreflibError(
            f"{name}: {len(text):,} characters is past the limit of {MAX_CHARACTERS:,}. "
            "Split the text into parts."
        )


def token_starts(document: Document) -> list[int]:
    """The offset of each token in the document's text."""
    return [document.characters(at, at + 1)[0] for at in range(len(document.tokens))]


def token_lines(document: Document, first_line: int = 1) -> list[int]:
    """The line of each token in the document's text."""
    spaces = [document.space_before, *(token.space_after for token in document.tokens)]
    return list(accumulate(map(count_line_ends, spaces), initial=first_line))[1:-1]


def with_final_newline(tokens: Sequence[Token]) -> tuple[Token, ...]:
    """Where a file does not say what follows its last word, the text ends as a line does."""
    return (*tokens[:-1], tokens[-1]._replace(space_after="\n")) if tokens else ()


def ends_paragraph(token: Token) -> bool:
    """Whether a blank line follows this token."""
    return len(token.space_after) > 0 and _BLANK_LINE.search(token.space_after) is not None
