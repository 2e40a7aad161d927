"""Asking a server for a file, or for files of a git repository. No wait is long or silent."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from io import BytesIO
from threading import Thread
from types import SimpleNamespace
from typing import Any
from urllib.parse import urlsplit

from coreflib.errors import MissingResource
from coreflib.runtime import announce, byte_bar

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


def download_blobs(repository: str, ids: Sequence[str]) -> list[bytes]:
    """Files of a git repository by their object ids, as a partial clone asks for them.

    That takes three requests for any number of files, and brings nothing else of the repository.
    """
    from dulwich.client import HttpGitClient, default_user_agent_string
    from dulwich.repo import MemoryRepo

    def request(method: str, url: str, headers: Any, body: Any = None, **_: Any) -> Any:
        reply = _request(method, url, headers=headers, data=body)
        if not reply.headers["Content-Type"].startswith("application/x-git-"):
            raise wrong_file(url)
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


def wrong_file(url: str) -> MissingResource:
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
