"""Files as people have them: what is refused, what gets a warning, and what is printed."""

import json
import subprocess
import sys

import pytest

import coreflib
from coreflib import CoreflibError


def conll(name, cells, words="Ada met Bo and she smiled"):
    pairs = enumerate(zip(words.split(), cells.split(), strict=True))
    rows = "".join(f"{name}\t0\t{at}\t{word}\t{cell}\n" for at, (word, cell) in pairs)
    return f"#begin document ({name}); part 000\n{rows}\n#end document\n"


RIGHT, WRONG = "(1) - (2) - (1) -", "(1) - (2) - (2) -"


@pytest.fixture
def score(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(key, response, *options):
        (tmp_path / "key.conll").write_text(key)
        (tmp_path / "response.conll").write_text(response)
        return cli("score", "key.conll", "response.conll", *options)

    return run


def test_a_report_states_its_settings(score):
    status, out, err = score(conll("a", RIGHT), conll("a", RIGHT), "--twinless=b3-0")
    assert (status, err) == (0, "")
    assert out.startswith("singletons: keep, match: exact, twinless: b3-0, scorer: reference\n")


def test_per_document_scores(score):
    files = conll("a", RIGHT) + conll("b", RIGHT), conll("b", WRONG) + conll("a", RIGHT)
    report = json.loads(score(*files, "--per-document", "--json")[1])
    found = {each["settings"]["document"]: each["muc"]["f1"] for each in report["documents"]}
    assert found == {"a": 1, "b": 0} and report["muc"]["f1"] == 0.5
    assert "documents" not in json.loads(score(*files, "--json")[1])
    assert score(*files, "--per-document")[1].splitlines()[2].split()[:3] == ["b", "100.00", "0.00"]


def test_missing_and_extra_documents_are_named(score):
    key, response = (
        conll("a", RIGHT) + conll("lost", RIGHT),
        conll("a", RIGHT) + conll("new", RIGHT),
    )
    status, out, err = score(key, response, "--json")
    assert status == 0 and "nothing: lost." in err and "ignored: new." in err
    assert json.loads(out)["muc"] == pytest.approx({"recall": 0.5, "precision": 1, "f1": 2 / 3})


def test_documents_with_no_name_in_common_pair_in_order_only_if_they_fit(score):
    key = conll("a", RIGHT) + conll("b", WRONG)
    _, out, err = score(key, conll("x", RIGHT) + conll("y", WRONG), "--json")
    assert json.loads(out)["conll"]["f1"] == 1 and "in order" in err
    status, _, err = score(key, conll("x", RIGHT))
    assert status == 2 and "No document is in both" in err


def test_other_words_get_a_warning_and_another_length_is_refused(score):
    status, _, err = score(conll("a", RIGHT), conll("a", RIGHT, "Ada saw Bo and she smiled"))
    assert status == 0 and err.startswith("warning: response.conll:3: a has 'saw'")
    status, out, err = score(conll("a", RIGHT), conll("a", "(1) - (1)", "Ada and she"))
    assert (status, out) == (2, "") and err.startswith("response.conll:3: ")
    assert "3 words against 6" in err


def test_every_repeated_mention_is_listed_however_many(score):
    words = " ".join(f"w{n}" for n in range(30))
    key, response = conll("a", "(1) " * 30, words), conll("a", "(1)|(2) " * 30, words)
    status, out, err = score(key, response, "--json")
    assert status == 0 and json.loads(out)["conll"]["f1"] == 1
    assert err.startswith("warning: response.conll: a in the response has repeated mentions")
    assert all(f"'w{n}' (line {n + 2})" in err for n in range(30))


@pytest.mark.parametrize(
    ("key", "response", "cause"),
    [
        (RIGHT, "- - - - - -", "response.conll has no mentions"),
        ("- - - - - -", RIGHT, "key.conll has no mentions"),
        (RIGHT, "- (1) - (1) - -", "no mention in response.conll matches"),
    ],
)
def test_a_zero_is_never_silent(score, key, response, cause):
    status, _, err = score(conll("a", key), conll("a", response))
    assert status == 0 and cause in err


@pytest.mark.parametrize("option", ["--match=heads", "--twinless=b3", "--singletons=kept"])
def test_a_misspelt_setting_is_refused(score, option):
    status, _, err = score("", "", option)
    assert status == 2 and "Choose from" in err


@pytest.mark.parametrize(
    ("key", "problem"),
    [("key.conll", "Read a file"), (None, "Read a file"), ([[[0, 1]]], "as a tuple")],
)
def test_what_is_not_a_partition_is_refused(key, problem):
    with pytest.raises(CoreflibError, match=problem):
        coreflib.score(key, [])


def test_scoring_imports_nothing_heavy(tmp_path):
    path = tmp_path / "key.conll"
    path.write_text(conll("a", RIGHT))
    command = [sys.executable, "-X", "importtime", "-m", "coreflib", "score", path, path]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "coreflib.metrics" in imported
    assert imported.isdisjoint(["sklearn", "nltk", "spacy"])
