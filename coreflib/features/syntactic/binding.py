"""Binding theory as features, after Luo & Zitouni (2005).

A parser's trees are too noisy, they argue, to find a pronoun's governing category. So they give the
learner its ingredients: c-command, and counts of the nodes on the *c-command path*, which leads
from the anaphor up to the first fork above the antecedent. `language/binding.py` has the theory.

Departures: they describe only pronouns, and we any anaphor. They start from the smallest NP around
a mention, and we from its own node, which differs for *his*. Their other features are left out.
"""

from collections.abc import Container
from itertools import takewhile

import numpy as np

from coreflib.collector import collector_paused
from coreflib.features.declaration import feature
from coreflib.features.pairs import Array, Pairs, each_pair
from coreflib.features.syntactic.shared import binding_in
from coreflib.language.binding import ancestors
from coreflib.trees import CLAUSES, Phrase


@feature("syntactic", "Ng & Cardie 2002")
def binding(pairs: Pairs) -> Array:
    """Whether a principle of binding theory forbids them to corefer.

    Ng & Cardie test principles B and C. We add A, for an anaphor that is reflexive.
    """
    theory, phrases = pairs.shared(binding_in), pairs.phrases
    one, other = pairs.antecedents, pairs.anaphors
    at_risk = _commands(pairs, one, other) | _commands(pairs, other, one)
    at_risk |= pairs.anaphor(lambda phrase: phrase.is_reflexive).astype(bool)
    return each_pair(pairs, at_risk, lambda i, j: bool(theory.violation(phrases[j], phrases[i])))


@feature("syntactic", "Luo & Zitouni 2005")
def c_command(pairs: Pairs) -> Array:
    """Whether the earlier phrase c-commands the later one."""
    return _commands(pairs, pairs.antecedents, pairs.anaphors)


@feature("syntactic", "Luo & Zitouni 2005")
def np_count(pairs: Pairs) -> Array:
    """How many noun phrases lie inside the c-command path, or 0 if there is no such path."""
    return _count_on_path(pairs, ["NP"])


@feature("syntactic", "Luo & Zitouni 2005")
def vp_count(pairs: Pairs) -> Array:
    """How many verb phrases lie inside the c-command path, or 0 if there is no such path."""
    return _count_on_path(pairs, ["VP"])


@feature("syntactic", "Luo & Zitouni 2005")
def s_count(pairs: Pairs) -> Array:
    """How many clauses lie inside the c-command path, or 0 if there is no such path."""
    return _count_on_path(pairs, CLAUSES)


@feature("syntactic", "Chomsky 1981")
def same_governing_category(pairs: Pairs) -> Array:
    """Whether the smallest clause or possessed noun phrase around them is the same."""
    categories = np.array([id(_governing_category(node)) for node in pairs.shared(_nodes)])
    return np.equal(categories[pairs.antecedents], categories[pairs.anaphors])


@feature("syntactic")
def clauses_apart(pairs: Pairs) -> Array:
    """How many clauses hold one of them but not the other: `s_count`, widened to any pair."""
    around = [
        {id(above) for above in ancestors(node) if above.category in CLAUSES}
        for node in pairs.shared(_nodes)
    ]
    depths = np.array([len(clauses) for clauses in around])
    together = pairs.same(lambda phrase: phrase.sentence)
    in_common = each_pair(pairs, together, lambda i, j: len(around[i] & around[j]))
    return depths[pairs.antecedents] + depths[pairs.anaphors] - 2 * in_common


def _nodes(pairs: Pairs) -> list[Phrase]:
    with collector_paused():
        return list(map(pairs.shared(binding_in).node, pairs.phrases))


def _fork(node: Phrase) -> Phrase:
    return next((above for above in ancestors(node) if len(above) > 1), node)


def _count_on_path(pairs: Pairs, categories: Container[str]) -> Array:
    nodes = pairs.shared(_nodes)

    def count(antecedent: int, anaphor: int) -> int:
        fork = _fork(nodes[antecedent])
        path = takewhile(lambda above: above is not fork, ancestors(nodes[anaphor]))
        return sum(node.category in categories for node in path)

    return each_pair(pairs, c_command(pairs), count)


def _spans(pairs: Pairs) -> Array:
    """Where each phrase's node starts and ends, and where the first fork above it does."""
    nodes = pairs.shared(_nodes)
    spans = [
        (n.start, n.end, f.start, f.end) for n, f in zip(nodes, map(_fork, nodes), strict=True)
    ]
    return np.array(spans, dtype=int).reshape(-1, 4).T


def _commands(pairs: Pairs, higher: Array, lower: Array) -> Array:
    """`c_commands` for whole arrays: the lower node is within the fork, but beside the higher."""
    start, end, fork_start, fork_end = pairs.shared(_spans)
    within = (fork_start[higher] <= start[lower]) & (end[lower] <= fork_end[higher])
    return within & ((end[higher] <= start[lower]) | (end[lower] <= start[higher]))


def _governing_category(node: Phrase) -> Phrase:
    for above in ancestors(node):
        if above.category in CLAUSES or (above.category == "NP" and _is_possessor(above[0])):
            return above
    return node.root()


def _is_possessor(node: Phrase) -> bool:
    return node.category == "PRP$" or any(child.category == "POS" for child in node.children)
