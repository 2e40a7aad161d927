"""What is written is read back: made-up documents, and every mirrored corpus."""

import warnings
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import coreflib
from coreflib import Document, Mention, formats
from coreflib.document import Link, Sentence, Token, Zero

KEEP_WORDS = ["brat", "conll", "conllu", "jsonl", "muc"]
AWKWARD_WORDS = [
    *["Ada", "well-known", "n't", "3", ".", "-", "_", "*", "#", "|", "(", "(1)", "[2]3", "\\", '"'],
    *["&amp;", "<COREF>", "-->", "##ing", "[CLS]", "@Al:", "===", "Zoë", "😀", "%2D", "a=b"],
]


def round_trip(documents, format, folder):
    formats.write_file(documents, folder / "written", format)
    if format != "brat":
        return formats.read_file(folder / "written")  # so the format is detected too
    by_name = {document.name: document for document in coreflib.load(folder / "written")}
    return [by_name[document.name] for document in documents]


def essence(document):
    sentences = [(sentence.start, sentence.end) for sentence in document.sentences]
    return document.name, document.words, sentences, sorted(document.chains)


def crosses(one, other):
    return one.start < other.start < one.end < other.end


@st.composite
def documents(draw, name):
    """Mentions nest, repeat and run over sentence ends, but do not cross."""
    words = st.lists(st.sampled_from(AWKWARD_WORDS), min_size=1, max_size=5)
    document = Document.from_words(draw(st.lists(words, min_size=1, max_size=3)), name)
    spaces = st.sampled_from([" ", " ", "", "\n", "\r\n", "\t "])
    tokens = tuple(Token(word, draw(spaces)) for word in document.words)
    position = st.integers(0, len(tokens) - 1)
    chains, kept = [[], [], []], []
    for one, other, chain in draw(st.lists(st.tuples(position, position, st.integers(0, 2)))):
        mention = Mention(min(one, other), max(one, other) + 1)
        if not any(crosses(mention, old) or crosses(old, mention) for old in kept):
            kept.append(mention)
            chains[chain].append(mention)
    return replace(document, tokens=tokens).with_chains(chains)


@pytest.mark.filterwarnings("ignore:.*run over the end of a sentence")
@pytest.mark.parametrize("format", KEEP_WORDS)
@given(st.tuples(documents("a/b (c)#2"), documents("../<Zoë>.txt")))
def test_words_sentences_and_chains_survive(format, tmp_path_factory, pair):
    back = round_trip(pair, format, tmp_path_factory.mktemp("trip"))
    assert list(map(essence, back)) == list(map(essence, pair))
    if format in ("brat", "conllu", "muc"):
        assert [document.text.strip() for document in back] == [d.text.strip() for d in pair]


@given(documents("text"))
def test_bracket_notation_keeps_the_text_and_the_marked_characters(document):
    def spans(document):
        chains = document.chains
        return sorted(sorted(document.characters(m.start, m.end) for m in c) for c in chains)

    [back] = formats.read(formats.write([document], "brackets"), "brackets")
    assert (back.text, spans(back)) == (document.text, spans(document))


def mention_of(positions):
    inside = sorted(positions)
    gaps = tuple((left + 1, right) for left, right in pairwise(inside) if right > left + 1)
    return Mention(inside[0], inside[-1] + 1, gaps)


@pytest.mark.parametrize("format", KEEP_WORDS)
@given(st.lists(st.lists(st.sets(st.integers(0, 5), min_size=1), max_size=4), max_size=2))
def test_any_chains_survive_or_get_a_warning(format, tmp_path_factory, chains):
    document = Document.from_words([list("abcdef")])
    document = document.with_chains(map(mention_of, chain) for chain in chains)
    with warnings.catch_warnings(record=True, action="always") as caught:
        [back] = round_trip([document], format, tmp_path_factory.mktemp("trip"))
    assert (sorted(back.chains) != sorted(document.chains)) == bool(caught)
    if format == "conllu":
        assert set(back.mentions) <= set(document.mentions)


def rich_document():
    zero = Zero(1, 0, token=Token("", universal_tag="PRON"), dependencies="1:nsubj")
    words = ["A", "man", "came", "who", "sang", "de", "el", "Left", "hat"]
    labels = (("etype", "person"), ("identity", "Jean-Luc (50% | 😀)"))
    man, hat = Mention(0, 5, gaps=((2, 3),), head=1, labels=labels), Mention(8, 9)
    return Document(
        tuple(map(Token, words)),
        (Sentence(0, 7, name="1", contractions=((5, 7, "del"),)), Sentence(7, 9, name="2")),
        ((man, Mention(7, 7, zeros=(zero,))), (hat,)),
        zeros=(zero,),
        links=(Link("bridging", hat, 0, "part"), Link("split antecedent", hat, 0)),
    )


def test_conllu_keeps_gaps_zeros_contractions_links_heads_and_labels(tmp_path):
    document = rich_document()
    [back] = round_trip([document], "conllu", tmp_path)
    assert back == document
    assert (back.mentions[0].head, back.mentions[0].labels) == (1, document.mentions[0].labels)


@pytest.mark.parametrize(
    ("format", "lost"),
    [
        ("brackets", ["bridging", "gaps", "heads", "labels", "zeros"]),
        ("conll", ["bridging", "gaps", "heads", "labels", "zeros"]),
        ("jsonl", ["bridging", "gaps", "heads", "labels", "zeros"]),
        ("muc", ["bridging", "gaps", "labels", "zeros"]),
        ("brat", ["heads", "zeros"]),
    ],
)
def test_each_writer_warns_of_just_what_it_loses(format, lost, tmp_path):
    document = rich_document()
    with warnings.catch_warnings(record=True, action="always") as caught:
        [back] = round_trip([document], format, tmp_path)
    kept = {
        "bridging": back.links == document.links,
        "gaps": back.mentions[0].gaps,
        "heads": back.mentions[0].head == 1,
        "labels": back.mentions[0].labels == document.mentions[0].labels,
        "zeros": back.zeros,
    }
    assert [kind for kind in kept if not kept[kind]] == lost
    assert [kind for kind in kept if any(kind in str(w.message) for w in caught)] == lost


@pytest.mark.filterwarnings("ignore::coreflib.errors.CoreflibWarning")
@pytest.mark.parametrize(
    ("folder", "every"),
    [
        ("gum/coref/ontogum/conllu", 12),
        ("gum/dep", 12),
        ("litbank/coref/conll", 5),
        ("openboek/coref", 5),
        ("winobias/WinoBias/wino/data/conll_format", 4),
    ],
)
@pytest.mark.slow
def test_the_mirrored_corpora_round_trip(mirror, folder, every, tmp_path_factory):
    """A spread of files in their own format, and the shortest documents in all the others."""
    paths = sorted((mirror / folder).iterdir())[::every]
    corpus = [document for path in paths for document in formats.read_file(path)]
    back = formats.read(formats.write(corpus, corpus[0].origin.format))
    assert list(map(essence, back)) == list(map(essence, corpus))
    assert [set(document.links) for document in back] == [set(d.links) for d in corpus]
    shortest = sorted(corpus, key=lambda document: len(document.tokens))[:2]
    assert all(document.chains for document in shortest)
    for format in KEEP_WORDS:
        back = round_trip(shortest, format, tmp_path_factory.mktemp("trip"))
        assert list(map(essence, back)) == list(map(essence, shortest)), format
