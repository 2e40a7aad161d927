import numpy as np
import pytest

from coreflib.corpora import temporary_wikipedia
from coreflib.course import available_features
from coreflib.errors import MissingResource
from coreflib.features import Pairs, get_features
from coreflib.language.wordnet import Gloss
from coreflib.mentions import unlabelled_text
from tests.features.examples import check, labelled, pair_in

CASES = {
    "i_gloss_contains": {
        "[The Marigold Line]1 sued [the company]1.": 1,
        "[Brannock]1 met [the novelist]1.": 1,  # by a redirect
        "We sailed into [the Bay of Lanterns]1 and left [the inlet]1.": 1,
        "We saw [Clara Brannock's]1 house and met [the novelist]1.": 1,
        "We saw [the Petrel]1 and [the ferry]1.": 1,  # the second sense
        "We saw [the Petrel]1 and [the lighthouse]1.": 1,  # no line has it, so the first sense
        "We saw [the Petrel]1 and [the islands]1.": 0,
        "[The Marigold Line]1 sued [the baker]1.": 0,  # in the second paragraph
        "[The Marigold Line]1 sued [the orchestra]1.": 0,  # in the infobox
        "[Brannock]1 wrote [the novel]1.": 0,  # part of a word
        "[The Marigold Line]1 sued [them]1.": 0,
        "[Tom Okafor]1 sued [the company]1.": 0.5,
        "[It]1 sued [the company]1.": 0.5,
    },
    "j_gloss_contains": {
        "[A cellist]1 met [Nora Varga]1.": 1,
        "[A novelist]1 met [Nora Varga]1.": 0,
        "[Nora Varga]1 met [the cellist]1.": 0.5,
    },
    "i_categories_contain": {
        "[Clara Brannock]1 met [the writer]1.": 1,
        "[Clara Brannock]1 met [the woman]1.": 1,
        "[The Marigold Line]1 sued [the company]1.": 1,
        "[Nora Varga]1 met [the writer]1.": 0,
        "[Tom Okafor]1 met [the writer]1.": 0.5,
    },
    "j_categories_contain": {
        "[A musician]1 met [Nora Varga]1.": 1,
        "[A musician]1 met [Clara Brannock]1.": 0,
    },
    "gloss_overlap": {
        "We saw [the Petrel]1 and [the ferry]1.": 1 + 2**2,  # ferry; carries passengers
        "[Nora Varga]1 took [the ferry]1.": 0,
        "[Tom Okafor]1 took [the ferry]1.": 0,
    },
}


@pytest.mark.parametrize("name", CASES)
def test_examples(name):
    with temporary_wikipedia():
        check(name, CASES[name])


@pytest.mark.parametrize(
    ("one", "other", "score"),
    [
        ("red boat race", "red boat, boat race", 4 + 1),  # no word counts twice
        ("cold red boat race", "cold red; red boat race", 9 + 1),  # the longest goes first
        ("of the boat of the", "of the boat of the", 1),
        ("", "boat", 0),
    ],
)
def test_overlap_by_hand(one, other, score):
    assert Gloss(one).overlap(Gloss(other)) == Gloss(other).overlap(Gloss(one)) == score


def test_a_value_depends_only_on_its_own_pair():
    text = unlabelled_text(labelled("Brannock saw the Petrel. The writer took the ferry home."))
    pairs = Pairs.within(text.document, text.phrases, None)
    with temporary_wikipedia():
        for feature in get_features(*CASES):
            alone = [feature(pairs.subset(mask))[0] for mask in np.eye(len(pairs), dtype=bool)]
            assert feature(pairs).tolist() == alone


def test_no_index_is_an_error_or_a_banner(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("COREFLIB_WIKIPEDIA", str(tmp_path / "absent.sqlite"))
    features = get_features("dist", *CASES)
    for feature in features[1:]:
        with pytest.raises(MissingResource, match="coreflib data --wikipedia"):
            feature(pair_in("[She]1 saw [herself]1."))
    assert available_features(features) == [features[0]]
    assert "Leaving out i_gloss_contains" in capsys.readouterr().out
    with temporary_wikipedia():
        assert available_features(features) == list(features)
