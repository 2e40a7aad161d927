"""An instructor's Canvas gradebook or Moodle worksheet, with one column filled in."""

import codecs
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from coreflib.course.grading.spreadsheets import BYTE_ORDER_MARK, as_csv, number, readings
from coreflib.errors import CoreflibError, CoreflibWarning
from coreflib.files import read_bytes, write_text

Rows = list[list[str]]

_ASSIGNMENT = re.compile(r"(?s)(.*) \((\d+)\)")  # Canvas heads a column with its name and number
_PARTICIPANT = re.compile(r"\D+?(\d+)\s*")  # Moodle's "Participant 701", in the site's language
_DECIMAL = re.compile(r"\d+([.,])\d+")
_EXCUSED = "EX"


@dataclass
class Gradebook:
    """All of a file's cells, and where the marks go."""

    path: Path
    rows: Rows
    delimiter: str
    places: dict[str, int]  # the row of each student's id
    column: int
    maximum: str  # the cell with the assignment's points, if there is one

    def match(self, students: Iterable[str]) -> dict[str, int]:
        """The row of each student who has one. A platform's download has the id after the name."""
        ids = {student: student.rpartition("_")[2] for student in students}
        ids = {student: "" if student.startswith("anon_") else ids[student] for student in ids}
        found = {student: self.places[id_] for student, id_ in ids.items() if id_ in self.places}
        if not found:
            raise CoreflibError(
                f"{self.path}: has the id of none of these students. Grade the platform's own "
                "download of this assignment, which must not be anonymous."
            )
        counts = Counter(found.values())
        if twice := [student for student, row in found.items() if counts[row] > 1]:
            raise CoreflibError(f"{' and '.join(twice)} share an id. Give their files one name.")
        return found

    def write(
        self, totals: Mapping[str, float | None], out_of: float, scale: bool, path: Path
    ) -> None:
        """Write a copy with these students' totals, which `scale` fits to the platform's points.

        `None` is for one of whose work nothing could be marked. It is 0, but replaces no mark.
        """
        rows, found = [list(row) for row in self.rows], self.match(totals)
        maximum = number(self.maximum)
        points = Counter(m[1] for row in rows for m in map(_DECIMAL.fullmatch, row) if m)
        factor = maximum / out_of if scale and maximum and out_of else 1
        if maximum and maximum != out_of and not scale:
            self._warn(
                f"gives {maximum:g} points, and the marks are out of {out_of:g}; see --scale"
            )
        if lost := [student for student in totals if student not in found]:
            self._warn(f"has no row for {', '.join(lost)}")
        for student, at in found.items():
            rows[at] += [""] * (self.column + 1 - len(rows[at]))
            old, total = rows[at][self.column].strip(), totals[student]
            if old.upper() != _EXCUSED and not (old and total is None):
                mark = f"{round(factor * (total or 0), 2):g}"
                rows[at][self.column] = mark.replace(".", max(".,", key=points.__getitem__))
        is_marked = read_bytes(self.path).startswith(codecs.BOM_UTF8)
        write_text(path, BYTE_ORDER_MARK * is_marked + as_csv(rows, self.delimiter))

    def _warn(self, message: str) -> None:
        warnings.warn(f"{self.path.name} {message}.", CoreflibWarning, stacklevel=1)


def read_gradebook(path: Path, column: str | None = None, scale: bool = False) -> Gradebook:
    """Read either platform's file. `column` is the heading for the marks, if there is a choice."""
    for rows, delimiter in readings(path):
        # Blank lines may stand anywhere, and a row may lack its last cells.
        stripped = ([cell.strip() for cell in row] for row in rows)
        filled = {at: row for at, row in enumerate(stripped) if any(row)}
        width = max(map(len, filled.values()), default=0)
        table = {at: row + [""] * (width - len(row)) for at, row in filled.items()}
        header = table.pop(min(table)) if width > 1 else []
        names = list(map(str.lower, header))
        if "id" in names and any(name.startswith(("student", "sis ")) for name in names):
            book = Gradebook(path, rows, delimiter, *_canvas(path, header, table, column))
        elif header and _participants(table):
            book = Gradebook(path, rows, delimiter, *_moodle(path, header, table, column))
        else:
            continue
        if scale and not number(book.maximum):
            raise CoreflibError(
                f"{path}: does not give the assignment's points. Leave out --scale."
            )
        return book
    raise CoreflibError(
        f"{path}: is neither a Canvas gradebook, whose first row has Student and ID, nor a Moodle "
        "grading worksheet, whose rows begin like Participant 701. Export it again as CSV."
    )


def _canvas(
    path: Path, header: list[str], table: Mapping[int, list[str]], wanted: str | None
) -> tuple[dict[str, int], int, str]:
    assignments = [at for at, name in enumerate(header) if _ASSIGNMENT.fullmatch(name)]
    column = _chosen(path, header, assignments, wanted)
    ids = list(map(str.lower, header)).index("id")
    above = [row[column] for row in table.values() if not row[ids]]  # such as Points Possible
    maximum = next((cell for cell in above if number(cell) is not None), "")
    places = {row[ids].removesuffix(".0"): at for at, row in table.items() if row[ids]}
    return places, column, maximum


def _moodle(
    path: Path, header: list[str], table: Mapping[int, list[str]], wanted: str | None
) -> tuple[dict[str, int], int, str]:
    """In any language, the grade stands before its maximum, which is one number in every row."""
    columns = [set(cells) for cells in zip(*table.values(), strict=True)]
    maxima = {at - 1: min(c) for at, c in enumerate(columns) if len(c) == 1 and number(min(c))}
    likely = [at for at in maxima if all(number(c) is not None for c in columns[at] - {""})][-1:]
    likely = [header.index("Grade")] if "Grade" in header else likely
    column = _chosen(path, header, range(len(header)) if wanted or not likely else likely, wanted)
    return _participants(table), column, maxima.get(column, "")


def _participants(table: Mapping[int, list[str]]) -> dict[str, int]:
    """The row of each number, in the first column that is full of Moodle's identifiers."""
    for cells in zip(*table.values(), strict=True):
        found = list(filter(None, map(_PARTICIPANT.fullmatch, cells)))
        if len(found) == len(cells):
            return {match[1]: at for match, at in zip(found, table, strict=True)}
    return {}


def _chosen(path: Path, header: list[str], options: Iterable[int], wanted: str | None) -> int:
    """The only option, or the one that is named: whole, or by Canvas's name or number alone."""

    def names(at: int) -> list[str]:
        parts = _ASSIGNMENT.fullmatch(header[at])
        return [name.casefold() for name in [header[at], *(parts.groups() if parts else ())]]

    options = list(options)
    found = [at for at in options if wanted is None or wanted.strip().casefold() in names(at)]
    if not options:
        raise CoreflibError(f"{path}: has no assignment. Create it in Canvas, and export again.")
    if len(found) != 1:
        listing = ", ".join(f'"{header[at]}"' for at in found or options)
        raise CoreflibError(f"{path}: name the column for the marks with --column: {listing}.")
    return found[0]
