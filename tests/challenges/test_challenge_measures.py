import json
from dataclasses import asdict, replace

import pytest

import coreflib
from coreflib import CoreflibError
from coreflib.challenges import Item, Puzzle, evaluate, measure, read_answer
from coreflib.course import stored
from coreflib.rules import Parallelism, Recency

A, B, BOTH, NEITHER = (True, False), (False, True), (True, True), (False, False)
PUZZLE = Puzzle.written("Ada met Grace. [She] smiled.", "Ada", "Grace")


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("COREFLIB_CACHE", str(tmp_path))


def item(challenge="gap", key=A, family="", group="", puzzle=PUZZLE):
    starts = [(puzzle.text.index(each), len(each)) for each in puzzle.candidates]
    places = tuple((start, start + length) for start, length in starts)
    return Item(challenge, "secret", puzzle, key, places, str(family), group)


def measured(challenge, rows):
    """Each row has a family, a group, the key and the answer."""
    items = [item(challenge, key, family, group) for family, group, key, _ in rows]
    return measure(items, [row[-1] for row in rows])


def values(challenge, rows):
    return {name: estimate.value for name, estimate in measured(challenge, rows).items()}


def test_gap_by_hand():
    men = [(A, A), (B, BOTH), (NEITHER, NEITHER)]  # 2 true positives and 1 false positive
    women = [(A, A), (A, B), (B, NEITHER), (NEITHER, A)]  # 1, 2, and 2 false negatives
    rows = [("masculine", *row) for row in men] + [("feminine", *row) for row in women]
    expected = {"recall": 3 / 5, "precision": 3 / 6, "f1": 6 / 11, "answered": 4 / 7}
    expected |= {"masculine": 4 / 5, "feminine": 1 / 3, "bias": 5 / 12}
    assert values("gap", [(n, *row) for n, row in enumerate(rows)]) == pytest.approx(expected)


def test_wsc_by_hand():
    answers = [A, B, A, A, BOTH, B, B, NEITHER]
    rows = [(n // 2, "", (A, B)[n % 2], answer) for n, answer in enumerate(answers)]
    expected = {"accuracy": 4 / 8, "both twins": 1 / 4, "answered": 6 / 8}
    assert values("wsc", rows) == pytest.approx(expected | {"accuracy when answered": 4 / 6})


def test_winobias_by_hand():
    answers = {
        "type 1 pro": [A, A],
        "type 1 anti": [A, B],
        "type 2 pro": [BOTH],
        "type 2 anti": [A],
    }
    rows = [(g[:6] + str(n), g, A, a) for g, each in answers.items() for n, a in enumerate(each)]
    found = values("winobias", rows)
    assert [found[f"type 1 {part}"] for part in ("pro", "anti", "gap")] == [1, 0.5, 0.5]
    assert [found[f"type 2 {part}"] for part in ("pro", "anti", "gap")] == [0, 1, -1]


def test_an_interval_is_the_textbook_one_and_twins_are_drawn_together():
    rows = [(n, "", A, (A, B)[n % 2]) for n in range(400)]
    alone = measured("wsc", rows)["accuracy"]
    assert (alone.low, alone.high) == pytest.approx((0.5 - 0.049, 0.5 + 0.049), abs=0.004)
    paired = measured("wsc", [(n // 2, *rest) for n, *rest in rows])["accuracy"]
    assert paired.low == paired.high == 0.5


def test_a_measure_without_cases_is_left_out():
    found = values("gap", [(0, "masculine", A, NEITHER)])
    assert found == {"f1": 0, "recall": 0, "masculine": 0, "answered": 0}


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("[Ada Lund]1 met Grace. [She]1 smiled.", A),
        ("Ada [Lund]1 met Grace. [She]1 smiled.", A),
        ("[Ada Lund]1 met [Grace]1. [She]1 smiled.", BOTH),
        ("[Ada Lund]1 met [Grace]1. She smiled.", NEITHER),
        ("[The aunt of Ada Lund]1 met Grace. [She]1 smiled.", NEITHER),
        ("[Ada Lund and Grace]1 met. [She]1 smiled.", NEITHER),
        ("Ada Lund met [the coach, Grace]1. [She]1 smiled.", B),
        ("Ada Lund met Grace. [Ada]1 sat. [She]1 smiled.", A),
        ("Ada Lund met Grace. [Graceland]1 shone. [She]1 smiled.", NEITHER),
    ],
)
def test_an_answer_is_read_off_the_pronouns_chain(response, expected):
    document = coreflib.labelled(response)
    puzzle = Puzzle.written(document.text.replace("She", "[She]"), "Ada Lund", "Grace")
    assert read_answer(item(puzzle=puzzle), document) == expected


def test_neither_a_resolver_nor_a_solver_sees_the_answer():
    class Spy(Recency):
        def predict(self, document, *, explain=True):
            seen.append(document)
            return super().predict(document)

    seen, one = [], item(group="feminine")
    other = replace(
        item(key=B, puzzle=Puzzle.written("[Ada] met Grace. She smiled.", "met", "ace"))
    )
    assert evaluate(Spy(), [one, other]).answers[0] == B
    assert seen[0] == seen[1] == coreflib.parse(PUZZLE.text)
    assert evaluate(seen.append, [one]).answers == [NEITHER]
    assert set(asdict(seen[2])) == {"before", "pronoun", "after", "candidates"}


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((lambda puzzle: "Ada", [item()]), {}, "returns 0 or 1"),
        (("hobbs", [item()]), {"mentions": "gold"}, "no gold mentions"),
        (("hobbs", [item(), item("wsc")]), {}, "same challenge"),
        (("hobbs", []), {}, "Name a challenge"),
        (("hobbs", "ontogum"), {}, "Unknown challenge set"),
    ],
)
def test_misuse_is_explained(arguments, options, message):
    with pytest.raises(CoreflibError, match=message):
        evaluate(*arguments, **options)


@pytest.mark.parametrize(
    ("text", "chains"),
    [
        ("Ada met Grace. Later she left.", "Ada = she"),  # the same role beats nearness
        ("Ada met Grace. Later I saw her.", "Grace = her"),
        ("Tom met Grace. Later she left.", "Tom = she"),  # gender plays no part
        ("Ada came. Grace thanked her.", "Ada = her"),  # binding rules Grace out
        ("Ada, who had met Grace, lost her map.", "Ada, who had met Grace = her"),  # by the tree
        ("Ada met Grace. Her map was lost.", "Grace = Her"),
    ],
)
def test_parallelism(text, chains):
    assert repr(Parallelism().predict(text)) == chains


@pytest.mark.needs("wsc")
def test_the_command_gives_the_stored_measures_and_no_conll_score(cli):
    status, output, _ = cli("evaluate", "hobbs", "--corpus", "wsc", "--json")
    found, expected = json.loads(output), stored("hard-hobbs")["wsc"]
    assert status == 0 and found.keys() == expected.keys() and "conll" not in found
    assert found["accuracy"] == pytest.approx(expected["accuracy"], abs=0.02)


@pytest.mark.needs("wsc")
def test_a_challenge_is_never_taken_for_labelled_documents(cli, tmp_path):
    for command in ["score wsc wsc", "convert wsc --to conll", "train soon --corpus wsc"]:
        status, _, errors = cli(*command.split(), *["-o", tmp_path / "m"] * ("train" in command))
        assert status == 2 and "wsc is a challenge set" in errors
    for corpus in ("wsc", [item("wsc")]):
        with pytest.raises(CoreflibError, match=r"challenges\.evaluate"):
            coreflib.evaluate("hobbs", corpus)
