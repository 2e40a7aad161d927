"""Getting a published file: from the mirror, from the cache, or from its source.

COREFLIB_DATA names a mirror: a folder or a zip, by path or URL. It is only ever read.
COREFLIB_CACHE names the folder for downloads, if the system's usual one will not do.
"""

import hashlib
import os
import shutil
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from io import BytesIO
from pathlib import Path
from threading import Thread
from types import SimpleNamespace
from typing import Any
from urllib.parse import quote, urlsplit

from platformdirs import user_cache_path

from coreflib.corpora.catalogue import (
    WORDNET,
    WORDNET_NOTICE,
    ZIP_ERRORS,
    RemoteFile,
    corpora,
    files_of,
    is_whole_zip,
    landmarks,
)
from coreflib.errors import CoreflibError, MissingResource
from coreflib.files import replacing, write_bytes
from coreflib.runtime import announce, byte_bar, progress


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


def is_at_hand(name: str, split: str | None = None) -> bool:
    """Whether a resource can be used without the network."""
    return all(find(file) for file in files_of(name, split) if "LICENSE" not in file.path)


def splits_at_hand(name: str) -> list[str]:
    """The splits of a corpus that can be used without the network."""
    splits = corpora()[name].splits if name in corpora() else ()
    return [split for split in splits if is_at_hand(name, split)]


def wordnet_zip() -> Path:
    """The path of WordNet's zip file."""
    return fetch([WORDNET], "wordnet", WORDNET_NOTICE)[0]


def _download_from_source(files: list[RemoteFile], name: str) -> None:
    url = files[0].url
    begin(name, url)
    if files[0].blob:  # Servers count requests, so the rest of the corpus comes along.
        files = [file for file in corpora()[name].published() if not find(file)]
        contents = _download_blobs(url, [file.blob for file in files])
    else:
        contents = [download(file.url) for file in files]
    for file, data in zip(files, contents, strict=True):
        if not file.matches(data):
            raise _wrong_file(url)
        _keep(cache_folder() / file.path, data)


def _keep(path: Path, data: bytes) -> None:
    with suppress(OSError):  # then writing fails, and names the file
        path.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(path, data)


# Mirrors


def make_mirror(names: Iterable[str], target: Path, split: str | None = None) -> None:
    """Add resources to a mirror: a folder, or a zip if its name ends that way."""
    sources: dict[str, Path] = {}
    for name in names:
        files = files_of(name, split)
        sources.update(zip((file.path for file in files), fetch(files, name), strict=True))
    if target.suffix.lower() == ".zip":
        _add_to_zip(sources, target)
        return
    for path, source in sources.items():
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        with replacing(target / path) as scratch:
            shutil.copyfile(source, scratch)


def _add_to_zip(sources: dict[str, Path], target: Path) -> None:
    if target.exists() and not zipfile.is_zipfile(target):
        raise CoreflibError(f"{target}: exists and is not a zip file. Choose another name.")
    with replacing(target) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as new:
        for path, source in sources.items():
            new.write(source, path)
        if target.exists():
            with zipfile.ZipFile(target) as old:
                for path in sorted(set(old.namelist()) - set(sources)):
                    new.writestr(path, old.read(path))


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
            raise _wrong_file(url)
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
        raise _wrong_file(url)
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


# Asking a server for a file, or for files of a git repository. No wait is long or silent.

PATIENCE_SECONDS = 20.0  # with a server that is silent, or asks us to wait
HURRIED_SECONDS = 8.0  # a lesson may need two servers
BACKOFF_SECONDS = 1.0  # doubled on every try

_in_a_hurry = ContextVar("in_a_hurry", default=False)
_given_up: dict[str, str] = {}  # the servers that failed us in a hurry, and how


class NotServed(MissingResource):
    """The server is there, but will not give that file."""


@contextmanager
def hurried() -> Iterator[None]:
    """For a caller that has a fallback: give up on a server sooner, and for good."""
    token = _in_a_hurry.set(True)
    try:
        yield
    finally:
        _in_a_hurry.reset(token)


def is_offline() -> bool:
    """Whether COREFLIB_OFFLINE forbids downloads."""
    return os.environ.get("COREFLIB_OFFLINE", "0") not in ("", "0")


def begin(what: str, url: str) -> None:
    """Announce a download, unless it is ruled out."""
    place = urlsplit(url)
    if is_offline() and place.hostname not in ("localhost", "127.0.0.1", "::1"):
        raise MissingResource("COREFLIB_OFFLINE forbids downloads.")
    if _in_a_hurry.get() and place.netloc in _given_up:
        raise MissingResource(_given_up[place.netloc])
    announce(f"Fetching {what} from {place.hostname}")


def download(url: str, earlier: bytes = b"") -> bytes:
    """The file at a URL. An earlier copy is not fetched again if it still has the right size."""
    return _request("GET", url, earlier=earlier).read()


def _download_blobs(repository: str, ids: Sequence[str]) -> list[bytes]:
    """Files of a git repository by their object ids, as a partial clone asks for them.

    That takes three requests for any number of files, and brings nothing else of the repository.
    """
    from dulwich.client import HttpGitClient, default_user_agent_string
    from dulwich.repo import MemoryRepo

    def request(method: str, url: str, headers: Any, body: Any = None, **_: Any) -> Any:
        reply = _request(method, url, headers=headers, data=body)
        if not reply.headers["Content-Type"].startswith("application/x-git-"):
            raise _wrong_file(url)
        return reply

    transport: Any = SimpleNamespace(
        request=request, headers={"User-Agent": default_user_agent_string()}
    )
    wanted: Any = [each.encode() for each in ids]
    client, objects = HttpGitClient(repository, pool_manager=transport), MemoryRepo()
    try:
        client.fetch(urlsplit(repository).path, objects, lambda refs, depth=None: wanted)
        return [objects[each].as_raw_string() for each in wanted]
    except MissingResource:
        raise
    except Exception as error:  # dulwich raises many kinds for a refusal or a damaged pack
        raise MissingResource(f"{repository} did not send the files ({error!r:.80}).") from None


def _wrong_file(url: str) -> MissingResource:
    """The error for an answer that fails its check."""
    server = urlsplit(url).hostname
    return MissingResource(f"{server} sent something else, perhaps the network's login page.")


def _request(method: str, url: str, earlier: bytes = b"", **options: Any) -> Any:
    """The whole answer, as urllib3 gives it. A busy server or a cut transfer is tried again."""
    import requests
    from urllib3 import HTTPResponse

    server = urlsplit(url).hostname
    patience = HURRIED_SECONDS if _in_a_hurry.get() else PATIENCE_SECONDS
    deadline, wait = time.monotonic() + patience, BACKOFF_SECONDS
    options |= {"stream": True, "timeout": (patience / 2, patience)}
    while True:
        try:
            with _within(patience, lambda: requests.request(method, url, **options)) as reply:
                if reply.ok:
                    body = BytesIO(_body(reply, earlier))
                    kind = {"Content-Type": reply.headers.get("Content-Type", "")}
                    return HTTPResponse(
                        body, kind, 200, preload_content=False, request_url=reply.url
                    )
                problem = f"{server} answered {reply.status_code} {reply.reason}"
                if (asked := reply.headers.get("Retry-After", "")).isdecimal():
                    problem, wait = f"{problem}, and asks to wait {asked} s", max(wait, int(asked))
                elif reply.status_code < 500 and reply.status_code != 429:
                    raise NotServed(f"{problem}.")
        except requests.exceptions.ChunkedEncodingError:
            problem = f"{server} broke the transfer off"
        except requests.exceptions.SSLError:
            problem = f"{server} has no trusted certificate, so the network may want a login"
            break
        except (requests.RequestException, TimeoutError):
            problem = f"{server} does not answer"
            break
        if time.monotonic() + wait > deadline:
            break
        announce(f"{problem}. Trying again in {wait:g} s.")
        time.sleep(wait)
        wait *= 2
    if _in_a_hurry.get():
        _given_up[urlsplit(url).netloc] = f"{problem}."
    raise MissingResource(f"{problem}.")


def _body(reply: Any, earlier: bytes) -> bytes:
    size = int(reply.headers.get("Content-Length", 0))
    if earlier and size == len(earlier):
        return earlier
    body = BytesIO()
    with byte_bar("Downloading", size or None) as bar:
        for chunk in reply.iter_content(2**16):
            bar.update(body.write(chunk))
    return body.getvalue()


def _within(seconds: float, call: Callable[[], Any]) -> Any:
    """A socket's timeout would not do: it leaves out DNS, and starts anew at each address."""
    result: Future[Any] = Future()

    def work() -> None:
        try:
            result.set_result(call())
        except Exception as error:
            result.set_exception(error)

    Thread(target=work, daemon=True).start()
    return result.result(seconds)
