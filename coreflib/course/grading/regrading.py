"""Keeping what was typed into `written.csv`, however a spreadsheet saved the file again."""

import csv
import io
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from coreflib.errors import CoreflibError, CoreflibWarning
from coreflib.files import read_text

OURS = ("assignment", "question", "student", "answer")  # any other column is the instructor's

Row = dict[str, str]


def typed_rows(path: Path) -> list[Row]:
    """The rows of an earlier `written.csv` that have a mark, a comment or the like."""
    text = re.sub(r"\Asep=.\s+", "", read_text(path)) if path.exists() else ""
    for delimiter in ",;\t":
        try:
            header, *rows = csv.reader(io.StringIO(text or "\n", None), delimiter=delimiter)
        except csv.Error:
            continue
        header += [""] * (max(map(len, rows), default=0) - len(header))
        for index, name in enumerate(map(str.strip, header)):
            name = name.lower() if name.lower() in (*OURS, "mark") else name
            header[index] = name if name and name not in header[:index] else f"column {index + 1}"
        if not text or set(OURS) <= set(header):
            named = (dict(zip(header, row + [""] * len(header), strict=False)) for row in rows)
            return [row for row in named if any(row[name] for name in row if name not in OURS)]
    raise CoreflibError(
        f"{path}: lacks the columns {', '.join(OURS)}, so marks typed into it would be lost. "
        "Put them back, or name a new folder with -o."
    )


def with_typed(rows: Sequence[Row], typed: Sequence[Row]) -> list[Row]:
    """The new rows with what was typed for each, then the typed rows that no longer have one."""
    new, old = dict(enumerate(rows)), dict(enumerate(typed))
    merged = list(rows)
    for columns in (OURS, OURS[:3], ("assignment", "student", "answer")):
        for plain in (_spaced, _ascii):
            fresh, earlier = _unique(new, columns, plain), _unique(old, columns, plain)
            for key in (key for key in fresh if key in earlier):
                row, marked = new.pop(fresh[key]), old.pop(earlier[key])
                merged[fresh[key]] = marked | {name: row[name] for name in OURS}
                if _ascii(marked["answer"])[:20_000] != _ascii(row["answer"])[:20_000]:
                    _warn(f"an answer of {row['student']} has changed since it got its mark.")
    for row in old.values():
        _warn(f"a marked answer of {row['student']} is no longer handed in. It is now at the end.")
    return [*merged, *old.values()]


def _unique(
    rows: dict[int, Row], columns: Sequence[str], plain: Callable[[str], str]
) -> dict[tuple[str, ...], int]:
    places = defaultdict(list)
    for index, row in rows.items():
        places[tuple(plain(row[name]) for name in columns)].append(index)
    return {key: found[0] for key, found in places.items() if len(found) == 1}


def _spaced(text: str) -> str:
    return " ".join(text.lstrip("'").split())


def _ascii(text: str) -> str:
    """What is left of a text in any encoding. Excel's plain CSV turns most letters into `?`."""
    return re.sub(r"[^A-Za-z0-9]", "", text)


def _warn(message: str) -> None:
    warnings.warn(f"written.csv: {message}", CoreflibWarning, stacklevel=2)
