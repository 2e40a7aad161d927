"""Notebooks that stand alone, as they must on Colab: their first cell installs the library."""

import re
import zlib
from base64 import b64encode
from collections.abc import Mapping
from urllib.parse import urlsplit

from coreflib.course.updating import Cell, Notebook, text_of
from coreflib.errors import CoreflibError

_RELATIVE_LINK = re.compile(r"\[([^][]*)\]\([\w./-]+\.(?:ipynb|md|py)(?:#[^)]*)?\)")
# Not `%pip`, which would expand a $ or braces in the address, and carry on after a failure.
_FIRST_CELL = """import importlib.util, subprocess, sys  # Run this first: it installs the course.

for _name, _command in {{
    "coreflib": ["pip", "install", {address!r}],
    "en_core_web_sm": ["spacy", "download", "en_core_web_sm"],
}}.items():
    if not importlib.util.find_spec(_name):
        _done = subprocess.run([sys.executable, "-m", *_command], capture_output=True, text=True)
        if _done.returncode:
            raise RuntimeError(f"{{_name}} could not be installed.\\n{{_done.stderr[-2000:]}}")
        importlib.invalidate_caches()"""
_FILES_CELL = """import base64, pathlib, zlib  # Then this: it writes the files that you need.

for _name, _data in {files!r}.items():
    pathlib.Path(_name).parent.mkdir(parents=True, exist_ok=True)
    pathlib.Path(_name).write_bytes(zlib.decompress(base64.b64decode(_data)))"""


def pip_address(address: str) -> str:
    """What pip must be told to install from a git URL or a wheel. A bare name is refused."""
    address = address.strip()
    is_url = re.match(r"(git\+\w+|https?|ssh|git|file)://", address)
    ending = urlsplit(address).path if is_url else address
    if ending.endswith(".whl") or (is_url and ending.endswith((".zip", ".tar.gz"))):
        return address
    if not is_url:
        raise CoreflibError(
            f"{address!r} is neither the URL of a git repository nor a wheel. Name your own copy "
            "of the course: the name coreflib on PyPI is not ours."
        )
    return f"git+{address.removeprefix('git+')}"


def standing_alone(
    notebook: Notebook, address: str, files: Mapping[str, bytes] | None = None
) -> Notebook:
    """With first cells that install from `address` and write `files`, and no link to a file."""
    sources = {"install": _FIRST_CELL.format(address=address)}
    if files:
        packed = {name: b64encode(zlib.compress(data)).decode() for name, data in files.items()}
        sources["files"] = _FILES_CELL.format(files=packed)
    empty: Cell = {"cell_type": "code", "metadata": {}, "execution_count": None, "outputs": []}
    cells = [empty | {"id": name, "source": source} for name, source in sources.items()]
    for cell in notebook["cells"]:
        is_text = cell["cell_type"] == "markdown"
        cells.append(
            cell | {"source": _RELATIVE_LINK.sub(r"\1", text_of(cell))} if is_text else cell
        )
    return notebook | {"cells": cells}
