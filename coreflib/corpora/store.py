"""Finding a published file: in the mirror, in the cache, or at its source.

COREFLIB_DATA names a mirror: a folder or a zip, by path or URL. It is only ever read.
COREFLIB_CACHE names the folder for downloads, if the system's usual one will not do.
"""

import hashlib
import os
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, urlsplit

from platformdirs import user_cache_path

from coreflib.corpora.catalogue import RemoteFile
from coreflib.corpora.download import download
from coreflib.errors import MissingResource
from coreflib.files import write_bytes


def cache_folder() -> Path:
    """Where downloads are kept."""
    chosen = os.environ.get("COREFLIB_CACHE")
    return Path(chosen).expanduser() if chosen else user_cache_path("coreflib", appauthor=False)


def mirror() -> str:
    """The mirror's path or URL, or the empty string."""
    return os.environ.get("COREFLIB_DATA", "")


def fetch(files: Sequence[RemoteFile], name: str, notice: str = "") -> list[Path]:
    """A checked local copy of each file. The notice is shown before anything is downloaded."""
    found = {file: find(file) for file in files}
    missing = [file for file, path in found.items() if path is None]
    if missing:
        _download_all(missing, name, notice)
    return [found[file] or cache_folder() / file.path for file in files]


def find(file: RemoteFile) -> Path | None:
    """A checked copy of the file, if one can be had without the network."""
    location = mirror()
    is_local = location and not _is_url(location)
    folder = Path(location).expanduser()
    if is_local and not folder.exists():
        raise MissingResource(f"COREFLIB_DATA names {location}, which does not exist.")
    if is_local and (folder / file.path).is_file():
        _check_mirrored(file, (folder / file.path).read_bytes())
        return folder / file.path
    cached = cache_folder() / file.path
    if cached.is_file() and _is_intact(file, cached.read_bytes()):
        return cached
    return cached if is_local and folder.is_file() and _unzip(folder, file) else None


def _download_all(files: list[RemoteFile], name: str, notice: str) -> None:
    from tqdm import tqdm

    bar = None
    try:
        for file in files:
            _download(file)
            if bar is None:  # not before the first success, so that a failure is one message
                bar = tqdm(total=len(files), desc=f"Fetching {name}", unit="file")
                bar.write(notice, file=bar.fp)
            bar.update()
    except MissingResource as error:
        where = f"is not in {mirror()}" if mirror() else "is not on this machine"
        raise MissingResource(
            f"{name} {where}, and {error} Run `coreflib data {name}` with a network, "
            "or set COREFLIB_DATA to a mirror that has it."
        ) from None
    finally:
        if bar is not None:
            bar.close()


def _download(file: RemoteFile) -> None:
    location, target = mirror(), cache_folder() / file.path
    if _is_url(location) and urlsplit(location).path.endswith(".zip"):
        if _unzip_from_url(location, file):
            return
    elif _is_url(location):
        with suppress(MissingResource):  # a mirror may hold only some corpora
            download(f"{location.rstrip('/')}/{quote(file.path)}", target, file.sha256)
            return
    download(file.url, target, file.sha256)


def _unzip_from_url(url: str, file: RemoteFile) -> bool:
    archive = cache_folder() / "mirrors" / f"{hashlib.sha256(url.encode()).hexdigest()[:16]}.zip"
    with suppress(MissingResource):
        if archive.is_file() and _unzip(archive, file):
            return True
    download(url, archive, progress=True)  # the first time, or in case the mirror has grown
    return _unzip(archive, file)


def _unzip(archive: Path, file: RemoteFile) -> bool:
    """Copy a file from a zip to the cache. The zip may wrap its contents in a folder."""
    try:
        with zipfile.ZipFile(archive) as opened:
            names = [name for name in opened.namelist() if f"/{name}".endswith(f"/{file.path}")]
            if not names:
                return False
            data = opened.read(names[0])
    except (zipfile.BadZipFile, zlib.error):
        raise MissingResource(f"the mirror {mirror()} is not a zip file, or is damaged.") from None
    _check_mirrored(file, data)
    target = cache_folder() / file.path
    target.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(target, data)
    return True


def _check_mirrored(file: RemoteFile, data: bytes) -> None:
    if not _is_intact(file, data):
        raise MissingResource(
            f"{file.path} in the mirror {mirror()} is not the expected file: its checksum differs. "
            "Make the mirror again with `coreflib data --mirror`."
        )


def _is_intact(file: RemoteFile, data: bytes) -> bool:
    return file.sha256 is None or hashlib.sha256(data).hexdigest() == file.sha256


def _is_url(location: str) -> bool:
    return location.startswith(("http://", "https://"))
