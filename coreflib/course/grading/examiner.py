"""Inside the student's kernel: put an answer to the installed check, and report to the grader."""

import pickle
import sys
from collections.abc import Callable, Iterator, KeysView, ValuesView
from dataclasses import replace
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from coreflib.course import checking
from coreflib.course.exercises import Exercise, Function, Value
from coreflib.course.unseen import unseen_cases
from coreflib.course.unseen.library import LIBRARY_VERSIONS


class Finding(NamedTuple):
    """What came of looking at one answer."""

    objections: list[str]
    borrowed: str = ""  # the function of the library's that did the work
    value: Any = None  # the grader judges a Value itself, and so measures the right one only once
    is_right: bool = False
    is_lost: bool = False  # there was no answer to judge, or it stopped the kernel


def examine(name: str, answer: Callable[[], Any], seed: int, report: str) -> None:
    """Write the finding to a file, where nothing that the notebook prints can pass for it."""
    try:
        found = answer()
    except NameError as error:
        finding = Finding([f"No answer was found: {error}. Was its cell lost?"], is_lost=True)
    else:
        finding = _finding(name, found, seed)
    Path(report).write_bytes(pickle.dumps(finding))


def _finding(name: str, answer: Any, seed: int) -> Finding:
    exercise = checking.exercise(name)
    if isinstance(exercise, Value):
        return Finding([], value=_plain_data(answer))
    if objections := exercise.objections(answer):
        return Finding(objections)
    if isinstance(exercise, Function) and name not in checking.loaded:
        cases = unseen_cases(name, seed)
        if objections := replace(exercise, cases=lambda: cases).objections(answer):
            return Finding(["It passes the notebook's check, but not a new input.", *objections])
    borrowed = _borrowed(name, exercise, answer) if callable(answer) else ""
    return Finding([], borrowed, is_right=not borrowed)


def _borrowed(name: str, exercise: Exercise, answer: Callable[..., Any]) -> str:
    """Watch a right answer at work. However it was imported, the library's version shows up."""
    reference = getattr(getattr(exercise, "reference", None), "__code__", None)
    version, called = LIBRARY_VERSIONS.get(name), []

    def notice(frame: FrameType, event: str, argument: Any) -> None:
        code, module = frame.f_code, str(frame.f_globals.get("__name__"))
        if code is reference or (code.co_name == version and module.startswith("coreflib.")):
            called.append(f"{module}.{code.co_name}")

    def watched(*arguments: Any) -> Any:
        sys.setprofile(notice)
        try:
            result = answer(*arguments)
            return list(result) if isinstance(result, Iterator) else result
        finally:
            sys.setprofile(None)

    exercise.objections(watched)
    return called[0] if called else ""


def _plain_data(value: Any) -> Any:
    """A value in built-in types alone, so that the grader can read it without the notebook."""
    value = value.tolist() if hasattr(value, "tolist") else value
    value = list(value) if isinstance(value, Iterator | KeysView | ValuesView) else value
    if value is None or value is ... or type(value) in (bool, int):
        return value
    if isinstance(value, dict):
        return {_plain_data(key): _plain_data(item) for key, item in value.items()}
    for kind in (list, tuple, set, frozenset):
        if isinstance(value, kind):
            return kind(map(_plain_data, value))
    if isinstance(value, str):
        return "".join(value)
    return float(value) if hasattr(value, "__float__") else f"<{type(value).__name__}>"
