"""One notebook becomes a homework, and a Gradescope autograder marks it."""

import json
import os
import shutil
import subprocess
import sysconfig
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from coreflib.course import check, checking
from tests.proof.test_installing import wheel

LONGEST = """def longest(chains):
    # BEGIN SOLUTION
    return max(map(len, chains), default=0)
    # END SOLUTION"""
WORDS = 'words = len(open("story.txt").read().split())  # SOLUTION'
PUBLIC = """from coreflib.course.homework import Case
EXAMPLES = {"hw1.longest": [Case("one pair.", ([[0, 1]],))]}"""
PRIVATE = """from coreflib.course.homework import Function, Value
hidden = [Case("SECRET.", ([[4], [7, 8, 9999]],))]
EXERCISES = {
    "hw1.longest": Function(
        reference=longest, cases=lambda: hidden, form="a number", points=2, hints=["Try len."]
    ),
    "hw1.words": Value(expected=lambda: words, form="a number"),
}"""


def master(longest=LONGEST, words=WORDS, public=PUBLIC, private=PRIVATE, more=()):
    cells = [
        new_markdown_cell("# Solutions for week 1\nCount the words in `'story.txt'`."),
        new_code_cell(longest, outputs=[new_output("stream", text="SECRET")]),
        new_markdown_cell("SECRET, since …", metadata={"tags": ["Solutions"]}),
        new_code_cell(f"%time print(1)\n{words}"),
        new_markdown_cell("SECRET", metadata={"tags": ["answer"]}),
        *more,
        new_code_cell(public, metadata={"tags": ["public"]}),
        new_code_cell(private, metadata={"tags": ["private"]}),
    ]
    nbformat.write(new_notebook(cells=cells, metadata={"widgets": "SECRET"}), "hw1.ipynb")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(checking, "loaded", {})
    Path("story.txt").write_text("Ada met Grace.")
    Path("marks.csv").write_text("SECRET")
    master()


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_students_get_checks_that_work_and_nothing_private(end, cli, monkeypatch):
    master(LONGEST.replace("\n", end))
    assert cli("assign", "hw1.ipynb")[0] == 0
    files = {path.name: path.read_text("utf-8") for path in Path("hw1/students").iterdir()}
    assert files.keys() == {"hw1.ipynb", "public.py", "story.txt"}
    assert not any(word in text for text in files.values() for word in ("SECRET", "max(", "split"))
    cells = nbformat.reads(files["hw1.ipynb"], 4).cells
    monkeypatch.chdir("hw1/students")
    exec(cells[1].source, {})
    assert cells[2].source.endswith('check("hw1.longest", longest)')
    assert (
        check("hw1.longest", lambda chains: 2) and "Expected: 2" in check("hw1.longest", len).text
    )
    assert "only when your work is marked" in check("hw1.words", 3).text
    assert "Try len." in checking.hint("hw1.longest").text


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"longest": LONGEST.replace("# END SOLUTION", "")}, "cell 2 would give its solution"),
        ({"longest": LONGEST.lower()}, "cell 2 would give its solution"),
        (
            {"longest": "def longest(c):\n    return 3  # SOLUTION"},
            "cell 2 would give its solution",
        ),
        ({"words": "words = 3"}, "would give an answer away"),
        ({"words": "words = longest([[1, 2, 3]])"}, "cell 4 sets `words`"),
        ({"words": "letters = 11  # SOLUTION\nwords = 3"}, "cell 4 sets `words`"),
        ({"more": [new_code_cell("for words in (1, 2):\n    pass")]}, "cell 6 sets `words`"),
        ({"more": [new_code_cell(PRIVATE)]}, "cell 6 defines EXERCISES"),
        ({"more": [new_code_cell("### BEGIN HIDDEN TESTS\n1")]}, "cell 6 would give"),
        ({"more": [new_markdown_cell("<!-- BEGIN SOLUTION -->\nNo.")]}, "cell 6 would give"),
        ({"more": [new_markdown_cell("How many? 3  # SOLUTION")]}, "cell 6 would give"),
        ({"words": "import random\nwords = random.random()  # SOLUTION"}, "another value each"),
        ({"more": [new_code_cell("# HIDDEN\nassert 1")]}, "cell 6 would give"),
        (
            {"longest": "import random\nW = random.random()\n" + LONGEST.replace("=0)", "=0) * W")},
            "hw1.longest has another value",
        ),
        ({"private": PRIVATE.replace("lambda: words", "3")}, "expected=lambda"),
        ({"words": "words = sum([  # SOLUTION\n    1, 2])"}, "cell 4 is not valid Python"),
        ({"words": "words = 1 / 0  # SOLUTION"}, "ZeroDivisionError"),
        ({"public": PUBLIC.replace("longest", "longst")}, "hw1.longst, which is not in"),
        ({"public": PUBLIC.replace("longest", "words")}, "only a Function takes"),
        ({"public": PUBLIC.replace("[[0, 1]]", "5")}, "fails on an example"),
    ],
)
def test_a_slip_is_refused_and_nothing_is_written(changes, message, cli):
    master(**changes)
    status, _, error = cli("assign", "hw1.ipynb")
    assert status == 2 and message in error and not Path("hw1").exists()


@pytest.mark.parametrize(
    "words",
    [
        "words: int = 3  # SOLUTION",
        "def count():\n    # BEGIN SOLUTION\n    return 3\n    # END SOLUTION\nwords = count()",
        "# BEGIN SOLUTION\nwords = 3\n# END SOLUTION",
        "words = []\n# BEGIN SOLUTION\nwords.append(3)\n# END SOLUTION",
        "words = 3  # SOLUTION\nwords.bit_length()\nprint([words for words in 'ab'])",
    ],
)
def test_other_ways_to_mark_a_value_get_their_check(words, cli):
    master(words=words)
    assert cli("assign", "hw1.ipynb")[0] == 0
    source = nbformat.read("hw1/students/hw1.ipynb", 4).cells[3].source
    assert source.endswith('check("hw1.words", words)') and "3" not in source


def test_students_get_the_files_that_they_need_and_no_others(cli):
    Path("data").mkdir()
    for name in ("data/train.txt", "data/gold.txt", "tree.png", "counted.txt", "deeper.py"):
        Path(name).write_text("")
    Path("given.py").write_text("import deeper")
    code = """import given, pathlib  # open("marks.csv")
(pathlib.Path("data") / "train.txt").read_text()
pathlib.Path("counted.txt").write_text(str(words))"""
    prose = new_markdown_cell('![A tree](tree.png) We mark against "gold.txt" and "marks.csv".')
    hidden = new_markdown_cell("SECRET", metadata={"nbgrader": {"solution": True}})
    master(private=f'{PRIVATE}\nopen("data/gold.txt")', more=[new_code_cell(code), prose, hidden])
    status, out, _ = cli("assign", "hw1.ipynb")
    sent = "data/train.txt, deeper.py, given.py, story.txt, tree.png, public.py, hw1.ipynb."
    assert status == 0 and sent in out and Path("hw1/data/gold.txt").exists()
    assert "SECRET" not in Path("hw1/students/hw1.ipynb").read_text("utf-8")
    master()
    assert "is no part of this homework" in cli("assign", "hw1.ipynb", "--force")[2]


def test_a_file_with_a_like_name_stays_behind(cli):
    for name in ("train/docs.txt", "test/docs.txt", "texts/a.txt", "key.txt"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("")
    code = 'import glob\nopen("train/docs.txt"), glob.glob("texts/*.txt"), "test", "*", "../", "/"'
    more = [new_code_cell(code), new_markdown_cell("See dev_key.txt.")]
    master(words='words = len(open("key.txt").read())  # SOLUTION', more=more)
    assert (
        "holds texts/a.txt, train/docs.txt, public.py, hw1.ipynb." in cli("assign", "hw1.ipynb")[1]
    )


def test_for_colab_the_notebook_brings_its_files(cli, monkeypatch):
    assert cli("assign", "hw1.ipynb", "--colab", "https://example.org/course.git")[0] == 0
    monkeypatch.chdir("hw1/students")
    assert list(Path().iterdir()) == [Path("hw1.ipynb")]
    notebook = nbformat.read("hw1.ipynb", 4)
    nbformat.validate(notebook)
    assert "git+https://example.org/course.git" in notebook.cells[0].source
    exec(f"{notebook.cells[1].source}\n{notebook.cells[3].source}", {})
    assert check("hw1.longest", lambda chains: 2)
    assert Path("story.txt").read_text() == "Ada met Grace."


def test_a_damaged_notebook_is_refused(cli):
    Path("hw1.ipynb").write_text(Path("hw1.ipynb").read_text().replace('"code"', '"CODE"'))
    assert "is not a notebook" in cli("assign", "hw1.ipynb")[2]


def test_the_notebook_and_an_earlier_homework_are_not_overwritten(cli):
    assert [cli("assign", "hw1.ipynb", *o)[0] for o in ([], [], ["--force"])] == [0, 2, 0]
    assert "holds the notebook itself" in cli("assign", "hw1.ipynb", "-o", ".", "--force")[2]


def hand_in(path):
    """Right on the example and about the story, but not on the private case."""
    notebook = nbformat.read("hw1/students/hw1.ipynb", 4)
    notebook.cells[
        2
    ].source = "def longest(chains):\n    assert len(chains) < 2, chains\n    return 2"
    notebook.cells[3].source = WORDS
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--reveal"]])
def test_feedback_shows_a_private_case_only_if_asked_to(options, cli):
    cli("assign", "hw1.ipynb")
    hand_in(Path("class/ada/work.ipynb"))
    assert cli("grade", "class", "--checks", "hw1/private.py", *options)[0] == 0
    page = Path("grades/feedback/ada.html").read_text("utf-8")
    assert "1 of 3 points" in page and ("SECRET" in page) == ("9999" in page) == bool(options)


@pytest.mark.slow
def test_no_marks_are_given_without_the_private_checks(cli):
    cli("assign", "hw1.ipynb")
    hand_in(Path("class/ada/work.ipynb"))
    assert "with --checks" in cli("grade", "class")[2]
    assert "Name private.py" in cli("grade", "class", "--checks", "hw1/students/public.py")[2]
    assert not Path("grades/marks.csv").exists()


@pytest.mark.slow
@pytest.mark.needs("ontogum", "gum", "gap", "wordnet")
@pytest.mark.skipif(os.name == "nt", reason="Gradescope runs Linux")
def test_the_autograder_s_two_scripts_mark_a_submission(cli, tmp_path):
    cli("assign", "hw1.ipynb")
    assert cli("autograder", wheel(tmp_path / "dist"), "--checks", "hw1/private.py")[0] == 0
    root, packages = tmp_path / "autograder", tmp_path / "packages"
    with zipfile.ZipFile("autograder.zip") as archive:
        archive.extractall(root / "source")
    shutil.copy(root / "source/run_autograder", root)
    hand_in(root / "submission/work.ipynb")
    packages.mkdir()  # this environment's, less coreflib, stand in for those that pip would fetch
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        if "coreflib" not in path.name:
            (packages / path.name).symlink_to(path)
    variables = {"AUTOGRADER": str(root), "PYTHONPATH": str(packages), "PIP_NO_DEPS": "1"}
    variables["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    for script in ("source/setup.sh", "run_autograder"):
        subprocess.run(["bash", root / script], env=os.environ | variables, check=True)
    report = (root / "results/results.json").read_text()
    marks = [
        (each["name"], each["score"], each["max_score"]) for each in json.loads(report)["tests"]
    ]
    assert marks == [("hw1.longest", 0, 2), ("hw1.words", 1, 1)]
    assert "private cases" in report and "9999" not in report
