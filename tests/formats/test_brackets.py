import pytest
from hypothesis import given
from hypothesis import strategies as st

from coreflib import Document, Mention, formats
from coreflib.errors import CoreflibWarning, FormatError
from coreflib.formats.text import tokenize


def test_nesting_singletons_speakers_and_paragraphs():
    text = "@Al: [[My]1 dog]2 ran. [It]2 hid.\n\n[Rain]3 fell.\n\n@Bo: Oh."
    [document] = formats.read(text, "brackets")
    chains = [[document.text_of(mention) for mention in chain] for chain in document.chains]
    assert chains == [["My dog", "It"], ["My"], ["Rain"]]
    places = [(sentence.speaker, sentence.paragraph) for sentence in document.sentences]
    assert places == [("Al", 0), ("Al", 0), ("", 1), ("Bo", 2)]
    assert formats.read(formats.write([document], "brackets")) == [document]


def test_a_mention_may_end_inside_a_word():
    [document] = formats.read("[Oslo]1based", "brackets")
    assert document.words == ("Oslo", "based")


@given(st.text(st.sampled_from("[]\\@=1a: \n")), st.integers(0, 3))
def test_any_text_survives_the_notation(text, position):
    document = tokenize(text)
    if position < len(document.tokens):
        document = document.with_chains([[Mention(position, position + 1)]])
    [back] = formats.read(formats.write([document], "brackets"), "brackets")
    assert back.text == text
    assert list(map(back.text_of, back.mentions)) == list(map(document.text_of, document.mentions))


def test_prose_with_a_stray_bracket_is_raw_text():
    [document] = formats.read("See [1] and a[2]3.")
    assert document.text == "See [1] and a[2]3." and not document.chains


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("[Al", "never closed"),
        ("Al]1", "closes nothing"),
        ("[Al]", "chain number"),
        ("[ ]1", "no words"),
    ],
)
def test_errors_name_the_line(text, problem):
    with pytest.raises(FormatError, match=f"story:4: .*{problem}"):
        formats.read(f"=== a ===\nHi.\n=== b ===\n{text}", "brackets", source="story")


def test_crossing_mentions_get_a_warning():
    document = Document.from_words([list("abc")]).with_chains([[Mention(0, 2)], [Mention(1, 3)]])
    with pytest.warns(CoreflibWarning, match="mentions that cross"):
        assert formats.write([document], "brackets").strip() == "[a b]1 c"
