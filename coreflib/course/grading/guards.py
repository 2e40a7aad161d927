"""Inside the student's kernel: install nothing, and tell the grader of what no mark should hide.

Like the limits, this catches what students really do. Code that means to get round it can.
"""

import os
import re
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from IPython import get_ipython

from coreflib.course.trial import is_installation_fault
from coreflib.files import bundled

PEEKED, FAULT = "peeked", "fault"  # the files in which the grader finds the reports

_INSTALLING = re.compile(
    r"\b(pip[\d.]*|conda|mamba|micromamba|uv|apt|apt-get|brew|spacy)\b[^;&|]*?"
    r"\b(install|uninstall|remove|update|upgrade|add|sync|download)\b"
)
_SHELLS = ("bash", "sh", "script", "cmd", "system", "sx", "!")
_TITLE = rb'"# Solutions \d\d '


def guard(scratch: str, place: str) -> None:
    """Prepare this kernel for a notebook that lies at `place` among its student's files."""
    sys.path.append(str(Path.cwd()))
    os.chdir(place)
    _install_nothing()
    _notice_solutions(Path(scratch, PEEKED))

    def notice_fault(result: Any) -> None:
        if result.error_in_exec and is_installation_fault(result.error_in_exec):
            Path(scratch, FAULT).write_text(str(result.error_in_exec), "utf-8", "replace")

    get_ipython().events.register("post_run_cell", notice_fault)


def _install_nothing() -> None:
    """An installer seems to succeed, so that the code around it carries on."""
    os.environ["PIP_PYTHON"] = "no-installing-while-grading"  # stops a pip that a script starts

    def skipping(run: Callable[..., Any], is_shell: Callable[[str], bool]) -> Callable[..., Any]:
        def guarded(*words: Any, **options: Any) -> Any:
            is_install = is_shell(str(words[0])) and _INSTALLING.search(" ".join(map(str, words)))
            return 0 if is_install else run(*words, **options)

        return guarded

    def start(self: Any, args: Any, *more: Any, **options: Any) -> None:
        if _INSTALLING.search(str(args)):
            args, options = [sys.executable, "-c", ""], options | {"shell": False}
            options.pop("executable", None)
        really_start(self, args, *more, **options)

    shell, really_start = get_ipython(), subprocess.Popen.__init__
    subprocess.Popen.__init__ = start  # type: ignore[method-assign]
    os.system, shell.system = skipping(os.system, bool), skipping(shell.system, bool)
    shell.run_cell_magic = skipping(shell.run_cell_magic, _SHELLS.__contains__)
    for magic in ("pip", "conda", "mamba", "micromamba", "uv"):
        shell.register_magic_function(lambda line: None, magic_name=magic)


def _notice_solutions(report: Path) -> None:
    """However the published solutions are run, they or a copy of them must first be opened."""
    published, seen = bundled("solutions").resolve(), set()

    def notice(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or not isinstance(arguments[0], str | os.PathLike):
            return
        with suppress(OSError, ValueError):
            path = Path(arguments[0])
            if path.suffix in (".ipynb", ".md", ".py") and path not in seen:
                seen.add(path)  # as we are about to open it ourselves
                is_copy = path.suffix == ".ipynb" and re.search(_TITLE, path.read_bytes()[:2000])
                if is_copy or path.resolve().is_relative_to(published):
                    report.write_text(f"the published solutions ({path.name})", "utf-8", "replace")

    sys.addaudithook(notice)
