"""Exercises of an instructor's own. `docs/grading.md` has an example.

A file of checks is a Python file with a dictionary `EXERCISES`, whose keys are like "hw1.longest".
"""

import io
import re
import runpy
import sys
from collections.abc import Mapping, Sequence
from contextlib import chdir, redirect_stdout
from os import PathLike
from pathlib import Path
from typing import Any

from coreflib.course import checking
from coreflib.course.exercises import (
    Case,
    Construction,
    Exercise,
    Function,
    Mistake,
    Value,
    Withheld,
)
from coreflib.errors import CoreflibError

__all__ = [
    "Case",
    "Construction",
    "Function",
    "Mistake",
    "Value",
    "Withheld",
    "by_examples",
    "load_checks",
]


def by_examples(examples: Sequence[tuple[Case, Any]], **details: Any) -> Function:
    """A function to write, given by cases and their results, so that it shows no solution."""

    def look_up(*arguments: Any) -> Any:
        return next(result for case, result in examples if case.arguments == arguments)

    return Function(reference=look_up, cases=lambda: [case for case, _ in examples], **details)


def load_checks(path: str | PathLike[str]) -> None:
    """Make the exercises in a file known to `check` and `hint`."""
    checking.loaded.update(read_checks(Path(path)))


def read_checks(path: Path) -> dict[str, Exercise]:
    """Run a file of checks, and return its exercises."""
    if not path.is_file():
        raise CoreflibError(f"{path}: there is no such file of checks in {path.resolve().parent}.")
    try:
        found = run_beside(path, path.parent)
    except Exception as error:
        raise CoreflibError(f"{path}: cannot be run: {type(error).__name__}: {error}") from error
    return checks_in(found, path)


def run_beside(path: Path, folder: Path) -> dict[str, Any]:
    """What a Python file defines, when it runs quietly among a folder's files and modules."""
    path, folder = path.resolve(), folder.resolve()
    sys.path.append(str(folder))
    try:
        with chdir(folder), redirect_stdout(io.StringIO()):
            return runpy.run_path(str(path))
    finally:
        sys.path.remove(str(folder))


def checks_in(found: Mapping[str, Any], path: Path) -> dict[str, Exercise]:
    """The exercises among what a file defines."""
    exercises = found.get("EXERCISES")
    if not isinstance(exercises, dict) or not exercises:
        raise CoreflibError(f'{path}: needs a dictionary like EXERCISES = {{"hw1.longest": ...}}.')
    for name, exercise in exercises.items():
        if not (isinstance(name, str) and re.fullmatch(r"[\w-]+\.[\w-]+", name)):
            raise CoreflibError(f'{path}: name {name!r} after its assignment, like "hw1.longest".')
        if not isinstance(exercise, Exercise):
            raise CoreflibError(f"{path}: {name} must be a Value, a Function or a Construction.")
        for part in ("expected", "cases", "reference", "judge"):
            if not callable(getattr(exercise, part, len)):
                raise CoreflibError(f"{path}: {name} needs a function, as in `{part}=lambda: ...`.")
    return exercises
