"""What a homework may hand out: which files go along, and the slips that would leak an answer."""

import ast
import glob
import re
from collections.abc import Collection, Iterator, Set
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from coreflib.course.definitions import Definition, as_python, changed, needed_for, statements
from coreflib.course.markup import Notebook, tags
from coreflib.errors import CoreflibError
from coreflib.files import read_text

_MARK = re.compile(
    r"(?im)(#+|<!--) *(begin|end) +(solution|hidden test)|<!-- #region|(?<=[^\s#]) +# *solution *$"
)
_MARK_IN_CODE = re.compile(r"(?m)#+ *(SOLUTION|HIDDEN *$)")
_ADVICE = (
    "Put code between lines that read just `# BEGIN SOLUTION` and `# END SOLUTION`, or end a line "
    "`name = value` with `# SOLUTION`. Tag a whole cell `solution`, or `private` if it has tests."
)
_CHECKS = {"EXERCISES": "private", "EXAMPLES": "public"}


def definitions(notebook: Notebook) -> Iterator[tuple[str, Definition]]:
    """Each statement, with the name of its cell."""
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        place = _place(cell)
        if "answer" in tags(cell):
            raise CoreflibError(f"{place} is code, and the tag `answer` is for a text cell.")
        try:
            yield from ((place, each) for each in statements(as_python(cell.source), [*tags(cell)]))
        except SyntaxError as error:
            raise CoreflibError(
                f"{place} is not valid Python, with its solution or without: {error.msg}. "
                "`# SOLUTION` suits only an answer of one line."
            ) from None


def refuse_markup(handout: Notebook) -> None:
    """Marks that are still there were not understood, so what they mark is there too."""
    for cell in handout.cells:
        is_code = cell.cell_type == "code"
        if mark := _MARK.search(cell.source) or (is_code and _MARK_IN_CODE.search(cell.source)):
            raise CoreflibError(
                f"{_place(cell)} would give its solution away, as its "
                f"`{mark[0].strip()}` is not understood there. {_ADVICE}"
            )


def refuse_open_checks(solved: Notebook) -> None:
    """The cases are handed out with any cell that lacks its tag."""
    for place, each in definitions(solved):
        for name in _CHECKS.keys() & (each.binds | changed(each)):
            if _CHECKS[name] not in each.tags or (name == "EXERCISES" and "public" in each.tags):
                raise CoreflibError(f"{place} defines {name}, so tag it just `{_CHECKS[name]}`.")


def answering_cell(answer: str, others: Set[str], solved: Notebook, handout: Notebook) -> Any:
    """The cell, if any, in which students give `answer` its value.

    They must have a part in it, or in something that it uses and that is none of the `others`.
    """
    shown = {ast.dump(each.tree) for _, each in definitions(handout)}

    def is_theirs(each: Definition) -> bool:
        return ast.dump(each.tree) not in shown and not {"public", "private"} & set(each.tags)

    making = _making(answer, solved)
    helpers = [each for _, each in definitions(solved) if not each.binds & {answer, *others}]
    used = needed_for({name for _, each in making for name in each.uses}, helpers)
    if making and not any(map(is_theirs, [*used, *(each for _, each in making)])):
        raise CoreflibError(
            f"would give an answer away, as {making[0][0]} sets `{answer}` outside any solution. "
            "Mark that as a solution, or use another name there."
        )
    cells = {_place(cell): cell for cell in handout.cells}
    places = (place for place, _ in [*making[::-1], *_making(answer, handout)])
    return next((cells[place] for place in places if place in cells), None)


def _place(cell: Any) -> str:
    """Its number in the instructor's notebook, which its id keeps when other cells are gone."""
    return str(cell.id).replace("-", " ")


def _making(name: str, notebook: Notebook) -> list[tuple[str, Definition]]:
    """The last statement that binds a name, and those after it that may alter its value."""
    found: list[tuple[str, Definition]] = []
    for place, each in definitions(notebook):
        if name in each.binds:
            found = [(place, each)]
        elif name in changed(each):
            found.append((place, each))
    return found


def files_of(code: str, folder: Path, prose: str = "") -> set[Path]:
    """The files in a folder that some code opens or imports, or that some prose links to."""
    links = re.findall(r"""(?:\]\(|src=["'])([^)"'\s]+)""", prose)
    pieces = {*map(unquote, links), *_pieces(code)}
    found: set[Path] = set()
    while new := set(_spelled(pieces, folder)) - found:
        found |= new
        for module in (file for file in new if file.suffix == ".py"):
            with suppress(SyntaxError):
                pieces |= set(_pieces(read_text(module)))
    return found


def _pieces(code: str) -> Iterator[str]:
    """All that may be a path, or a piece of one. A comment's words are not."""
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Constant(str(text)):
                yield text
            case ast.alias(str(name)) | ast.ImportFrom(str(name)):
                for part in name.split("."):
                    yield from (part, f"{part}.py", "__init__.py")


def _spelled(pieces: Collection[str], folder: Path) -> Iterator[Path]:
    """The files whose paths are made of whole pieces, of which the last may be like `*.txt`."""
    for piece in pieces:
        parts = [part for part in re.split(r"[/\\]", piece) if part not in ("", ".")]
        paths = [folder] * bool(parts)
        for part in parts:
            pattern = part if re.search(r"\*.*\.\w+$", part) else glob.escape(part)
            inside = (each for path in paths if path.is_dir() for each in path.iterdir())
            paths = [each for each in inside if fnmatchcase(each.name, pattern)]
        for path in paths:
            if path.is_dir():
                yield from _spelled(pieces, path)
            elif path.suffix != ".ipynb":
                yield path
