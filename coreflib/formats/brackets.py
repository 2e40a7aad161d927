r"""Bracket notation: labelled text that a person can write in one line.

>>> [document] = read("[Ada]1 met [[her]1 tutor]2. [He]2 was late.")
>>> [[document.text_of(mention) for mention in chain] for chain in document.chains]
[['Ada', 'her'], ['her tutor', 'He']]

A blank line ends a paragraph, and a paragraph that opens with `@Maya: ` is spoken by Maya.
A line `=== name ===` starts a new document. A backslash makes the next character plain text.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace

from coreflib.document import Document, Origin, Sentence
from coreflib.errors import FormatError
from coreflib.files import count_line_ends
from coreflib.formats import marks, writing
from coreflib.formats.text import check_size, ends_paragraph, token_lines

_LINE_START = r"(?<![^\r\n])"
_HEADER = re.compile(rf"{_LINE_START}=== ([^\r\n]+) ===[ \t]*(?:\r\n|\r|\n|\Z)")
_MARKUP = re.compile(
    r"\\(?P<plain>[^a-zA-Z\s])|(?P<open>\[)|\](?P<label>[0-9]*)"
    rf"|{_LINE_START}@(?P<speaker>[^:\r\n\[\]]+): "
)
_INNERMOST_MENTION = re.compile(r"(?<![\w\])\\\[])\[++([^\[\]]+)\][0-9]")
_EDITORIAL = re.compile(r"(?i)sic$|.*\b(?:emphasis|italics|citation|omitted|translation)\b")


def read(text: str, source: str = "<text>") -> list[Document]:
    """The documents in a text."""
    check_size(text, source)
    first, *rest = _HEADER.split(text)
    documents = [_document(first, source, 1, "")] if first.strip() or not rest else []
    line = 1 + count_line_ends(first)
    for title, body in zip(rest[::2], rest[1::2], strict=True):
        documents.append(_document(body, source, line + 1, title))
        line += 1 + count_line_ends(body)
    return documents


def recognises(text: str) -> bool:
    """Whether a text is labelled, as citations, footnotes, code and chemical formulas are not.

    It needs two mentions with words, and either a link or chains numbered from 1. A stray bracket
    makes it prose again, unless it is so clearly labelled that the bracket deserves an error.
    """
    found = [words for words in _INNERMOST_MENTION.findall(text) if not _EDITORIAL.match(words)]
    worded = sum(any(map(str.isalpha, words)) for words in found)
    labels = re.findall(r"\]([0-9]++)(?![+−]|-(?!\w))", text)  # not a charge, as in [Fe(CN)6]3-
    has_link = len(set(labels)) < len(labels)
    may_be_formulas = "1" not in labels and re.search(r"[\d)]\]\d", text)
    if worded < 2 or may_be_formulas or not (has_link or {"1", "2"} <= set(labels)):
        return False
    try:
        _strip_markup(text, "", 1)
    except FormatError:
        return has_link and 2 * worded > text.count("]")
    return True


def _document(text: str, source: str, line: int, name: str) -> Document:
    plain, spans, speakers = _strip_markup(text, source, line)
    spans.sort(key=lambda span: (span[0], -span[1], len(span[2]), span[2]))
    marked = [marks.Mark([(start, end)], line) for start, end, _ in spans]
    document, mentions = marks.split_text(plain, source, marked)
    groups: dict[str, list[int]] = {}
    for index, (_, _, label) in enumerate(spans):
        groups.setdefault(label.lstrip("0"), []).append(index)
    return replace(
        document,
        sentences=tuple(_with_speakers(document, speakers)),
        chains=marks.chains(mentions, groups.values()),
        name=name,
        origin=Origin(source, "brackets", token_lines(document, line)),
    )


def _strip_markup(
    text: str, source: str, first_line: int
) -> tuple[str, list[tuple[int, int, str]], list[tuple[int, str]]]:
    """The plain text, with the labelled spans and the speakers as offsets into it."""

    def refuse(offset: int, problem: str) -> FormatError:
        excerpt = text[max(0, offset - 15) : offset + 20]
        line = first_line + count_line_ends(text[:offset])
        return FormatError(source, line, f"{problem} (near {excerpt!r}).")

    pieces, spans, speakers = [], [], []
    opened: list[tuple[int, int]] = []  # offsets without and with markup
    length = done = last_word = 0
    for match in _MARKUP.finditer(text):
        piece = text[done : match.start()] + (match["plain"] or "")
        pieces.append(piece)
        length, done = length + len(piece), match.end()
        last_word = length if piece.strip() else last_word
        if match["open"]:
            opened.append((length, match.start()))
        elif match["speaker"]:
            speakers.append((length, match["speaker"]))
        elif match["label"] is not None:
            if not opened:
                raise refuse(match.start(), r"this ] closes nothing. Write \] for a plain bracket")
            if not match["label"]:
                raise refuse(match.start(), "a mention needs a chain number, as in [Ada]1")
            start, _ = opened.pop()
            if last_word <= start:
                raise refuse(match.start(), "this mention has no words")
            spans.append((start, length, match["label"]))
    if opened:
        raise refuse(opened[-1][1], r"this [ is never closed. Write \[ for a plain bracket")
    return "".join(pieces) + text[done:], spans, speakers


def _with_speakers(document: Document, speakers: list[tuple[int, str]]) -> Iterator[Sentence]:
    """A speaker's turn lasts until the next marker or the end of the paragraph."""
    offsets = [offset for offset, _ in speakers]
    seen, paragraph, speaker = 0, 0, ""
    for sentence in document.sentences:
        passed = bisect_right(offsets, document.characters(sentence.start, sentence.end)[0])
        if passed > seen:
            speaker = speakers[passed - 1][1]
        elif sentence.paragraph != paragraph:
            speaker = ""
        seen, paragraph = passed, sentence.paragraph
        yield replace(sentence, speaker=speaker)


def write(documents: Iterable[Document]) -> str:
    """The documents in bracket notation. One document is written without a header."""
    documents = list(documents)
    if len(documents) == 1:
        return _marked_up(documents[0])
    return "".join(
        f"=== {' '.join(document.name.split())} ===\n{_marked_up(document).rstrip()}\n\n"
        for document in documents
    )


def _marked_up(document: Document) -> str:
    nested = writing.nested(writing.numbered_spans(document), document.name, "brackets")
    edges, turns = writing.edges_by_position(nested), _turns(document)
    pieces = [document.space_before]
    for position, token in enumerate(document.tokens):
        here = edges[position]
        before = "[" * (len(here.opening) + len(here.single))
        if turns.get(position):
            before = f"@{turns[position]}: {before}"
        word = re.sub(r"[\[\]]|\\(?![a-zA-Z])", r"\\\g<0>", token.word)
        if not before and _would_read_as_markup(word, pieces[-1], position):
            word = "\\" + word
        after = "".join(f"]{number}" for number in here.single + here.closing)
        new_turn = position + 1 in turns and not ends_paragraph(token)
        pieces.append(before + word + after + ("\n\n" if new_turn else token.space_after))
    return "".join(pieces)


def _would_read_as_markup(word: str, previous: str, position: int) -> bool:
    if word[:1] in ("@", "="):
        return position == 0 or previous.endswith(("\n", "\r"))
    return word[:1].isdigit() and re.search(r"\][0-9]+\Z", previous) is not None


def _turns(document: Document) -> dict[int, str]:
    """The speaker at each position where a marker, or a break to end a turn, is needed."""
    turns, speaker = {}, ""
    for sentence in document.sentences:
        new_paragraph = sentence.start > 0 and ends_paragraph(document.tokens[sentence.start - 1])
        if sentence.speaker != speaker or (speaker and new_paragraph):
            turns[sentence.start] = re.sub(r"[:\[\]\r\n]", " ", sentence.speaker)
        speaker = sentence.speaker
    return turns
