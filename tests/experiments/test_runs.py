import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import joblib
import pytest
from sklearn.linear_model import LogisticRegression

from coreflib import CoreflibError, catalogue, evaluate
from coreflib.errors import CoreflibWarning
from coreflib.experiments import compare, learning_curve
from coreflib.experiments import comparing as identity
from coreflib.experiments import comparing as runs
from coreflib.experiments.evaluation import needs
from coreflib.features import SOON_FEATURES, feature, get_features
from coreflib.models import soon
from coreflib.models.semisupervised import CoTraining
from coreflib.resolver import Resolver
from coreflib.rules import Recency, hobbs

pytestmark = pytest.mark.slow

NOTEBOOK = """
from functools import cache
from coreflib.decisions import Decision
from coreflib.resolver import Resolver

WORDS = {"he", "she", "it"}

@cache
def step():
    return 1

class Mine(Resolver):
    start = 2

    @property
    def limit(self):
        return 50

    def decide(self, document, phrases, explain):
        super().get_params()
        return [
            Decision(phrases[n].mention, phrases[n - step()].mention)
            for n in range(self.start, self.limit) if phrases[n].text.lower() in WORDS
        ]
"""


def mine(cell=NOTEBOOK, **namespace):
    exec(cell, namespace)
    return namespace["Mine"]()


def small_soon(**changes):
    return soon(features=SOON_FEATURES[:4], **changes)


@pytest.fixture
def computed(monkeypatch):
    """The resolvers that were really run."""
    calls, answer = [], runs.answer
    monkeypatch.setattr(runs, "answer", lambda r, *rest: calls.append(r) or answer(r, *rest))
    return calls


def test_a_cached_run_is_not_repeated_and_equals_a_fresh_one(dev, results, computed):
    boards = [compare(["hobbs"], dev) for _ in range(2)]
    assert len(computed) == 1
    assert (
        boards[0]["hobbs"].as_dict() == boards[1]["hobbs"].as_dict() == results["hobbs"].as_dict()
    )
    compare(["hobbs"], dev, singletons="keep")  # only the scoring differs
    assert len(computed) == 1
    compare(["hobbs"], dev, cache=False)
    assert len(computed) == 2


def test_documents_settings_state_and_source_are_all_in_the_key(
    dev, classroom_train, computed, monkeypatch
):
    one, other = classroom_train[:2], classroom_train[2:4]
    compare([Recency()], dev[:1])
    compare([Recency()], dev[1:2])
    compare([Recency(lookback=0)], dev[:1])
    compare([Recency()], dev[:1], mentions="gold")
    for documents in (one, other, one):
        compare([small_soon()], dev[:1], train=documents)
        compare([small_soon().fit(documents)], dev[:1])
    monkeypatch.setattr(identity, "_source", lambda: "edited")
    compare([Recency()], dev[:1])
    assert len(computed) == 9


@pytest.mark.parametrize("home", [{}, {"__name__": "__main__"}])
@pytest.mark.parametrize("jobs", [None, 2])
def test_your_own_code_runs_as_it_now_stands(dev, runs_folder, tmp_path, monkeypatch, home, jobs):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    sources = "my_rules.N + int(os.environ['STEP']) + int(open(my_rules.__file__ + 'x').read())"
    cell = NOTEBOOK.replace("@cache", "").replace(
        "return 1", f"import my_rules, os; return {sources}"
    )
    model, scores = mine(cell, **home), []
    for module, variable, file in [(1, 0, 0), (2, 0, 0), (2, 1, 0), (2, 1, 1)]:
        (tmp_path / "my_rules.py").write_text(f"N = {module}")
        (tmp_path / "my_rules.pyx").write_text(str(file))
        monkeypatch.setenv("STEP", str(variable))
        scores.append(compare([model], dev, jobs=jobs)["Mine"].conll)
        assert scores[-1] == evaluate(model, dev).conll
        del sys.modules["my_rules"]
    assert len(set(scores)) == 4 and not runs_folder.exists()


def test_any_part_of_your_own_is_noticed(monkeypatch):
    class Learner(LogisticRegression):
        pass

    own_feature = feature("string")(lambda pairs: pairs.same(len))
    for model in (
        soon(features=[own_feature]),
        soon(learner=Learner()),
        Recency(mentions=lambda d: []),
    ):
        with pytest.raises(identity.ForeignCode):
            identity.identity(model)
    assert identity.identity(small_soon(learner=LogisticRegression()))
    for place, name in [(Resolver, "phrases"), (hobbs, "anything")]:
        with monkeypatch.context() as patch, pytest.raises(identity.ForeignCode):
            patch.setattr(place, name, lambda *arguments: [], raising=False)
            identity.identity(hobbs.Hobbs())


def test_a_setting_that_names_a_file_is_noticed(tmp_path):
    assert identity.names_a_file([1, [str(tmp_path)]]) and identity.names_a_file([tmp_path / "x"])
    assert not identity.names_a_file(soon().get_params().values())


def test_a_worker_with_another_library_fills_no_cache(dev, runs_folder, monkeypatch):
    numbered = runs._numbered
    monkeypatch.setattr(runs, "_numbered", lambda *task: (*numbered(*task)[:2], "older"))
    assert compare(["recency"], dev)["recency"].conll > 0 and not runs_folder.exists()


def test_every_resolver_has_the_same_key_in_another_process():
    program = (
        "from coreflib.experiments.comparing import identity; from coreflib import catalogue\n"
        "print(*(identity(method.load()()) for method in catalogue.methods('resolver')))"
    )
    keys = [
        subprocess.check_output(
            [sys.executable, "-c", program], text=True, env=os.environ | {"PYTHONHASHSEED": seed}
        ).split()
        for seed in "12"
    ]
    assert keys[0] == keys[1] and len(keys[0]) == len(catalogue.methods("resolver"))


def test_an_interrupted_comparison_resumes(dev, computed):
    class Interrupted(Recency):
        def decide(self, *arguments):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        compare(["hobbs", Interrupted()], dev)
    computed.clear()
    assert len(compare(["hobbs", "recency"], dev)) == 2
    assert [type(resolver) for resolver in computed] == [Recency]


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-9], lambda b: b[:300] + b"\xff" + b[301:]]
)
def test_a_damaged_entry_is_recomputed(dev, runs_folder, computed, damage):
    expected = compare(["recency"], dev)["recency"].as_dict()
    [entry] = runs_folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [compare(["recency"], dev)["recency"].as_dict() for _ in "ab"] == [expected] * 2
    assert len(computed) == 2


def test_parses_are_cached_too(dev, monkeypatch):
    expected = compare(["recency"], dev[:1], syntax="spacy")["recency"].as_dict()
    monkeypatch.setattr(runs, "with_syntax", None)
    assert compare(["recency"], dev[:1], syntax="spacy")["recency"].as_dict() == expected


def test_what_cannot_be_cached_still_runs(dev, runs_folder):
    locked = Recency()
    locked.lock = threading.Lock()
    assert compare([locked], dev, jobs=2)["Recency"].conll > 0
    runs_folder.parent.write_text("a file, where the folder should be")
    with pytest.warns(CoreflibWarning, match="COREFLIB_CACHE"):
        assert compare(["recency"], dev)["recency"].conll > 0


def test_processes_and_a_dask_cluster_give_the_same_board(dev, classroom_train, runs_folder):
    distributed = pytest.importorskip("distributed")
    from_notebook = mine(NOTEBOOK.replace("@cache", ""), __name__="__main__")
    models, train = [from_notebook, small_soon(), "hobbs"], classroom_train[:3]
    expected = compare(models, dev, train=train, cache=False).rows()
    assert compare(models, dev, train=train, jobs=2, cache=False).rows() == expected
    local = {
        "n_workers": 1,
        "threads_per_worker": 2,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with (
        distributed.LocalCluster(**local) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        assert compare(models, dev, train=train).rows() == expected
        assert all(client.run(lambda: "coreflib.experiments.comparing" in sys.modules).values())
    assert len(list(runs_folder.iterdir())) == 2


def test_a_learning_curve_trains_afresh_on_nested_sets(dev, classroom_train, monkeypatch):
    seen, answer, train = [], runs.answer, classroom_train[:6]
    monkeypatch.setattr(runs, "answer", lambda r, t, k: seen.append(t) or answer(r, t, k))
    curve = learning_curve(small_soon().fit(train), dev, train=train, sizes=[6, 2])
    assert list(curve) == [2, 6] and seen[0] == seen[1][:2]
    assert curve[2].conll == evaluate(small_soon().fit(seen[0]), dev).conll
    assert curve[2].settings["trained on"] == "2 documents"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: compare([], "classroom"), "at least one"),
        (lambda: compare([Recency(), Recency(lookback=1)], "classroom"), "same name"),
        (lambda: compare([Recency(mentions="gold"), "hobbs"], "classroom"), "differ in mentions"),
        (lambda: compare(["hobbs"], "classroom", jobs=0), "number of processes"),
        (lambda: compare([small_soon()], "classroom", "train"), "both trained on and scored"),
        (lambda: learning_curve("hobbs", "classroom", sizes=[1]), "learns nothing"),
        (lambda: learning_curve(small_soon(), "classroom", sizes=[31]), "from 1 to 30"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(CoreflibError, match=message):
        call()


def test_the_manuals_examples_run(capsys):
    manual = (Path(__file__).parents[2] / "docs/experiments.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.S)), {})
    assert "95% interval" in capsys.readouterr().out


def test_a_resource_is_noticed_in_a_list_of_lists_of_features():
    views = get_features("dist"), get_features("gloss_overlap")
    assert needs(CoTraining(views=views), "wikipedia")
    assert not needs(CoTraining(), "wikipedia")
