"""The part of the parse that joins a candidate and a pronoun, after Yang, Su & Tan (2006).

- *min* is the path between the two.
- *simple* adds the children of each node on that path.
- *full* also adds everything over the words between the two, in their own sentences.

A node TOP joins different sentences, and the two phrases are marked CANDI and ANA. As in the paper,
a candidate must agree with the pronoun and be at most two sentences back.

Departures: the paper's negative instances are all the wrong candidates, and ours only those after
the antecedent. We also drop a candidate that contains the pronoun, and put words in lower case.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from nltk.tree import Tree

from coreflib.collector import collector_paused
from coreflib.corpora.loading import evenly_spaced
from coreflib.document import Document
from coreflib.features.pairs import Array, Pairs, each_pair, index_pairs
from coreflib.features.syntactic.shared import with_kept_trees
from coreflib.language import NounPhrase
from coreflib.language.constraints import disagreement, i_within_i
from coreflib.learning import soon_instances
from coreflib.learning.texts import TrainingText
from coreflib.settings import check_choice
from coreflib.trees import Phrase

_EXPANSIONS = ("min", "simple", "full")
_SENTENCES_BACK = 2
_TRAINING_PRONOUNS = 500


def joining_trees(pairs: Pairs, expansion: str = "simple") -> list[Tree]:
    """An NLTK tree for each pair. A node that is not expanded is a leaf, and so a string."""
    check_choice("expansion", expansion, _EXPANSIONS)
    return _trees(pairs.shared(with_kept_trees), pairs, expansion)


def _trees(document: Document, pairs: Pairs, expansion: str) -> list[Tree]:
    ends = ((pairs.phrases[i], pairs.phrases[j]) for i, j in index_pairs(pairs))
    with collector_paused():
        return [_joining_tree(document, *both, expansion) for both in ends]


def _joining_tree(
    document: Document, candidate: NounPhrase, pronoun: NounPhrase, expansion: str
) -> Tree:
    first, last = sorted((candidate.head, pronoun.head))

    def label(node: Phrase) -> str:
        for phrase, mark in ((pronoun, "-ANA"), (candidate, "-CANDI")):
            if phrase.mention.start <= node.start <= phrase.head < node.end <= phrase.mention.end:
                return node.category + mark
        return node.category

    def is_between(node: Phrase) -> bool:
        in_own_sentence = document.sentence_of(node.start) in (candidate.sentence, pronoun.sentence)
        return first < node.start < last and in_own_sentence

    def expanded(nodes: Sequence[Phrase]) -> Iterator[Tree | str]:
        for node in nodes:
            is_on_path = node.start <= first < node.end or node.start <= last < node.end
            if is_on_path or (expansion == "full" and is_between(node)):
                below = [node[0].lower()] if isinstance(node[0], str) else list(expanded(node))
                yield Tree(label(node), below)
            elif expansion != "min":
                yield node.category

    span = document.sentences[document.sentence_of(first) : document.sentence_of(last) + 1]
    roots = [sentence.tree for sentence in span]
    tops = [n for r in roots for n in (r.children if r.category in ("ROOT", "TOP") else [r])]
    joint = "TOP"
    while around := [n for n in tops if n.start <= first and last < n.end and n.children]:
        joint, tops = label(around[0]), around[0].children
    return Tree(joint, list(expanded(tops)))


def nearby_trees(pairs: Pairs) -> tuple[Array, list[Tree]]:
    """A mask of the pairs that are worth a tree, and their simple expansions."""
    phrases = pairs.phrases
    back = pairs.anaphor(lambda p: p.sentence) - pairs.antecedent(lambda p: p.sentence)
    is_pronoun = pairs.anaphor(lambda p: p.is_third_person_pronoun).astype(bool)
    near = is_pronoun & (back <= _SENTENCES_BACK)
    chosen = each_pair(pairs, near, lambda i, j: _is_candidate(phrases[i], phrases[j])) > 0
    return chosen, _trees(pairs.shared(with_kept_trees), pairs.subset(chosen), "simple")


def training_trees(texts: Sequence[TrainingText]) -> tuple[list[Tree], Array]:
    """Simple expansions and their labels, for Soon et al.'s instances of at most 500 pronouns."""
    by_pronoun: dict[tuple[int, int], list[tuple[int, int, bool]]] = {}
    for number, text in enumerate(texts):
        for instance in soon_instances(text.phrases, text.entities):
            candidate, pronoun = text.phrases[instance.antecedent], text.phrases[instance.anaphor]
            if _is_candidate(candidate, pronoun):
                by_pronoun.setdefault((number, instance.anaphor), []).append(instance)
    by_text: dict[int, list[tuple[int, int, bool]]] = {}
    for key in evenly_spaced(list(by_pronoun), _TRAINING_PRONOUNS):
        by_text.setdefault(key[0], []).extend(by_pronoun[key])
    trees = []
    for number, instances in by_text.items():
        trees += joining_trees(Pairs.of(texts[number].document, texts[number].phrases, instances))
    return trees, np.array([label for each in by_text.values() for *_, label in each], dtype=bool)


def _is_candidate(phrase: NounPhrase, pronoun: NounPhrase) -> bool:
    return (
        pronoun.is_third_person_pronoun
        and not pronoun.is_pleonastic
        and pronoun.sentence - phrase.sentence <= _SENTENCES_BACK
        and not (disagreement(pronoun, phrase) or i_within_i(pronoun, phrase))
    )
