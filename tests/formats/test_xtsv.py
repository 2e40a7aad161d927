import pytest

import coreflib
from coreflib import formats
from coreflib.errors import CoreflibWarning, FormatError

# "[She] [is] a doctor. Her hand hurts."
TABLE = """\
id form lemma xpostag upostag feats deprel head sent_id corefhead coreftype
1 Jó jó [/Adj] ADJ _ ATT 2 1 _ _
2 orvos orvos [/N] NOUN _ PRED 2.1 1 _ _
2.1 KOPULA _ _ _ _ ROOT 0 1 _ _
2.1.SUBJ DROP _ _ _ _ SUBJ 2.1 1 _ _
3 . . [Punct] PUNCT _ PUNCT 2.1 1 _ _

1 Keze kéz [/N] NOUN _ SUBJ 2 2 1:2.1.SUBJ holo
1.POSS DROP _ _ _ _ POSS 1 2 1:2.1.SUBJ prs
2 fáj fáj [/V] VERB _ ROOT 0 2 _ _
""".replace(" ", "\t")


def test_zeros_chains_and_the_tree_around_an_unwritten_verb():
    [document] = formats.read(TABLE)
    assert document.words == ("Jó", "orvos", ".", "Keze", "fáj")
    arcs = [(token.governor, token.relation) for token in document.tokens]
    assert arcs == [(1, "ATT"), (None, "ROOT"), (1, "PUNCT"), (4, "SUBJ"), (None, "ROOT")]
    zeros = [(*zero[:3], zero.token.word, zero.dependencies) for zero in document.zeros]
    assert zeros == [
        (0, 2, 1, "KOPULA", "0:ROOT"),
        (0, 2, 2, "DROP", "2:SUBJ"),
        (1, 1, 1, "DROP", "1:POSS"),
    ]
    she, hand = document.chains
    assert [mention.zeros[0] for mention in she] == list(document.zeros[1:])
    assert document.links == (("bridging", hand[0], 0, "holo"),)


def test_conllu_holds_all_of_it():
    [document] = formats.read(TABLE)
    [again] = formats.read(formats.write([document], "conllu"))
    for layer in ("tokens", "zeros", "chains", "links"):
        assert getattr(again, layer) == getattr(document, layer)


@pytest.mark.parametrize(
    ("old", "new"), [("\n", "\r\n"), ("\t", " "), ("\n\n", "\n"), ("\n", "\n\n"), ("\n", "\t\n")]
)
def test_other_layouts(old, new):
    assert formats.read(TABLE.replace(old, new)) == formats.read(TABLE)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tdeprel", "", "x:1: xtsv begins with a header, which needs the columns deprel"),
        ("\tADJ", "", "x:2: the header has 11 columns, but this line has 10"),
        ("POSS\t1\t2", "POSS\t1\t3", "x:9: this sentence has no words"),
    ],
)
def test_errors_name_their_line(old, new, message):
    with pytest.raises(FormatError, match=message):
        formats.read(TABLE.replace(old, new), source="x")


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [("SUBJ\tprs", "OBJ\tprs", 9), ("ATT\t2", "ATT\t7", 2), ("ROOT\t0\t2", "ROOT\t1\t2", 10)],
    ids=["link", "head", "cycle"],
)
def test_what_leads_nowhere_is_left_out_with_a_warning(old, new, line):
    with pytest.warns(CoreflibWarning, match=rf"x:{line}: .* \(1 in all\)"):
        [document] = formats.read(TABLE.replace(old, new), source="x")
    assert coreflib.resolve(document, "hungarian-zeros").decisions


@pytest.mark.needs("korkor")
def test_every_row_of_korkor_is_a_word_or_a_zero():
    documents = coreflib.load("korkor")
    rows = sum(len(document.tokens) + len(document.zeros) for document in documents)
    assert (len(documents), rows + len(documents)) == (94, 26_581)  # its README counts the headers
