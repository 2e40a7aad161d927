"""What annotation tools, other corpora and other resolvers write."""

import json
from pathlib import Path

import pytest

import coreflib
from coreflib import CoreflibError, formats
from coreflib.errors import CoreflibWarning
from coreflib.metrics.matching import as_keys

CASES = Path(__file__).parents[1] / "cases" / "formats"
GOAT = "[Ilse]1 fed [a goat]2 . [She]1 liked [it]2 ."
READ = """webanno-tsv semeval-2010 stanza-conllu preco hf-ontonotes allennlp-json corenlp-json
fastcoref maverick-json wl-coref"""
REFUSED = {
    "corefud-0.1": "CorefUD 0.1",
    "entity-without-id": "has no id",
    "label-studio": "Label Studio",
    "litbank-brat": "LitBank",
    "litbank-tsv": "LitBank",
    "universal-anaphora": "Universal Anaphora",
}
SPANS = "#FORMAT=WebAnno TSV 3.2\n#T_SP=custom.Referent|entity\n"
RELATIONS = SPANS + "#T_RL=custom.Coref|type|BT_custom.Referent\n"


def marked(documents):
    return [formats.write([document], "brackets").strip() for document in documents]


@pytest.mark.parametrize("case", READ.split())
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_words_sentences_and_chains(case, line_end):
    [path] = (CASES / case).iterdir()
    text = path.read_text("utf-8").replace("\n", line_end)
    for documents in (coreflib.load(path), coreflib.load(path.parent), formats.read(text)):
        assert marked(documents) == [GOAT]
        assert [sentence.end for sentence in documents[0].sentences] == [5, 9]
        assert coreflib.score(formats.read(GOAT), documents).conll == 1


@pytest.mark.parametrize("case", REFUSED)
def test_a_format_that_we_do_not_read_is_named(case):
    with pytest.raises(CoreflibError, match=REFUSED[case]):
        coreflib.load(min((CASES / case).iterdir()))


def word(number, text, **marks):
    return {"id": number, "text": text, "coref_chains": [{"index": 0, **marks}] if marks else []}


@pytest.mark.parametrize(
    "entry",
    [
        {"tokens": ["An", "ox", "ate", "it"], "clusters": [[[0, 1], [3, 3]]]},
        {"text": ["An", "ox", "ate", "it"], "clusters": [[[0, 2], None, [3, 4]]]},
        {"cased_words": ["An", "ox", "ate", "it"], "clusters": [[[0, 2], [3, 4]]]},
        {"document": ["An", "ox", "\n", "ate", "it"], "clusters": [[[0, 1], [4, 4]]]},
        {"sentences": [["An", "ox", "ate", "it"]], "pred_clusters": [[[0, 1], [3, 3]]]},
        {
            "sentences": [["An", "ox"], [" "], ["ate", "it"]],
            "mention_clusters": [[[0, 0, 2], [2, 1, 2]]],
        },
        [
            [{"id": [1, 2], "text": "Anox"}, word(1, "An", is_start=1), word(2, "ox", is_end=1)],
            [word(1, "ate"), word(2, "it", is_start=1, is_end=1)],
        ],
    ],
)
def test_further_json_layouts(entry):
    assert marked(formats.read(json.dumps(entry, indent=1))) == ["[An ox]1 ate [it]1"]


def test_each_part_of_an_ontonotes_document_has_its_own_chains():
    sentences = [{"part_id": n, "words": ["It", "it"], "coref_spans": [[7, n, n]]} for n in (0, 1)]
    documents = formats.read(json.dumps({"document_id": "bc/a/00/a_0001", "sentences": sentences}))
    assert [document.name for document in documents] == ["bc/a/00/a_0001", "bc/a/00/a_0001#1"]
    assert marked(documents) == ["[It]1 it", "It [it]1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"text": "Ilse left", "clusters": [[[0, 3]]]}', "gives 'Ils', which is no mention"),
        ('{"text": "a b c", "clusters": [[[0, 1]]], "clusters_strings": [["c"]]}', "no mention"),
        ('{"sentences": [["a"], ["b"]], "mention_clusters": [[[0, 0, 2]]]}', "out of range"),
        ('{"sentences": [["a"]], "mention_clusters": [[[3, 0, 1]]]}', "out of range"),
        ('{"tokens": ["a", "b"], "clusters": [[[0, 1]]], "clusters_strings": [["a"]]}', "no span"),
        ("Sentence #1 (2 tokens):\nAda sat\n", "CoreNLP's text output"),
        ('{"cased_words": ["a"], "span_clusters": [[[0, 0]]]}', "start < end"),
        ('{"sentences": [{"words": ["a"]}]}', "does not have their keys"),
        (SPANS + "1-1\t0-3\tAda\tperson\n", "no layer of chains"),
        (RELATIONS + "1-1\t0-3\tAda\tperson\tcoref\t9-9\n", "not in the file"),
        (RELATIONS + "1-1\t0-3\tAda\n", ":4: a line needs"),
        ("#begin document (a);\nAda NNP x y (1)\nsat VBD x y -\n", "not CoNLL-2012's or SemEval's"),
        ("1\tAda\t_\tX\t_\t_\t0\troot\t_\tCoref=1\n", "Coref= marks chains"),
        ("1\tAda\t_\tX\t_\t_\t0\troot\t_\tEntity=(person-1)\n", "has no id"),
    ],
)
def test_chains_are_refused_before_they_are_misread_or_lost(text, message):
    with pytest.raises(CoreflibError, match=message):
        formats.read(text)


def test_webanno_with_other_layers_nested_mentions_escapes_and_parts_of_words():
    text = (
        SPANS + "#T_CH=Link|referenceType|referenceRelation\n\n"
        "1-1\t0-2\t😀\t_\t_\t_\n"
        "1-2\t3-6\tHer\ta\\->9-9\t*[1]|*[2]\t*->1-1|*->2-1\n"
        "1-3\t7-10\ta\\_b\t_\t*[2]\t*->2-1\n"
        "1-4\t10-11\t.\t_\t_\t_\n\n"
        "2-1\t12-17\tShe's\t_\t_\t_\n"
        "2-1.1\t12-15\tShe\t_\t*[1]\t*->1-2\n"
    )
    assert marked(formats.read(text)) == ["😀 [[Her]1 a_b]2. [She]1's"]


def test_webanno_relations_join_spans_and_bridging_does_not():
    rows = [
        "1-1\t0-1\tA\tthing[4]\tana|bridge\t1-3[0_4]|1-4[0_4]",
        "1-2\t2-5\tcar\tthing[4]\t_\t_",
        "1-3\t6-8\tit\tthing\t_\t_",
        "1-4\t9-14\ttyres\tthing\t_\t_",
    ]
    assert marked(formats.read(RELATIONS + "\n".join(rows))) == ["[A car]1 [it]1 [tyres]2"]


@pytest.mark.parametrize("row", ["{n}\t{word}\tNN\t{chain}", "d {n} {word} NN {chain}"])
def test_the_word_follows_the_column_that_counts(row):
    rows = [row.format(n=n, word=w, chain="(1)") for n, w in enumerate(["Ada", "she"], 1)]
    assert marked(formats.read("\n".join(rows), "conll")) == ["[Ada]1 [she]1"]


def test_a_system_that_splits_words_its_own_way_is_scored_by_characters():
    words = [["The", "lock-keeper", "can't", "row"], ["He", "walks"]]
    key = formats.read(json.dumps({"sentences": words, "clusters": [[[0, 1], [4, 4]]]}))
    for end, f1 in [(15, 1), (8, 0)]:
        output = {"text": "The lock-keeper can't row He walks", "clusters": [[[0, end], [26, 28]]]}
        assert coreflib.score(key, formats.read(json.dumps(output)))["muc"].f1 == f1


OX = ["An", "ox", "ate", "it"]
TRUE, GUESSED = [[[0, 1], [3, 3]]], [[[0, 1], [2, 2]]]
TRUE_TEXT, GUESSED_TEXT = "[An ox]1 ate [it]1", "[An ox]1 [ate]1 it"


def lines(*entries):
    return "\n".join(json.dumps({"sentences": [OX], **entry}) for entry in entries)


@pytest.mark.parametrize(
    "text",
    [
        *(
            lines({"clusters": TRUE, name: GUESSED, "model": "mine", "predicates": [[2]]})
            for name in [
                "predictions",
                "pred",
                "system_chains",
                "predicted_span_clusters",
                "clusters_token_offsets",
            ]
        ),
        lines({"gold_clusters": TRUE, "clusters": GUESSED}),
        lines({"gold": TRUE, "predicted": GUESSED}),
        lines({"mention_clusters": [[[0, 0, 2], [0, 3, 4]]], "pred": [[[0, 0, 2], [0, 2, 3]]]}),
        json.dumps(
            {"cased_words": OX, "clusters": [[[0, 2], [3, 4]]], "span_clusters": [[[0, 2], [2, 3]]]}
        ),
    ],
)
def test_the_key_and_the_predictions_of_one_line_are_kept_apart(text):
    documents = formats.read(text)
    assert (marked(as_keys(documents)), marked(documents)) == ([TRUE_TEXT], [GUESSED_TEXT])


def test_a_line_that_a_system_did_not_answer_is_not_answered_by_its_key():
    answered = {"clusters": TRUE, "predicted_clusters": GUESSED}
    [null] = formats.read(lines(answered | {"predicted_clusters": None}))
    with pytest.warns(CoreflibWarning, match=":2: 1 document.*no predictions"):
        _, lacking = formats.read(lines(answered, {"clusters": TRUE}))
    assert null.chains == lacking.chains == ()
    assert marked(as_keys([null, lacking])) == [TRUE_TEXT] * 2


@pytest.mark.parametrize("more", [{"my_clusters": GUESSED}, {"pred": GUESSED, "sys": TRUE}])
def test_a_third_set_of_chains_is_refused(more):
    with pytest.raises(CoreflibError, match="further set of chains"):
        formats.read(lines({"clusters": TRUE, **more}))


def test_a_printed_dictionary_is_no_prose():
    with pytest.raises(CoreflibError, match="as Python prints it"):
        formats.read(repr({"tokens": OX, "clusters": TRUE}))


def test_a_folder_with_odd_names_and_a_stray_binary_file(tmp_path):
    for name in ("license-platesTrain", "enTrain", "enDev"):
        (tmp_path / f"{name}.jsonl").write_text(lines({"doc_key": name, "clusters": TRUE}))
    (tmp_path / "vectors.tsv").write_bytes(b"\0\1\xff" * 50)
    with pytest.warns(CoreflibWarning, match="skipped vectors.tsv\\."):
        names = [document.name for document in coreflib.load(tmp_path, "train")]
    assert names == ["enTrain", "license-platesTrain"]
