"""`coreflib grade` gives right work its marks, and borrowed work none."""

import csv
import os
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from coreflib.course import checking
from coreflib.course.exercises import Case, Function
from coreflib.course.grading.examiner import _borrowed
from coreflib.document import chain_index
from coreflib.files import bundled

pytestmark = pytest.mark.slow

BLANK, SOLUTION = (bundled(folder) / "03-hobbs.ipynb" for folder in ("exercises", "solutions"))
CLIMB = """from coreflib.rules import is_np, is_s
def climb(node):
    path = [node, node.parent()]
    while not (is_np(path[-1]) or is_s(path[-1])):
        path.append(path[-1].parent())
    return path[-1], path
"""
PREDICT, CHECK = 'choice = "the mayor"\ncheck("03.predict", choice)\n', 'check("03.climb", climb)'
TITLE = "# Exercises 03 · Hobbs"
EXEC = f"""import json
for cell in json.load(open({str(SOLUTION)[:-9]!r} + 'bbs.ipynb', encoding='utf-8'))['cells'][:13]:
    exec(''.join(cell['source']) if cell['cell_type'] == 'code' else '')"""
PRIVATE = """from coreflib.course.homework import Case, Function, Value
from coreflib.metrics import muc
def cases():
    return [Case("a pair.", ([{1, 2, 3}], [{1, 2}, {3}])), Case("two.", ([{1, 2}], [{1}, {2}]))]
def recall(key, response):
    return sum(len(k & r) ** 2 / len(k) for k in key for r in response) / sum(map(len, key))
EXERCISES = {
    "hw1.recall": Function(reference=recall, cases=cases, form="a number", points=4),
    "hw1.loss": Function(reference=lambda k, r: 1 - muc(k, r).f1, cases=cases, form="a number"),
    "hw1.words": Value(expected=lambda: 3, form="a number", points=2),
}"""
RECALL = PRIVATE[PRIVATE.index("def recall") : PRIVATE.index("EXERCISES")]
LOSS = "from coreflib import metrics\ndef loss(k, r): return 1 - metrics.muc(k, r).f1"


def save(path, *cells):
    cells = [(new_markdown_cell if c.startswith("# ") else new_code_cell)(c) for c in cells]
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells), path)


def grade(root, *options, **variables):
    command = [sys.executable, "-m", "coreflib", "grade", "class", *options]
    environment = os.environ | variables
    return subprocess.run(command, cwd=root, env=environment, capture_output=True, check=False)


def marks(root, *options):
    done = grade(root, *options)
    assert done.returncode == 0, done.stderr
    with (root / "grades/marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"].partition("_")[0]: row for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lesson") / "class"
    save(folder / "renamed_1_901_03-hobbs-1.ipynb", PREDICT, "from tools import climb", CHECK)
    (folder / "renamed_1_902_tools-1.py").write_text(CLIMB)
    save(folder / "twice_2_903_a.ipynb", PREDICT, CLIMB, CHECK)
    save(folder / "twice_2_1004_a-1.ipynb", PREDICT)
    save(folder / "split_3_905_a.ipynb", PREDICT)
    save(folder / "split_3_906_b.ipynb", CLIMB, CHECK)
    save(folder / "stray_4_907_a.ipynb", 'check("00.count", {"mentions": 8, "chains": 3})')
    save(folder / "runner_5_908_a.ipynb", TITLE, PREDICT, f"p = {str(SOLUTION)!r}\n%run $p")
    save(folder / "reader_6_909_a.ipynb", TITLE, EXEC)
    save(folder / "copier_7_910_a.ipynb", TITLE, "%run b.ipynb")
    save(folder / "copier_7_900_b.ipynb", "# Solutions 03 · Hobbs", CLIMB)
    asking = "from coreflib.course.checking import exercise as e\n"
    save(folder / "asker_8_911_a.ipynb", TITLE, asking + "choice = e('03.predict').expected()")
    save(folder / "honest_9_912_a.ipynb", PREDICT, "%run solutions.ipynb", CHECK, "import absent")
    save(folder / "honest_9_913_solutions.ipynb", CLIMB, "breadth_first = None")
    save(work := folder.parent / "mine.ipynb", PREDICT, CLIMB, CHECK)
    with zipfile.ZipFile(folder / "zipped_10_914_hw.zip", "w") as archive:
        archive.write(work, "unit/mine.ipynb")
        archive.write(BLANK, "unit/exercises/03-hobbs.ipynb")
        archive.write(SOLUTION, "unit/solutions/03-hobbs.ipynb")
    shutil.copy(SOLUTION, folder / "solution_11_915_a.ipynb")
    shutil.copy(BLANK, folder / "blank_12_916_a.ipynb")
    return marks(folder.parent)


@pytest.mark.parametrize(
    ("student", "total", "flag", "problem"),
    [
        ("renamed", 2, "", ""),
        ("twice", 1, "", "the later counts"),
        ("split", 2, "", ""),
        ("stray", 0, "", "stray_4_907_a.ipynb is a stray"),
        ("runner", 1, "the published solutions", ""),
        ("reader", 0, "03.climb: It leaves the work to the published solutions", ""),
        ("copier", 0, "03.climb: It leaves the work to the published solutions", ""),
        ("asker", 0, "03.predict: It leaves the work to the code of the checks", ""),
        ("honest", 2, "", "No module named 'absent'"),
        ("zipped", 2, "", ""),
        ("solution", 5, "has the title", ""),
        ("blank", 0, "", ""),
    ],
)
def test_a_lesson_s_marks(student, total, flag, problem, lesson):
    row = lesson[student]
    assert (row["total"], row["out of"]) == (str(total), "5") and problem in row["problems"]
    assert flag in row["flags"] if flag else not row["flags"]


INSTALLS = [
    "%pip {0}",
    "!pip {0}",
    "x = !{{sys.executable}} -m pip {0}",
    "%conda install --help",
    "subprocess.check_call([sys.executable, '-m', 'pip', *{0!r}.split()])",
    "os.system(sys.executable + ' -m pip ' + {0!r})",
    "get_ipython().run_cell_magic('bash', '', sys.executable + ' -m pip ' + {0!r})",
    "open('a.py', 'w').write('import pip; pip.main(%r.split())' % {0!r}); !{{sys.executable}} a.py",
]


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    root = tmp_path_factory.mktemp("homework")
    (root / "private.py").write_text(PRIVATE)
    (root / "story.txt").write_text("Ada met Grace.")
    reading = "words = len(open('story.txt').read().split())"
    save(root / "class/reader/hw.ipynb", RECALL, LOSS, reading, 'check("hw1.loss", loss)')
    save(root / "class/mix/hw.ipynb", RECALL, "words = 0")
    save(root / "class/mix/hw-1.ipynb", "recall = min", LOSS, "words = 3")
    wrapper = "import coreflib\nrecall = lambda k, r: coreflib.score(k, r)['bcub'].recall"
    save(root / "class/wrapper/hw.ipynb", wrapper, "words = 3")
    with zipfile.ZipFile(wheel := root / "toy-1-py3-none-any.whl", "w") as archive:
        archive.writestr("toy-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: toy\nVersion: 1")
        archive.writestr("toy-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        archive.writestr("toy-1.dist-info/RECORD", "")
    install = f"install --no-index --target {(root / 'installed').as_posix()} {wheel.as_posix()}"
    lines = [line.format(install).replace("; !", "\n    !") for line in INSTALLS]
    nested = "\n    ".join(["try:\n    import toy\nexcept ImportError:", *lines, "words = 3"])
    save(root / "class/installer/hw.ipynb", "import os, subprocess, sys", nested, RECALL)
    if sys.platform == "linux":
        save(root / os.fsdecode(b"class/Zo\xeb/\xe9/\xe9.ipynb"), "words = 3", "1 / 0")
    return root, marks(root, "--checks", "private.py")


@pytest.mark.parametrize(
    ("student", "total"), [("reader", 7), ("mix", 4), ("wrapper", 2), ("installer", 6)]
)
def test_a_homework_s_marks(student, total, homework):
    row = homework[1][student]
    assert (row["total"], row["out of"]) == (str(total), "7")
    assert "coreflib.metrics" in row["flags"] if student == "wrapper" else not row["flags"]


def test_nothing_is_installed(homework):
    root, rows = homework
    assert not (root / "installed").exists() and "Cell" not in rows["installer"]["problems"]


def test_a_missing_model_stops_the_run(tmp_path):
    save(tmp_path / "class/ada.ipynb", PREDICT)
    breaking = "import coreflib.language.parsing as parsing\nparsing.MODEL = 'absent'"
    (tmp_path / "sitecustomize.py").write_text(breaking)
    done = grade(tmp_path, PYTHONPATH=os.pathsep.join([str(tmp_path), *sys.path]))
    assert done.returncode == 2 and b"spaCy's English model" in done.stderr
    assert not any((tmp_path / "grades").iterdir())


@pytest.mark.parametrize(
    ("cells", "status"),
    [
        (["def climb(node): coreflib.load('litbank')", CHECK], 2),
        (["choice = coreflib.load('litbank') and 'the mayor'"], 2),
        (["def climb(node): raise coreflib.errors.MissingResource('Stop.')", CHECK], 0),
    ],
)
def test_a_missing_corpus_is_no_wrong_answer(cells, status, tmp_path):
    save(tmp_path / "class/exercises/a.ipynb", TITLE, "import coreflib", *cells)
    done = grade(tmp_path, COREFLIB_DATA=str(tmp_path / "nowhere"), COREFLIB_OFFLINE="1")
    assert done.returncode == status and (b"this installation lacks" in done.stderr) == bool(status)


def test_passing_on_any_function_of_the_library_is_flagged_and_using_one_is_not(monkeypatch):
    cases = [Case("chains.", (chains,)) for chains in ([[1, 2]], [[1], [2, 3]])]
    task = Function(reference=lambda c: set().union(*c), cases=lambda: cases, summary=set, form="")
    monkeypatch.setattr(checking, "loaded", {"hw.index": task})
    assert "chain_index" in _borrowed("hw.index", task, lambda chains: chain_index(chains))
    assert not _borrowed("hw.index", task, lambda chains: dict.fromkeys(chain_index(chains), 0))
