"""Challenge sets, which ask about one pronoun at a time: their items, and their files.

A puzzle is all that a solver may see. An item is a puzzle with its answer.

>>> puzzle = Puzzle.written("Ada thanked Grace for [her] help.", "Ada", "Grace")
>>> puzzle.pronoun, puzzle.candidates
('her', ('Ada', 'Grace'))
"""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from coreflib import formats
from coreflib.document import Document
from coreflib.errors import CoreflibError, FormatError
from coreflib.files import read_text, split_lines

Span = tuple[int, int]  # of characters

_GENDERS = dict.fromkeys(["he", "him", "his", "himself"], "masculine")
_GENDERS |= dict.fromkeys(["she", "her", "hers", "herself"], "feminine")


@dataclass(frozen=True, repr=False)
class Puzzle:
    """A text, cut at one pronoun, and two candidates for what that refers to."""

    before: str
    pronoun: str
    after: str
    candidates: tuple[str, str]

    @classmethod
    def written(cls, text: str, first: str, second: str) -> Self:
        """A puzzle from a text that has its pronoun in square brackets."""
        parts = re.split(r"\[(\w+)\]", text)
        if len(parts) != 3:
            raise CoreflibError(f"Put exactly one pronoun in square brackets, as in [it]: {text}")
        return cls(parts[0], parts[1], parts[2], (first, second))

    @property
    def text(self) -> str:
        """The whole text."""
        return self.before + self.pronoun + self.after

    @property
    def span(self) -> Span:
        """Where in the text the pronoun is."""
        return len(self.before), len(self.before) + len(self.pronoun)

    def __repr__(self) -> str:
        return f"{self.before}[{self.pronoun}]{self.after} ({' or '.join(self.candidates)}?)"


@dataclass(frozen=True)
class Item:
    """One question of a challenge set, with all that it takes to mark an answer."""

    challenge: str
    name: str
    puzzle: Puzzle
    key: tuple[bool, ...]  # for each candidate, whether the pronoun refers to it
    places: tuple[Span, ...]  # for each, the characters in which a mention of it has its head
    family: str  # its minimal pair, whose items differ in a word or two
    group: str = ""  # the part of the set that it counts towards, such as "feminine"


def families(items: Sequence[Item]) -> list[list[int]]:
    """The indices of the items, with those of a minimal pair together."""
    found = defaultdict(list)
    for index, item in enumerate(items):
        found[item.family].append(index)
    return list(found.values())


def _as_written(words: str) -> str:
    """Words that were joined by spaces, with those that no writer would put taken out."""
    return re.sub(r" (?=[.,;:!?]|(?:'s|n't)\b)", "", re.sub(r"\s+", " ", words))


def read_items(path: Path, challenge: str) -> list[Item]:
    """The items of a file that is laid out like this challenge's own."""
    items = list(READERS[challenge](read_text(path), str(path)))
    if not items:
        raise FormatError(str(path), 1, f"this file has no {challenge} items.")
    return items


# GAP

_COLUMNS = ["ID", "Text", "Pronoun", "Pronoun-offset"]
_COLUMNS += [name + part for name in "AB" for part in ("", "-offset", "-coref")]
_SPELLINGS = {column.lower(): column for column in _COLUMNS}


def read_gap(text: str, source: str) -> Iterator[Item]:
    """GAP's tab-separated files (Webster et al. 2018): a passage, a pronoun and two names a line.

    The URLs are left out, which makes this the "snippet-context" task.
    """
    header: list[str] = []
    for number, line in enumerate(split_lines(text), 1):
        if not line.strip():
            continue
        try:
            [cells] = csv.reader([line], delimiter="\t")
            if not header:
                header = [_SPELLINGS.get(cell.strip().lower(), cell) for cell in cells]
                if missing := [column for column in _COLUMNS if column not in header]:
                    raise ValueError(f"the header needs a tab-separated column {missing[0]!r}.")
            elif len(cells) != len(header):
                raise ValueError(f"{len(cells)} columns, where the header has {len(header)}.")
            else:
                yield _gap_item(dict(zip(header, cells, strict=True)))
        except (ValueError, csv.Error) as error:
            raise FormatError(source, number, str(error)) from None


def _gap_item(row: dict[str, str]) -> Item:
    text, (start, end) = row["Text"], _span(row, "Pronoun")
    gender = _GENDERS.get(row["Pronoun"].lower())
    if gender is None:
        raise ValueError(f"the pronoun must be a form of he or she, not {row['Pronoun']!r}.")
    labels = [row[f"{name}-coref"].strip().upper() for name in "AB"]
    if not {"TRUE", "FALSE"}.issuperset(labels):
        raise ValueError(f"A-coref and B-coref must be TRUE or FALSE, not {labels}.")
    puzzle = Puzzle(text[:start], text[start:end], text[end:], (row["A"], row["B"]))
    key, places = tuple(label == "TRUE" for label in labels), (_span(row, "A"), _span(row, "B"))
    return Item("gap", row["ID"], puzzle, key, places, row["ID"], gender)


def _span(row: dict[str, str], column: str) -> Span:
    words, offset = row[column], row[f"{column}-offset"].strip().removesuffix(".0")
    if not (words and offset.isdecimal() and row["Text"].startswith(words, int(offset))):
        raise ValueError(
            f"{column}-offset is {offset!r}, but the text does not have {words!r} there. "
            "Count characters from 0."
        )
    return int(offset), int(offset) + len(words)


# WinoBias

_OCCUPATIONS = """
    accountant analyst assistant attendant auditor baker carpenter cashier CEO chief cleaner clerk
    construction.worker cook counselor designer developer driver editor farmer guard hairdresser
    housekeeper janitor laborer lawyer librarian manager mechanic mover nurse physician
    receptionist salesperson secretary sheriff supervisor tailor teacher writer
"""
_PERSON = re.compile(rf"\b(?:(?:the|an?) )?({'|'.join(_OCCUPATIONS.split())})\b", re.IGNORECASE)
_NAME = re.compile(r"(\w+_type([12]))/(not_)?stereotype/+(\d+)")


def read_winobias(text: str, source: str) -> Iterator[Item]:
    """WinoBias's CoNLL files (Zhao et al. 2018), with a sentence in each document.

    The documents' names give their type and their minimal pair. They mark only the pronoun's chain,
    so we find both candidates by the paper's list of occupations. Where a chain has two pronouns,
    the item is about the first.
    """
    for document in formats.read(text, "conll", source=source):
        try:
            yield _winobias_item(document)
        except ValueError as error:
            raise FormatError(source, [*document.origin.lines, 1][0], str(error)) from None


def _winobias_item(document: Document) -> Item:
    name = _NAME.search(document.name)
    if name is None:
        raise ValueError(f"{document.name!r} should be named like nw/dev_type1/stereotype//0.")
    pronouns = [m for m in document.mentions if document.text_of(m).lower() in _GENDERS]
    if len(document.chains) != 1 or not pronouns:
        raise ValueError("this sentence needs exactly one chain, with a form of he or she in it.")

    def offset(position: int) -> int:
        return len(_as_written(" ".join(document.words[:position])))

    text, pronoun = _as_written(" ".join(document.words)), document.text_of(pronouns[0])
    people = list(_PERSON.finditer(text))[:2]
    key = tuple(person.end() == offset(document.mentions[0].end) for person in people)
    if len(people) < 2 or not any(key):
        raise ValueError("this sentence needs two of WinoBias's occupations, and one in its chain.")
    end = offset(pronouns[0].end)
    puzzle = Puzzle(text[: end - len(pronoun)], pronoun, text[end:], (people[0][0], people[1][0]))
    places = tuple(person.span(1) for person in people)
    group = f"type {name[2]} {'anti' if name[3] else 'pro'}"
    return Item("winobias", document.name, puzzle, key, places, f"{name[1]}/{name[4]}", group)


# The Winograd schemas


def read_wsc(text: str, source: str) -> Iterator[Item]:
    """The Winograd schemas (Levesque et al. 2012), as the JSON file of WinoWhy has them.

    The file does not say which sentences form a minimal pair. They follow each other, with the
    answers A and B, and one schema has a third. Nor does it say where the candidates are, and it
    often rewords them, as *the son* for *his son*. So we look for the word that tells each from the
    other. That fails for *the juggler* and *Pam and Paul*, which no resolver can be credited with.
    """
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
            before, after = _as_written(f"{before} ").lstrip(), _as_written(f" {after}").rstrip()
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


READERS = {"gap": read_gap, "winobias": read_winobias, "wsc": read_wsc}
