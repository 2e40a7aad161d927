"""The files that one student sent, with zips opened, and copies of them for a notebook's run."""

import re
import shutil
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from tempfile import mkdtemp
from typing import NamedTuple

from coreflib.errors import CoreflibError

MAX_UNPACKED_BYTES = 2_000_000_000
MAX_UNASKED_BYTES = 20_000_000
MAX_NESTING = 3
DATA = {".txt", ".md", ".csv", ".tsv", ".json", ".jsonl", ".conll", ".conllu", ".ann", ".brackets"}
COPY_NUMBER = r"(?:-\d+| ?\(\d+\))"  # what Canvas, or a browser, adds to a name that is taken

_CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "Thumbs.db", "desktop.ini"}


class Upload(NamedTuple):
    """One file."""

    path: Path
    name: PurePath  # as the student's code knows it
    shown: str  # as the instructor can find it
    when: str = ""  # sorts the later last, if the platform tells
    archive: str = ""


@dataclass
class Submission:
    """One student's files, and the folder into which their zips are unpacked."""

    scratch: Path
    files: list[Upload] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def add(self, upload: Upload, depth: int = 0) -> None:
        """Add a file, or all that a folder or a zip holds."""
        path, name, shown = upload.path, upload.name, upload.shown
        if not path.is_dir():
            self.files.append(upload)
            if is_zip(path) and depth < MAX_NESTING:
                try:
                    folder = unpacked(path, self.scratch)
                    self.add(Upload(folder, name.parent, shown, upload.when, shown), depth + 1)
                except CoreflibError as error:
                    self.problems.append(str(error))
            return
        for each in entries(path):
            if not (each.is_symlink() and each.is_dir()):
                place = f"{shown}/{each.name}".removeprefix("/")
                self.add(upload._replace(path=each, name=name / each.name, shown=place), depth)


def entries(folder: Path) -> list[Path]:
    """What a folder holds, less hidden files, checkpoints and what tools leave behind."""
    return sorted(e for e in folder.iterdir() if e.name[0] != "." and e.name not in _CLUTTER)


def is_zip(path: Path) -> bool:
    """By its name, since Word's and Excel's files are zips too."""
    return path.suffix.lower() == ".zip" and path.is_file()


def unpacked(archive: Path, scratch: Path) -> Path:
    """A new folder with a zip's name and content. `extract` lets no member out of it."""
    folder = Path(mkdtemp(dir=scratch)) / archive.name
    folder.mkdir()
    room = MAX_UNPACKED_BYTES
    if archive.is_relative_to(scratch):  # or zips within zips could multiply the limit
        room = min(room, 100 * archive.stat().st_size)
    try:
        with zipfile.ZipFile(archive) as opened:
            if sum(member.file_size for member in opened.infolist()) > room:
                raise ValueError("it unpacks to too large a size")
            for member in opened.infolist():
                with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
                    member.filename = member.filename.encode("cp437").decode()
                member.filename = member.filename.replace("\\", "/")  # as PowerShell writes them
                opened.extract(member, folder)
    except Exception as error:  # each compression has errors of its own
        raise CoreflibError(f"{archive.name} cannot be unpacked: {error}.") from None
    return folder


def lay_out(notebook: Upload, files: Iterable[Upload], root: Path) -> None:
    """Copy files as the notebook expects them. Of two with one name, its own or the later stays."""

    def rank(file: Upload) -> tuple[bool, str]:
        return file.archive == notebook.archive != "", file.when

    (root / notebook.name.parent).mkdir(parents=True)
    files = list(files)
    for file in sorted([*_unnumbered(files), *files], key=rank):
        with suppress(OSError):  # such as a dead link, which the notebook could not open either
            (root / file.name.parent).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file.path, root / file.name)


def handed_out(shared: Iterable[Path], code: str, place: PurePath) -> Iterator[Upload]:
    """The instructor's small data files, and the other files and folders that some code names."""
    for path in shared:
        is_data = path.suffix in DATA and path.is_file() and path.stat().st_size < MAX_UNASKED_BYTES
        if is_data or re.search(rf"\b{re.escape(path.stem)}\b", code):
            for file in [path, *path.rglob("*")]:
                if file.is_file() and file.suffix != ".ipynb":  # which may be the model answer
                    yield Upload(file, place / file.relative_to(path.parent), file.name)


def _unnumbered(files: Iterable[Upload]) -> Iterator[Upload]:
    """`helpers-1.py` is a later `helpers.py`, but `story-1.txt` may well be another story."""
    for file in files:
        if match := re.fullmatch(f"(.+?){COPY_NUMBER}+", file.name.stem):
            when = file.when if file.name.suffix == ".py" else ""
            yield file._replace(name=file.name.with_name(match[1] + file.name.suffix), when=when)
