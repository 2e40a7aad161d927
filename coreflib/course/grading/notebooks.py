"""Reading a notebook, and telling which exercises it answers.

A notebook is its text cells and its top-level statements. Its stored outputs are never looked at.
"""

import ast
import json
import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from coreflib.course import lab_code
from coreflib.course.content import LESSON_NUMBER, number_of
from coreflib.course.definitions import as_python
from coreflib.course.markup import PLACEHOLDER
from coreflib.errors import CoreflibError
from coreflib.files import bundled, read_text


class Statement(NamedTuple):
    """One top-level statement. Its source is tidied, so comments and spacing make no difference."""

    cell: int  # counted from 1, text cells included
    source: str
    tree: ast.stmt

    @property
    def defined(self) -> set[str]:
        """The names that it assigns to, and those of its functions and classes."""
        if isinstance(self.tree, ast.FunctionDef | ast.ClassDef):
            return {self.tree.name}
        nodes = list(ast.walk(self.tree))
        loops = (node.target for node in nodes if isinstance(node, ast.comprehension))
        private = {name for target in loops for name in ast.walk(target)}  # these never leak
        names = (node for node in nodes if isinstance(node, ast.Name) and node not in private)
        functions = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        return {name.id for name in names if isinstance(name.ctx, ast.Store)} | functions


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
        return bool(re.match(rf"# Solutions ({LESSON_NUMBER}|lab \d) ·", self.title))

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
                is_answer = (
                    is_for_an_answer(cell.get("metadata") or {}) or source.strip() == PLACEHOLDER
                )
                notebook.texts.append(Text(source.strip(), is_answer, is_code))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise CoreflibError(
            f"{path.name} is not a notebook, or is damaged. Save it from Jupyter as an .ipynb file."
        ) from None
    return notebook


def _add_code(notebook: Notebook, number: int, source: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):
            trees = ast.parse(as_python(source), "the cell").body
        notebook.statements += [Statement(number, ast.unparse(tree), tree) for tree in trees]
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        notebook.problems.append(f"Cell {number} is not valid Python: {error}.")
        return []
    return trees


def _is_prose(tree: ast.stmt) -> bool:
    return isinstance(tree, ast.Expr) and isinstance(tree.value, ast.Constant | ast.Name)


def is_for_an_answer(metadata: dict[str, Any]) -> bool:
    """Whether a text cell is marked for an answer, in our way, in Otter's or in nbgrader's."""
    is_tagged = {"answer", "otter_answer_cell"} & set(metadata.get("tags") or [])
    return bool(is_tagged or metadata.get("nbgrader", {}).get("solution"))


# Assignments


class Assignment(NamedTuple):
    """A lesson's exercises, an instructor's own, or both."""

    answers: dict[str, str]  # for each exercise, the variable that should hold the answer
    blank: Notebook  # as it was handed out; empty for an instructor's own


@cache
def blanks() -> dict[str, Path]:
    """The course's exercise notebooks, by lesson or lab: "03", or "lab1"."""
    paths = [*sorted(bundled("exercises").glob("*.ipynb")), *lab_code.notebooks().values()]
    return {number_of(path): path for path in paths}


@cache
def lesson_assignment(number: str) -> Assignment:
    """The exercises of a lesson, such as "03"."""
    blank = read_notebook(blanks()[number])
    return Assignment({name: answer for name, answer, _ in blank.checks()}, blank)


def assignment(groups: Collection[str], own: Iterable[str]) -> Assignment:
    """The exercises of some lessons and homeworks, with the first lesson's blank notebook."""
    answers = {name: usual_name(name) for name in own if group_of(name) in groups}
    lessons = [lesson_assignment(group) for group in sorted(groups) if group in blanks()]
    for lesson in lessons:
        answers |= lesson.answers
    return Assignment(answers, lessons[0].blank if lessons else Notebook(Path()))


def groups_of(notebook: Notebook, own: Collection[str]) -> set[str]:
    """The lesson that a notebook is most like, and any of the instructor's homeworks in it."""
    is_checking = any(notebook.checks())
    title = re.match(
        rf"# (?:\w+ |(?=lab))({LESSON_NUMBER}|lab\d) ·",
        notebook.title.lower().replace("lab ", "lab"),
    )

    def likeness(group: str) -> int:
        found = len(claims(notebook, assignment([group], own).answers, by_name=not is_checking))
        if group not in blanks():
            return 2 * found
        is_named = (title and title[1] == group) or blanks()[group].stem in notebook.path.stem
        by_name = max(found - (not any(group_of(name) == group for name in own)), 0)  # by chance?
        return (2 * found if is_checking else by_name) + 2 * bool(is_named)

    lesson = max(blanks(), key=likeness)
    homeworks = {group for group in {*map(group_of, own)} - {*blanks()} if likeness(group)}
    if homeworks and is_checking and likeness(lesson) > 2:  # more than a stray check
        return {lesson, *homeworks}
    return {lesson} if likeness(lesson) > max(map(likeness, homeworks), default=0) else homeworks


def claims(notebook: Notebook, answers: Mapping[str, str], by_name: bool = True) -> set[str]:
    """The exercises that a notebook checks, or whose usual variable it sets."""
    checked = {name for name, _, _ in notebook.checks()}
    defined = {name for each in notebook.statements * by_name for name in each.defined}
    return {name for name, usual in answers.items() if name in checked or usual in defined}


def most_handed_in(students: Iterable[set[str]]) -> set[str]:
    """The lessons that more than half of the class handed in, or else the commonest."""
    active = list(filter(None, students))
    counts = Counter(group for groups in active for group in groups)
    enough = min(len(active) // 2 + 1, max(counts.values(), default=0))
    return {group for group, count in counts.items() if count >= enough}


def group_of(exercise: str) -> str:
    """The lesson or homework in a name: "03" in "03.search"."""
    return exercise.partition(".")[0]


def usual_name(exercise: str) -> str:
    """The variable that holds the answer: `breadth_first` for "03.breadth-first"."""
    return exercise.partition(".")[2].replace("-", "_")
