from collections import Counter

import pytest

import coreflib
from coreflib import CoreflibError
from coreflib.corpora import store
from coreflib.corpora.catalogue import files_of
from tests.challenges.samples import FILES


@pytest.fixture
def read(tmp_path):
    def load(challenge, old="", new=""):
        assert old in FILES[challenge]
        (tmp_path / "mine").write_bytes(FILES[challenge].replace(old, new).encode())
        return coreflib.load(tmp_path / "mine", format=challenge)

    return load


def places(item):
    return [item.puzzle.text[start:end] for start, end in item.places]


def test_gap(read):
    one, two = read("gap")
    assert (one.puzzle.pronoun, one.key, one.group) == ("She", (True, False), "feminine")
    assert (places(two), two.key, two.group) == (["Tom Berg", "Ivo"], (False, False), "masculine")


def test_winobias(read):
    pro, anti = read("winobias")
    assert pro.puzzle.text == "The baker rang the construction worker and sold him rolls."
    assert anti.puzzle.candidates == ("The baker", "the construction worker")
    assert (pro.group, anti.group, anti.key) == ("type 2 pro", "type 2 anti", (False, True))
    assert pro.family == anti.family and anti.puzzle.pronoun == "her"


def test_wsc(read):
    items = read("wsc")
    assert items[0].puzzle.text == "A barge hit the old bridge, as it was too high."
    assert [places(item) for item in items[1:3]] == [["barge", "bridge"], ["ants", "ones"]]
    assert list(Counter(item.family for item in items).values()) == [2, 3]
    assert [item.key[0] for item in items] == [True, False, True, False, True]


@pytest.mark.parametrize("challenge", FILES)
def test_windows_line_ends_change_nothing(read, challenge):
    assert read(challenge, "\n", "\r\n") == read(challenge)


@pytest.mark.parametrize(
    ("challenge", "old", "new", "message"),
    [
        ("gap", "\t28\t", "\t29\t", "mine:2: Pronoun-offset is '29'"),
        ("gap", "\t63\t", "\t-3\t", "mine:3: B-offset"),
        ("gap", "TRUE", "yes", "mine:2: .* TRUE or FALSE"),
        ("gap", "She\t28", "Oslo\t22", "mine:2: .* he or she"),
        ("gap", "\tnone", "", "mine:2: 10 columns"),
        ("gap", "\t", ",", "mine:1: .* tab-separated"),
        ("gap", FILES["gap"], "", "mine:1: .* no gap items"),
        ("winobias", "baker", "juggler", "mine:2: .* occupations"),
        ("winobias", "(1)", "(2)", "mine:2: .* one chain"),
        ("winobias", "_type2", "", "mine:2: .* named like"),
        ("wsc", '"B"', '"C"', "mine: entry 2 needs"),
        ("wsc", '"The barge"', '""', "mine: entry 1 needs"),
        ("wsc", '"it",', '"it"', r"mine:\d+: this is not JSON"),
        ("wsc", FILES["wsc"], "{}", "a list of schemas"),
    ],
    ids=lambda value: value[:14],
)
def test_a_malformed_file_is_refused_with_its_place(read, challenge, old, new, message):
    with pytest.raises(CoreflibError, match=message):
        read(challenge, old, new)


@pytest.mark.needs("gap", "winobias", "wsc")
def test_the_sets_have_their_published_shape():
    def groups(*arguments):
        return sorted(Counter(item.group for item in coreflib.load(*arguments)).values())

    assert [groups("gap", split) for split in ("dev", "test")] == [[1000, 1000]] * 2
    assert groups("gap", "validation") == [227, 227] and groups("winobias", "test") == [396] * 4
    schemas = Counter(item.family for item in coreflib.load("wsc"))
    assert Counter(schemas.values()) == {2: 135, 3: 1}


@pytest.mark.needs("winobias")
def test_a_sample_keeps_twins_together():
    items = coreflib.load("winobias", "dev", sample=7)
    assert list(Counter(item.family for item in items).values()) == [2] * 4
    assert len({item.group for item in items}) == 4


@pytest.mark.needs("gap", "wsc")
def test_only_real_splits_are_offered():
    assert store.splits_at_hand("gap") == ["dev", "test", "validation"]
    assert [file.path for file in files_of("wsc", "train")] == ["wsc/LICENSE"]
    with pytest.raises(CoreflibError, match=r"Choose from: test\."):
        coreflib.load("wsc", "dev")


@pytest.mark.parametrize(("old", "new"), [("\t28\t", "\t28.0\t"), ("ID\tText", "id\tTEXT ")])
def test_gap_as_a_data_frame_saves_it(read, old, new):
    assert read("gap", old, new) == read("gap")
