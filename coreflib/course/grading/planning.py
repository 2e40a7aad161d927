"""What to run of a notebook, and where to look at each answer.

All of the student's own code runs, a statement at a time, so that an error costs only its own
statement. The code that was handed out runs only as far as something needs it, since most of a
notebook's time goes into its demonstrations.
"""

import ast
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from coreflib.course.grading.assignments import Assignment
from coreflib.course.grading.names import changed_by, read_by
from coreflib.course.grading.notebooks import Notebook, Statement

# The notebook's own checks count for nothing, and its shell commands are for another machine.
_NEVER_RUN = re.compile(r"(check|hint|load_checks)\(|get_ipython\(\)\.system\(")


class Step(NamedTuple):
    """A statement to run or, if it names an exercise, an answer to look at."""

    source: str
    cell: int = 0
    exercise: str = ""


def plan(notebook: Notebook, assignment: Assignment) -> list[Step]:
    """Each answer is looked at where the notebook checks it, and by its usual name at the end."""
    statements = notebook.statements
    looks = {name: (answer, index) for name, answer, index in notebook.checks()}
    for name, usual in assignment.answers.items():
        looks.setdefault(name, (usual, _end_of_defining_cell(usual, statements)))
    looks = {name: looks[name] for name in assignment.answers}
    given = {statement.source for statement in assignment.blank.statements}
    answers = [*assignment.answers.values(), *(answer for answer, _ in looks.values())]
    needed = needed_statements(statements, given, answers)
    steps = []
    for index, statement in enumerate(statements):
        steps += [Step(code, exercise=name) for name, (code, at) in looks.items() if at == index]
        if statement in needed:
            steps.append(Step(statement.source, statement.cell))
    return steps + [Step(usual, exercise=name) for name, usual in assignment.answers.items()]


def needed_statements(
    statements: Sequence[Statement], given: set[str], answers: Iterable[str]
) -> list[Statement]:
    """Imports, whatever was not given, and all that these and the answers depend on."""
    runnable = [each for each in statements if not _NEVER_RUN.match(each.source)]
    imports = [each for each in runnable if isinstance(each.tree, ast.Import | ast.ImportFrom)]
    aliases = (node for each in imports for node in ast.walk(each.tree))
    modules = {node.asname or node.name for node in aliases if isinstance(node, ast.alias)}
    needed = {*imports, *(each for each in runnable if each.source not in given)}
    sources = [*answers, *(each.source for each in needed)]
    while sources:
        names = set().union(*map(read_by, sources)) - modules
        more = {each for each in set(runnable) - needed if changed_by(each.tree) & names}
        needed |= more
        sources = [each.source for each in more]
    return [each for each in runnable if each in needed]


def _end_of_defining_cell(answer: str, statements: Sequence[Statement]) -> int:
    """Where a lost check would have stood. Later cells may use the name for something else."""
    names = read_by(answer)
    cell = next((each.cell for each in statements if changed_by(each.tree) & names), None)
    return len(statements) if cell is None else sum(each.cell <= cell for each in statements)
