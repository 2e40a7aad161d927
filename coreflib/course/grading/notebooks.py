"""A notebook as text cells and top-level statements. Its stored outputs are never looked at."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

from coreflib.errors import CoreflibError
from coreflib.files import read_text

_MEASURING = re.compile(r"\A\s*%%(time|capture)\b.*")  # these would hide the cell's code from us


class Statement(NamedTuple):
    """One top-level statement. Its source is tidied, so comments and spacing make no difference."""

    cell: int  # counted from 1, text cells included
    source: str
    tree: ast.stmt


class Text(NamedTuple):
    """A Markdown cell."""

    source: str
    is_answer: bool


@dataclass
class Notebook:
    """What grading needs of a notebook."""

    path: Path
    texts: list[Text] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def checks(self) -> Iterator[tuple[str, str, int]]:
        """For each call of `check`: the exercise, the answer's code, and the statement's index."""
        for index, statement in enumerate(self.statements):
            for node in ast.walk(statement.tree):
                match node:
                    case ast.Call(ast.Name("check"), [ast.Constant(str(name)), answer]):
                        yield name, ast.unparse(answer), index


def read_notebook(path: Path) -> Notebook:
    """Read a notebook, even one that breaks nbformat's schema in ways that do not matter here."""
    notebook = Notebook(path)
    try:
        for number, cell in enumerate(json.loads(read_text(path))["cells"], 1):
            source = "".join(cell.get("source") or "")
            if cell["cell_type"] == "code":
                _add_code(notebook, number, source)
            else:
                notebook.texts.append(Text(source.strip(), _is_answer(cell.get("metadata") or {})))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise CoreflibError(
            f"{path.name} is not a notebook, or is damaged. Save it from Jupyter as an .ipynb file."
        ) from None
    return notebook


def _add_code(notebook: Notebook, number: int, source: str) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):
            python = TransformerManager().transform_cell(_MEASURING.sub("", source))
            trees = ast.parse(python, "the cell").body
        notebook.statements += [Statement(number, ast.unparse(tree), tree) for tree in trees]
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        notebook.problems.append(f"Cell {number} is not valid Python: {error}.")


def _is_answer(metadata: dict[str, Any]) -> bool:
    """Whether a text cell is marked for an answer, in our way, in Otter's or in nbgrader's."""
    is_tagged = {"answer", "otter_answer_cell"} & set(metadata.get("tags") or [])
    return bool(is_tagged or metadata.get("nbgrader", {}).get("solution"))
