"""Commands on folders as people keep them: nothing leaks, is misread or is overwritten."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

import coreflib
from coreflib import CoreflibError, formats
from coreflib.corpora.folders import splits_of
from coreflib.errors import CoreflibWarning
from coreflib.experiments import compare
from coreflib.features import get_features
from coreflib.models import load_model, save_model, soon

CASES = Path(__file__).parent / "cases"
STORY = "[{0}]1 met [Tom]2. [{0}]1 waved. [She]1 left."


@pytest.fixture(autouse=True)
def cases(tmp_path, monkeypatch):
    shutil.copytree(CASES / "commands", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def folder_of(*names):
    for number, name in enumerate(names):
        path = Path("corpus", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(STORY.format(f"Ada{'a' * number}"))
    return Path("corpus")


def report(cli, *command):
    status, out, err = cli(*command, "--json")
    assert status == 0, err
    return json.loads(out)


@pytest.mark.parametrize(("folder", "count"), [("Caps", 1), ("val", 1), ("flat", 3)])
def test_training_takes_the_train_split_or_all_of_a_flat_folder(cli, folder, count):
    assert (
        f"on {count} documents" in cli("train", "ge", "--corpus", f"splits/{folder}", "-o", "m")[2]
    )


def test_a_saved_model_is_scored_on_held_out_documents_only(cli):
    cli("train", "ge", "--corpus", "splits/val", "-o", "m.json")
    settings = report(cli, "evaluate", "m.json", "--corpus", "splits/val")["settings"]
    assert (settings["split"], settings["documents"]) == ("dev", 1)
    for model, corpus in [("m.json", "splits/flat"), ("ge", "splits/dup")]:
        status, _, err = cli("evaluate", model, "--corpus", corpus)
        assert status == 2 and "both trained on and scored" in err


def test_a_fitted_model_remembers_its_texts_under_any_name(classroom_train):
    model = soon(features=get_features("dist", "str_match")).fit(classroom_train[:2])
    save_model(model, "m.json")
    renamed = formats.read(formats.write(classroom_train[1:3], "jsonl").replace("doc_key", "x"))
    for run in (coreflib.evaluate, lambda *a: compare([a[0]], a[1], cache=False)):
        for each in (model, load_model("m.json")):
            with pytest.raises(CoreflibError, match="document-1 would be both trained on and"):
                run(each, renamed)
    assert coreflib.evaluate(model, classroom_train[2:3]).conll > 0


@pytest.mark.parametrize(
    ("names", "splits"),
    [
        ("TRAINING/a Validation/b testing/c", "train dev test"),
        ("train_set/a dev-data/test_flight", "train dev"),
        ("en_Train en_valid notes", "train dev"),
        ("train.english sample", "train"),
        ("night_train harbour", ""),
        ("contest restrain", ""),
    ],
)
def test_splits_are_known_by_their_usual_names(names, splits):
    assert splits_of(folder_of(*(f"{name}.brackets" for name in names.split()))) == {
        *splits.split()
    }


@pytest.mark.parametrize(
    "names", ["night_train test_flight harbour", "dev/a val/b", "test/train/a", "train_dev test"]
)
def test_an_ambiguous_folder_is_refused(names):
    with pytest.raises(CoreflibError, match="ambiguous"):
        coreflib.evaluate("hobbs", folder_of(*(f"{name}.brackets" for name in names.split())))


def test_a_missing_split_is_not_made_up_of_the_others(cli):
    folder = folder_of("train/a.brackets", "test/b.brackets")
    assert "no dev split" in cli("evaluate", "hobbs", "--corpus", folder)[2]
    assert coreflib.evaluate("hobbs", folder, "Test").settings["documents"] == 1


@pytest.mark.parametrize("names", ["a c test/b", "a c dev", "test/b"])
def test_a_lone_dev_or_test_split_is_not_trained_on(cli, names):
    folder = folder_of(*(f"{name}.brackets" for name in names.split()))
    assert "no train split" in cli("train", "ge", "--corpus", folder, "-o", "m.json")[2]


def test_another_spelling_is_the_same_text():
    spellings = [
        'Zoë said (to Tom): "I don\'t."',
        "zoe\u0308 said -LRB- to Tom -RRB- “I do n’t”",
    ]
    digests = [formats.read(text, "text")[0].digest for text in [*spellings, "Zoë said: I don't."]]
    assert digests[0] == digests[1] != digests[2]


def test_a_failed_training_leaves_no_model_that_has_forgotten_its_texts(classroom_train):
    model = soon(features=get_features("dist", "str_match")).fit(classroom_train[:2])
    with pytest.raises(CoreflibError):
        model.fit(coreflib.labelled("[Ada]1 sat."))
    assert not model.is_ready


@pytest.mark.needs("ontogum")
def test_the_default_model_knows_its_training_texts():
    with pytest.raises(CoreflibError, match="both trained on and scored"):
        coreflib.evaluate("default", coreflib.load("ontogum", "train", sample=1))


def test_a_document_counts_once(cli):
    _, out, err = cli("evaluate", "hobbs", "--corpus", "gold-and-auto", "--json")
    assert json.loads(out)["settings"]["documents"] == 1 and "a.v4_auto_conll" in err
    folder = folder_of("a.brackets")
    formats.write_file(coreflib.load(folder), folder / "a.conll")
    with pytest.warns(CoreflibWarning, match="read already"):
        assert len(coreflib.load(folder)) == 1
    (folder / "a.brackets").write_text(STORY.format("Ada").replace("[She]1", "She"))
    assert "2 labellings of a" in cli("evaluate", "hobbs", "--corpus", folder)[2]


def test_a_key_is_never_a_prediction(cli):
    path = Path("both-clusters/out.jsonl")
    assert report(cli, "score", path, path)["conll"]["f1"] == pytest.approx(0.25)
    assert coreflib.score(coreflib.load(path), coreflib.load(path)).conll == pytest.approx(0.25)
    assert coreflib.evaluate("hobbs", path).conll == 1
    assert "a key beside the predictions" in cli("convert", path, "--to", "conll")[2]
    path.write_text(path.read_text().replace('"clusters"', '"other"'))
    for command in (["score", path, path], ["evaluate", "hobbs", "--corpus", path]):
        status, _, err = cli(*command)
        assert status == 2 and "are no key" in err


@pytest.mark.parametrize(
    ("words", "name", "status"),
    [
        ("Dogs bark They bite", "b", 2),
        ("Dogs bark They bite", "a", 2),
        ("Tom left He ran", "a", 2),
        ("Tom left She ran", "b", 2),
        ("Marra left She ran", "a", 0),
        ("mara left she ran", "b", 0),
        ("- - - -", "b", 0),
    ],
)
def test_only_the_same_text_is_scored(cli, words, name, status):
    text = Path("other-text/k.conll").read_text().replace("(a)", f"({name})")
    for old, new in zip(["Mara", "left", "She", "ran"], words.split(), strict=True):
        text = text.replace(old, new)
    Path("r.conll").write_text(text)
    assert cli("score", "other-text/k.conll", "r.conll")[0] == status


@pytest.mark.parametrize("match", ["head", "partial"])
@pytest.mark.parametrize("format", ["conllu", "conll", "muc"])
def test_a_key_matches_its_own_conversion(cli, match, format):
    cli("convert", "head-match/key.conllu", "-o", f"own.{format}")
    for files in (["head-match/key.conllu", f"own.{format}"], [f"own.{format}", "head-match"]):
        assert report(cli, "score", "--match", match, *files)["conll"]["f1"] == 1


@pytest.mark.parametrize("output", ["annotated", "annotated/s.txt"])
def test_annotation_that_was_not_named_stays(cli, output):
    before = {path: path.read_bytes() for path in Path("annotated").iterdir()}
    status, _, err = cli("resolve", "annotated/s.txt", "--to", "brat", "-o", output)
    assert status == 2 and "holds other annotation" in err
    assert before == {path: path.read_bytes() for path in Path("annotated").iterdir()}


def test_naming_the_annotation_replaces_it_but_nobody_elses_tokens(cli):
    assert cli("resolve", "annotated/s.txt", "-o", "annotated/s.ann")[0] == 0
    assert "survive" not in Path("annotated/s.ann").read_text()
    Path("annotated/s.tokens").write_text("paragraph_ID\tword\n")
    assert cli("resolve", "annotated/s.txt", "-o", "annotated/s.ann")[0] == 2


def test_every_story_in_a_folder_is_resolved_or_named(cli):
    status, out, err = cli("resolve", "stories")
    assert (status, out.count("==="), err) == (0, 8, "")
    cli("resolve", "stories/a.txt", "-o", "stories/a.brackets")
    assert "skipped C.TXT, a.txt, b.txt, d.md" in cli("resolve", "stories")[2]


@pytest.mark.parametrize("name", ["out.json", "out.csv", "out.conl", "out.ptb", "out.md"])
def test_an_unknown_output_ending_is_refused(cli, name):
    status, _, err = cli("resolve", "stories/a.txt", "-o", name)
    assert status == 2 and "--to" in err and not Path(name).exists()
    assert cli("resolve", "stories/a.txt", "--to", "jsonl", "-o", name)[0] == 0


def test_brackets_in_a_text_file_are_chains_only_where_chains_are_needed(cli):
    cli("resolve", "stories/a.txt", "-o", "out.txt")
    assert report(cli, "score", "out.txt", "out.txt")["conll"]["f1"] == 1
    assert coreflib.evaluate("hobbs", "out.txt").conll == 1
    assert "--from brackets" in cli("convert", "out.txt", "--to", "conll")[2]
    assert coreflib.load("out.txt")[0].text == "[Mara]1 left. [She]1 ran.\n"


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("chemistry", "utf-8"),
        ("brackets-and-backslashes", "utf-8"),
        ("windows-1252", "cp1252"),
        ("utf-16-unmarked", "utf-16-le"),
    ],
)
def test_prose_keeps_every_character(cli, name, encoding):
    path = CASES / "text" / f"{name}.txt"
    before, after = path.read_text(encoding).split("She")
    out = cli("resolve", path, "--to", "text")[1]
    assert out.startswith(before) and out.endswith(after)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
@pytest.mark.parametrize("format", ["conll", "conllu", "html", "muc", "brat", "offsets"])
def test_a_file_name_that_is_not_utf_8(cli, format):
    name = os.fsdecode(b"caf\xe9.txt")
    shutil.copy("stories/a.txt", name)
    assert cli("resolve", name, "--to", format, "-o", "out")[0] == 0
    assert coreflib.load(name)[0].name == r"caf\xe9"
