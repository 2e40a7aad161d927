"""The commands that mark what students hand in."""

import warnings
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

from coreflib.cli.course import chosen
from coreflib.errors import CoreflibError, CoreflibWarning
from coreflib.files import read_text
from coreflib.runtime import shows_bars

if TYPE_CHECKING:
    from coreflib.course.grading.marking import Grader

_POSITIVE = click.FloatRange(0, min_open=True)
_ASSIGNMENT = [
    click.option("--lessons", metavar="0-3,7", help="The lessons that were set."),
    click.option("--labs", metavar="1-3", help="The labs that were set."),
    click.option("--checks", type=Path, metavar="FILE", help="A file of your own exercises."),
    click.option("--reveal", is_flag=True, help="Let feedback show the cases of those."),
    click.option("--seed", default=0, help="Chooses the unseen inputs."),
    click.option("--timeout", default=60.0, type=_POSITIVE, help="Seconds per statement."),
    click.option("--memory", default=2.0, type=_POSITIVE, help="Gigabytes per notebook."),
]


def _assignment_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_ASSIGNMENT):
        command = option(command)
    return command


def _grader(
    lessons: str | None,
    labs: str | None,
    checks: Path | None,
    reveal: bool,
    seed: int,
    timeout: float,
    memory: float,
) -> "Grader":
    from coreflib.course.grading.kernels import Limits
    from coreflib.course.grading.marking import Grader
    from coreflib.course.grading.running import Settings

    settings = Settings(Limits(timeout, memory), seed, checks and checks.resolve(), reveal)
    return Grader(settings, chosen(lessons, labs))


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=Path)
@click.option("-o", "--output", type=Path, metavar="DIR", help="For the results; `grades` if none.")
@click.option("--force", is_flag=True, help="Replace earlier results, but not written marks.")
@_assignment_options
@click.option("--gradebook", type=Path, metavar="CSV", help="Canvas's or Moodle's, to fill in.")
@click.option("--column", metavar="NAME", help="Its column for the marks, if there is a choice.")
@click.option("--scale", is_flag=True, help="Fit the marks to its points for the assignment.")
@click.option("--jobs", type=click.IntRange(1), help="Notebooks at a time; one per core, up to 4.")
def grade(
    folder: Path,
    output: Path | None,
    force: bool,
    gradebook: Path | None,
    column: str | None,
    scale: bool,
    jobs: int | None,
    **assignment: Any,
) -> None:
    """Mark the notebooks in FOLDER, or show your progress if it is your copy of the course.

    This runs the students' code with your rights. It is no sandbox.
    """
    from joblib import cpu_count
    from tqdm import tqdm

    from coreflib.course.grading.gradebooks import read_gradebook
    from coreflib.course.grading.reports import progress, write_reports
    from coreflib.course.grading.submissions import find_submissions, is_course_folder

    if (column or scale) and not gradebook:
        raise CoreflibError("--column and --scale need a --gradebook.")
    if folder.resolve().name == "exercises" and (folder.resolve().parent / "notebooks").is_dir():
        folder = folder.resolve().parent
    is_own = is_course_folder(folder)
    output = output or (None if is_own else Path("grades"))
    book = gradebook and read_gradebook(gradebook, column, scale)
    grader = _grader(**assignment)
    checks = grader.settings.checks
    ignored = [path.resolve() for path in (output, checks, gradebook) if path]
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        found = find_submissions(folder, Path(scratch), ignored)
        if checks:
            found.share(checks.parent, [*ignored, folder.resolve()])
        if book:
            book.match(found.students)
        if output:
            _prepare(output, folder, force)
        for path in found.skipped:
            warnings.warn(
                f"{path.name} is no student's, and is not marked.", CoreflibWarning, stacklevel=1
            )
        with tqdm(unit="file", disable=not shows_bars()) as bar:
            results = grader.grade(found, jobs or min(cpu_count(), 4), bar, is_own)
    if is_own:
        click.echo(progress(results[0]))
    if output:
        out_of = write_reports(results, grader.worth(), output)
        click.echo(f"Assignment: {', '.join(sorted(grader.groups))}. Points: {out_of:g}.")
        troubled = sum(bool(result.problems) for result in results)
        flagged = sum(bool(result.flags) for result in results)
        click.echo(f"Students: {len(results)}. With problems: {troubled}. Flagged: {flagged}.")
        click.echo(f"The marks are in {output / 'marks.csv'}, beside feedback and written answers.")
        filled = output / "gradebook.csv"
        has_written = any(result.written_marks for result in results)
        cannot_scale = scale and has_written and out_of == sum(grader.worth().values())
        if filled.exists() and (cannot_scale or not book) and filled.resolve() not in ignored:
            outdated = filled.replace(output / "gradebook-outdated.csv")
            click.echo(f"The gradebook of the last run lacks these marks, and is now {outdated}.")
        if cannot_scale:
            raise CoreflibError(
                "--scale needs the points of the written questions. Add a column `out of` to "
                f"{output / 'written.csv'}, and grade again."
            )
        if book:
            totals = {each.student: each.total if each.marks else None for each in results}
            book.write(totals, out_of, scale, filled)
            click.echo(f"The filled-in gradebook is {filled}.")


@click.command(context_settings={"show_default": True})
@click.argument("address")
@click.option("-o", "--output", type=Path, default="autograder.zip", help="The zip to write.")
@click.option("--force", is_flag=True, help="Replace that file.")
@_assignment_options
def autograder(address: str, output: Path, force: bool, **assignment: Any) -> None:
    """Build a Gradescope autograder, which installs coreflib from ADDRESS: a git URL or a wheel."""
    from coreflib.course.colab import pip_address
    from coreflib.course.grading.gradescope import write_autograder

    address, grader = pip_address(address), _grader(**assignment)
    if "://" not in address and not Path(address).is_file():
        raise CoreflibError(f"{address}: there is no such wheel.")
    if not grader.groups:
        raise CoreflibError("Name the assignment with --lessons, --labs or --checks.")
    if output.exists() and not force:
        raise CoreflibError(f"{output}: exists. Name another with -o, or add --force.")
    names = write_autograder(output, address, grader.lessons, grader.settings)
    click.echo(f"Upload {output}, for {sum(grader.worth().values()):g} points.")
    click.echo(f"It holds {', '.join(names)}.")


def _prepare(output: Path, folder: Path, force: bool) -> None:
    """Refuse now a place for the results that would fail later, or cost someone their work."""
    from coreflib.course.grading.written import typed_rows

    marks = output / "marks.csv"
    is_foreign = marks.exists() and "out of" not in read_text(marks).partition("\n")[0]
    is_work = output.resolve().is_relative_to(folder.resolve()) and any(output.rglob("*.ipynb"))
    if output.resolve() == folder.resolve() or output.is_file() or is_foreign or is_work:
        raise CoreflibError(f"{output}: cannot hold the results. Name a new folder with -o.")
    if any(output.glob("*")) and not force:
        raise CoreflibError(f"{output}: is not empty. Name another with -o, or add --force.")
    typed_rows(output / "written.csv")
    output.mkdir(parents=True, exist_ok=True)


COMMANDS = [grade, autograder]
