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

PLACEHOLDER = "*Write your answer here.*"

# These would hide the cell's code from us. Colab allows comments before them.
_MEASURING = re.compile(r"\A(\s*#.*\n)*\s*%%(time|capture)\b.*")
_BARE_INSTALLER = re.compile(r"^( *)(?=(pip|conda|mamba) +(un)?install\b)", re.M)


class Statement(NamedTuple):
    """One top-level statement. Its source is tidied, so comments and spacing make no difference."""

    cell: int  # counted from 1, text cells included
    source: str
    tree: ast.stmt


class Text(NamedTuple):
    """A Markdown or raw cell, or a code cell with nothing but words in it."""

    source: str
    is_answer: bool
    is_code: bool = False


@dataclass
class Notebook:
    """What grading needs of a notebook."""

    path: Path
    texts: list[Text] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        """The first heading, or the empty string."""
        headings = (text.source for text in self.texts if not text.is_code)
        return next((source for source in headings if source.startswith("# ")), "")

    @property
    def is_solution(self) -> bool:
        """Whether it has the title of the course's published solutions."""
        return bool(re.match(r"# Solutions \d\d ·", self.title))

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
            is_code = cell["cell_type"] == "code"
            trees = _add_code(notebook, number, source) if is_code else []
            if all(map(_is_prose, trees)):
                is_answer = _is_answer(cell.get("metadata") or {}) or source.strip() == PLACEHOLDER
                notebook.texts.append(Text(source.strip(), is_answer, is_code))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise CoreflibError(
            f"{path.name} is not a notebook, or is damaged. Save it from Jupyter as an .ipynb file."
        ) from None
    return notebook


def _add_code(notebook: Notebook, number: int, source: str) -> list[ast.stmt]:
    source = _BARE_INSTALLER.sub(r"\1%", _MEASURING.sub("", source))
    try:
        with warnings.catch_warnings(action="ignore"):
            python = TransformerManager().transform_cell(source)
            trees = ast.parse(python, "the cell").body
        notebook.statements += [Statement(number, ast.unparse(tree), tree) for tree in trees]
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        notebook.problems.append(f"Cell {number} is not valid Python: {error}.")
        return []
    return trees


def _is_prose(tree: ast.stmt) -> bool:
    return isinstance(tree, ast.Expr) and isinstance(tree.value, ast.Constant | ast.Name)


def _is_answer(metadata: dict[str, Any]) -> bool:
    """Whether a text cell is marked for an answer, in our way, in Otter's or in nbgrader's."""
    is_tagged = {"answer", "otter_answer_cell"} & set(metadata.get("tags") or [])
    return bool(is_tagged or metadata.get("nbgrader", {}).get("solution"))
