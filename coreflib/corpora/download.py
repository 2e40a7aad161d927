"""Downloading one file, patiently, and whole or not at all."""

import hashlib
import os
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from coreflib.errors import MissingResource
from coreflib.files import replacing

TIMEOUT_SECONDS = (10, 60)  # to connect, and between bytes
BACKOFF_SECONDS = 1.0  # doubled on every try, unless the server says how long to wait


def download(url: str, target: Path, sha256: str | None = None, progress: bool = False) -> None:
    """Save the file at `url` as `target`, if it arrives whole and has the right checksum."""
    import requests
    from tqdm import tqdm

    check_online(url)
    digest = hashlib.sha256()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with _session(BACKOFF_SECONDS).get(url, stream=True, timeout=TIMEOUT_SECONDS) as reply:
            reply.raise_for_status()
            size = int(reply.headers.get("Content-Length", 0)) or None
            bar = tqdm(
                total=size, desc=target.name, unit="B", unit_scale=True, disable=not progress
            )
            with bar, replacing(target) as scratch, scratch.open("wb") as file:
                for chunk in reply.iter_content(2**16):
                    digest.update(chunk)
                    bar.update(file.write(chunk))
                if sha256 and digest.hexdigest() != sha256:
                    raise MissingResource(f"{url} is not the expected file: its checksum differs.")
    except requests.HTTPError as error:
        status = f"{error.response.status_code} {error.response.reason}"
        raise MissingResource(f"{url} answered {status}.") from None
    except requests.RequestException as error:
        raise MissingResource(f"{url} could not be fetched ({type(error).__name__}).") from None
    except OSError as error:
        raise MissingResource(f"{target} cannot be written: {error.strerror}.") from None


def is_offline() -> bool:
    """Whether COREFLIB_OFFLINE forbids downloads."""
    return os.environ.get("COREFLIB_OFFLINE", "0") not in ("", "0")


def check_online(url: str) -> None:
    """Refuse to leave this machine if COREFLIB_OFFLINE is set."""
    is_local = urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
    if is_offline() and not is_local:
        raise MissingResource("COREFLIB_OFFLINE forbids downloads.")


@cache
def _session(backoff: float) -> Any:
    import requests
    from urllib3.util import Retry

    # A class behind one address soon hears 429, "too many requests".
    retry = Retry(
        total=6,
        connect=1,
        read=2,
        status_forcelist=(429, 500, 502, 503, 504),
        backoff_factor=backoff,
        raise_on_status=False,
    )
    session = requests.Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
    return session
