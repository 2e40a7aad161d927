"""Reading text as people really save it, and writing files without ever damaging one."""

import codecs
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from coreflib.errors import CoreflibError, FormatError

MAX_FILE_BYTES = 500_000_000

_BYTE_ORDER_MARKS = [
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_UNMARKED = [
    (rb"(?:[\t\n\r -~]\0){4}", "utf-16-le"),
    (rb"(?:\0[\t\n\r -~]){4}", "utf-16-be"),
    (rb"(?i)<\?xml[^>]*encoding=.(?:iso-8859-1|latin-?1|windows-1252)\b", "cp1252"),
]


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
    """Decode UTF-8, UTF-16, UTF-32, or the Latin encoding that an XML file declares."""
    encoding = _encoding(data)
    if data.startswith(b"%PDF") or (b"\0" in data and "\0" in data.decode(encoding, "replace")):
        raise FormatError(source, 1, "this is a binary file. Save it as plain UTF-8 text.")
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = count_line_ends(error.object[: error.start].decode(encoding, "replace")) + 1
        problem = f"byte {error.object[error.start]:#x} is not valid here. Save the file as UTF-8."
        raise FormatError(source, line, problem) from None


def _encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    for pattern, encoding in _UNMARKED:
        if re.match(pattern, data):
            return encoding
    return "utf-8"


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
