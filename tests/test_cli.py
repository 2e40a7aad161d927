import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from coreflib import formats
from coreflib.corpora import example
from coreflib.files import replacing, write_text


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_text(Path("story.txt"), "Anna sat.\n\nShe read [1] <b>.\n")
    write_text(Path("key.conllu"), formats.write([example("ferry")], "conllu"))
    write_text(Path("open.brackets"), "Fine.\n[Anna sat.")
    write_text(Path("tree.ptb"), "(S (NP (NN x)))\n(S (NP (NN y))")
    write_text(Path("precious.txt"), "precious")
    Path("picture.png").write_bytes(b"\x89PNG\0\0")
    Path("latin.txt").write_bytes(b"ok\ncaf\xe9")


def test_resolve_keeps_the_text(cli):
    assert cli("resolve", "story.txt") == (0, "[Anna]1 sat.\n\n[She]1 read \\[1\\] <b>.\n", "")


def test_resolve_reads_standard_input(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Tom knew he won.")))
    assert cli("resolve", "-")[1] == "[Tom]1 knew [he]1 won.\n"


@pytest.mark.slow
def test_output_is_utf8_whatever_the_terminal(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    command = [sys.executable, "-m", "coreflib", "resolve", "-"]
    assert subprocess.check_output(command, input="Zoë 😀".encode()) == "Zoë 😀\n".encode()


def test_html_is_a_page_of_text(cli):
    assert cli("resolve", "story.txt", "-o", "page.html")[0] == 0
    page = Path("page.html").read_text(encoding="utf-8")
    assert page.startswith("<!DOCTYPE html>") and "&lt;b&gt;" in page


@pytest.mark.parametrize("name", ["out.conll", "out.conllu", "out.txt"])
def test_resolve_then_score(cli, name):
    cli("resolve", "key.conllu", "-o", name)
    status, out, _ = cli("score", "key.conllu", name, "--json")
    assert status == 0 and json.loads(out)["muc"]["recall"] == pytest.approx(13 / 15)


def test_evaluate_reports_scores_pronouns_and_settings(cli):
    report = json.loads(cli("evaluate", "hobbs", "--corpus", "key.conllu", "--json")[1])
    assert report["pronouns"] == {"accuracy": 7 / 8, "count": 8}
    assert report["settings"]["mentions"] == "parser" and 0 < report["conll"]["f1"] < 1


@pytest.mark.needs("wordnet")
def test_a_trained_file_scores_as_the_model_does(cli):
    assert cli("train", "soon", "--corpus", "classroom", "-o", "soon.json")[0] == 0
    fresh, saved = (
        json.loads(cli("evaluate", model, "--corpus", "classroom", "--json")[1])
        for model in ("soon", "soon.json")
    )
    assert fresh["conll"] == saved["conll"]


def test_list(cli):
    [hobbs] = [row for row in json.loads(cli("list", "--json")[1]) if row["name"] == "hobbs"]
    assert list(hobbs.values()) == ["hobbs", "resolver", "Hobbs 1978", "coreflib.rules.hobbs", "03"]


def test_data_shows_licences_and_credit(cli):
    status, out, _ = cli("data")
    assert status == 0 and "non-commercial" in out and "Zeldes" in out and "model-labelled" in out


def test_doctor_finds_a_broken_mirror(cli, monkeypatch):
    assert cli("doctor")[0] == 0
    monkeypatch.setenv("COREFLIB_DATA", "nowhere")
    status, out, _ = cli("doctor")
    assert status == 1 and "BROKEN  COREFLIB_DATA" in out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("resolve absent.txt", "absent.txt: no such file"),
        ("resolve picture.png", "picture.png:1: this is a binary file"),
        ("resolve open.brackets", "open.brackets:2: this [ is never closed"),
        ("resolve tree.ptb", "tree.ptb:2: this tree lacks 1 closing"),
        ("resolve story.txt --model hobs", "Did you mean 'hobbs'?"),
        ("resolve story.txt --model soon", "coreflib train soon"),
        ("resolve story.txt --model story.txt", "not a coreflib model"),
        ("resolve story.txt --to conlu", "Did you mean 'conllu'?"),
        ("train soon --corpus story.txt", "no labelled chains"),
        ("train soon --corpus ontogun", "Did you mean 'ontogum'?"),
    ],
)
def test_bad_input_gets_one_message_and_spares_the_output(cli, command, message):
    status, out, err = cli(*command.split(), "-o", "precious.txt")
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err
    assert Path("precious.txt").read_text() == "precious"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("score key.conllu story.txt", "story.txt:1: this file has no chains"),
        ("evaluate hobbs --corpus classroom --split tarin", "Did you mean 'train'?"),
        ("evaluate hobbs --corpus classroom --mentions golden", "Did you mean 'gold'?"),
        ("resolve story.txt -o absent/out.txt", "absent is not a folder"),
        ("init story.txt", "is a file"),
    ],
)
def test_other_refusals(cli, command, message):
    status, _, err = cli(*command.split())
    assert status == 2 and message in err


def test_a_write_that_fails_halfway_leaves_the_old_file():
    with pytest.raises(KeyboardInterrupt), replacing(Path("precious.txt")) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert Path("precious.txt").read_text() == "precious" and not list(Path().glob(".*"))


@pytest.mark.parametrize(
    ("model", "advice"),
    [("dutch-ranker", "openboek -o dutch-ranker.json"), ("e2e", "ontogum -o e2e.safetensors")],
)
def test_an_untrained_model_is_told_a_corpus_that_it_can_read(cli, tmp_path, model, advice):
    (tmp_path / "story.txt").write_text("Ada sat.")
    status, _, errors = cli("resolve", tmp_path / "story.txt", "--model", model)
    assert status == 2 and advice in errors
