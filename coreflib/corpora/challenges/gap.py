"""GAP's tab-separated files (Webster et al. 2018): a passage, a pronoun and two names per line."""

import csv
from collections.abc import Iterator

from coreflib.corpora.challenges.items import GENDERS, Item, Puzzle, Span
from coreflib.errors import FormatError
from coreflib.files import split_lines

_COLUMNS = ["ID", "Text", "Pronoun", "Pronoun-offset"]
_COLUMNS += [name + part for name in "AB" for part in ("", "-offset", "-coref")]
_SPELLINGS = {column.lower(): column for column in _COLUMNS}


def read(text: str, source: str) -> Iterator[Item]:
    """The items of a file. Its URLs are left out, which makes this the "snippet-context" task."""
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
                yield _item(dict(zip(header, cells, strict=True)))
        except (ValueError, csv.Error) as error:
            raise FormatError(source, number, str(error)) from None


def _item(row: dict[str, str]) -> Item:
    text, (start, end) = row["Text"], _span(row, "Pronoun")
    gender = GENDERS.get(row["Pronoun"].lower())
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
