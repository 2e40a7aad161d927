import io
import json
import re
import sys
from pathlib import Path

import pytest

import coreflib
from coreflib import models
from coreflib import runtime as progress
from coreflib.applications import mention_table
from coreflib.language import parsing

TEXT = "\ufeff \t😀 Zoë’s here.\r\n\r\nAnna\u00a0 sat.\r\n\tShe read her book [1]."
REPLACED = TEXT.replace("She", "Anna").replace("her ", "Anna’s ")


@pytest.mark.parametrize("text", [TEXT, TEXT[1:], "\ufeffAnna sat. She read her book."])
def test_offsets_point_into_the_given_text(text):
    result = coreflib.resolve(text, "hobbs")
    assert result.document.text == text
    assert [text[start:end] for start, end in result.offsets[-1][-3:]] == ["Anna", "She", "her"]


def test_the_table():
    table = mention_table(coreflib.labelled("[She]1 met [[her]1 aunt]2. [Ada]1 liked [it]3."))
    assert list(table) == ["chain", "text", "start", "end", "sentence", "kind", "representative"]
    assert table.to_numpy().tolist() == [
        [1, "She", 0, 3, 0, "pronoun", "Ada"],
        [2, "her aunt", 8, 16, 0, "nominal", "her aunt"],
        [1, "her", 8, 11, 0, "pronoun", "Ada"],
        [1, "Ada", 18, 21, 1, "name", "Ada"],
        [3, "it", 28, 30, 1, "pronoun", "it"],
    ]


@pytest.mark.parametrize("text", ["", " \n", "\ufeff"])
def test_a_text_without_words(text):
    result = coreflib.resolve(text, "hobbs")
    assert (result.offsets, result.replace_pronouns()) == ([], text)
    assert result.mention_table().shape == (0, 7)


@pytest.fixture
def story(tmp_path):
    (tmp_path / "story.txt").write_bytes(TEXT.encode())
    return tmp_path / "story.txt"


def test_offsets_from_the_command_line(cli, story):
    entry = json.loads(cli("resolve", story, "--model", "hobbs", "--to", "offsets")[1])
    assert entry["text"] == TEXT
    assert [TEXT[m["start"] : m["end"]] for m in entry["mentions"]] == ["Anna", "She", "her"]


def test_text_from_the_command_line_keeps_every_other_byte(cli, story, monkeypatch):
    options, output = ["--model", "hobbs", "--to", "text"], story.with_name("out.txt")
    assert cli("resolve", story, *options, "-o", output) == (0, "", "")
    assert output.read_bytes() == REPLACED.encode()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    assert cli("resolve", "-", *options) == (0, REPLACED, "")


def test_documents_are_set_apart(cli, story):
    story.with_name("tale.txt").write_text("Tom knew he won.")
    output = cli("resolve", story.parent, "--model", "hobbs", "--to", "text")[1]
    assert output == f"{REPLACED}\n\nTom knew Tom won."


def test_a_long_text_keeps_its_chains_but_not_its_candidates(monkeypatch):
    monkeypatch.setattr(models, "_LONGEST_EXPLAINED", 5)
    model, text = Path(__file__).parents[1] / "data/model-version-1.json", "Ada sat. Ada read."
    brief, full = (coreflib.resolve(text, model, explain=explain) for explain in (None, True))
    assert brief.chains == full.chains
    assert full.decisions[-1].candidates and not brief.decisions[-1].candidates


@pytest.mark.parametrize(
    ("home", "is_terminal", "is_shown"),
    [("io", True, True), ("ipykernel.iostream", False, True), ("io", False, False)],
)
def test_progress_is_shown_only_to_someone_watching(monkeypatch, home, is_terminal, is_shown):
    stream = type("Stream", (io.StringIO,), {"__module__": home, "isatty": lambda _: is_terminal})
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setattr(progress, "DELAY", 0)
    monkeypatch.setattr(parsing, "_MANY_SENTENCES", 2)
    assert len(coreflib.parse("Ada sat. She read.").sentences) == 2
    assert ("Parsing" in sys.stderr.getvalue()) == is_shown


def test_the_manual_runs():
    page = (Path(__file__).parents[2] / "docs/using.md").read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), names)
    assert names["doc"].text == names["result"].document.text
