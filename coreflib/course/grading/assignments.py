"""Which exercises were set, and which a notebook answers. It has no say in what they demand."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from coreflib.course.grading.names import changed_by
from coreflib.course.grading.notebooks import Notebook, read_notebook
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


def assignment(groups: Collection[str], own: Iterable[str]) -> Assignment:
    """The exercises of some lessons and homeworks, with the first lesson's blank notebook."""
    answers = {name: _usual(name) for name in own if group_of(name) in groups}
    lessons = [lesson_assignment(group) for group in sorted(groups) if group in blanks()]
    for lesson in lessons:
        answers |= lesson.answers
    return Assignment(answers, lessons[0].blank if lessons else Notebook(Path()))


def groups_of(notebook: Notebook, own: Collection[str]) -> set[str]:
    """The lesson that a notebook is most like, and any of the instructor's homeworks in it."""
    is_checking = any(notebook.checks())
    title = re.match(r"# \w+ (\d\d) ·", notebook.title)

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
    defined = {name for each in notebook.statements * by_name for name in changed_by(each.tree)}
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


def _usual(exercise: str) -> str:
    return exercise.partition(".")[2].replace("-", "_")
