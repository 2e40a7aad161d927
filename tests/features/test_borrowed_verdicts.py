"""Features that hand the learner what a detector or a preference says."""

import json
from dataclasses import asdict

import pytest

from coreflib.features.other import ExistentialLists, j_existential
from tests.features.examples import check, knowledge_from, names_in, pair_in

CORPUS = [
    "The weather turned cold.",
    "The boat sank. We hired a boat. Then we bought a boat. Now we want a boat. Tom has a boat.",
    "The new government fell.",
    "The old government returned.",
    "We rose. " + "We saw the sun. " * 5,
]

CASES = {
    "j_existential": {
        "[Ada]1 left. She hated [the weather]1.": 0.5,  # it opened a text
        "[Ada]1 left. She hated [the local government]1.": 0.5,  # a head pattern
        "[Ada]1 left. She hated [the sun]1.": 0.5,  # never seen without its article
        "[Ada]1 left. She hated [the owner of the mill]1.": 1,
        "[Ada]1 left. She hated [the boat]1.": 0,  # it opened a text, but is mostly indefinite
        "[The weather]1 changed. Ada hated [it]1.": 0,
    },
    "implicit_cause": {
        "[Tom]1 telephoned [Omar]2. [He]1 missed the ferry.": 1,
        "[Tom]2 telephoned [Omar]1. [He]1 missed the ferry.": 0,
        "[Tom]1 criticized [Omar]2. [He]1 missed the ferry.": 0,
        "[Tom]2 criticized [Omar]1. [He]1 missed the ferry.": 1,
        "[Omar]1 was criticized by [Tom]2. [He]1 missed the ferry.": 1,
        "[Tom]2 criticized [Omar]1. Ada helped [him]1.": 0,
        "[Tom]2 criticized [Omar]1. Rain fell. [He]1 missed the ferry.": 0,
    },
}


@pytest.mark.parametrize("name", names_in(CASES))
def test_examples(name):
    check(name, CASES[name], CORPUS)


def test_every_list_survives_saving():
    data = asdict(knowledge_from(ExistentialLists, CORPUS)[ExistentialLists])
    saved = {ExistentialLists: ExistentialLists(**json.loads(json.dumps(data)))}
    for text, value in CASES["j_existential"].items():
        assert j_existential(pair_in(text), saved) == [value], text


def test_with_no_texts_only_the_syntax_speaks():
    empty = knowledge_from(ExistentialLists, [])
    values = [j_existential(pair_in(text), empty)[0] for text in CASES["j_existential"]]
    assert values == [0, 0, 0, 1, 0, 0]
