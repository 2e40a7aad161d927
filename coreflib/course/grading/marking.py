"""From students' files to their marks."""

import asyncio
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

import coreflib
from coreflib.course.checking import exercise
from coreflib.course.content import LESSON_NUMBER, lesson
from coreflib.course.exercises import NOT_ATTEMPTED, Exercise, Function, Value, Withheld
from coreflib.course.grading import examiner
from coreflib.course.grading.examiner import Finding
from coreflib.course.grading.kernels import Limits, preload
from coreflib.course.grading.notebooks import (
    Notebook,
    assignment,
    blanks,
    claims,
    group_of,
    groups_of,
    most_handed_in,
    read_notebook,
)
from coreflib.course.grading.running import Run, Settings, peek_in, plan
from coreflib.course.grading.submissions import Class, Submission, Upload, handed_out
from coreflib.course.grading.written import Written, handout, written_answers
from coreflib.course.homework import read_checks
from coreflib.errors import CoreflibError

STATES = ("right", "flagged", "wrong", "not attempted", "no answer")  # the best first
LAB_TIMES = dict.fromkeys(["lab2", "lab3", "lab4", "lab5"], 6) | {"lab6": 30}
_PUBLISHED = re.compile(rf"# (Solutions )?({LESSON_NUMBER}|lab \d)(, further)? ·")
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
    files: list[str] = field(default_factory=list)  # those that were marked
    others: list[str] = field(default_factory=list)
    marks: dict[str, Mark] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    written: list[Written] = field(default_factory=list)
    written_marks: dict[Written, float] = field(default_factory=dict)
    is_late: bool = False
    is_from_moodle: bool = False

    @property
    def total(self) -> float:
        """The points for the exercises and for the written answers."""
        return sum(mark.points for mark in self.marks.values()) + sum(self.written_marks.values())


@dataclass
class Version:
    """One notebook of a student's, which may or may not be the one that counts."""

    result: Result
    file: Upload
    notebook: Notebook
    groups: set[str]
    run: Run
    is_untouched: bool
    marks: dict[str, Mark] = field(default_factory=dict)


class Grader:
    """Marks notebooks against the installed exercises, and any in the settings' file of checks."""

    def __init__(self, settings: Settings, lessons: Collection[str] = ()) -> None:
        self.settings = settings
        self.own = read_checks(settings.checks) if settings.checks else {}
        self.lessons = lessons
        self.groups = {*lessons, *map(group_of, self.own)}  # what was set
        self._exercise = cache(self._load_exercise)
        for name, task in self.own.items():
            if isinstance(task, Withheld):
                raise CoreflibError(f"{settings.checks}: cannot judge {name}. Name private.py.")
            if fault := fault_of(self._exercise(name)):
                raise CoreflibError(f"{settings.checks}: {name} fails its own check. {fault}")

    def worth(self) -> dict[str, float]:
        """The points for each exercise that was set."""
        names = sorted(assignment(self.groups, self.own).answers, key=group_of)
        return {name: self._exercise(name).points for name in names}

    def grade(self, found: Class, jobs: int, bar: Any, is_own: bool = False) -> list[Result]:
        """Grade everyone, with `jobs` kernels at a time. `bar` is tqdm's."""
        results = [
            Result(who, is_from_moodle=s.is_from_moodle) for who, s in found.students.items()
        ]
        sent = [self._read(result, found.students[result.student]) for result in results]
        if is_own and not self.lessons:
            self.groups |= {group for version in sent[0] for group in version.groups}
        self.groups = self.groups or _handed_in(sent)
        if not (self.groups or is_own):
            raise CoreflibError(
                "No notebook holds the course's exercises, so no marks were given. Name your own "
                "with --checks, or the lessons that were set with --lessons."
            )
        if not is_own:  # one who studies alone is stopped only by what their answers need
            self._try_installation()
        waiting = [each for versions in sent for each in versions if each.groups & self.groups]
        bar.reset(len(waiting))
        is_a_class = len(results) > 20  # for a few, loading spaCy in advance does not pay
        lessons = sorted(self.groups & blanks().keys())
        checks = [lesson(number).__name__ for number in lessons]
        preload(examiner.__name__, *checks, *["spacy"] * is_a_class)

        async def work(queue: list[Version]) -> None:
            while queue:
                await self._run(queue.pop(0), found)
                bar.update()

        async def work_together(queue: list[Version]) -> None:
            await asyncio.gather(*(work(queue) for _ in range(jobs)))

        asyncio.run(work_together(list(waiting)))
        for version in waiting:  # only now, as measuring a Value would hold up the limits
            self._add_marks(version)
        for group in sorted(self.groups):
            counted = [each for versions in sent for each in self._choose(versions, group)]
            blank = assignment([group], self.own).blank
            given = (
                handout([blank], True) if blank.texts else handout([v.notebook for v in counted])
            )
            for each in counted:
                each.result.written += written_answers(
                    each.notebook, blank.path.stem or group, given
                )
        for result, versions in zip(results, sent, strict=True):
            self._name_the_rest(result, versions, found.students[result.student])
        return results

    def _try_installation(self) -> None:
        broken = "This installation cannot grade, so no marks were given."
        try:
            coreflib.resolve("Ada smiled. She had won.")
        except Exception as error:
            raise CoreflibError(f"{broken} {error}") from error
        for name in self.worth():
            if fault := fault_of(self._exercise(name)):
                raise CoreflibError(f"{broken} {name} fails its own check. {fault}")

    def _read(self, result: Result, submission: Submission) -> list[Version]:
        result.problems += submission.problems
        files = [file for file in submission.files if file.name.suffix.lower() != ".zip"]
        versions, seen = [], set()
        for file in [file for file in files if file.name.suffix.lower() == ".ipynb"] or files:
            try:
                notebook = read_notebook(file.path)
            except CoreflibError as error:
                result.problems.append(str(error))
                continue
            # In a copy of the course, the lessons and solutions are not the student's work.
            is_published = _PUBLISHED.match(notebook.title)
            if is_published and {"notebooks", "solutions"} & set(file.name.parts):
                continue
            if (file.name, file.when, _content(notebook)) not in seen:  # a zip beside its content
                seen.add((file.name, file.when, _content(notebook)))
                groups = groups_of(notebook, self.own)
                is_untouched = _content(notebook) == _content(assignment(groups, ()).blank)
                run = Run(self._settings_for(groups))
                versions.append(Version(result, file, notebook, groups, run, is_untouched))
        return versions

    def _settings_for(self, groups: Collection[str]) -> Settings:
        """A lab trains on a whole corpus, so its limits are several times those of a lesson."""
        slower = max([1, *(LAB_TIMES.get(group, 1) for group in groups)])
        seconds, gigabytes = self.settings.limits
        return self.settings._replace(limits=Limits(seconds * slower, gigabytes * min(slower, 2)))

    async def _run(self, version: Version, found: Class) -> None:
        task = assignment(version.groups & self.groups, self.own)
        if _code(version.notebook) == _code(task.blank):
            version.run.findings = {name: [Finding([NOT_ATTEMPTED])] for name in task.answers}
            return
        own = found.students[version.result.student].files
        modules = [file.path for file in own if file.name.suffix == ".py" and file.path.is_file()]
        code = " ".join([*_code(version.notebook), *(m.read_text("latin-1") for m in modules)])
        files = [*handed_out(found.shared, code, version.file.name.parent), *own]
        await version.run.follow(plan(version.notebook, task), version.file, files)

    def _add_marks(self, version: Version) -> None:
        for name in assignment(version.groups & self.groups, self.own).answers:
            marks = [self._mark(name, f) for f in version.run.findings.get(name, [_NOT_REACHED])]
            version.marks[name] = min(marks, key=lambda mark: STATES.index(mark.state))
        if version.run.fault and any(mark.state != "right" for mark in version.marks.values()):
            raise CoreflibError(
                f"No marks were given, since {version.file.shown} of {version.result.student} "
                f"needs what this installation lacks. {version.run.fault}\n"
                "Mend that or, if the notebook should not need it, take it out of the folder."
            )

    def _choose(self, versions: Sequence[Version], group: str) -> list[Version]:
        """One version counts, whole. Notebooks that share no exercise are parts, not versions."""
        answers = assignment([group], self.own).answers

        def rank(each: Version) -> tuple[Any, ...]:
            notebook, points = each.notebook, sum(each.marks[name].points for name in answers)
            is_main = bool(notebook.title) or any(notebook.checks())  # not one of helpers
            is_own, words = not notebook.is_solution, sum(len(t.source) for t in notebook.texts)
            return is_main, each.file.when, is_own, points, not each.is_untouched, words

        counted: list[Version] = []
        taken: set[str] = set()
        for each in sorted((v for v in versions if group in v.groups), key=rank, reverse=True):
            claimed = claims(each.notebook, answers) or set(answers)
            if not claimed & taken:
                _count(each, [n for n in answers if n in claimed or n not in each.result.marks])
                counted.append(each)
                taken |= claimed
            elif not each.is_untouched:
                best = counted[0].file
                why = "later" if best.when > each.file.when else "better"
                why = "student's own" if why == "better" and each.notebook.is_solution else why
                note = f"Of two versions the {why} counts: {best.shown}, not {each.file.shown}."
                each.result.problems.append(note)
        return counted

    def _name_the_rest(self, result: Result, versions: list[Version], sent: Submission) -> None:
        for each in versions:
            result.flags += _suspicions(each)
            if not each.groups:
                result.problems.append(f"{each.file.shown} holds none of the exercises.")
            elif not each.groups & self.groups and not _came_along(each):
                name = f"lesson {min(each.groups)}".replace("lesson lab", "lab ")
                note = f"{each.file.shown} is a stray: {name} is not in the assignment."
                result.problems.append(note)
        if lost := [name for name, mark in result.marks.items() if mark.state == "no answer"]:
            result.problems.append(f"No answer could be had for {', '.join(lost)}.")
        if not result.marks and not result.problems:
            result.problems.append("No work on the assignment was handed in.")
        result.others = [file.shown for file in sent.files if file.shown not in result.files]

    def _mark(self, name: str, finding: Finding) -> Mark:
        task, objections = self._exercise(name), finding.objections
        if finding.is_lost:
            return Mark("no answer", task.points, objections)
        if isinstance(task, Value) and not objections:
            try:
                objections = task.objections(finding.value)
            except OverflowError:
                objections = ["That number is far too large."]
        if isinstance(task, Function) and name in self.own and not self.settings.reveal:
            objections = _without_the_case(objections, task)
        if finding.borrowed and not objections:
            return Mark("flagged", task.points, [f"It leaves the work to {finding.borrowed}."])
        if objections == [NOT_ATTEMPTED]:
            return Mark("not attempted", task.points)
        return Mark("wrong" if objections else "right", task.points, objections)

    def _load_exercise(self, name: str) -> Exercise:
        task = self.own.get(name) or exercise(name)
        return replace(task, expected=cache(task.expected)) if isinstance(task, Value) else task


def _without_the_case(objections: list[str], task: Function) -> list[str]:
    """Even an error's message may quote the input, so only what was written beforehand stays."""
    if not objections or not objections[0].startswith("It fails on"):
        return objections
    known = {mistake.diagnosis for mistake in task.mistakes}
    general = ("It never finishes", "It prints its result", "It changes its input")
    kept = [line for line in objections[1:] if line in known or line.startswith(general)]
    return ["It fails on one of the private cases.", *kept]


def _count(version: Version, names: Sequence[str]) -> None:
    result, shown = version.result, version.file.shown
    if shown not in result.files:
        result.files.append(shown)
        result.is_late |= version.file.is_late
        problems = [*version.notebook.problems, *version.run.problems]
        result.problems += [f"{shown}: {problem}" for problem in problems]
    for name in names:
        mark = result.marks[name] = version.marks[name]
        if mark.state == "flagged":
            result.flags.append(f"{name}: {mark.feedback[0]}")
        if mark.feedback and mark.feedback[-1].startswith("It never finishes"):
            result.problems.append(f"The answer to {name} never finishes.")


def _handed_in(sent: Sequence[Sequence[Version]]) -> set[str]:
    def commonest(counts: Callable[[Version], bool]) -> set[str]:
        students = (
            {g for each in filter(counts, versions) for g in each.groups} for versions in sent
        )
        return most_handed_in(students)

    return commonest(lambda version: not _came_along(version)) or commonest(bool)


def _came_along(version: Version) -> bool:
    """A blank in a copy of the course, which nobody meant to hand in."""
    return version.is_untouched and "exercises" in version.file.name.parts[-3:-1]


def fault_of(task: Exercise) -> str:
    """What is wrong with an exercise itself, which would otherwise fail the whole class."""
    try:
        if isinstance(task, Value):
            return " ".join(task.objections(task.expected()))
        return " ".join(task.objections(task.reference)) if isinstance(task, Function) else ""
    except Exception as error:
        return f"It raises {type(error).__name__}: {error}"


def _code(notebook: Notebook) -> list[str]:
    return [statement.source for statement in notebook.statements]


def _content(notebook: Notebook) -> tuple[str, ...]:
    return *_code(notebook), *(text.source for text in notebook.texts if text.is_answer)


def _suspicions(version: Version) -> list[str]:
    """Signs that deserve an instructor's look."""
    shown = version.file.shown
    peek = version.run.peeked or next(filter(None, map(peek_in, _code(version.notebook))), "")
    signs = [f"{shown} has the title of the published solutions."] * version.notebook.is_solution
    return signs + [f"{shown} reaches into {peek}."] * bool(peek)
