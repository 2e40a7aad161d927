"""Running a plan to its end, whatever its steps do."""

import pickle
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from coreflib.course.grading.examiner import Finding
from coreflib.course.grading.kernels import Kernel, Limits, Stopped, fresh_kernel
from coreflib.course.grading.planning import Step
from coreflib.errors import CoreflibError

MAX_KERNELS = 6
PATIENCE = 10  # a whole notebook may take this many times the limit for one statement
MAX_COMPANION_BYTES = 20_000_000

_COMPANIONS = (".py", ".txt", ".csv", ".json", ".jsonl", ".conll", ".conllu")
_EXAMINER = "__import__('importlib').import_module('coreflib.course.grading.examiner')"
_HOMEWORK = "__import__('importlib').import_module('coreflib.course.homework')"


class Settings(NamedTuple):
    """How every notebook is run."""

    limits: Limits
    seed: int = 0
    checks: Path | None = None


@dataclass
class Run:
    """One notebook's run: what was found of each answer, and what went wrong on the way."""

    settings: Settings
    findings: dict[str, list[Finding]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    _fatal: set[Step] = field(default_factory=set)
    _seconds: float = 0

    async def follow(self, steps: Sequence[Step], folder: Path) -> None:
        """When a step loses the kernel, start again in a new one, without that step."""
        for _ in range(MAX_KERNELS):
            with TemporaryDirectory(ignore_cleanup_errors=True) as name, suppress(Stopped):
                scratch = Path(name)
                self._copy_companions(folder, scratch / "work")
                async with fresh_kernel(scratch, self.settings.limits) as kernel:
                    await self._load_checks(kernel)
                    for step in filter(self._is_due, steps):
                        if self._seconds > PATIENCE * self.settings.limits.seconds:
                            self.problems.append("The notebook as a whole ran out of time.")
                            break
                        await self._take(step, kernel, scratch / "finding")
                    return
        self.problems.append(f"The notebook was given up after {MAX_KERNELS} attempts.")

    def _is_due(self, step: Step) -> bool:
        is_settled = any(found.is_right for found in self.findings.get(step.exercise, []))
        return not is_settled and step not in self._fatal

    async def _take(self, step: Step, kernel: Kernel, report: Path) -> None:
        code, started = step.source, time.monotonic()
        if step.exercise:
            arguments = f"{step.exercise!r}, lambda: ({code}), {self.settings.seed}"
            code = f"{_EXAMINER}.examine({arguments}, {str(report)!r})"
        report.unlink(missing_ok=True)
        try:
            error = await kernel.run(code)
        except Stopped as reason:
            self._fatal.add(step)
            self._note(step, f"{reason}.")
            raise
        finally:
            self._seconds += time.monotonic() - started
        if report.exists():
            self.findings.setdefault(step.exercise, []).append(pickle.loads(report.read_bytes()))
        elif error and not error.startswith("NotImplementedError"):  # a blank is no accident
            self._note(step, f"raised {error[:200]}")

    def _note(self, step: Step, event: str) -> None:
        if step.exercise:
            problem = f"The answer to {step.exercise} {event}"
            self.findings.setdefault(step.exercise, []).append(Finding([problem], is_lost=True))
        else:
            problem = f"Cell {step.cell}, at `{step.source.splitlines()[0][:60]}`, {event}"
        if problem not in self.problems:
            self.problems.append(problem)

    async def _load_checks(self, kernel: Kernel) -> None:
        checks = self.settings.checks
        code = f"{_HOMEWORK}.load_checks({str(checks)!r})" if checks else _EXAMINER
        try:
            error = await kernel.run(code, extra_seconds=120)
        except Stopped as reason:
            error = f"loading them {reason}."
        if error:
            raise CoreflibError(f"The checks cannot be run: {error}")

    def _copy_companions(self, folder: Path, work: Path) -> None:
        """Copies of the modules and data beside a notebook, which it may need and may change."""
        work.mkdir()
        for path in folder.iterdir():
            is_wanted = path.suffix in _COMPANIONS and path.resolve() != self.settings.checks
            with suppress(OSError):
                if is_wanted and path.stat().st_size < MAX_COMPANION_BYTES:
                    shutil.copyfile(path, work / path.name)
