"""course.py, `coreflib init` and the wheel."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from types import SimpleNamespace

import pytest

import course
from course import ROOT


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """Record what course.py would run. A command that holds a word in `failing` fails.

    A question gets the first of `answers` whose key it holds, or else none.
    """

    class Commands(list):
        failing, listed = (), ""

    ran = Commands()
    ran.answers = {}

    def run(*command, cwd=None):
        put("bin/python")
        ran.append(" ".join(map(str, command)))
        if "venv" in command:
            put("pyvenv.cfg")
        if "--file" in command:
            ran.listed += command[command.index("--file") + 1].read_text()
        return any(word in command for word in ran.failing)

    def answer(*command):
        listed = command[-1].read_text() if "--file" in command else ""
        question = " ".join(map(str, [*command, listed]))
        return next((text for key, text in ran.answers.items() if key in question), "")

    for name in ("environment.yml", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    monkeypatch.setattr(course, "ROOT", tmp_path)
    monkeypatch.setattr(course, "ENVIRONMENT", tmp_path / "environment")
    monkeypatch.setattr(course, "run", run)
    monkeypatch.setattr(course, "answer", answer)
    monkeypatch.setattr(course, "conda_tool", lambda: "mamba")
    return ran


def put(name, text=""):
    path = course.ENVIRONMENT / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def edit(name, old, new):
    text = (course.ROOT / name).read_text()
    assert old in text
    (course.ROOT / name).write_text(text.replace(old, new))


@pytest.mark.parametrize("tool", ["micromamba", "mamba", "conda.bat"])
def test_condas_tools_ask_nothing_and_get_no_redirect(tool, commands, monkeypatch):
    monkeypatch.setattr(course, "conda_tool", lambda: tool)
    assert course.main(["neural"]) == 0
    create, install = (command for command in commands if command.startswith(tool))
    assert "create --yes" in create and "install --yes" in install
    assert not {"<", ">"} & set(create + install) and "--override-channels" in create
    assert {"python>=3.11,<3.14", *course.NEURAL_PACKAGES} < set(commands.listed.split())
    assert "nodefaults" not in (ROOT / "environment.yml").read_text()


def test_a_venv_stays_with_pip(commands, monkeypatch):
    with monkeypatch.context() as without:
        without.setattr(course, "conda_tool", lambda: None)
        course.set_up()
    assert "venv" in commands[0] and "spacy download" in commands[-1]
    edit("pyproject.toml", '"tqdm', '"six", "tqdm')
    commands.clear()
    course.set_up()
    assert commands[0].endswith("--editable .[test]")


@pytest.mark.parametrize(
    ("name", "old", "new", "is_updated"),
    [
        ("pyproject.toml", "line-length = 100", "line-length = 88", False),
        ("pyproject.toml", "A course on", "The course on", False),
        ("pyproject.toml", "# must match", '# "must" match', False),
        ("environment.yml", "# The site", "# The web site", False),
        ("pyproject.toml", '"tqdm>=4', '"tqdm>=5', True),
        ("pyproject.toml", '"ruff', '"six", "ruff', True),
        ("environment.yml", "tqdm>=4", "tqdm>=5", True),
    ],
)
def test_only_new_dependencies_bring_an_update_in_place(commands, name, old, new, is_updated):
    course.set_up()
    added = put("a package that the user added")
    edit(name, old, new)
    commands.clear()
    course.set_up()
    assert [command[:13] for command in commands[:1]] == ["mamba install"] * is_updated
    assert added.exists() and len(list(course.ENVIRONMENT.glob("ready-*"))) == 1


def test_a_failed_update_deletes_nothing(commands):
    kept = [put("ready-by-the-release"), put("bin/python"), put("added")]
    commands.failing = ("install",)
    for _ in range(2):
        with pytest.raises(SystemExit, match="run this again"):
            course.set_up()
    assert all(path.exists() for path in kept)


def test_the_running_environment_is_never_deleted(commands, monkeypatch):
    kept = put("lib/os.py")
    monkeypatch.setattr(sys, "prefix", str(course.ENVIRONMENT))
    course.set_up()
    assert kept.exists() and commands[0].startswith("mamba install")


def test_a_moved_environment_gets_the_same_packages_again(commands):
    site = "lib/python3.13/site-packages"
    put("ready-elsewhere"), put("bin/python")
    put("conda-meta/a.json", '{"url": "conda-forge/a", "name": "a", "version": "1", "build": "b"}')
    put(f"{site}/coreflib-1.dist-info/direct_url.json", '{"url": "file:///elsewhere"}')
    for package in ("coreflib-1", "my_tool-2.0"):
        put(f"{site}/{package}.dist-info/entry_points.txt", "[console_scripts]")
        put(f"{site}/{package}.dist-info/INSTALLER", "pip\n")
    course.set_up()
    assert "a=1=b" in commands.listed and commands[1].endswith("--no-deps my_tool==2.0")


def test_pip_and_conda_get_the_same_bounds():
    by_conda = {re.sub(r"-(base|python)", "", n).replace("_", "-") for n in course.conda_packages()}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    by_pip = {*project["dependencies"], *project["optional-dependencies"]["test"]}
    assert by_pip <= by_conda and by_pip <= set(course.pip_packages())


def test_pip_and_conda_get_the_same_neural_extra():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    by_conda = sorted(name.replace("pytorch-cpu", "torch") for name in course.NEURAL_PACKAGES)
    assert by_conda == project["optional-dependencies"]["neural"]


@pytest.fixture
def with_pip(commands, monkeypatch):
    """The same, on Linux, in a venv that stands."""
    monkeypatch.setattr(course, "conda_tool", lambda: None)
    monkeypatch.setattr(course, "sys", SimpleNamespace(**{**vars(sys), "platform": "linux"}))
    course.set_up()
    commands.clear()
    return commands


@pytest.mark.parametrize(
    ("system", "gpus", "is_cpu_build"),
    [
        ("linux", "", True),
        ("linux", "No devices were found", True),
        ("linux", "GPU 0: NVIDIA T4", False),
        ("darwin", "", False),
        ("win32", "", False),
    ],
)
def test_only_linux_without_a_gpu_needs_the_cpu_build(system, gpus, is_cpu_build, with_pip):
    course.sys.platform, with_pip.answers = system, {"nvidia-smi": gpus}
    assert course.main(["neural"]) == 0
    torch, rest, models = with_pip
    assert torch.endswith("--no-deps torch>=2.5") and rest.endswith("--editable .[neural]")
    assert (course.TORCH_CPU_INDEX in torch) == is_cpu_build
    assert course.TORCH_CPU_INDEX not in rest and models.endswith("--model course")


@pytest.mark.parametrize(
    ("system", "answers", "message"),
    [
        ("linux", {}, r"cannot be reached(.|\n)*full build.*\n.* -m pip install 'torch>=2.5'$"),
        ("linux", {"win_amd64": "torch (2.10.0+cpu)"}, "no wheel"),  # musl, or a new Python
        ("linux", {"versions": "torch (2.10.0+cpu)"}, "Set-up stopped"),  # a download broke off
        ("darwin", {"win_amd64": "torch (2.10.0)", "versions": "torch (2.2.2)"}, "no wheel"),
        ("darwin", {"versions": "torch (2.5.0)"}, "Set-up stopped"),
        ("darwin", {}, "Set-up stopped"),
    ],
)
def test_without_pytorch_pip_stops_and_names_the_cause(system, answers, message, with_pip):
    course.sys.platform, with_pip.answers, with_pip.failing = system, answers, ("torch>=2.5",)
    with pytest.raises(SystemExit, match=message) as stopped:
        course.main(["neural"])
    assert len(with_pip) == 1
    assert ("rest of the course works" in str(stopped.value)) == (message == "no wheel")
    assert ("network" in str(stopped.value)) == (message != "no wheel")


@pytest.mark.parametrize(
    ("found", "message"),
    [
        (["python\n"], "no build on conda-forge.*\nThe rest of the course works"),
        (["python\n", "pytorch-cpu"], "Check the network"),
        ([], "Check the network"),
    ],
)
def test_without_pytorch_conda_stops_and_names_the_cause(found, message, commands):
    course.set_up()
    commands.answers, commands.failing = dict.fromkeys(found, "a plan"), ("mamba",)
    with pytest.raises(SystemExit, match=message):
        course.main(["neural"])


def test_a_program_that_fails_or_is_missing_gives_no_answer(tmp_path):
    assert course.answer(sys.executable, "-c", "print('GPU 0')") == "GPU 0\n"
    assert course.answer(sys.executable, "-c", "print('GPU 0'); exit(9)") == ""
    assert course.answer(tmp_path / "missing") == ""


def test_an_interrupted_set_up_starts_again_and_a_finished_one_does_not(commands):
    commands.failing = ("pip",)
    with pytest.raises(SystemExit, match="run this again"):
        course.set_up()
    (course.ENVIRONMENT / "half-written").touch()
    commands.failing = ()
    course.set_up()
    assert not (course.ENVIRONMENT / "half-written").exists()
    commands.clear()
    assert course.main([]) == 0
    assert len(commands) == 2 and "init" in commands[0] and course.FIRST_LESSON in commands[1]
    assert (ROOT / course.FIRST_LESSON).is_file()


def test_an_unknown_command_builds_nothing(commands):
    assert course.main(["tset"]) == 2 and not commands


def test_init_restores_what_is_missing_and_keeps_what_is_changed(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    folder = tmp_path / "mon cours é"
    assert cli("init", folder)[0] == 0
    answers, lesson = folder / "exercises/03-hobbs.ipynb", folder / "notebooks/03-hobbs.ipynb"
    answers.write_text("my work")
    lesson.unlink()
    status, out, _ = cli("init", folder)
    assert status == 0 and "Added 1 " in out and str(answers) in out
    assert answers.read_text() == "my work" and lesson.is_file()


@pytest.mark.slow
def test_the_wheel_carries_the_course(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=course.ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    script = (
        "import coreflib.cli; print(coreflib.__file__, coreflib.evaluate('hobbs', 'classroom'));"
        "from coreflib.course import check, content, quiz, scoreboard;"
        "print(check('03.predict', 'the mayor'), quiz('03'), scoreboard(through='03'));"
        "print(content.lesson('03', 'unseen').__file__, content.all_studies()['03'].__file__);"
        "coreflib.cli.main(['init', 'copy'])"
    )
    places = {"PYTHONPATH": str(tmp_path / "site"), "JUPYTER_DATA_DIR": str(tmp_path / "jupyter")}
    output = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | places, text=True
    )
    assert output.startswith(str(tmp_path)) and "Pronoun accuracy" in output
    assert "03.predict: right" in output and output.count(str(tmp_path / "site")) == 3
    assert (tmp_path / "copy/solutions/07-mention-pair.ipynb").is_file()
    assert {path.suffix for path in (tmp_path / "copy").glob("*/*")} == {".ipynb", ""}
    assert {p.name for p in (tmp_path / "copy").glob("*/*") if p.is_dir()} == {"further", "labs"}


def test_importing_the_package_loads_nothing_heavy():
    script = "import sys, coreflib; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "nltk", "sklearn", "spacy", "IPython"} & set(loaded)
