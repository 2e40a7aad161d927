"""A fresh kernel in a scratch folder, which is killed when it passes a limit.

Importing the library takes longer than most notebooks do. So on Linux each kernel is forked from a
process that has imported it, and has run nothing else. Memory is watched rather than capped,
because a cap on address space breaks libraries that reserve much more than they use.
"""

import asyncio
import gc
import logging
import multiprocessing
import os
import sys
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
import psutil
from jupyter_client import AsyncKernelClient
from nbclient import NotebookClient

from coreflib.errors import CoreflibError
from coreflib.runtime import use_cache

MAX_OUTPUT = 1_000_000  # characters from one statement
MESSAGE_SIZE = 200  # what any message counts for, so that endless pictures are stopped too

_PROCESSES: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
_SILENT = logging.Logger(__name__, logging.CRITICAL)


class Limits(NamedTuple):
    """What one statement may take."""

    seconds: float
    gigabytes: float


class Stopped(Exception):
    """The kernel is lost. The message completes a sentence about the code that was running."""


class Kernel(NotebookClient):
    """Runs code, and keeps nothing of the output but its size and the last error."""

    def __init__(self, process: Any, limits: Limits) -> None:
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()])
        super().__init__(notebook, allow_errors=True, record_timing=False, log=_SILENT)
        self.process, self.limits = process, limits
        self.printed, self.error = 0, ""

    async def run(self, source: str, extra_seconds: float = 0) -> str:
        """Run some code, and return the error that it raised, if any."""
        self.printed, self.error, self.nb.cells[0].source = 0, "", source
        deadline = time.monotonic() + self.limits.seconds + extra_seconds
        running = asyncio.ensure_future(self.async_execute_cell(self.nb.cells[0], 0))
        try:
            while not running.done():
                await asyncio.wait([running], timeout=0.2)
                self._enforce_limits(deadline, is_running=not running.done())
            running.result()
        finally:
            running.cancel()
            await asyncio.gather(running, return_exceptions=True)
        return self.error

    def process_message(self, msg: dict[str, Any], cell: Any, cell_index: int) -> None:
        content = msg["content"]
        self.printed += MESSAGE_SIZE + len(content.get("text", ""))
        if self.printed > MAX_OUTPUT:
            self.process.kill()  # at once, or the flood would leave no turn to the other limits
        elif msg["msg_type"] == "error":
            self.error = f"{content['ename']}: {content['evalue']}".removesuffix(": ")
        elif msg["msg_type"] == "status":
            super().process_message(msg, cell, cell_index)

    def _enforce_limits(self, deadline: float, is_running: bool) -> None:
        if self.printed > MAX_OUTPUT:
            raise Stopped("printed past the limit on output")
        if not self.process.is_alive():
            raise Stopped("crashed Python")
        if time.monotonic() > deadline and is_running:
            raise Stopped(f"ran past the time limit of {self.limits.seconds:g} seconds")
        with suppress(psutil.Error):
            family = _family(self.process) if is_running else [psutil.Process(self.process.pid)]
            if sum(each.memory_info().rss for each in family) > self.limits.gigabytes * 1e9:
                raise Stopped(f"passed the memory limit of {self.limits.gigabytes:g} GB")


class _Connection(AsyncKernelClient):
    process: Any = None

    async def is_alive(self) -> bool:
        return bool(self.process.is_alive())


def preload(*modules: str) -> None:
    """Name the modules that every kernel starts with. Each gets one thread, as several run."""
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # or the debugger complains as it loads
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")  # it tidies after a kill
    if sys.platform == "linux":
        ipython = ["ipykernel.kernelapp", "ipykernel.debugger"]
        _PROCESSES.set_forkserver_preload([__name__, *ipython, *modules])


@asynccontextmanager
async def fresh_kernel(scratch: Path, limits: Limits) -> AsyncIterator[Kernel]:
    """A kernel of this same Python, whatever the notebook asks for. It works in scratch/work."""
    connection = _Connection(connection_file=str(scratch / "kernel.json"))
    if os.name == "posix" and len(bytes(scratch)) < 90:  # a socket's path has to be short
        connection.transport, connection.ip = "ipc", str(scratch / "socket")
    connection.write_connection_file()
    process = connection.process = _PROCESSES.Process(target=_serve, args=(scratch,))
    process.start()
    try:
        connection.start_channels(stdin=False, hb=False, control=False)
        connection.allow_stdin = False
        while not await _answers(connection):
            if not process.is_alive():
                raise CoreflibError("A Python kernel cannot be started. Run `coreflib doctor`.")
        kernel = Kernel(process, limits)
        kernel.kc = connection
        yield kernel
    finally:
        with suppress(psutil.Error):
            for each in _family(process):
                with suppress(psutil.Error):
                    each.kill()
        process.join()
        connection.stop_channels()


async def _answers(connection: _Connection) -> bool:
    with suppress(RuntimeError):
        await connection.wait_for_ready(timeout=2)
        return True
    return False


def _family(process: Any) -> list[psutil.Process]:
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def _serve(scratch: Path) -> None:
    """Be a kernel. This runs in the new process."""
    from ipykernel.kernelapp import IPKernelApp

    os.chdir(scratch / "work")
    os.environ.update(IPYTHONDIR=str(scratch / "ipython"), MPLBACKEND="agg")
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    threading.Thread(target=_end_with_the_grader, daemon=True).start()
    app = IPKernelApp.instance(connection_file=str(scratch / "kernel.json"))
    app.initialize(["--HistoryManager.enabled=False", "--InteractiveShell.xmode=Minimal"])
    app.shell.ast_node_interactivity = "none"
    app.shell.push({"exit": sys.exit, "quit": sys.exit})  # IPython's own would end the kernel
    use_cache(megabytes=100)  # experiments go over the same documents many times
    gc.freeze()  # or each search for cycles would go over all the libraries
    app.start()


def _end_with_the_grader() -> None:
    if grader := multiprocessing.parent_process():
        grader.join()
        os._exit(1)
