"""Generators that draw trees and phrases from the test split of the classroom corpus."""

from collections.abc import Callable, Iterator
from functools import cache
from random import Random

from coreflib.corpora import load
from coreflib.course.exercises import Case
from coreflib.document import Document
from coreflib.features import Pairs
from coreflib.language import NounPhrase, Number, describe
from coreflib.rules import hobbs_tree, is_np
from coreflib.rules.centering import LRC, by_role
from coreflib.rules.centering.centers import by_sentence
from coreflib.rules.precision import Clusters, Sieve
from coreflib.trees import Phrase

_PRONOUNS = {"he", "him", "his", "she", "her", "it", "its", "they", "them", "their"}


@cache
def _documents() -> list[Document]:
    return load("classroom", "test")


def _trees(random: Random) -> list[Phrase]:
    short = [s for document in _documents() for s in document.sentences if s.end - s.start < 16]
    return [sentence.tree for sentence in random.sample(short, 15)]


def _whole_trees(random: Random) -> Iterator[Case]:
    return (Case(f"the tree {tree.pformat(margin=9999)}.", (tree,)) for tree in _trees(random))


def _node_pairs(random: Random) -> Iterator[Case]:
    for tree in _trees(random):
        nodes = [child for node in tree.subtrees() if len(node) > 1 for child in node.children]
        for node, other in (random.sample(nodes, 2) for _ in range(2 * bool(nodes))):
            description = f"node {node!r} and other {other!r} in {tree.pformat(margin=9999)}."
            yield Case(description, (node, other))


def _pronoun_nodes(random: Random) -> Iterator[Case]:
    for document in random.sample(_documents(), 3):
        trees = [hobbs_tree(sentence.tree) for sentence in document.sentences]
        for index, tree in enumerate(trees):
            earlier = trees[:index][::-1][:2]
            text = " ".join(each.text for each in [*reversed(earlier), tree])
            for node in tree.subtrees(lambda node: is_np(node) and node.text.lower() in _PRONOUNS):
                yield Case(f"“{node.text}” in the last sentence of “{text}”", (node, earlier))


def _utterances(random: Random) -> tuple[Document, list[list[NounPhrase]]]:
    document = random.choice(_documents())
    return document, [list(each) for each in by_sentence(document, LRC().phrases(document))]


def _searches(random: Random) -> Iterator[Case]:
    document, utterances = _utterances(random)
    for index, phrases in enumerate(utterances):
        earlier = [by_role(each, document) for each in utterances[:index][::-1][:2]]
        for place, phrase in enumerate(phrases):
            if phrase.kind == "pronoun":
                description = f"{phrase}, with read={phrases[:place]} and earlier={earlier}."
                yield Case(description, (phrase, phrases[:place], earlier))


def _rankings(random: Random) -> Iterator[Case]:
    document, utterances = _utterances(random)
    for sentence, phrases in random.sample(
        list(zip(document.sentences, utterances, strict=True)), 8
    ):
        yield Case(f"“{document.text_of(sentence)}”", (phrases, document))


def _mentions(random: Random, name: str, is_telling: Callable[[NounPhrase], bool]) -> list[Case]:
    """Some repeated mentions of one document, on which a pass shows its worth, and a few others."""
    document = next(document for document in _documents() if document.name == name)
    phrases = Sieve().phrases(document)
    clusters = Clusters(document, phrases)
    repeats = [p for i, p in enumerate(phrases) if any(p.words == q.words for q in phrases[:i])]
    return [
        Case(f"“{p.text}” in sentence {p.sentence + 1} of the classroom's {name}.", (p, clusters))
        for p in [*filter(is_telling, repeats)][-12:] + random.sample(phrases, 4)
    ]


def _is_we(phrase: NounPhrase) -> bool:
    return phrase.agreement.person == 1 and phrase.agreement.number is Number.PLURAL


def _pairs(random: Random) -> Iterator[Case]:
    for document in random.sample(_documents(), 3):
        pairs = Pairs.within(document, describe(document, document.mentions), 10)
        yield Case(f"nearby pairs of mentions in the classroom's {document.name}.", (pairs,))


GENERATORS: dict[str, Callable[[Random], Iterator[Case] | list[Case]]] = {
    "02.spans": _whole_trees,
    "02.c-command": _node_pairs,
    "03.breadth-first": _whole_trees,
    "03.climb": lambda r: (Case(c.description, c.arguments[:1]) for c in _pronoun_nodes(r)),
    "03.search": _pronoun_nodes,
    "04.search": _searches,
    "04.ranking": _rankings,
    "06.we": lambda r: _mentions(r, "conversation-kitchen", _is_we),
    "06.wary": lambda r: _mentions(r, "fiction-tailor", lambda p: p.kind != "pronoun"),
    "08.last-subject": _pairs,
}
