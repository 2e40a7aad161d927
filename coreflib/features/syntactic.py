"""Syntactic features: what the parse tree says about a pair.

Most reduce the tree to a number. Yang et al. and Iida et al. hand the learner the tree itself:

>>> from coreflib.corpora import example
>>> from coreflib.features import Pairs
>>> from coreflib.language import describe
>>> document = example("thanked-pilot")
>>> pairs = Pairs.within(document, describe(document, document.mentions), None)
>>> print(*joining_trees(pairs, "min"))
(S
  (NP-CANDI (NN-CANDI pilot))
  (VP (SBAR (S (VP (NP-ANA (PRP-ANA him)))))))
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, groupby, takewhile
from typing import Any, Self, cast

import numpy as np
from nltk.tree import Tree
from scipy.sparse import csr_array
from sklearn.svm import SVC

from coreflib.corpora import evenly_spaced
from coreflib.document import Document, upwards
from coreflib.errors import CoreflibError, check_choice
from coreflib.features.declaration import (
    Pairs,
    each_pair,
    feature,
    index_pairs,
    with_kept_trees,
)
from coreflib.features.soon import dist
from coreflib.language import NounPhrase
from coreflib.language.constraints import Binding, ancestors, disagreement
from coreflib.language.dependencies import Dependencies
from coreflib.language.noun_phrases import i_within_i
from coreflib.learning import soon_instances
from coreflib.learning.arrays import Array
from coreflib.learning.instances import Statistic, TrainingText
from coreflib.rules import Hobbs, hobbs_search
from coreflib.rules.baselines import pronouns_among
from coreflib.rules.hobbs import Forest
from coreflib.rules.salience.ge import MOST_CANDIDATES
from coreflib.runtime import collector_paused
from coreflib.trees import CLAUSES, Phrase

__all__ = ["SubtreeStumps", "gram_matrix", "joining_trees"]


# Binding theory


@feature("syntactic", "Ng & Cardie 2002")
def binding(pairs: Pairs) -> Array:
    """Whether a principle of binding theory forbids them to corefer.

    Ng & Cardie test principles B and C. We add A, for an anaphor that is reflexive.
    """
    theory, phrases = pairs.shared(_binding_in), pairs.phrases
    one, other = pairs.antecedents, pairs.anaphors
    at_risk = _commands(pairs, one, other) | _commands(pairs, other, one)
    at_risk |= pairs.anaphor(lambda phrase: phrase.is_reflexive).astype(bool)
    return each_pair(pairs, at_risk, lambda i, j: bool(theory.violation(phrases[j], phrases[i])))


@feature("syntactic", "Luo & Zitouni 2005")
def c_command(pairs: Pairs) -> Array:
    """Whether the earlier phrase c-commands the later one.

    After Luo & Zitouni (2005). A parser's trees are too noisy, they argue, to find a pronoun's
    governing category. So they give the learner its ingredients: c-command, and counts of the nodes
    on the *c-command path*, which leads from the anaphor up to the first fork above the antecedent.
    `language.constraints` has the theory.

    Departures: they describe only pronouns, and we any anaphor. They start from the smallest NP
    around a mention, and we from its own node, which differs for *his*. Their other features are
    left out.
    """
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
        return list(map(pairs.shared(_binding_in).node, pairs.phrases))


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
    """Where each mention's node starts and ends, and where the first fork above it does."""
    spans = [(n.start, n.end, _fork(n).start, _fork(n).end) for n in pairs.shared(_nodes)]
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


def _binding_in(pairs: Pairs) -> Binding:
    """The binding principles, which also know each mention's node."""
    return Binding(pairs.shared(with_kept_trees))


# The order of Hobbs's search

_LOOKBACK = Hobbs().lookback


@feature("syntactic", "Ge et al. 1998")
def hobbs_distance(pairs: Pairs) -> Array:
    """The candidate's place in Hobbs's search for a third-person pronoun, from 1 to 15, or else 16.

    As in the `ge` resolver, candidates are counted whether or not they agree.
    """
    proposed = pairs.shared(hobbs_proposals)

    def place(antecedent: int, anaphor: int) -> int:
        first = proposed[anaphor][:MOST_CANDIDATES]
        return first.index(antecedent) + 1 if antecedent in first else 0

    places = each_pair(pairs, np.isin(pairs.anaphors, list(proposed)), place)
    return np.where(places > 0, places, MOST_CANDIDATES + 1)


def hobbs_proposals(pairs: Pairs) -> dict[int, list[int]]:
    """For each pronoun, the first 15 referring mentions proposed, and more until one agrees."""
    forest = Forest(pairs.shared(with_kept_trees), pairs.phrases)
    index = {phrase.mention: at for at, phrase in enumerate(pairs.phrases)}
    anaphors = [pairs.phrases[at] for at in np.unique(pairs.anaphors).tolist()]
    with collector_paused():
        return {
            index[pronoun.mention]: [index[p.mention] for p in _search(forest, pronoun)]
            for pronoun in pronouns_among(anaphors)
        }


def _search(forest: Forest, pronoun: NounPhrase) -> list[NounPhrase]:
    # Most searches end within a sentence or two, so earlier trees are built only when reached.
    earlier = map(forest.tree, range(pronoun.sentence)[: -_LOOKBACK - 1 : -1])
    nodes = hobbs_search(forest.node_of(pronoun), cast(Sequence[Phrase], earlier))
    found, one_agrees = [], False
    for proposal in forest.proposals(pronoun, nodes):
        if not proposal.phrase.non_referring:
            found.append(proposal.phrase)
            one_agrees = one_agrees or not disagreement(pronoun, proposal.phrase)
            if one_agrees and len(found) >= MOST_CANDIDATES:
                break
    return found


# Dependency paths

_LONGEST = 6  # relations in a path; a longer one hardly ever recurs


@dataclass(frozen=True, eq=False, repr=False)
class PathCounts(Statistic):
    """Bergsma & Lin (2006): learn from plain text which dependency paths join coreferent words.

    In *he lost his job* and *she lost her job* the two pronouns agree, and in *she needs his help*
    they do not. So a path's share of agreeing pronouns also tells us about *Tom lost his job*. For
    each path between two pronouns, `counts` has how often they agreed and how often it occurred.

    Departures: the paper counts in 85 GB of news, and takes the plain share. We smooth a path's
    share towards that of its relations alone, which the paper keeps as a separate feature. Its
    paths have up to eight nodes, and names on them become their types. Its later steps are left
    out: learning the gender of nouns from the most reliable paths, and then counting again from
    nouns to pronouns.
    """

    counts: dict[str, list[int]]

    @classmethod
    def fit(cls, texts: Sequence[TrainingText]) -> Self:
        counts: dict[str, list[int]] = {}
        for text in texts:
            syntax = Dependencies(text.document)
            pronouns = (p for p in text.phrases if p.kind == "pronoun" and not p.non_referring)
            for _, in_sentence in groupby(pronouns, lambda pronoun: pronoun.sentence):
                for one, other in combinations(in_sentence, 2):
                    for path in _paths(syntax, one, other):
                        agreed, seen = counts.get(path, (0, 0))
                        counts[path] = [agreed + (one.agreement == other.agreement), seen + 1]
        return cls(counts)

    def coreference(self, paths: Sequence[str]) -> float:
        """The share that agreed. Each vaguer path's estimate counts as one more occurrence."""
        estimate = 0.5
        for path in paths:
            agreed, seen = self.counts.get(path, (0, 0))
            estimate = (agreed + estimate) / (seen + 1)
        return estimate


@feature("syntactic", "Bergsma & Lin 2006", statistic=PathCounts)
def path_coreference(pairs: Pairs, counts: PathCounts) -> Array:
    """How often two pronouns agree at the ends of this pair's dependency path.

    It is 0 unless the anaphor is a pronoun in the candidate's sentence, and 0.5 for a new path.
    """
    syntax, phrases = Dependencies(pairs.document), pairs.phrases
    applies = pairs.same(
        lambda p: p.sentence, lambda p: p.sentence if p.kind == "pronoun" else None
    )
    return each_pair(
        pairs, applies, lambda i, j: counts.coreference(_paths(syntax, phrases[i], phrases[j]))
    )


def _paths(syntax: Dependencies, one: NounPhrase, pronoun: NounPhrase) -> list[str]:
    """The path without its words and with them, as in "nsubj< lose >obj job >nmod:poss"."""
    up, down = upwards(syntax.tokens, one.head), upwards(syntax.tokens, pronoun.head)
    top = next((at for at in up if at in down), None)
    if top is None or up.index(top) + down.index(top) > _LONGEST:
        return []
    up, down = up[: up.index(top)], down[: down.index(top)][::-1]
    steps = [f"{_relation(syntax, at)}<" for at in up]
    steps += [f">{_relation(syntax, at)}" for at in down]
    words = [syntax.tokens[at].lemma.lower() for at in [*up, top, *down][1:-1]]
    steps[-1:] = [step + " self" * pronoun.is_reflexive for step in steps[-1:]]
    worded = (part for pair in zip(steps, [*words, ""], strict=False) for part in pair)
    return list(dict.fromkeys([" ".join(steps), " ".join(filter(None, worded))]))


def _relation(syntax: Dependencies, position: int) -> str:
    """A word's relation with its preposition, which UD leaves off the path."""
    words = (syntax.tokens[at].word.lower() for at in syntax.prepositions(position))
    return ":".join([syntax.tokens[position].relation, *words])


# The tree that joins two mentions

_EXPANSIONS = ("min", "simple", "full")
_SENTENCES_BACK = 2
_TRAINING_PRONOUNS = 500


def joining_trees(pairs: Pairs, expansion: str = "simple") -> list[Tree]:
    """For each pair, the part of the parse that joins the two, after Yang, Su & Tan (2006).

    - *min* is the path between the two.
    - *simple* adds the children of each node on that path.
    - *full* also adds everything over the words between the two, in their own sentences.

    A node TOP joins different sentences, and the two mentions are marked CANDI and ANA. These are
    NLTK trees, in which a node that is not expanded is a leaf, and so a string. We put words in
    lower case.
    """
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


def _verdicts(pairs: Pairs, learner: Any) -> Array:
    chosen, trees = pairs.shared(_nearby_trees)
    values = np.zeros(len(pairs))
    values[chosen] = learner.decision_function(trees)
    return values


def _nearby_trees(pairs: Pairs) -> tuple[Array, list[Tree]]:
    """A mask of the pairs that are worth a tree, and their simple expansions."""
    phrases = pairs.phrases
    is_pronoun = pairs.anaphor(lambda p: p.is_third_person_pronoun).astype(bool)
    near = is_pronoun & (dist.function(pairs) <= _SENTENCES_BACK)
    chosen = each_pair(pairs, near, lambda i, j: _is_candidate(phrases[i], phrases[j])) > 0
    return chosen, _trees(pairs.shared(with_kept_trees), pairs.subset(chosen), "simple")


def _training_trees(texts: Sequence[TrainingText]) -> tuple[list[Tree], Array]:
    """Simple expansions and their labels, for Soon et al.'s instances of at most 500 pronouns.

    As in Yang et al., a candidate must agree with the pronoun and be at most two sentences back.
    Departures: their negative instances are all the wrong candidates, and ours only those after the
    antecedent. We also drop a candidate that contains the pronoun.
    """
    by_pronoun, by_text = defaultdict(list), defaultdict(list)
    for number, text in enumerate(texts):
        for instance in soon_instances(text.phrases, text.entities):
            if _is_candidate(text.phrases[instance.antecedent], text.phrases[instance.anaphor]):
                by_pronoun[number, instance.anaphor].append(instance)
    for number, pronoun in evenly_spaced(list(by_pronoun), _TRAINING_PRONOUNS):
        by_text[number].extend(by_pronoun[number, pronoun])
    pairs = (Pairs.of(texts[k].document, texts[k].phrases, own) for k, own in by_text.items())
    trees = [tree for each in pairs for tree in joining_trees(each)]
    return trees, np.array([label for each in by_text.values() for *_, label in each], dtype=bool)


def _is_candidate(phrase: NounPhrase, pronoun: NounPhrase) -> bool:
    return (
        pronoun.is_third_person_pronoun
        and not pronoun.is_pleonastic
        and pronoun.sentence - phrase.sentence <= _SENTENCES_BACK
        and not (disagreement(pronoun, phrase) or i_within_i(pronoun, phrase))
    )


# Tree kernels

_DECAY = 0.4


@dataclass(frozen=True, eq=False, repr=False)
class TreeMachine(Statistic):
    """Yang, Su & Tan (2006): let a support vector machine compare parse trees directly.

    `trees` are the trained machine's support vectors, each a nested list.

    Departures: the paper tries this kernel alone, but does best by normalising it and multiplying
    it by a kernel over ordinary features. Here it has a machine of its own, trained on a sample,
    whose verdict is one feature. The paper leaves its SVM's settings at their defaults; we set the
    decay and C.
    """

    reads_labels = True
    trees: list[Any]
    weights: list[float]
    intercept: float

    @classmethod
    def fit(cls, texts: Sequence[TrainingText]) -> Self:
        trees, labels = _training_trees(texts)
        if labels.all() or not labels.any():
            return cls([], [], 0.0)
        machine = SVC(kernel="precomputed", C=0.3).fit(gram_matrix(trees), labels)
        support = [_as_list(trees[index]) for index in machine.support_]
        return cls(support, machine.dual_coef_[0].tolist(), float(machine.intercept_[0]))

    def decision_function(self, trees: Sequence[Tree]) -> Array:
        """Which side of the boundary each tree lies on, and how far."""
        weights = np.array(self.weights)
        return np.array([self._nodes.kernels(tree) @ weights for tree in trees]) + self.intercept

    @cached_property
    def _nodes(self) -> "_Nodes":
        return _Nodes(list(map(_as_tree, self.trees)), _DECAY)


@feature("syntactic", "Yang et al. 2006", statistic=TreeMachine)
def tree_kernel(pairs: Pairs, machine: TreeMachine) -> Array:
    """A tree-kernel SVM's verdict on the parse that joins a pronoun and a nearby candidate.

    It is 0 unless the candidate agrees with a third-person pronoun, at most two sentences back.
    """
    return _verdicts(pairs, machine)


def gram_matrix(
    trees: Sequence[Tree], others: Sequence[Tree] | None = None, *, decay: float = _DECAY
) -> Array:
    """The kernel of each tree with each of the others, for `SVC(kernel="precomputed")`.

    The convolution kernel of Collins & Duffy (2001) counts the fragments that two trees share. A
    fragment is a connected piece in which a node has all of its children or none. There are far too
    many to list, but those that start at two given nodes can be counted from their children's
    counts.

    Fit on `gram_matrix(training)`, and predict from `gram_matrix(new, training)`. A fragment counts
    `decay` to the power of its number of productions, so that large ones do not swamp the rest.

    >>> gram_matrix([Tree.fromstring("(NP (DT a) (NN cat))")], decay=1)
    array([[6.]])
    """
    others = trees if others is None else others
    for given in (trees, others):
        if isinstance(given, Tree) or not all(isinstance(tree, Tree) for tree in given):
            raise CoreflibError("gram_matrix takes lists of NLTK trees, as joining_trees gives.")
    nodes = _Nodes(others, decay)
    return np.array([nodes.kernels(tree) for tree in trees]).reshape(len(trees), len(others))


class _Nodes:
    """The numbered nodes of many trees, by production. Number 0 stands for any leaf."""

    def __init__(self, trees: Sequence[Tree], decay: float) -> None:
        self.decay, self.size = decay, len(trees)
        owners = [0]
        rows: dict[tuple[str, ...], list[list[int]]] = defaultdict(list)

        def number(node: Tree, owner: int) -> int:
            below = [0 if isinstance(child, str) else number(child, owner) for child in node]
            rows[_production(node)].append([len(owners), *below])
            owners.append(owner)
            return len(owners) - 1

        for owner, tree in enumerate(trees):
            number(tree, owner)
        self.owners = np.array(owners)
        self.by_production = {key: np.array(found).T.copy() for key, found in rows.items()}

    def kernels(self, tree: Tree) -> Array:
        """How many fragments this tree shares with each of ours."""
        total = np.zeros(len(self.owners))
        self._shared_from(tree, total)
        return np.bincount(self.owners, total, self.size)[: self.size]

    def _shared_from(self, node: Tree, total: Array) -> Array:
        """For each of our nodes, the fragments that start both there and here. Adds to `total`."""
        below = {
            at: self._shared_from(c, total) for at, c in enumerate(node) if not isinstance(c, str)
        }
        shared = np.zeros(len(total))
        if (alike := self.by_production.get(_production(node))) is not None:
            count: Any = self.decay
            for at, from_child in below.items():  # stop at the child, or go on in any way
                count = count * (1 + from_child[alike[1 + at]])
            shared[alike[0]] = count
            total[alike[0]] += count
        return shared


def _production(node: Tree) -> tuple[str, ...]:
    return node.label(), *[child if isinstance(child, str) else child.label() for child in node]


def _as_list(node: Tree | str) -> Any:
    return node if isinstance(node, str) else [node.label(), *map(_as_list, node)]


def _as_tree(node: Any) -> Any:
    return node if isinstance(node, str) else Tree(node[0], list(map(_as_tree, node[1:])))


# Boosted subtrees

Subtree = tuple[tuple[int, str], ...]

_MOST_NODES, _FEWEST_TREES = 4, 3


@dataclass(frozen=True, eq=False, repr=False)
class SubtreeStumps(Statistic):
    """Iida, Inui & Matsumoto (2006): boosting picks out the subtrees that tell of coreference.

    The learner is Kudo & Matsumoto's (2004). A *decision stump* votes one way if a tree contains a
    given subtree, and the other way if not. Each round adds the stump that does best on weighted
    examples, and then gives more weight to those that it got wrong. Unlike a kernel's, the result
    can be read. It prints its subtrees, the weightiest first, and a trained model that uses
    `subtree_boosting` has its own in `model.knowledge_[SubtreeStumps]`.

    Departures:

    - Iida et al. resolve Japanese zero pronouns within a sentence. Their tree is a dependency path
      with only its function words, and the ordinary features hang from its root. Their best model
      compares two candidates. We judge one, by Yang et al.'s simple expansion, and train on a
      sample.
    - Kudo & Matsumoto (whose paper we have not checked) search all subtrees in each round, by
      branch and bound. We list once those that have up to four nodes and occur in three trees. The
      weights are AdaBoost's.
    """

    reads_labels = True
    subtrees: list[Any]
    weights: list[float]

    @classmethod
    def fit(cls, texts: Sequence[TrainingText]) -> Self:
        """Learn from the trees that join pronouns and their candidates."""
        return cls.boost(*_training_trees(texts))

    @classmethod
    def boost(
        cls, trees: Sequence[Tree], labels: Sequence[bool] | Array, rounds: int = 100
    ) -> Self:
        """Learn from any NLTK trees, each labelled true or false."""
        if len(trees) != len(labels):
            raise CoreflibError(
                f"Give one label for each of {len(trees)} trees, not {len(labels)}."
            )
        subtrees, contains = _frequent(trees)
        signs = np.where(labels, 1.0, -1.0)
        importance = np.ones(len(trees))
        votes: dict[Subtree, float] = defaultdict(float)
        for _ in range(rounds if subtrees else 0):
            signed = signs * importance / importance.sum()
            gains = (2 * (contains @ signed) - signed.sum()).round(12)  # right less wrong
            best = int(np.abs(gains).argmax())
            weight = float(np.arctanh(gains[best].clip(-0.999, 0.999)))
            votes[subtrees[best]] += weight
            importance *= np.exp(-weight * signs * (2 * contains[[best]].toarray()[0] - 1))
            importance /= importance.sum()
        ranked = sorted(votes, key=lambda subtree: -abs(votes[subtree]))
        return cls(ranked, [votes[subtree] for subtree in ranked])

    def decision_function(self, trees: Sequence[Tree]) -> Array:
        """Each tree's total vote. Above 0 is true."""
        totals = np.full(len(trees), -float(sum(self.weights)))
        with collector_paused():
            for subtree, owners in occurrences(trees, self._votes.__contains__):
                totals[owners] += 2 * self._votes[subtree]
        return totals

    @cached_property
    def _votes(self) -> dict[Subtree, float]:
        """The stumps, and with no vote of their own, the smaller subtrees that they grow from."""
        subtrees = [tuple(map(tuple, subtree)) for subtree in self.subtrees]
        smaller = {each[:size]: 0.0 for each in subtrees for size in range(1, len(each))}
        return smaller | dict(zip(subtrees, self.weights, strict=True))

    def __repr__(self) -> str:
        stumps = zip(self.weights, map(_brackets, self.subtrees), strict=True)
        return "\n".join(f"{weight:+.2f}  {text}" for weight, text in stumps) or "<no stumps>"


@feature("syntactic", "Iida et al. 2006", statistic=SubtreeStumps)
def subtree_boosting(pairs: Pairs, stumps: SubtreeStumps) -> Array:
    """The vote of learned subtrees on the parse that joins a pronoun and a nearby candidate.

    It is 0 for the same pairs as `tree_kernel`.
    """
    return _verdicts(pairs, stumps)


def _frequent(trees: Sequence[Tree]) -> tuple[list[Subtree], csr_array]:
    """The frequent subtrees, smallest first, and for each a row that says which trees have it."""
    with collector_paused():
        found = dict(occurrences(trees, lambda each: len(each) <= _MOST_NODES, _FEWEST_TREES))
    subtrees = sorted(found, key=lambda subtree: (len(subtree), subtree))
    columns = [owner for subtree in subtrees for owner in found[subtree]]
    starts = np.cumsum([0, *(len(found[subtree]) for subtree in subtrees)])
    shape = len(subtrees), len(trees)
    return subtrees, csr_array((np.ones(len(columns)), columns, starts), shape=shape)


def occurrences(
    trees: Sequence[Tree], wanted: Callable[[Subtree], bool], fewest: int = 1
) -> Iterator[tuple[Subtree, list[int]]]:
    """Each wanted subtree that is in `fewest` trees or more, with those. No other is grown.

    A subtree keeps parenthood and the order of sisters, but may leave sisters out. It is written as
    its nodes in reading order, each with its depth. Every subtree then grows in exactly one way
    from a smaller one, by *rightmost extension*: by a last node, which is a child of some node on
    the smaller one's right edge.
    """
    nodes = _Numbered(trees)
    by_label = defaultdict(set)
    for node, label in enumerate(nodes.labels):
        by_label[label].add(node)
    # A subtree's matches are known by where its last node falls.
    pending: list[tuple[Subtree, set[int]]] = [(((0, k),), v) for k, v in by_label.items()]
    while pending:
        subtree, ends = pending.pop()
        if wanted(subtree) and len(owners := {nodes.owners[end] for end in ends}) >= fewest:
            yield subtree, sorted(owners)
            grown = nodes.extensions(ends, subtree[-1][0])
            pending += [((*subtree, last), grown[last]) for last in sorted(grown)]


def _brackets(subtree: Subtree) -> str:
    """A subtree as it is usually written.

    >>> _brackets(((0, "S"), (1, "NP"), (2, "PRP"), (1, "VP")))
    '(S (NP PRP) VP)'
    """
    following = [depth for depth, _ in subtree[1:]] + [0]
    return " ".join(
        f"({label}" if after > depth else label + ")" * (depth - after)
        for (depth, label), after in zip(subtree, following, strict=True)
    )


class _Numbered:
    def __init__(self, trees: Sequence[Tree]) -> None:
        self.labels: list[str] = []
        self.owners: list[int] = []
        self.parents: list[int] = []
        self.children: list[list[int]] = []
        for owner, tree in enumerate(trees):
            self._add(tree, owner, -1)

    def _add(self, node: Tree | str, owner: int, parent: int) -> int:
        number = len(self.labels)
        self.labels.append(node if isinstance(node, str) else node.label())
        self.owners.append(owner)
        self.parents.append(parent)
        self.children.append([])
        if not isinstance(node, str):
            self.children[number] = [self._add(child, owner, number) for child in node]
        return number

    def extensions(self, ends: set[int], depth: int) -> dict[tuple[int, str], set[int]]:
        """Where a further node could go: below a match's last node, or after a node above it."""
        found = defaultdict(set)
        for end in ends:
            node = end
            for level in range(depth + 1, 0, -1):
                for child in self.children[node]:
                    if child > end:
                        found[level, self.labels[child]].add(child)
                node = self.parents[node]
        return found
