"""The commands that hand out the course, or a homework."""

import re
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import click

from coreflib.errors import CoreflibError
from coreflib.files import write_bytes


@click.command()
@click.argument("folder", type=Path, metavar="DIR")
@click.option("--lessons", metavar="0-3,7", help="Copy only these lessons.")
@click.option("--labs", metavar="1-3", help="Copy only these labs.")
@click.option("--no-solutions", is_flag=True, help="Leave out the solutions.")
@click.option("--colab", metavar="ADDRESS", help="Let each install from this git URL or wheel.")
def init(
    folder: Path, lessons: str | None, labs: str | None, no_solutions: bool, colab: str | None
) -> None:
    """Copy the course's notebooks to DIR, or update them. Nothing that you edited is touched."""
    from coreflib.course.copying import copy_course

    address = _address(colab)
    copied = copy_course(folder, chosen(lessons, labs) or None, not no_solutions, address)
    click.echo(f"Added {len(copied.added)} notebooks to {folder}.")
    if no_solutions and (folder / "solutions").exists():
        click.echo(f"warning: {folder / 'solutions'} was there already, and still is.", err=True)
    if copied.refreshed:
        click.echo(f"Refreshed {len(copied.refreshed)} that you had not edited.")
    if copied.beside:
        click.echo("Some that you edited have changed. These new versions have your work too.")
        click.echo("Look each one over, and then give it the old one's name.")
    for path, sections in copied.beside.items():
        click.echo(f"  {path}\n    Changed: {'; '.join(sections) or 'some cells are gone'}")
    if copied.unreadable:
        click.echo("Kept these, which are no notebooks. Rename one to get the course's version:")
        click.echo("\n".join(f"  {path}" for path in copied.unreadable))


@click.command()
@click.argument("notebook", type=Path)
@click.option("-o", "--output", type=Path, metavar="DIR", help="Else one named after NOTEBOOK.")
@click.option("--force", is_flag=True, help="Replace the files that are there.")
@click.option("--colab", metavar="ADDRESS", help="Let it install from this git URL or wheel.")
def assign(notebook: Path, output: Path | None, force: bool, colab: str | None) -> None:
    """Make a homework from one NOTEBOOK with its solutions: private.py, and students/."""
    from coreflib.course import assigning

    output = output or notebook.with_suffix("")
    made = assigning.assign(notebook, _address(colab))
    files, students = {output / name: data for name, data in made.items()}, output / "students"
    if notebook.resolve().parent in (output.resolve(), students.resolve()):
        raise CoreflibError(f"{output}: holds the notebook itself. Name a new folder with -o.")
    if any(map(Path.exists, files)) and not force:
        raise CoreflibError(f"{output}: has a homework. Name another with -o, or add --force.")
    if left := sorted({path for path in students.rglob("*") if path.is_file()} - files.keys()):
        raise CoreflibError(
            f"{left[0]}: is no part of this homework, but would be handed out with it. "
            f"Remove {students}, or name another folder with -o."
        )
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(path, data)
    sent = [name.removeprefix("students/") for name in made if name.startswith("students/")]
    click.echo(f"Hand out {students}, which holds {', '.join(sent)}.")
    click.echo(f"Grade with --checks {output / 'private.py'}.")


def _address(colab: str | None) -> str:
    from coreflib.course.colab import pip_address

    address = "" if colab is None else pip_address(colab)
    if address and Path(address).is_file():
        address = str(Path(address).resolve())
        click.echo(f"warning: students on other machines cannot reach {address}.", err=True)
    return address


def chosen(lessons: str | None, labs: str | None) -> list[str]:
    """What `--lessons` and `--labs` name, such as "03" and "lab1"."""
    from coreflib.course.content import lab_names, lesson_numbers

    chosen = []
    for kind, ranges, known in (("lesson", lessons, lesson_numbers()), ("lab", labs, lab_names())):
        names = {_place(name.removeprefix("lab")): name for name in known}
        for first, last in [] if ranges is None else _ranges(ranges, f"--{kind}s"):
            for end in (first, last):
                if end not in names:
                    raise CoreflibError(f"There is no {kind} {end}. The last is {max(names)}.")
            chosen += [name for place, name in names.items() if first <= place <= last]
    return chosen


class _Place(NamedTuple):
    """Where a lesson or lab stands: 16a comes after 16 and before 17."""

    number: int
    letter: str

    def __str__(self) -> str:
        return f"{self.number}{self.letter}"


def _place(name: str) -> _Place:
    digits = name.rstrip(ascii_lowercase)
    return _Place(int(digits), name.removeprefix(digits))


def _ranges(ranges: str, option: str) -> Iterator[tuple[_Place, _Place]]:
    for part in ranges.lower().split(","):
        ends = re.fullmatch(r"(\d{1,3}[a-z]?)(?:\s*[-–]\s*(\d{1,3}[a-z]?))?", part.strip())
        if not ends or (first := _place(ends[1])) > (last := _place(ends[2] or ends[1])):
            raise CoreflibError(f"{option} takes numbers and ranges like 0-3,7, not {ranges!r}.")
        yield first, last


COMMANDS = [init, assign]
