"""From an instructor's one notebook to the students' notebook, its checks, and the private ones."""

import ast
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from coreflib.course import giveaways
from coreflib.course.colab import standing_alone
from coreflib.course.exercises import Case, Exercise, Function, Value
from coreflib.course.grading.examiner import plain_data
from coreflib.course.grading.marking import fault_of
from coreflib.course.grading.notebooks import is_for_an_answer, usual_name
from coreflib.course.homework import checks_in, run_beside
from coreflib.course.markup import Notebook, blank, tags, worked
from coreflib.course.trial import try_out
from coreflib.errors import CoreflibError
from coreflib.files import read_bytes, read_text, with_unix_line_ends, write_bytes, write_text

_OURS = {"public", "private"}
_TAGS = {*_OURS, "solution", "answer", "blank", "claim"}
_INSTALLING = re.compile(r"(?s)(?!.*check\().*\bpip\b.*\binstall\b.*")
_FOR_THE_NOTEBOOK = re.compile(r"(check|hint|load_checks|display|get_ipython)\(")
_IMPORTS = "from math import inf\nfrom coreflib.course import homework\n"  # a result may be inf
_LOADING = """from coreflib.course import check, hint
from coreflib.course.homework import load_checks

load_checks("public.py")"""


def assign(path: Path, address: str = "") -> dict[str, bytes]:
    """The files of a homework, by their places in its folder.

    With an `address` to install the library from, the students' notebook stands alone.
    """
    master = _read(path)
    try:
        return _homework(master, path, address)
    except CoreflibError as error:
        raise CoreflibError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from error


def _homework(master: Notebook, path: Path, address: str) -> dict[str, bytes]:
    solved, handout = worked(master), blank(_without(master, _OURS))
    giveaways.refuse_open_checks(solved)
    giveaways.refuse_markup(handout)
    private, public = _program(solved), _program(_without(master, set(), only="public"))
    wanted = {file: file.stat().st_mtime_ns for file in _for_students(master, path.parent)}
    exercises = checks_in(_run(private, path.parent, "with its solutions"), path)
    for name, exercise in exercises.items():
        if fault := fault_of(exercise):
            raise CoreflibError(f"{name} fails its own check. {fault}")
    shown = _run(public, path.parent, "with only the cells tagged public")
    if strays := shown.get("EXAMPLES", {}).keys() - exercises.keys():
        raise CoreflibError(f"EXAMPLES has {min(strays)}, which is not in EXERCISES.")
    entries = [f"    {name!r}: {_public(name, each, shown)},\n" for name, each in exercises.items()]

    # A file that the run has just written would hold the solutions' results.
    theirs = {file for file, time in wanted.items() if file.stat().st_mtime_ns == time}
    ours = _contents(theirs | giveaways.files_of(private, path.parent), path.parent)
    _try_elsewhere(private, ours, exercises)

    public += f"{_IMPORTS}\nEXERCISES = {{\n{''.join(entries)}}}\n"
    sent = _contents(theirs, path.parent) | {"public.py": public.encode()}
    _add_checks(handout, solved, exercises)
    if address:
        handout, sent = nbformat.from_dict(standing_alone(handout, address, sent)), {}
    sent[path.name] = f"{nbformat.writes(handout)}\n".encode()
    return ours | {"private.py": private.encode()} | {f"students/{n}": sent[n] for n in sent}


def _read(path: Path) -> Notebook:
    """The cells alone, since outputs and saved widgets may hold the answers."""
    text = read_text(path)
    try:
        found = nbformat.reads(text, as_version=4).cells
        makers = [getattr(nbformat.v4, f"new_{cell.cell_type}_cell") for cell in found]
    except (ValueError, AttributeError, AssertionError, nbformat.ValidationError):
        raise CoreflibError(f"{path}: is not a notebook. Save it as an .ipynb file.") from None
    cells = []
    for number, (make, old) in enumerate(zip(makers, found, strict=True), 1):
        cell = make(with_unix_line_ends(old.source), id=f"cell-{number}")
        plain = {tag.strip().lower().removesuffix("s"): tag for tag in tags(old)}
        cell.metadata.tags = sorted({k if k in _TAGS else tag for k, tag in plain.items()})
        if old.cell_type == "markdown" and is_for_an_answer(old.metadata):
            cell.metadata.tags = sorted({*tags(cell), "answer"})
        if "attachments" in old and "answer" not in tags(cell):
            cell.attachments = old.attachments
        cells.append(cell)
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def _without(notebook: Notebook, dropped: set[str], only: str = "") -> Notebook:
    kept = [c for c in notebook.cells if not dropped & tags(c) and only in {"", *tags(c)}]
    return new_notebook(cells=kept, metadata=notebook.metadata)


def _program(notebook: Notebook) -> str:
    """Its code as one file, without what only a notebook can run."""
    lines = (ast.unparse(each.tree) for _, each in giveaways.definitions(notebook))
    return "".join(f"{line}\n" for line in lines if not _FOR_THE_NOTEBOOK.match(line))


def _run(program: str, beside: Path, how: str) -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        write_text(file := Path(folder, "checks.py"), program)
        try:
            return run_beside(file, beside)
        except Exception as error:
            raise CoreflibError(f"cannot be run {how}: {type(error).__name__}: {error}") from error


def _for_students(master: Notebook, folder: Path) -> set[Path]:
    """The files that their own cells use, and those of a solution that their task names."""
    handout, solutions = blank(_without(master, {"private"})), worked(_without(master, _OURS))
    prose = "\n".join(cell.source for cell in handout.cells if cell.cell_type != "code")
    opened = giveaways.files_of(_program(solutions), folder)
    named = {f for f in opened if re.search(rf"(?<![\w.-]){re.escape(f.name)}(?!\.?\w)", prose)}
    return named | giveaways.files_of(_program(handout), folder, prose)


def _contents(files: Iterable[Path], folder: Path) -> dict[str, bytes]:
    return {file.relative_to(folder).as_posix(): read_bytes(file) for file in sorted(files)}


def _try_elsewhere(private: str, files: dict[str, bytes], first: Mapping[str, Exercise]) -> None:
    """Grading runs the solutions again, with only these files. They must give the same values."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, data in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            write_bytes(Path(folder, name), data)
        again = _run(private, Path(folder), "with only the files that its code names")["EXERCISES"]
    for name, exercise in first.items():
        later = again[name]
        if (isinstance(later, Value) and exercise.objections(later.expected())) or (
            isinstance(later, Function) and exercise.objections(later.reference)
        ):
            raise CoreflibError(
                f"{name} has another value each time. Seed what is random, and name each file."
            )


def _public(name: str, exercise: Exercise, shown: Mapping[str, Any]) -> str:
    """The code of a check that knows only the examples, and what the solution makes of them."""
    details = f"points={exercise.points!r}, hints={list(exercise.hints)!r}"
    examples = shown.get("EXAMPLES", {}).get(name)
    if not examples:
        return f"homework.Withheld({details})"
    if not isinstance(exercise, Function):
        kind = "Value" if isinstance(exercise, Value) else "Construction"
        raise CoreflibError(f"{name} is a {kind}, and only a Function takes EXAMPLES.")
    if exercise.summary is not Function.summary:
        summary = getattr(exercise.summary, "__name__", "")
        if summary not in shown and summary not in shown["__builtins__"]:
            raise CoreflibError(f"define the summary of {name} in a cell tagged public.")
        details += f", summary={summary}"
    if not all(isinstance(case, Case) and isinstance(case.arguments, tuple) for case in examples):
        raise CoreflibError(f'write the EXAMPLES of {name} like [Case("one.", (1,))].')
    outcomes = [try_out(exercise.reference, case.arguments) for case in examples]
    if failure := next(filter(None, (outcome.failure for outcome in outcomes)), ""):
        raise CoreflibError(f"the solution of {name} fails on an example. {failure}")
    results = [
        each.value.tolist() if hasattr(each.value, "tolist") else each.value for each in outcomes
    ]
    if plain_data(results) != results:
        raise CoreflibError(
            f"to have EXAMPLES, {name} must return numbers, strings, or lists, sets or "
            "dictionaries of them."
        )
    pairs = f"list(zip(EXAMPLES[{name!r}], {plain_data(results)!r}))"
    details += f", form={exercise.form!r}, tolerance={exercise.tolerance!r}"
    return f"homework.by_examples({pairs}, {details})"


def _add_checks(handout: Notebook, solved: Notebook, names: Iterable[str]) -> None:
    """Put a check after each answer, and load the checks once any installing is done."""
    answers = {name: usual_name(name) for name in names}
    for name, answer in answers.items():
        cell = giveaways.answering_cell(answer, {*answers.values()}, solved, handout)
        if not any(re.search(rf"check\(.{re.escape(name)}.,", c.source) for c in handout.cells):
            if cell is None:
                raise CoreflibError(f"no cell for the students defines `{answer}`.")
            cell.source = f'{cell.source.rstrip()}\n\n\ncheck("{name}", {answer})'
    code = [at for at, cell in enumerate(handout.cells) if cell.cell_type == "code"]
    is_installing = _INSTALLING.fullmatch(handout.cells[code[0]].source)
    handout.cells.insert(code[0] + bool(is_installing), new_code_cell(_LOADING, id="checks"))
