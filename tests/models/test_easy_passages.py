"""`default` on short texts, and the parts of the committee that serve them and long ones."""

import json
import re
from pathlib import Path
from random import Random

import numpy as np
import pytest

import coreflib
from coreflib import CoreflibError
from coreflib.features import Pairs
from coreflib.language import describe
from coreflib.learning.instances import fold_numbers
from coreflib.models import get_model, load_model, pieces, save_model
from coreflib.models.voting import pooled

PASSAGES = Path(__file__).parents[1] / "cases" / "passages.jsonl"


def chain_of(result, words, occurrence):
    text = result.document.text
    start, end = list(re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text))[occurrence].span()
    spans = {(start, end), (start, end + 2 * text.startswith("'s", end))}
    return next((n for n, chain in enumerate(result.offsets) if spans & set(chain)), None)


def test_it_gets_the_easy_passages_right():
    wrong, lines = [], PASSAGES.read_text(encoding="utf-8").splitlines()
    for case in map(json.loads, lines):
        result = coreflib.resolve(case["text"])
        one, other = (chain_of(result, *each) for each in case.get("together") or case["apart"])
        if (one is not None and one == other) != ("together" in case):
            wrong.append(case["text"])
    assert len(wrong) <= 0.12 * len(lines), wrong


@pytest.mark.parametrize(
    ("text", "anaphor", "antecedent", "reason"),
    [
        ('Ann came. "I won," she said.', "I", "she", "who is speaking"),
        ('"You won," Ann told Tom.', "You", "Tom", "spoken to"),
        ("Tom said that Bill cut himself.", "himself", "Bill", "reflexive"),
        ("The cooks peeled the onions and fried them.", "them", "the onions", "coordinated"),
        ("We left Lisbon. The city slept.", "The city", "Lisbon", "describes that name"),
        ("Before she left, Beatrice rang.", "she", "Beatrice", "points ahead"),
    ],
)
def test_a_rule_settles_a_link_and_says_why(text, anaphor, antecedent, reason):
    result = coreflib.resolve(text)
    [decision] = [d for d in result.decisions if result.document.text_of(d.anaphor) == anaphor]
    assert result.document.text_of(decision.antecedent) == antecedent and reason in decision.reason


@pytest.mark.parametrize(
    ("text", "chains"),
    [
        ("Tom Holt came home. His brother was asleep.", "Tom Holt = His"),
        ("Mara Quill is a pilot. Her mother was a teacher.", "Mara Quill = Her"),
        ("Toyota bought the company.", "No chains."),
        ("Ann Lee called. The nurse answered.", "No chains."),
        ("Ridgeline Air lost my suitcase. I wept.", "my = I"),
    ],
)
def test_being_of_one_class_is_not_being_the_same(text, chains):
    assert repr(coreflib.resolve(text)) == chains


def test_a_speaker_who_is_named_late_still_finds_an_antecedent():
    assert repr(coreflib.resolve('Ann came. "I won," she said.')) == "Ann = I = she"


def test_the_notes_are_words():
    result = coreflib.resolve("We flew to Lisbon. The city was full. Tom thanked him.")
    seen = {
        (result.document.text_of(d.anaphor), result.document.text_of(c.mention)): c
        for d in result.decisions
        for c in d.candidates
    }
    assert "the noun can describe it" in seen["The city", "Lisbon"].note
    assert seen["him", "Tom"].ruled_out == "the subject of its own clause"
    assert all(each.note and not re.search("[=_…]", each.note) for each in seen.values())


def test_a_veto_on_one_member_closes_its_chain():
    document = coreflib.labelled("[A dog]1 ran. [It]1 sat. [It]1 left.")
    pairs = Pairs.of(document, describe(document, document.mentions), [(0, 1), (0, 2), (1, 2)])
    scores = pairs, np.full(3, 99.0), np.ones(3), 0.3
    assert pooled(*scores)[0].keys() == {1, 2}
    assert pooled(*scores, vetoed=np.array([False, True, False]))[0] == {1: 0}


def test_a_demonstrative_can_point_at_a_verb():
    verbs = [
        (key, decision)
        for key in coreflib.load("classroom", "train")
        for decision in coreflib.resolve(key, explain=False).decisions
        if "verb's clause" in decision.reason
    ]
    assert all(key.tokens[d.antecedent.start].tag.startswith("VB") for key, d in verbs)
    assert any({d.anaphor, d.antecedent} <= set(c) for key, d in verbs for c in key.chains)


def test_an_excerpt_keeps_its_inner_chains_and_its_source_s_fold():
    keys = coreflib.load("classroom", "train", sample=4)
    cut = [(key, each) for key in keys for each in pieces.excerpts(key, 3, Random(0))]
    folds = fold_numbers([*keys, *(each for _, each in cut)])
    assert folds[4:] == [folds[keys.index(key)] for key, _ in cut] and len(cut) > 6
    for key, excerpt in cut:
        whole = [set(map(key.text_of, chain)) for chain in key.chains]
        assert excerpt.text.strip() in key.text and len(excerpt.sentences) <= 5
        for chain in excerpt.chains:
            assert len(chain) > 1 and any(set(map(excerpt.text_of, chain)) <= c for c in whole)


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(pieces, "PIECE", 120)
    monkeypatch.setattr(pieces, "_MARGIN", 60)


def test_pieces_give_nearly_the_chains_of_the_whole(request):
    keys = coreflib.load("classroom", "dev", sample=4)
    whole = [coreflib.resolve(key).document for key in keys]
    request.getfixturevalue("small_pieces")
    results = [coreflib.resolve(key) for key in keys]
    assert coreflib.score(whole, [each.document for each in results]).conll > 0.9
    for result in results:
        anaphors = [decision.anaphor for decision in result.decisions]
        assert anaphors == sorted(set(anaphors))
        assert all(
            c.mention in {*anaphors, d.antecedent} for d in result.decisions for c in d.candidates
        )


def test_a_chain_crosses_any_number_of_pieces(small_pieces):
    text = "Ada Quill flew north. She landed. " + "Rain fell on old roofs all night. " * 80
    result = coreflib.resolve(text + "Quill slept. She woke.")
    assert "Ada Quill = She = Quill = She" in repr(result)


def test_any_jumble_of_words_and_marks_is_resolved():
    chance = Random(0)
    words = """Ann Holt Dr. Mr. Ltd. the city I you he it her himself said told was raining that of
    and Lisbon . . , , : " " ' “ ” ‘ ’ ** _ [1] # == - ( ) ... 's This"""
    parts = [*words.split(), "\n", "\n\n"]
    for _ in range(120):
        text = "".join(chance.choice(parts) + chance.choice(["", " ", " "]) for _ in range(40))
        result = coreflib.resolve(text)
        assert result.document.text == text and result.replace_pronouns()
        assert len(result.document.mentions) == sum(map(len, result.chains))


@pytest.mark.slow
def test_a_trained_committee_is_saved_whole(tmp_path):
    model = get_model("committee").fit(coreflib.load("classroom", "train", sample=6))
    save_model(model, tmp_path / "model.json")
    again = load_model(tmp_path / "model.json")
    assert again.detector_.whole_names and again.rules
    for key in coreflib.load("classroom", "dev", sample=2):
        assert again.predict(key).decisions == model.predict(key).decisions


@pytest.mark.parametrize("settings", [{"constraints": ["gender"]}, {"excerpts": -1}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(CoreflibError, match=next(iter(settings))):
        get_model("committee").set_params(**settings).fit(coreflib.load("classroom", "dev"))
