"""The Winograd schemas (Levesque et al. 2012), as the JSON file of WinoWhy has them.

The file does not say which sentences are twins. They follow each other, with the answers A and B,
and one schema has a third sentence. Nor does it say where the candidates are, and it often rewords
them, as *the son* for *his son*. So we look for the word that tells each from the other.
That fails for *the juggler* and for *Pam and Paul*, which no resolver can be credited with.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from coreflib.corpora.challenges.items import Item, Puzzle, Span, as_written
from coreflib.errors import CoreflibError, FormatError


def read(text: str, source: str) -> Iterator[Item]:
    """The items of a file."""
    try:
        entries = json.loads(text)
    except json.JSONDecodeError as error:
        raise FormatError(source, error.lineno, f"this is not JSON: {error.msg}.") from None
    if not isinstance(entries, list):
        raise FormatError(source, 1, "this should be a list of schemas, in square brackets.")
    solved = [_solved(entry, f"{source}: entry {n}") for n, entry in enumerate(entries, 1)]
    letters, schema = "".join(letter for _, letter in solved), 0
    for index, (puzzle, letter) in enumerate(solved):
        schema += letters.startswith("AB", index)
        key, (one, other) = (letter == "A", letter == "B"), puzzle.candidates
        places = _place(one, other, puzzle.text), _place(other, one, puzzle.text)
        yield Item("wsc", f"wsc-{index + 1}", puzzle, key, places, f"schema {schema}")


def _solved(entry: Any, where: str) -> tuple[Puzzle, str]:
    match entry:
        case {
            "text": {"txt1": str(before), "pron": str(pronoun), "txt2": str(after)},
            "answers": [str(one), str(other)],
            "correctAnswer": "A" | "A." | "B" | "B." as answer,
        } if all(re.search(r"\w", part) for part in (pronoun, one, other)):
            before, after = as_written(f"{before} ").lstrip(), as_written(f" {after}").rstrip()
            return Puzzle(before, pronoun.strip(), after, (one, other)), answer[0]
    raise CoreflibError(
        f'{where} needs "text" with "txt1", "pron" and "txt2", two "answers", '
        'and a "correctAnswer" of A or B.'
    )


def _place(candidate: str, rival: str, text: str) -> Span:
    """Where the candidate's head word is, or an empty span if the text does not have it."""
    words, others = _up_to_head(candidate), _up_to_head(rival)
    patterns = [rf"\b({words[-1]}s?)\b"]
    if words[-1] == others[-1]:  # "the younger students" may be "the younger ones"
        own = next((word for word in words if word not in others), words[0])
        elided = rf"\b({own})" if own.endswith("'s") else rf"\b{own} (\w+)"
        patterns = [rf"\b{' '.join(words[:-1])} ({words[-1]})\b", elided, *patterns]
    found = (re.search(pattern, text, re.IGNORECASE) for pattern in patterns)
    return next((match.span(1) for match in found if match), (0, 0))


def _up_to_head(phrase: str) -> list[str]:
    return re.findall(r"\w[\w']*", re.split(r"(?<=\w) (?:of|in|under) ", phrase.lower())[0])
