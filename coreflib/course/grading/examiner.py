"""Inside the student's kernel: put an answer to the installed check, and report to the grader."""

import pickle
import sys
import threading
from collections.abc import Callable, Iterator, KeysView, ValuesView
from dataclasses import replace
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NamedTuple

from coreflib import clustering, metrics
from coreflib.course import checking
from coreflib.course.content import library_versions, unseen_cases
from coreflib.course.exercises import Exercise, Function, Value


class Finding(NamedTuple):
    """What came of looking at one answer."""

    objections: list[str]
    borrowed: str = ""  # what did the work, if the student's code did not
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
    """Watch a right answer at work. However it was imported, the library's version shows up.

    Nobody tells us the library's version of an instructor's exercise. It is any scorer, clusterer
    or function with the very same results, unless the instructor's reference calls that too.
    """
    reference = getattr(exercise, "reference", None)
    called, echoed = _watch(exercise, answer)
    versions = {library_versions().get(name)}
    if reference and name in checking.loaded:
        versions |= {*metrics.__all__, *clustering.__all__, *library_versions().values(), *echoed}
        versions -= {code.co_qualname for code in _watch(exercise, reference)[0]}
    for code, module in called.items():
        is_version = code.co_qualname in versions and module.startswith("coreflib.")
        if is_version or code is getattr(reference, "__code__", None):
            return f"`{module}.{code.co_name}`"
    return ""


def _watch(
    exercise: Exercise, function: Callable[..., Any]
) -> tuple[dict[CodeType, str], set[str]]:
    """All that a function calls, and the library's functions whose result it always passes on."""
    called: dict[CodeType, str] = {}
    returned: dict[str, Any] = {}
    echoes: list[set[str]] = []
    results: list[Any] = []

    def notice(frame: FrameType, event: str, argument: Any) -> None:
        module = called.setdefault(frame.f_code, str(frame.f_globals.get("__name__")))
        if event == "return" and module.startswith("coreflib."):
            returned[frame.f_code.co_qualname] = argument

    def watched(*arguments: Any) -> Any:
        returned.clear()
        sys.setprofile(notice)
        threading.setprofile(notice)
        try:
            result = function(*arguments)
            result = list(result) if isinstance(result, Iterator) else result
        finally:
            sys.setprofile(None)
            threading.setprofile(None)
        echoes.append({name for name in returned if returned[name] is result and "." not in name})
        results.append(result)
        return result

    exercise.objections(watched)
    is_varied = len(set(map(id, results))) > 1  # one `True` or `2` may be the same by chance
    return called, set.intersection(*echoes) if is_varied else set()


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
