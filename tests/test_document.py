from dataclasses import FrozenInstanceError

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coreflib import CoreflibError, Document, Mention
from coreflib.corpora import example
from coreflib.document import Zero, transitive_closure
from coreflib.formats import text as tokenizing
from coreflib.formats.text import tokenize


def test_mentions_sort_outer_first_and_ignore_labels():
    assert sorted([Mention(1, 2), Mention(0, 1), Mention(0, 3)])[0] == Mention(0, 3)
    assert Mention(0, 2, head=1, labels=(("etype", "person"),)) == Mention(0, 2)


def test_gaps_and_zeros():
    document = Document.from_words([["A", "man", "came", "who", "sang"]])
    split = Mention(0, 5, gaps=((2, 3),))
    assert list(split.positions) == [0, 1, 3, 4] and document.text_of(split) == "A man … who sang"
    assert document.text_of(Mention(2, 2, zeros=(Zero(0, 2),))) == "∅"


def test_impossible_mentions_are_refused():
    with pytest.raises(CoreflibError, match="covers no token"):
        Mention(2, 2)
    with pytest.raises(CoreflibError, match="runs past"):
        Document.from_words([["Hi"]]).with_chains([[Mention(0, 2)]])


def test_a_document_cannot_be_changed_even_through_its_trees():
    document = example("aunt")
    with pytest.raises(FrozenInstanceError):
        document.chains = ()
    document.sentences[1].tree.pop()
    assert document.sentences[1].tree.text == "She stayed for a week ."
    assert document.sentences[1].tree.start == 5


@given(st.text(st.sampled_from(" \n\r\t.!\"'a B[\\😀\u00a0\u2028é")) | st.text())
def test_tokenizing_keeps_every_character(text):
    assert tokenize(text).text == text


def test_sentences_and_paragraphs():
    document = tokenize('Dr. Li left. "Stop!" she said. "Why?"\r\n\r\nA title\n\nIt is\nlate')
    assert [(document.text_of(s), s.paragraph) for s in document.sentences] == [
        ("Dr. Li left.", 0),
        ('"Stop!" she said.', 0),
        ('"Why?"', 0),
        ("A title", 1),
        ("It is\nlate", 2),
    ]


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(CoreflibError, match="past the limit"):
        tokenize("a " * tokenizing.MAX_CHARACTERS)


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7))))
def test_transitive_closure_equals_merging_sets(links):
    groups = [{item} for item in range(8)]
    for link in links:
        touched = [group for group in groups if group & set(link)]
        groups = [group for group in groups if group not in touched] + [set().union(*touched)]
    assert transitive_closure(range(8), links) == sorted(map(sorted, groups))
