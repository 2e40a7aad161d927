from dataclasses import replace

import pytest

import coreflib
from coreflib import CoreflibError, formats
from coreflib.document import DiscourseUnit
from coreflib.errors import CoreflibWarning
from coreflib.formats import writing as losses

VALUES = ["causal-cause:7->8:1:ref-prs-1,3-_", "ROOT:8:0", "joint-list_m:9->8:0:_;other:9->7:0:0:_"]
UNITS = (
    DiscourseUnit(0, 2, "causal-cause", 1, 1),
    DiscourseUnit(2, 4),
    DiscourseUnit(4, 6, "joint-list_m", 1, 0),
)


def conllu(values):
    marks = [f"Discourse={value}" if value else "_" for value in values]
    row = "{}\t{}\t_\t_\t_\t_\t_\t_\t_\t{}\n".format
    return "\n".join(row(1, "Ada", mark) + row(2, "ran", "_") for mark in marks)


def read(text):
    [document] = formats.read(text, "conllu")
    return document


def test_relations_and_attachments_are_read():
    units = read(conllu(VALUES)).discourse_units
    assert units == UNITS
    assert [unit.is_satellite for unit in units] == [True, False, False]


def test_older_files_give_no_order():
    units = read(conllu(["ROOT:1", "joint:2->1"])).discourse_units
    assert units == (DiscourseUnit(0, 2), DiscourseUnit(2, 4, "joint", 0))


def test_the_units_outlast_the_annotation_and_a_new_parse():
    document = read(conllu(VALUES))
    for changed in (document.without_annotation(), coreflib.parse(document)):
        assert changed.discourse_units == UNITS


def test_signals_are_written_back_only_with_the_rest_of_the_answer():
    document = read(conllu(VALUES))
    for version, has_signals in ((document, True), (document.without_annotation(), False)):
        written = formats.write([version], "conllu")
        assert read(written).discourse_units == UNITS
        assert written.count("Discourse=") == 3 and ("ref-prs" in written) == has_signals


def test_other_formats_warn_that_they_lose_the_tree():
    with pytest.warns(CoreflibWarning, match="discourse trees"):
        losses.warn_of_layers([read(conllu(VALUES))], "jsonl")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["ROOT:1:0", "nonsense"], ":4: Discourse=nonsense should look like"),
        (["ROOT:1:0", "joint:2->x:0"], ":4: Discourse=joint:2->x:0 should look like"),
        (["ROOT:1:0", "joint:2->5:0"], ":4: discourse unit 5 is not in this document"),
        (["ROOT:1:0", "joint:1->1:0"], ":4: there is a discourse unit 1 already"),
        (["joint:1->2:0", "joint:2->1:0"], "form a cycle"),
        (["", "ROOT:1:0"], ":1: the first word needs"),
    ],
)
def test_a_broken_tree_warns_and_is_kept_as_text(values, message):
    with pytest.warns(CoreflibWarning, match=message):
        document = read(conllu(values))
    assert document.discourse_units == ()
    assert f"Discourse={values[1]}" in formats.write([document], "conllu")


def test_units_must_cover_the_text():
    with pytest.raises(CoreflibError, match="discourse units must cover"):
        replace(read(conllu(VALUES)), discourse_units=UNITS[:2])
