"""Which exercises a notebook should answer. The notebook has no say in what they demand."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from coreflib.course.exercises import Exercise
from coreflib.course.grading.names import changed_by
from coreflib.course.grading.notebooks import Notebook, read_notebook
from coreflib.errors import CoreflibError
from coreflib.files import bundled


class Assignment(NamedTuple):
    """A lesson's exercises, an instructor's own, or both."""

    answers: dict[str, str]  # for each exercise, the variable that should hold the answer
    blank: Notebook  # as it was handed out; empty for an instructor's own


@cache
def blanks() -> dict[str, Path]:
    """The course's exercise notebooks, by lesson."""
    return {path.name[:2]: path for path in sorted(bundled("exercises").glob("*.ipynb"))}


@cache
def lesson_assignment(number: str) -> Assignment:
    """The exercises of a lesson, such as "03"."""
    blank = read_notebook(blanks()[number])
    return Assignment({name: answer for name, answer, _ in blank.checks()}, blank)


def assignment_of(notebook: Notebook, own: Mapping[str, Exercise]) -> Assignment:
    """The lesson that a notebook is most like, and any of the instructor's own that it names."""
    answers = {name: name.partition(".")[2].replace("-", "_") for name in own}
    checked = {name for name, _, _ in notebook.checks()}
    defined = {name for statement in notebook.statements for name in changed_by(statement.tree)}
    title = re.match(r"# \w+ (\d\d) ·", notebook.texts[0].source) if notebook.texts else None

    def likeness(number: str) -> int:
        wanted = lesson_assignment(number).answers
        is_named = (title and title[1] == number) or blanks()[number].stem in notebook.path.stem
        shared = 0 if checked else len(defined & set(wanted.values()))  # one may be chance
        return 2 * len(checked & set(wanted)) + 2 * bool(is_named) + max(shared - 1, 0)

    number = max(blanks(), key=likeness)
    lesson = lesson_assignment(number) if likeness(number) else Assignment({}, Notebook(Path()))
    groups = {group_of(name) for name in [*checked, *lesson.answers]}
    groups = groups or {group_of(name) for name in own if answers[name] in defined}
    extra = {name: answer for name, answer in answers.items() if group_of(name) in groups}
    if not lesson.answers and not extra:
        raise CoreflibError(f"{notebook.path.name} holds none of the exercises.")
    return Assignment(extra | lesson.answers, lesson.blank)


def group_of(exercise: str) -> str:
    """The lesson or assignment in a name: "03" in "03.search"."""
    return exercise.partition(".")[0]
