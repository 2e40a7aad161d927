"""Start the course. The first run builds an environment in `.environment`.

python course.py                     open JupyterLab on your own copy, in my-course/
python course.py test [--quick]      run every check, or the fast ones
python course.py site [FOLDER]       build the course as a web site, in site/
python course.py neural              add PyTorch and the small models of lessons 16 and 17
python course.py coreflib ...        run the coreflib command in that environment
python course.py --help              list the commands for authors too
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".environment"
WORKING_COPY = ROOT / "my-course"
FIRST_LESSON = "notebooks/00-start-here.ipynb"
PIP = ("python", "-m", "pip", "install", "--quiet")
NEURAL_PACKAGES = ("pytorch-cpu>=2.4", "transformers>=4.45", "safetensors>=0.4")  # by conda's names
AUTHOR_COMMANDS = {
    "test": "[--lesson N | --install]  test one lesson, or installing with pip",
    "build": "[--lesson N]  make the notebooks from their text sources",
    "results": "[NAME ...] [--jobs N] [--missing]  recompute the stored results",
    "default-model": " train the default model again",
    "linkers": " train the baselines of coreflib.beyond again",
    "datasets": "[PATH ...]  parse the classroom corpus and the examples again",
}


def variables() -> dict[str, str]:
    """What activating the environment would do."""
    folders = ["bin"] if os.name != "nt" else [".", "Scripts", "Library/bin"]
    path = os.pathsep.join([*(str(ENVIRONMENT / f) for f in folders), os.environ.get("PATH", "")])
    own = {"PATH": path, "PYTHONUTF8": "1", "PYTHONNOUSERSITE": "1", "JUPYTER_PREFER_ENV_PATH": "1"}
    return {**os.environ, **own}


def run(*command: object, cwd: Path | None = None) -> int:
    """Run a program. "python" means the environment's."""
    if command[0] == "python":
        places = [
            ENVIRONMENT / place for place in ("bin/python", "Scripts/python.exe", "python.exe")
        ]
        command = (next(filter(Path.exists, places), places[0]), *command[1:])
    with subprocess.Popen(list(map(str, command)), cwd=cwd, env=variables()) as process:
        while True:
            try:
                return process.wait()
            except KeyboardInterrupt:  # the program got it too, and may be asking what to do
                continue


def conda_tool() -> str | None:
    """The first of conda's tools that this machine has."""
    return next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)


def set_up_steps() -> list[list[object]]:
    """The commands that build the environment, with conda's tools or else with pip."""
    if program := conda_tool():
        create = ["create", "--yes"] if Path(program).stem == "micromamba" else ["env", "create"]
        return [
            [program, *create, "--prefix", ENVIRONMENT, "--file", "environment.yml"],
            [*PIP, "--no-deps", "--no-build-isolation", "--editable", "."],
        ]
    if sys.version_info < (3, 11):  # noqa: UP036 - any Python may start this file
        sys.exit("The course needs Python 3.11 or later, or one of micromamba, mamba and conda.")
    return [
        [sys.executable, "-m", "venv", ENVIRONMENT],
        [*PIP, "--editable", ".[test]"],
        ["python", "-m", "spacy", "download", "en_core_web_sm"],
    ]


def set_up() -> None:
    """Build the environment, unless a build from the same recipe has run to its end."""
    recipes = [(ROOT / name).read_bytes() for name in ("environment.yml", "pyproject.toml")]
    stamp = (
        ENVIRONMENT / f"ready-{hashlib.sha256(b''.join([*recipes, bytes(ROOT)])).hexdigest()[:16]}"
    )
    if stamp.exists():
        return
    print("Setting up the course. This takes a few minutes, once.", file=sys.stderr, flush=True)
    shutil.rmtree(ENVIRONMENT, ignore_errors=True)
    for step in set_up_steps():
        if run(*step, cwd=ROOT):
            command = " ".join(map(str, step))
            sys.exit(f"Set-up stopped at: {command}\nCheck the network, then run this again.")
    stamp.touch()


def add_neural() -> int:
    """Install the `neural` extra, and fetch the pretrained models that the lessons run."""
    install: list[object] = [*PIP, "--editable", ".[neural]"]
    if (program := conda_tool()) and (ENVIRONMENT / "conda-meta").is_dir():
        channel = ["--override-channels", "--channel", "conda-forge"]
        install = [program, "install", "--yes", "--prefix", ENVIRONMENT, *channel, *NEURAL_PACKAGES]
    return run(*install, cwd=ROOT) or run("python", "-m", "coreflib", "data", "--model", "course")


def main(arguments: list[str]) -> int:
    """Carry out a command. Options without a command go to JupyterLab."""
    command = arguments[0] if arguments and not arguments[0].startswith("-") else ""
    if arguments[:1] in (["-h"], ["--help"]) or command not in (
        "",
        "site",
        "neural",
        "coreflib",
        *AUTHOR_COMMANDS,
    ):
        print(__doc__, *(f"python course.py {c} {a}" for c, a in AUTHOR_COMMANDS.items()), sep="\n")
        return 2 if command else 0
    set_up()
    if command == "neural":
        return add_neural()
    if command == "coreflib":
        return run("python", "-m", *arguments)
    if command:
        return run("python", "-m", "tools", *arguments)
    lab = ["-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}", "--allow-root"]
    copied = run("python", "-m", "coreflib", "init", WORKING_COPY)
    return copied or run("python", *lab, *arguments, cwd=WORKING_COPY)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
