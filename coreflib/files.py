"""Reading text as people really save it, and writing files without ever damaging one."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from coreflib.errors import CoreflibError, FormatError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

MAX_FILE_BYTES = 500_000_000

_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]


def bundled(folder: str) -> Path:
    """A folder of the course: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).resolve().parent
    installed = package / "_bundled"
    return (installed if installed.is_dir() else package.parent) / folder


def read_text(path: Path) -> str:
    """The text of a file, with its line ends untouched."""
    return decode(read_bytes(path), str(path))


def read_bytes(path: Path) -> bytes:
    """The content of a file that is not too large."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise CoreflibError(
                f"{path}: larger than the limit of {MAX_FILE_BYTES // 10**6} MB. Split the file."
            )
        return path.read_bytes()
    except OSError as error:
        raise CoreflibError(f"{path}: cannot be read: {error.strerror}.") from None


def decode(data: bytes, source: str) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252."""
    from charset_normalizer import from_bytes

    readings = from_bytes(data, threshold=inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    text = min(readings, key=_rank, default=None)
    is_noise = text is None or (text.chaos > 1 and text.encoding != "utf_8")
    if is_noise or "\0" in str(text) or data.startswith(b"%PDF"):
        problem = "this is a binary file, or in an unknown encoding. Save it as plain UTF-8 text."
        raise FormatError(source, 1, problem)
    return str(text)


def _rank(reading: "CharsetMatch") -> int:
    """By looks alone, some of GUM's UTF-8 loses to Windows-1252, and that to UTF-16."""
    return 2 if "\0" in str(reading) else min(_ENCODINGS.index(reading.encoding), 2)


def printable(file_name: str) -> str:
    """A file's name as text that can be written, even if its bytes are not UTF-8."""
    return os.fsencode(file_name).decode("utf-8", "backslashreplace")


def split_lines(text: str) -> list[str]:
    """The lines of a text, without their ends."""
    return with_unix_line_ends(text).split("\n")


def with_unix_line_ends(text: str) -> str:
    """Convert the line ends of Windows and old Macs, but not Unicode's other breaks."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\ufeff" in text:  # files that were joined keep a byte order mark at each seam
        text = text.replace("\n\ufeff", "\n")
    return text


def count_line_ends(text: str) -> int:
    """How many lines end in a text, on any system."""
    return text.count("\n") + text.count("\r") - text.count("\r\n")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds."""
    if path.is_dir():
        raise CoreflibError(f"{path}: is a folder. Name a file to write.")
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        yield path
        return
    target = Path(os.path.realpath(path))  # write through a link, not over it
    scratch = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        scratch.touch()
    except OSError as error:
        raise CoreflibError(f"{path}: cannot be written: {error.strerror}.") from None
    try:
        yield scratch
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text, whole or not at all."""
    write_bytes(path, text.encode("utf-8"))


def write_bytes(path: Path, data: bytes) -> None:
    """Write a file, whole or not at all."""
    with replacing(path) as scratch:
        scratch.write_bytes(data)
