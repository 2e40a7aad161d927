"""NLTK reads the trees, and each node knows its place."""

import subprocess
import sys

import pytest

from coreflib import CoreflibError, formats
from coreflib.formats.ptb import MAX_DEPTH
from coreflib.rules import hobbs_tree
from coreflib.trees import Phrase


def test_brackets_and_backslashes_are_words_like_any_other():
    text = r"(S (NP (-LRB- -LRB-) (SYM \) (CD 1\/2)) (-RRB- -RRB-))"
    tree = Phrase.read(text, start=3)
    assert tree.leaves() == ["(", "\\", r"1\/2", ")"]
    assert [(node.start, node.end) for node in (tree, *tree)] == [(3, 7), (3, 6), (6, 7)]
    assert list(formats.read(text, "ptb")[0].words) == tree.leaves()


@pytest.mark.parametrize("text", ["", "(S (NN a)", "(NN a) (NN b)", "(S " * 5000 + ")" * 5000])
def test_a_damaged_or_endless_tree_is_refused(text):
    with pytest.raises(CoreflibError, match="damaged or too deep"):
        Phrase.read(text)


def test_the_deepest_tree_that_a_file_may_hold_can_be_walked():
    text = "(S " * (MAX_DEPTH - 1) + "(PRP it)" + ")" * (MAX_DEPTH - 1)
    tree = formats.read(text, "ptb")[0].sentences[0].tree
    assert hobbs_tree(tree.copy()).leaves() == ["it"]


@pytest.mark.parametrize("format", ["conll", "conllu"])
def test_a_file_with_trees_is_read_without_nltk(format, tmp_path):
    path = tmp_path / f"one.{format}"
    formats.write_file(formats.read("(S (NP (NNP Ada)) (VP (VBD left)))", "ptb"), path)
    program = (
        "import sys, coreflib; document, = coreflib.load(sys.argv[1]); "
        "print(document.has_trees, 'nltk' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program, path]).split() == [
        b"True",
        b"False",
    ]
