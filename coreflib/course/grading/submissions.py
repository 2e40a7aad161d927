"""Whose notebooks are in a folder: one with a folder for each student, or with flat files."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from coreflib.course.grading.assignments import blanks
from coreflib.errors import CoreflibError

# Each keeps the student's number, since two students may share a name.
_LMS_NAMES = [
    r"(.+_\d+)_assignsubmission_",  # Moodle
    r".+_([^_]+)_attempt_\d{4}-",  # Blackboard
    r"([^_]+_\d+)_\d{3,}_",  # Canvas
]
_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}


def is_course_folder(folder: Path) -> bool:
    """Whether this is one reader's copy of the course, as `coreflib init` makes it."""
    return (folder / "exercises").is_dir()


def find_submissions(folder: Path, ignored: Collection[Path] = ()) -> dict[str, list[Path]]:
    """Each student's notebooks. For a student who has none, the other files that they sent."""
    if not folder.exists():
        raise CoreflibError(f"{folder}: does not exist. Name the folder of submissions.")
    if (folder / "submitted").is_dir():  # as nbgrader keeps them
        folder = folder / "submitted"
    is_single = folder.is_file() or is_course_folder(folder)
    sent: dict[str, list[Path]] = defaultdict(list)
    for entry in [folder.resolve()] if is_single else _entries(folder):
        if entry.resolve() not in ignored:
            sent[student_of(entry)] += _files(entry)
    if not any(_notebooks(files) for files in sent.values()):
        raise CoreflibError(f"{folder}: holds no notebook. If it is an archive, unpack it first.")
    return {student: _notebooks(files) or files for student, files in sent.items()}


def student_of(entry: Path) -> str:
    """The student that a file or folder is named after."""
    name = entry.name if entry.is_dir() else entry.stem
    for pattern in _LMS_NAMES:
        if match := re.match(pattern, re.sub("_(LATE|late)_", "_", name)):
            return match[1]
    titles = "|".join(re.escape(path.stem) for path in blanks().values())
    return re.sub(rf"[ _-]+({titles})$|^({titles})[_-]+", "", name) or name


def _entries(folder: Path) -> list[Path]:
    """What a folder holds, less hidden files, checkpoints and the results of earlier grading."""
    return [
        entry
        for entry in sorted(folder.iterdir())
        if not entry.name.startswith(".")
        and entry.name not in _CLUTTER
        and not {"marks.csv", "written.html"} <= {each.name for each in entry.glob("*")}
    ]


def _files(entry: Path) -> Iterator[Path]:
    if not entry.is_dir():
        yield entry
        return
    # In a copy of the course, the lessons and solutions are not the student's work.
    for inner in [entry / "exercises"] if is_course_folder(entry) else _entries(entry):
        if not (inner.is_symlink() and inner.is_dir()):
            yield from _files(inner)


def _notebooks(files: list[Path]) -> list[Path]:
    return [path for path in files if path.suffix.lower() == ".ipynb"]
