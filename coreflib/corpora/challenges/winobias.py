"""WinoBias's CoNLL files (Zhao et al. 2018), with a sentence in each document.

They mark only the pronoun's chain, so we find both candidates by the paper's list of occupations.
Where a chain has two pronouns, the item is about the first.
"""

import re
from collections.abc import Iterator

from coreflib import formats
from coreflib.corpora.challenges.items import GENDERS, Item, Puzzle, as_written
from coreflib.document import Document
from coreflib.errors import FormatError

_OCCUPATIONS = """
    accountant analyst assistant attendant auditor baker carpenter cashier CEO chief cleaner clerk
    construction.worker cook counselor designer developer driver editor farmer guard hairdresser
    housekeeper janitor laborer lawyer librarian manager mechanic mover nurse physician
    receptionist salesperson secretary sheriff supervisor tailor teacher writer
"""
_PERSON = re.compile(rf"\b(?:(?:the|an?) )?({'|'.join(_OCCUPATIONS.split())})\b", re.IGNORECASE)
_NAME = re.compile(r"(\w+_type([12]))/(not_)?stereotype/+(\d+)")


def read(text: str, source: str) -> Iterator[Item]:
    """The items of a file. The names of its documents give their type and their twins."""
    for document in formats.read(text, "conll", source=source):
        try:
            yield _item(document)
        except ValueError as error:
            raise FormatError(source, [*document.origin.lines, 1][0], str(error)) from None


def _item(document: Document) -> Item:
    name = _NAME.search(document.name)
    if name is None:
        raise ValueError(f"{document.name!r} should be named like nw/dev_type1/stereotype//0.")
    pronouns = [m for m in document.mentions if document.text_of(m).lower() in GENDERS]
    if len(document.chains) != 1 or not pronouns:
        raise ValueError("this sentence needs exactly one chain, with a form of he or she in it.")

    def offset(position: int) -> int:
        return len(as_written(" ".join(document.words[:position])))

    text, pronoun = as_written(" ".join(document.words)), document.text_of(pronouns[0])
    people = list(_PERSON.finditer(text))[:2]
    key = tuple(person.end() == offset(document.mentions[0].end) for person in people)
    if len(people) < 2 or not any(key):
        raise ValueError("this sentence needs two of WinoBias's occupations, and one in its chain.")
    end = offset(pronouns[0].end)
    puzzle = Puzzle(text[: end - len(pronoun)], pronoun, text[end:], (people[0][0], people[1][0]))
    places = tuple(person.span(1) for person in people)
    group = f"type {name[2]} {'anti' if name[3] else 'pro'}"
    return Item("winobias", document.name, puzzle, key, places, f"{name[1]}/{name[4]}", group)
