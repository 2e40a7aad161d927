"""From students' files to their marks."""

import asyncio
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from coreflib.course.checking import exercise
from coreflib.course.exercises import NOT_ATTEMPTED, Exercise, Function, Value
from coreflib.course.grading import examiner
from coreflib.course.grading.assignments import assignment_of, group_of
from coreflib.course.grading.examiner import Finding
from coreflib.course.grading.kernels import preload
from coreflib.course.grading.notebooks import Notebook, read_notebook
from coreflib.course.grading.planning import plan
from coreflib.course.grading.running import Run, Settings
from coreflib.course.grading.written import Written, written_answers
from coreflib.course.homework import read_checks
from coreflib.errors import CoreflibError

STATES = ("right", "flagged", "wrong", "not attempted", "no answer")  # the best first
_NOT_REACHED = Finding(["The notebook did not get this far."], is_lost=True)


class Mark(NamedTuple):
    """The result of one exercise."""

    state: str
    out_of: float
    feedback: Sequence[str] = ()

    @property
    def points(self) -> float:
        """All or nothing."""
        return self.out_of if self.state == "right" else 0


@dataclass
class Result:
    """All that was found for one student."""

    student: str
    files: list[str] = field(default_factory=list)
    marks: dict[str, Mark] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    written: list[Written] = field(default_factory=list)


class Grader:
    """Marks notebooks against the installed exercises, and any in the settings' file of checks."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.own = read_checks(settings.checks) if settings.checks else {}
        self._exercise = cache(self._load_exercise)
        for name in self.own:
            if fault := _fault(self._exercise(name)):
                raise CoreflibError(f"{settings.checks}: {name} fails its own check. {fault}")

    def grade(
        self, submissions: Mapping[str, list[Path]], jobs: int, on_done: Callable[[], object]
    ) -> list[Result]:
        """Grade everyone, with `jobs` kernels at a time."""
        is_a_class = len(submissions) > 20  # for a few, loading spaCy in advance does not pay
        preload(examiner.__name__, *["spacy"] * is_a_class)
        results = [Result(student) for student in submissions]
        waiting = [(result, path) for result in results for path in submissions[result.student]]
        findings: dict[Path, dict[str, list[Finding]]] = {}

        async def work(queue: list[tuple[Result, Path]]) -> None:
            while queue:
                result, path = queue.pop(0)
                findings[path] = await self._look_at(path, result)
                on_done()

        async def work_together(queue: list[tuple[Result, Path]]) -> None:
            await asyncio.gather(*(work(queue) for _ in range(jobs)))

        asyncio.run(work_together(list(waiting)))
        for result, path in waiting:  # only now, as measuring a Value would hold up the limits
            self._add_marks(result, findings[path])
        for result in results:
            if not result.files:
                result.problems.append("No file was handed in.")
        return results

    async def _look_at(self, path: Path, result: Result) -> dict[str, list[Finding]]:
        result.files.append(path.name)
        try:
            notebook = read_notebook(path)
            assignment = assignment_of(notebook, self.own)
        except CoreflibError as error:
            result.problems.append(str(error))
            return {}
        result.flags += _suspicions(notebook)
        result.written += written_answers(notebook, assignment)
        result.problems += [f"{path.name}: {problem}" for problem in notebook.problems]
        if _code(notebook) == _code(assignment.blank):
            return {name: [Finding([NOT_ATTEMPTED])] for name in assignment.answers}
        run = Run(self.settings)
        await run.follow(plan(notebook, assignment), path.parent)
        result.problems += [f"{path.name}: {problem}" for problem in run.problems]
        return {name: run.findings.get(name, [_NOT_REACHED]) for name in assignment.answers}

    def _add_marks(self, result: Result, findings: Mapping[str, list[Finding]]) -> None:
        if twice := sorted({group_of(name) for name in findings if name in result.marks}):
            result.problems.append(f"Several notebooks answer {twice[0]}. The best answers count.")
        for name, found in findings.items():
            marks = [self._mark(name, finding) for finding in found]
            result.flags += {f"{name}: {m.feedback[0]}" for m in marks if m.state == "flagged"}
            marks += [result.marks[name]] if name in result.marks else []
            best = result.marks[name] = min(marks, key=lambda mark: STATES.index(mark.state))
            if best.feedback and best.feedback[-1].startswith("It never finishes"):
                result.problems.append(f"The answer to {name} never finishes.")
        if lost := [name for name in findings if result.marks[name].state == "no answer"]:
            result.problems.append(f"No answer could be had for {', '.join(lost)}.")

    def _mark(self, name: str, finding: Finding) -> Mark:
        task, objections = self._exercise(name), finding.objections
        if finding.borrowed:
            return Mark("flagged", task.points, [f"It leaves the work to `{finding.borrowed}`."])
        if finding.is_lost:
            return Mark("no answer", task.points, objections)
        if isinstance(task, Value) and not objections:
            try:
                objections = task.objections(finding.value)
            except OverflowError:
                objections = ["That number is far too large."]
        if objections == [NOT_ATTEMPTED]:
            return Mark("not attempted", task.points)
        return Mark("wrong" if objections else "right", task.points, objections)

    def _load_exercise(self, name: str) -> Exercise:
        task = self.own.get(name) or exercise(name)
        return replace(task, expected=cache(task.expected)) if isinstance(task, Value) else task


def _fault(task: Exercise) -> str:
    """What is wrong with an instructor's exercise, which would otherwise fail the whole class."""
    try:
        if isinstance(task, Value):
            return " ".join(task.objections(task.expected()))
        return " ".join(task.objections(task.reference)) if isinstance(task, Function) else ""
    except Exception as error:
        return f"It raises {type(error).__name__}: {error}"


def _code(notebook: Notebook) -> list[str]:
    return [statement.source for statement in notebook.statements]


def _suspicions(notebook: Notebook) -> list[str]:
    """Signs that deserve an instructor's look, and change no mark."""
    signs = []
    if notebook.texts and notebook.texts[0].source.startswith("# Solutions "):
        signs.append(f"{notebook.path.name} has the title of the published solutions.")
    inner = r"coreflib\.course(\.| import .*)\b(checking|exercises|grading|lessons|unseen)\b"
    if re.search(inner, "\n".join(_code(notebook))):
        signs.append(f"{notebook.path.name} reaches into the code of the checks.")
    return signs
