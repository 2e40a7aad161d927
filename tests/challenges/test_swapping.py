import pytest

import coreflib
from coreflib.challenges import swap_gender
from coreflib.course.content.studies.lesson17 import _with_swapped
from coreflib.language.agreement import words
from coreflib.learning.instances import fold_numbers


@pytest.mark.parametrize(
    ("text", "swapped"),
    [
        ("She gave her a map of her town.", "He gave him a map of his town."),
        ("His map is hers, and the boat is his.", "Her map is his, and the boat is hers."),
        ("HE told him about himself.", "SHE told her about herself."),
        ("Mr. Okafor met the nurse's sons.", "Mrs. Okafor met the nurse's daughters."),
        ("The men will man the boats.", "The women will man the boats."),
    ],
)
def test_words_are_swapped_both_ways(text, swapped):
    assert swap_gender(coreflib.parse(text)).text == swapped
    assert swap_gender(coreflib.parse(swapped)).text == text


def test_people_stay_apart_and_keep_their_surnames():
    document = swap_gender(coreflib.parse("Ada Okafor met Anna and Tom. Ada waved."))
    ada, surname, _, anna, _, tom, _, again = document.words[:8]
    assert (surname, again) == ("Okafor", ada) and anna != ada
    assert {ada.lower(), anna.lower()} <= words("male-names") and tom.lower() in words(
        "female-names"
    )


def test_chains_stay_and_the_syntax_follows_the_words(classroom_train):
    for old in classroom_train:
        new = swap_gender(old)
        assert new.chains == old.chains and new == swap_gender(old)
        before, after = ([w for s in d.sentences for w in s.tree.leaves()] for d in (old, new))
        changed = [b for a, b in zip(old.words, new.words, strict=True) if a != b]
        assert [b for a, b in zip(before, after, strict=True) if a != b] == changed
    he = swap_gender(coreflib.parse("She left.")).tokens[0]
    assert he.lemma == "he" and "Gender=Masc" in he.morphology


def test_a_swapped_copy_is_held_out_with_its_original():
    texts = [
        "He ran.",
        "It ran.",
        "She sat.",
        "He ate.",
        "We ate.",
        "She won.",
        "He hid.",
        "He is.",
    ]
    documents = _with_swapped([coreflib.parse(text) for text in texts])
    folds = dict(zip((d.text for d in documents), fold_numbers(documents), strict=True))
    assert len(documents) == 16
    assert all(folds[d.text] == folds[swap_gender(d).text] for d in documents)
