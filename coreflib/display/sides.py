"""A key and a response side by side, sentence by sentence."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count

from coreflib.decisions import Resolution
from coreflib.display.chains import Mark, marked_text
from coreflib.display.markup import PALETTE, View
from coreflib.document import Document, Sentence, chain_index
from coreflib.errors import CoreflibError

_CELL = 'style="text-align:left;vertical-align:top;padding:0 0.7em;width:49%"'


def side_by_side(
    key: Document, response: Document | Resolution, sentences: slice = slice(None)
) -> View:
    """Each sentence twice, with ≠ where the two sides differ.

    A response chain has the number of the key chain that it shares most with, if that is free.
    """
    response = response.document if isinstance(response, Resolution) else response
    if not all(isinstance(d, Document) for d in (key, response)) or key.words != response.words:
        raise CoreflibError("Give one key and one response, as documents with the same words.")
    left = _marks(key, key, range(len(key.chains)))
    right = _marks(key, response, _numbers(key, response))
    html, text = [f"<tr><th {_CELL}>Key</th><th></th><th {_CELL}>Response</th></tr>"], []
    for index in range(len(key.sentences))[sentences]:
        sentence, sides = key.sentences[index], (left[index], right[index])
        sign = " " if set(sides[0]) == set(sides[1]) else "≠"
        cells = [f"<td {_CELL}>{marked_text(key, [sentence], marks)}</td>" for marks in sides]
        html.append(f"<tr>{cells[0]}<td><b>{sign}</b></td>{cells[1]}</tr>")
        ours, theirs = (_bracketed(key, sentence, marks) for marks in sides)
        text.append(f"  Key:      {ours}\n{sign} Response: {theirs}")
    rows = "\n".join(html)
    return View(f'<table style="table-layout:auto;width:100%">\n{rows}\n</table>', "\n".join(text))


def _numbers(key: Document, response: Document) -> list[int]:
    home, numbers = chain_index(key.chains), dict[int, int]()
    shared = Counter((n, home[m]) for n, c in enumerate(response.chains) for m in c if m in home)
    for (theirs, ours), _ in shared.most_common():
        if theirs not in numbers and ours not in numbers.values():
            numbers[theirs] = ours
    unused = count(len(key.chains))
    return [numbers[n] if n in numbers else next(unused) for n in range(len(response.chains))]


def _marks(key: Document, side: Document, numbers: Sequence[int]) -> dict[int, list[Mark]]:
    """One side's marks, by each sentence that they are in."""
    marks = defaultdict(list)
    for number, chain in zip(numbers, side.chains, strict=True):
        for mention in chain:
            for index in {key.sentence_of(position) for position in mention.positions}:
                marks[index].append(Mark(mention, str(number + 1), PALETTE[number % len(PALETTE)]))
    return marks


def _bracketed(document: Document, sentence: Sentence, marks: list[Mark]) -> str:
    pieces, innermost_first = [], sorted(marks, reverse=True)
    for position in range(sentence.start, sentence.end):
        token = document.tokens[position]
        opening = "[" * sum(mark.mention.start == position for mark in marks)
        closing = "".join(f"]{m.label}" for m in innermost_first if m.mention.end == position + 1)
        pieces.append(opening + token.word + closing + (" " if token.space_after else ""))
    return "".join(pieces).rstrip()
