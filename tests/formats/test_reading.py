"""Every reader, on clean files, on files as people save them, and on damaged ones."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import coreflib
from coreflib import Mention, formats
from coreflib.errors import CoreflibWarning, FormatError
from coreflib.files import decode, read_text

LABELLED = ["apf", "brackets", "brat", "conll", "conllu", "gum-columns", "jsonl", "muc"]


def assert_is_the_tale(path, format):
    [document] = formats.read_file(path)
    assert (document.name, document.origin.format) == ("tale", format)
    assert document.words == ("Her", "café", "shut", ".", "She", "sold", "it", ".")
    assert [sentence.end for sentence in document.sentences] == [4, 8]
    cafe, owner = (Mention(0, 2), Mention(6, 7)), (Mention(0, 1), Mention(4, 5))
    assert sorted(document.chains) == [cafe, owner]
    return document


@pytest.mark.parametrize("format", LABELLED)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_any_encoding_and_line_end(tale, format, line_end, encoding):
    document = assert_is_the_tale(tale(format, ("\n", line_end), encoding=encoding), format)
    lines = Path(document.origin.source).read_text(encoding).splitlines()
    places = zip(document.words, document.origin.lines, strict=True)
    assert all(word in lines[line - 1] for word, line in places)


@pytest.mark.parametrize(
    ("format", "changes"),
    [
        ("conll", [("\t", " ")]),
        ("conll", [("\t", "   ")]),
        ("conll", [("\t", " \t")]),
        ("conll", [("\n", "\t\n")]),
        ("conll", [("\n", "  \n")]),
        ("conll", [("\ntale", "\n  tale")]),
        ("conll", [("part 000", "part 0"), ("#", "# ")]),
        ("conll", [(" (tale); part 000", "")]),
        ("conll", [("#begin document (tale); part 000\n", "")]),
        ("conll", [("\n\n#end document\n", "")]),
        ("conll", [("(2|(1)\n", "(2(1)\n# a remark\n")]),
        ("conll", [("\t-\n", "\t_\n")]),
        ("conll", [("\t-\n", "\t\n")]),
        ("conll", [("\t-\n", "\n"), ("\t", " ")]),
        ("conll", [("\t*\t-\t-\t-\t-\t*", ""), ("\t-\n", "\t\n")]),
        ("conllu", [("\t", "  ")]),
        ("conllu", [("\t_\n", "\t\n")]),
        ("conllu", [("\t_\n", "\n"), ("\t", " ")]),
        ("conllu", [("\t_\t", "\t\t")]),
        ("conllu", [("# newdoc id = tale\n", ""), ("\n", " \n")]),
        ("gum-columns", [("\t", " ")]),
        ("gum-columns", [("\t_", "\t"), ("# end document\n", "")]),
        ("gum-columns", [("# begin document tale\n", ""), ("\t_", "\t-")]),
        ("jsonl", [('{"doc', '\n[{\n"doc'), ("]}", "]\n}]")]),
        ("jsonl", [('"doc_key": "tale", ', ""), ("]]]", "]], []]")]),
        ("jsonl", [("[6, 6]", "[6.0, 6.0]")]),
        ("gum-columns", [("document tale", "document\xa0tale")]),
        ("muc", [("COREF", "coref"), ('"', "'")]),
        ("muc", [('"', ""), ("</DOC>", "")]),
        ("muc", [("<s>", ""), ("</s>", ""), ("é", "&#233;")]),
        ("brat", [("\t", " ")]),
        ("brat", [(".\n", ".\r\n"), ("15 18", "16 19"), ("24 26", "25 27")]),
        ("brat", [("15 18", "16 19"), ("24 26", "25 27")]),
        ("brat", [("0 8", "1 9"), ("0 3", "1 4"), ("15 18", "16 19"), ("24 26", "25 27")]),
        ("apf", [('START="17" END="19">She', "><start>17</start><end>19</end>")]),
    ],
)
def test_other_spellings_give_the_same_result(tale, format, changes):
    assert_is_the_tale(tale(format, *changes), format)


@pytest.mark.parametrize(
    ("format", "old", "new", "message"),
    [
        ("conll", "\tVBD\t*\t-\t-\t-\t-\t*\t-\ntale\t0\t3", "\ntale\t0\t3", "4: the last column"),
        ("gum-columns", "place-2)\n2", "_\n2", "2: the mention (2 opens here"),
        ("gum-columns", "(place-2)", "place-2)", "8: 2) closes a mention that was never opened"),
        ("gum-columns", "(place-2)", "(place)", "8: the last column should hold labels"),
        ("conllu", "\tNOUN\t_", "\tNOUN", "4: a CoNLL-U line has 10 columns"),
        ("jsonl", "[6, 6]", "[7, 8]", "1: the span [7, 8] is out of range"),
        ("jsonl", "[6, 6]", "[6, 5]", "1: the span [6, 5] should be"),
        ("jsonl", "[6, 6]", '[6, "6"]', '1: "clusters" must be'),
        ("jsonl", "]}", "]", "1: this is not valid JSON"),
        ("jsonl", "}\n", '}\n\n{"text": "Hi"}', '3: a document needs "sentences"'),
        ("muc", "She</COREF>", "She", "6: this <COREF> is never closed"),
        ("muc", "shut.", "shut</COREF>.", "5: this </COREF> closes nothing"),
        ("muc", 'REF="1"', 'REF="9"', '7: REF="9" is the ID of no mention'),
        ("muc", 'ID="4"', 'ID="3"', "7: every <COREF> needs an ID of its own"),
        ("muc", ">it<", "> <", "7: this mention has no words"),
        ("muc", "<DOC>", '<!DOCTYPE DOC [\n<!ENTITY a "b">]><DOC>', "2: entities are never"),
        ("brat", "15 18", "14 17", "3: the offsets of 'She' give"),
        ("brat", "24 26", "24 99", "4: the offsets of 'it' lie outside"),
        ("brat", "T2 T3", "T2 T9", "5: T9 is the id of no mention"),
        ("brat", "T3\t", "T2\t", "3: T2 is the id of an earlier"),
        ("brat", "0 3", "0", "2: a mention needs"),
        ("apf", '"26" END="27"', '"25" END="26"', "11: the offsets of 'it' give"),
        ("apf", ' END="27"', "", "10: this mention's <extent> needs"),
        ("apf", "</document>", "", "21: this is not well-formed XML"),
        ("apf", '.dtd">', '.dtd" [<!ENTITY a "b">]>', "2: entities are never expanded"),
        ("apf", '.dtd">', '.dtd" [<!ENTITY a SYSTEM "tale.sgm">]>', "2: entities are never"),
        ("apf", ">it<", ">&it;<", "11: entities are never expanded"),
    ],
)
def test_a_damaged_file_is_refused_at_its_line(tale, format, old, new, message):
    path = tale(format, (old, new))
    with pytest.raises(FormatError, match=f"^{re.escape(f'{path}:{message}')}"):
        formats.read_file(path)


@pytest.mark.parametrize(
    "format", ["apf", "brat", "conll", "conllu", "gum-columns", "jsonl", "muc"]
)
def test_prose_is_refused_as_any_corpus_format(tmp_path, format):
    (tmp_path / "story.txt").write_text("It rained.\n")
    with pytest.raises(FormatError, match=r"story\.ann:1: "):
        formats.read("It rained all day.\n", format, source=str(tmp_path / "story.ann"))


@pytest.mark.parametrize("format", LABELLED)
def test_a_file_is_detected_under_any_name_and_found_in_a_folder(tale, format):
    path = tale(format)
    assert coreflib.load(path.parent) == coreflib.load(path.parent, format=format)
    assert [document.origin.format for document in coreflib.load(path.parent)] == [format]
    assert_is_the_tale(path.rename(path.with_name("tale.dat")), format)


@pytest.mark.parametrize(
    "text",
    [
        "As shown in [1]2 times, and again [3]2.",
        "Set a[i]1 and b[j]1.",
        "He wrote it [sic]1990 times.[2]",
        "Mix [Fe(CN)6]3- with [Co(NH3)6]3+, or [Fe(CN)6]2 with [Co(NH3)6]2.",
        "She quoted it [emphasis added]1 and opened C:\\work\\2024\\_old.",
        "It were [sic]1 so [my emphasis]2 and so [sic]1.",
        "Ada:\tI left early.\nGrace:\tSo did I.\n",
        "\tAda sat down.\n\tShe read.\n",
        "{Ada} sat, and <she> read. See formula (1)",
        "[[1843]] was the year, she said.",
        "# begin document review\n\nWe met on Monday.\n",
        "# newdoc id = what we call the header\n\nIt opens each file.\n",
        "T1\tweighted\tscan\n",
        'MUC marks a mention with `<COREF ID="2" REF="1">it</COREF>`.',
        "(A (rather) long aside.) She left.",
        "@ada: see \\[this\\]\n=== notes ===\n",
    ],
)
def test_prose_and_markup_stay_text(text):
    [document] = formats.read(text)
    assert (document.origin.format, document.text) == ("text", text)


STRUCTURED = {
    "1\tAda\t36\n2\tGrace\t85\n": "a table of columns",
    "Ada B-PER\nsat O\n. O\n": "a table of columns",
    "Ada (1)\nsat -\nShe (1)\n": "a table of columns",
    '{"title": "Tale"}': "has the keys title",
    '[{"text": "Ada sat.", "label": [[0, 3, "PER"]]}]': "has the keys text, label",
    '{"sentences": [["Ada"]], "coref_chains": [[[0, 0]]]}': "has the keys sentences, coref_chains",
    "<html><body><p>Ada sat.</p></body></html>": "XML or HTML",
    '<?xml version="1.0"?>\n<root><coreference/></root>': "XML or HTML",
    '{Ada:type="p" Ada} sat. {Ada:type="p" She} read.\n': "SACR",
    "{M1 Ada} sat. {M1 She} read.\n\n#TOKENIZATION-TYPE:1\n": "SACR",
    "COREF\tstart_token\tend_token\tprop\tcat\ttext\n1\t0\t0\tPROP\tPER\tAda\n": "BookNLP",
}


@pytest.mark.parametrize("text", STRUCTURED)
def test_structure_is_refused_unless_it_is_declared_prose(text):
    with pytest.raises(FormatError, match=STRUCTURED[text]):
        formats.read(text, source="data.out")
    for options in ({"source": "a.txt"}, {"source": "A.MD"}, {"format": "text"}):
        assert formats.read(text, **options)[0].text == text


@pytest.mark.parametrize(
    "text",
    [
        "[Ada]1 sat. [She]1 read \\[sic\\].",
        'It is <COREF ID="2" REF="1">it</COREF> in MUC.',
        "# sent_id = 1\n",
        "1\tAda\t_\tX\t_\t_\t0\troot\t_\t_\n" * 30 + "That was CoNLL-U.",
    ],
)
def test_a_text_file_that_quotes_a_format_keeps_every_character(text):
    assert formats.read(text, source="notes.txt")[0].text == text


def test_a_text_file_that_is_wholly_a_corpus_is_read_as_one(tale):
    path = tale("conll")
    assert_is_the_tale(path.rename(path.with_suffix(".txt")), "conll")


@pytest.mark.parametrize(
    "text",
    [
        "“Mara left,” said Zoë.",
        "£5 — it’s naïve…",
        "x\x0cy\x1b z",
        "It says encoding: cp1252, Zoë.",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_short_texts_in_every_encoding(text, encoding):
    assert decode(text.encode(encoding), "f") == text


def test_every_mirrored_file_is_read_as_the_utf_8_that_it_is(mirror):
    files = [file for file in mirror.rglob("*") if file.suffix in (".ptb", ".xtsv", ".conll")]
    assert files and all(read_text(f) == f.read_bytes().decode("utf-8-sig") for f in files)


@pytest.mark.parametrize(
    "data", ["Мара ушла. Она бежала.".encode("cp1251"), b"%PDF-1.4 x", b"a\0\0\0\0"]
)
def test_other_bytes_are_refused(data):
    with pytest.raises(FormatError, match="Save it as plain UTF-8"):
        decode(data, "f")


def test_a_brat_event_needs_no_arguments_and_may_corefer(tmp_path):
    (tmp_path / "s.txt").write_text("It sank. That hurt.")
    lines = "T1\tSink 3 7\tsank\nT2\tThing 9 13\tThat\nE1\tSink:T1\nR1\tRefersTo Arg1:T2 Arg2:E1\n"
    with pytest.warns(CoreflibWarning, match="1 of type Sink"):
        [document] = formats.read(lines, source=str(tmp_path / "s.ann"))
    assert document.chains == ((Mention(1, 2), Mention(3, 4)),)


def test_trees_and_clearly_labelled_text_do_not_pass_for_prose():
    assert formats.read("(ROOT (S (NP (NNP Ada)) (VP (VBD sat))))")[0].words == ("Ada", "sat")
    with pytest.raises(FormatError, match="never closed"):
        formats.read("[Ada]1 met [Bo]2. [She]1 left [him.")


def test_chains_keep_their_order_and_their_repeats():
    rows = "a\t(7)|(7)\nb\t(3\n#\t3)|(7)\n"
    line = '{"sentences": [["a", "b", "#"]], "clusters": [[[2, 2], [0, 0], [0, 0]], [[1, 2]]]}'
    expected = (Mention(0, 1), Mention(0, 1), Mention(2, 3)), (Mention(1, 3),)
    assert formats.read(rows, "conll")[0].chains == formats.read(line)[0].chains == expected


def test_nameless_documents_pair_up_across_files():
    text = "#begin document\na\t(1)\n#begin document\nb\t(1)\n"
    key, response = (formats.read(text, source=name) for name in ("key", "response"))
    assert [d.name for d in key] == [d.name for d in response] == ["document-1", "document-2"]


@pytest.mark.parametrize("format", ["conll", "conllu", "gum-columns", "jsonl"])
def test_token_formats_need_no_heavy_library(tale, format):
    script = (
        "import sys, coreflib; coreflib.load(sys.argv[1]); "
        "print({'spacy', 'nltk', 'sklearn', 'numpy'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, tale(format)], text=True)
    assert output.strip() == "set()"
