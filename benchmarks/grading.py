"""Grading a class: `python -m benchmarks grade_a_class`."""

import csv
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import Finding, coreflib
from coreflib.files import bundled

STUDENTS = int(os.environ.get("STUDENTS", 100))
LESSONS = os.environ.get("LESSONS", "03 04 05 06 08 10 13").split()


def grade_a_class() -> Iterator[Finding]:
    """Everyone hands in the full solution, experiments and all, to be graded on two cores."""
    for lesson in LESSONS:
        (solution,) = bundled("solutions").glob(f"{lesson:0>2}-*.ipynb")
        name = solution.name
        with TemporaryDirectory() as scratch:
            folder, output = Path(scratch) / "submitted", Path(scratch) / "grades"
            folder.mkdir()
            for student in range(STUDENTS):
                (folder / f"student{student}.ipynb").write_bytes(solution.read_bytes())
            run = coreflib("grade", folder, "--output", output, "--jobs", 2)
            with (output / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
                if any(row["total"] != row["out of"] for row in csv.DictReader(file)):
                    sys.exit(f"A solution to {name} lost marks.")
        yield Finding(f"{STUDENTS} submissions of {name}", run.seconds, "≤", 600, "s")


BENCHMARKS = [grade_a_class]
