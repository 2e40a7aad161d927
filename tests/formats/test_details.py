"""What is special to jsonl, MUC, brat, APF, GUM's columns and CorefUD."""

import json
from dataclasses import replace

import pytest

import coreflib
from coreflib import CoreflibError, Document, Mention, formats
from coreflib.corpora import example
from coreflib.errors import CoreflibWarning, FormatError
from coreflib.language.dependencies import Dependencies
from coreflib.metrics.matching import as_keys

PIECES = {
    "doc_key": "nw/wsj/00/wsj_0001_2",
    "sentences": [
        ["[CLS]", "Lo", "##vel", "##ace", "sat", ".", "Hm", "[SEP]"],
        ["[CLS]", "She", "re", "-", "read", "[SEP]"],
    ],
    "speakers": [["[SPL]", *["Al"] * 6, "[SPL]"], ["[SPL]", *["-"] * 4, "[SPL]"]],
    "subtoken_map": [0, 0, 0, 0, 1, 2, 3, 3, 3, 4, 5, 5, 5, 5],
    "sentence_map": [0, 0, 0, 0, 0, 0, 1, 2, 2, 2, 2, 2, 2, 3],
    "clusters": [[[1, 3], [9, 9]]],
}


def texts(document):
    return [[document.text_of(mention) for mention in chain] for chain in document.chains]


def test_word_pieces_are_joined():
    [document] = formats.read(json.dumps(PIECES))
    assert document.words == ("Lovelace", "sat", ".", "Hm", "She", "re-read")
    assert [(s.end, s.speaker) for s in document.sentences] == [(3, "Al"), (4, "Al"), (6, "")]
    assert texts(document) == [["Lovelace", "She"]]
    with pytest.raises(FormatError, match="each of the 14 word pieces"):
        formats.read(json.dumps({**PIECES, "subtoken_map": [0]}))


def test_ontonotes_keys_pair_with_conll_names():
    documents = formats.read(json.dumps(PIECES))
    assert formats.write(documents, "conll").startswith(
        "#begin document (nw/wsj/00/wsj_0001); part 002\n"
    )
    assert json.loads(formats.write(documents, "jsonl"))["doc_key"] == PIECES["doc_key"]


def test_jsonl_is_written_with_inclusive_ends(tale):
    path = tale("jsonl")
    written = json.loads(formats.write(formats.read_file(path), "jsonl"))
    assert written == {**json.loads(path.read_bytes()), "speakers": [["-"] * 4] * 2}


def test_exclusive_ends_get_a_hint():
    with pytest.raises(FormatError, match="exclusive, subtract 1"):
        formats.read('{"sentences": [["Ada"]], "clusters": [[[0, 1]]]}')


def test_a_prediction_is_not_mistaken_for_the_key_beside_it():
    [document] = formats.read(json.dumps({**PIECES, "predicted_clusters": [[[4, 4]]]}))
    assert texts(document) == [["sat"]]
    assert as_keys([document]) == formats.read(json.dumps(PIECES))


def test_muc_keeps_min_and_optional_links(tale):
    documents = formats.read_file(tale("muc"))
    for [document] in (documents, formats.read(formats.write(documents, "muc"))):
        cafe, it = document.chains[0]
        assert (cafe.head, cafe.labels, it.labels) == (1, (("min", "café"),), (("status", "OPT"),))


def test_no_link_is_written_through_an_optional_mention():
    chain = [Mention(0, 1), Mention(1, 2, labels=(("status", "OPT"),)), Mention(2, 3)]
    document = Document.from_words([list("abc")]).with_chains([chain])
    assert '<COREF ID="3" TYPE="IDENT" REF="1">c' in formats.write([document], "muc")


def test_muc_text_is_loose_sgml():
    [document] = formats.read(
        '<DOC><HL><COREF ID="1" REF="2" MIN="AT&T|Corp">AT&T Corp</COREF></HL> '
        '<COREF ID="2">It</COREF> &MD; 1 < 2 &amp; more</DOC>'
    )
    assert [document.text_of(s) for s in document.sentences] == [
        "AT&T Corp",
        "It &MD; 1 < 2 & more",
    ]
    assert texts(document) == [["AT&T Corp", "It"]] and document.mentions[0].head == 0


def test_apf_gives_types_and_heads(tale):
    [document] = formats.read_file(tale("apf"))
    cafe = document.mentions[0]
    labels = {"etype": "FAC", "subtype": "Building-Grounds", "class": "SPC", "mtype": "NOM"}
    assert (cafe.head, dict(cafe.labels)) == (1, {**labels, "min": "café"})


def test_apf_offsets_may_count_an_escape_in_full(tale):
    [document] = formats.read_file(tale("apf", ("shut.", "&amp;")))
    assert document.words[2] == "&" and texts(document) == [["Her café", "it"], ["Her", "She"]]


@pytest.mark.parametrize(("format", "text_file"), [("apf", "tale.sgm"), ("brat", "tale.txt")])
def test_offsets_need_their_text(tale, format, text_file):
    path = tale(format)
    with pytest.raises(FormatError, match="second file"):
        formats.read(path.read_text("utf-8"))
    path.with_name(text_file).unlink()
    with pytest.raises(FormatError, match=f"Put {text_file} in the same folder"):
        formats.read_file(path)


@pytest.mark.parametrize(
    ("word", "more"), [("cafe\u0301", 0), ("cafe\u0301", 1), ("caf😀", 0), ("caf😀", 1)]
)
def test_brat_offsets_may_count_a_character_as_one_or_two(tmp_path, word, more):
    (tmp_path / "a.txt").write_text(f"{word} it", "utf-8")
    lines = f"T1\tX 0 {4 + more}\t{word}\nT2\tX {5 + more} {7 + more}\tit\n"
    (tmp_path / "a.ann").write_text(lines, "utf-8")
    assert texts(formats.read_file(tmp_path / "a.ann")[0]) == [[word], ["it"]]


def test_brat_relations_other_than_identity_join_no_chains(tale):
    with pytest.warns(CoreflibWarning, match="1 of type Owns"):
        [document] = formats.read_file(tale("brat", ("R1\tCoreference", "R1\tOwns")))
    assert texts(document) == [["Her café"], ["Her", "She"], ["it"]]


def test_brat_is_written_as_brat_spells_it(tmp_path):
    formats.write_file(formats.read("[Ada\nByron]1 and [her]1 kite."), tmp_path / "a.ann")
    assert (tmp_path / "a.txt").read_text() == "Ada\nByron and her kite."
    assert (tmp_path / "a.ann").read_text().splitlines() == [
        "T1\tMention 0 3;4 9\tAda Byron",
        "T2\tMention 14 17\ther",
        "*\tCoreference T1 T2",
    ]


def test_a_layout_that_no_longer_fits_is_ignored(tale):
    path = tale("brat")
    path.with_suffix(".tokens").write_text("3 4 5\n3 4 3\n")
    assert formats.read_file(path)[0].words[2] == "shut."
    path.with_suffix(".tokens").write_text("3 4 5\n")
    assert formats.read_file(path)[0].words[2] == "shut"


def test_brat_refuses_names_that_would_overwrite_each_other(tmp_path):
    twins = [Document.from_words([["Hi"]], name) for name in ("tale", "Tale")]
    with pytest.raises(CoreflibError, match="2 documents would be saved as tale"):
        formats.write_file(twins, tmp_path, "brat")


def test_gum_titles_are_unescaped(tale):
    [document] = formats.read_file(tale("gum-columns"))
    assert dict(document.mentions[1].labels) == {"etype": "person", "identity": "Ada_(cook)"}


def test_conllu_gets_its_heads_from_the_dependencies():
    for document in [example("ferry"), *coreflib.load("classroom", "dev")]:
        bare = document.with_chains(map(Mention.bare, chain) for chain in document.chains)
        [back] = formats.read(formats.write([bare], "conllu"))
        heads = list(map(Dependencies(document).head, document.mentions))
        assert [mention.head for mention in back.mentions] == heads


def test_conllu_suits_the_corefud_tools():
    mention = Mention(0, 1, labels=(("other", "a:x%2Cy,b:z"), ("Wiki-Title", "A-B (c)")))
    document = Document.from_words([["Hi"]], "a/b").with_chains([[mention]])
    text = formats.write([document, replace(document, name="c")], "conllu")
    assert "# global.Entity = eid-etype-head-other-wikititle\n" in text
    assert "# sent_id = a_b-1\n" in text
    assert "Entity=(e2--1-a:x%2Cy,b:z-A%2DB%20%28c%29)" in text
    long = Document.from_words([["a"], ["b"]]).with_chains([[Mention(0, 2)]])
    with pytest.warns(CoreflibWarning, match="CorefUD tools refuse"):
        formats.write([long], "conllu")
