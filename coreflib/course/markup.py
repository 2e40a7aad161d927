"""The markup of a solutions notebook, from which its two versions are made.

`docs/authoring.md` describes it.
"""

import re
from copy import deepcopy
from typing import Any

PLACEHOLDER = "*Write your answer here.*"
_SOLUTION_BLOCK = re.compile(r"^( *)# BEGIN SOLUTION *\n(.*?)\n *# END SOLUTION *$", re.M | re.S)
_SOLUTION_LINE = re.compile(r"^( *\w+(?:: [^=\n]+)? =| +[^:\n]+:) .*?(,?) +# SOLUTION *$", re.M)

Notebook = Any  # nbformat's


def tags(cell: Any) -> set[str]:
    """A cell's tags."""
    return set(cell.metadata.get("tags", []))


def worked(notebook: Notebook) -> Notebook:
    """The version with the answers: no claims, and no marks around the solutions."""
    result = deepcopy(notebook)
    result.cells = [cell for cell in result.cells if not {"claim", "blank"} & tags(cell)]
    for cell in result.cells:
        cell.source = _SOLUTION_BLOCK.sub(r"\2", cell.source).replace("  # SOLUTION", "")
    return result


def blank(notebook: Notebook) -> Notebook:
    """The exercise: a solution with its answers and explanations taken out."""
    result = deepcopy(notebook)
    result.cells = [cell for cell in result.cells if not {"claim", "solution"} & tags(cell)]
    for cell in result.cells:
        if "answer" in tags(cell):
            cell.source = PLACEHOLDER
        cell.source = _SOLUTION_BLOCK.sub(
            r"\1raise NotImplementedError  # your code here", cell.source
        )
        cell.source = _SOLUTION_LINE.sub(r"\1 ...\2  # your answer", cell.source)
    for first in result.cells[:1]:
        title = first.source.replace("# Solutions lab", "# Lab", 1)
        first.source = title.replace("# Solutions", "# Exercises", 1)
    return result
