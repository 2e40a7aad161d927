"""Finding a published file: in the mirror, in the cache, or at its source.

COREFLIB_DATA names a mirror: a folder or a zip, by path or URL. It is only ever read.
COREFLIB_CACHE names the folder for downloads, if the system's usual one will not do.
"""

import hashlib
import os
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import quote, urlsplit

from platformdirs import user_cache_path

from coreflib.corpora.catalogue import ZIP_ERRORS, RemoteFile, corpora, is_whole_zip, landmarks
from coreflib.corpora.download import NotServed, begin, download, download_blobs, wrong_file
from coreflib.errors import MissingResource
from coreflib.files import write_bytes
from coreflib.runtime import announce, progress


class NoMirror(MissingResource):
    """COREFLIB_DATA is mistyped. Not even a lesson carries on."""

    def __str__(self) -> str:
        return f"COREFLIB_DATA names {mirror()}, which {self.args[0]}. Correct it, or unset it."


def cache_folder() -> Path:
    """Where downloads are kept."""
    chosen = os.environ.get("COREFLIB_CACHE")
    return Path(chosen).expanduser() if chosen else user_cache_path("coreflib", appauthor=False)


def mirror() -> str:
    """The mirror's path or URL, or the empty string."""
    return os.environ.get("COREFLIB_DATA", "")


def fetch(files: Sequence[RemoteFile], name: str, notice: str = "") -> list[Path]:
    """A checked local copy of each file. The notice is shown after a download."""
    found = {file: find(file) for file in files}
    if missing := [file for file, path in found.items() if path is None]:
        try:
            if _is_url(mirror()):
                _download_from_mirror(missing, name)
            if missing := [file for file in missing if not find(file)]:
                _download_from_source(missing, name)
        except NoMirror:
            raise
        except MissingResource as error:
            where = f"this machine (the mirror is {mirror()})" if mirror() else "this machine"
            raise MissingResource(
                f"{name} is not on {where}, and {error} Run `coreflib data {name}` with a network, "
                "or set COREFLIB_DATA to a mirror that has it."
            ) from None
        if notice:
            announce(notice)
    return [found[file] or cache_folder() / file.path for file in files]


def find(file: RemoteFile) -> Path | None:
    """A checked copy of the file, if one can be had without the network."""
    local = Path(mirror()).expanduser() if mirror() and not _is_url(mirror()) else None
    if local and (local / file.path).is_file():
        _check_mirrored(file, (local / file.path).read_bytes())
        return local / file.path
    if local and not local.exists():
        raise NoMirror("does not exist")
    cached = cache_folder() / file.path
    if cached.is_file() and file.matches(cached.read_bytes()):
        return cached
    if local and local.is_file():
        return None if _unzip(local, [file]) else cached
    if local:
        _check_is_mirror([path.name for path in local.glob("[!.]*")])
    return None


def _download_from_source(files: list[RemoteFile], name: str) -> None:
    url = files[0].url
    begin(name, url)
    if files[0].blob:  # Servers count requests, so the rest of the corpus comes along.
        files = [file for file in corpora()[name].published() if not find(file)]
        contents = download_blobs(url, [file.blob for file in files])
    else:
        contents = [download(file.url) for file in files]
    for file, data in zip(files, contents, strict=True):
        if not file.matches(data):
            raise wrong_file(url)
        _keep(cache_folder() / file.path, data)


def _download_from_mirror(files: list[RemoteFile], name: str) -> None:
    """Take what the mirror has. It may hold only some corpora."""
    url = mirror()
    if urlsplit(url).path.lower().endswith(".zip"):
        copy = cache_folder() / "mirrors" / f"{hashlib.sha256(url.encode()).hexdigest()[:16]}.zip"
        with suppress(MissingResource):  # no copy yet, or a bad one
            if not _unzip(copy, files):
                return
        _update(copy, url)
        _unzip(copy, files)
        return
    begin(name, url)
    for file in progress(files, name, "file"):
        if (data := _served(file.path)) is None:
            if not any(_served(path) for path in landmarks()):
                raise NoMirror("serves no corpus")
            return
        if not file.matches(data):
            raise wrong_file(url)
        _keep(cache_folder() / file.path, data)


def _served(path: str) -> bytes | None:
    try:
        return download(f"{mirror().rstrip('/')}/{quote(path)}")
    except NotServed:
        return None


@cache
def _update(copy: Path, url: str) -> None:
    """Download a zipped mirror, unless our copy of it is whole and it has not changed since."""
    begin("the mirror", url)
    earlier = copy.read_bytes() if copy.is_file() else b""
    try:
        data = download(url, earlier if is_whole_zip(earlier) else b"")
    except NotServed as error:
        raise NoMirror(f"is not there: {str(error).rstrip('.')}") from None
    if not is_whole_zip(data):
        raise wrong_file(url)
    _keep(copy, data)


def _unzip(archive: Path, files: list[RemoteFile]) -> list[RemoteFile]:
    """Copy files from a zip to the cache, and return those that it lacks."""
    lacking = []
    try:
        with zipfile.ZipFile(archive) as opened:
            names = opened.namelist()
            for file in files:  # the zip may wrap its contents in a folder
                if found := [name for name in names if f"/{name}".endswith(f"/{file.path}")]:
                    _check_mirrored(file, data := opened.read(found[0]))
                    _keep(cache_folder() / file.path, data)
                else:
                    lacking.append(file)
    except (*ZIP_ERRORS, OSError):
        raise NoMirror("is not a zip file, or is damaged") from None
    if lacking:
        _check_is_mirror("/".join(names).split("/"))
    return lacking


def _keep(path: Path, data: bytes) -> None:
    with suppress(OSError):  # then writing fails, and names the file
        path.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(path, data)


def _check_is_mirror(names: list[str]) -> None:
    if any(names) and {path.split("/")[0] for path in landmarks()}.isdisjoint(names):
        raise NoMirror("holds no corpus")


def _check_mirrored(file: RemoteFile, data: bytes) -> None:
    if not file.matches(data):
        raise MissingResource(
            f"{file.path} in the mirror {mirror()} is not the expected file: its checksum differs. "
            "Unset COREFLIB_DATA, and make the mirror again with `coreflib data --mirror`."
        )


def _is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))
