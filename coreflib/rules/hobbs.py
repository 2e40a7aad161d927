"""Hobbs's naive algorithm (1978): search the parse tree for a pronoun's antecedent.

The order of the search is the whole theory. It prefers the same sentence, then recent ones; it
prefers subjects, because it goes breadth first from the left; and it passes over the noun phrases
that grammar forbids. The first proposal that agrees in person, number and gender wins.

The steps are numbered as in Hobbs, "Resolving pronoun references", Lingua 44, following the account
in Tetreault (2001). Departures:

- Hobbs's grammar has an N-bar level that the Penn Treebank lacks. `hobbs_tree` puts it in.
- Hobbs leaves reflexives aside. We let step 3 propose their clause-mates.
- The search stops after `lookback` earlier sentences, and a pleonastic *it* is left alone.
- A noun phrase that is no mention, such as *there* or half of an apposition, is passed over, and
  one that refers to nothing, such as a predicate, is ruled out.

>>> from coreflib.corpora import example
>>> Hobbs().predict(example("aunt"))
Marta = She
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from coreflib.decisions import Decision
from coreflib.document import Document
from coreflib.language import NounPhrase, is_backgrounded
from coreflib.language.constraints import disagreement
from coreflib.language.selection import selectional_clash
from coreflib.resolver import MentionSource, Resolver
from coreflib.rules.hobbs_trees import Forest, is_np, is_np_or_s, is_s
from coreflib.rules.pronouns import Proposal, first_that_agrees, pronouns_among
from coreflib.trees import Phrase

Search = Callable[[Phrase, Sequence[Phrase]], Iterable[tuple[int, Phrase]]]


def hobbs_search(pronoun: Phrase, earlier: Sequence[Phrase]) -> Iterator[tuple[int, Phrase]]:
    """Propose noun phrases, each with its step. `earlier` holds earlier trees, newest first."""
    x, path = climb(pronoun)  # steps 1 and 2
    for np in nps_left_of(path):
        if is_shielded(np, x) or is_reflexive(pronoun):
            yield 3, np
    while x.parent() is not None:  # step 4 asks whether X is the highest S
        x, path = climb(x)  # step 5
        if is_np(x) and bypasses_nbar(path):
            yield 6, x
        for np in nps_left_of(path):
            yield 7, np
        if is_s(x):
            for np in nps_right_of(path):
                yield 8, np
        # step 9 goes back to step 4
    for tree in earlier:
        for np in filter(is_np, breadth_first(tree)):
            yield 4, np


def climb(node: Phrase) -> tuple[Phrase, list[Phrase]]:
    """The nearest NP or S above a node, and the path to it, both ends included."""
    path = [node, node.parent()]
    while not is_np_or_s(path[-1]):
        path.append(path[-1].parent())
    return path[-1], path


def breadth_first(top: Phrase, enter: Callable[[Phrase], bool] | None = None) -> Iterator[Phrase]:
    """The nodes below `top`, level by level from the left, going into those that pass `enter`."""
    queue = deque(top.children)
    while queue:
        node = queue.popleft()
        yield node
        if enter is None or enter(node):
            queue.extend(node.children)


def nps_left_of(path: list[Phrase]) -> Iterator[Phrase]:
    """The NPs below the top of a path and to its left, breadth first."""
    return (node for node in breadth_first(path[-1]) if is_np(node) and node.end <= path[0].start)


def nps_right_of(path: list[Phrase]) -> Iterator[Phrase]:
    """The NPs below the top of a path and to its right, never going into an NP or S."""
    nodes = breadth_first(path[-1], enter=lambda node: not is_np_or_s(node))
    return (node for node in nodes if is_np(node) and node.start >= path[0].end)


def is_shielded(np: Phrase, x: Phrase) -> bool:
    """Whether another NP or S lies between this NP and X."""
    return climb(np)[0] is not x


def bypasses_nbar(path: list[Phrase]) -> bool:
    """Whether the NP at the top of a path has an N-bar that the path did not come through."""
    return any(child.category == "Nbar" and child is not path[-2] for child in path[-1].children)


def is_reflexive(pronoun: Phrase) -> bool:
    """Whether this NP is a pronoun such as *herself*."""
    return pronoun.text.lower().endswith(("self", "selves"))


@dataclass(kw_only=True, eq=False, repr=False)
class Hobbs(Resolver):
    """Resolves third-person pronouns by searching trees. `search` may be a version of your own.

    `selection` adds selectional constraints, as Hobbs did. `aspect` is not his: after Harris &
    Bates (2002), a subject that a progressive or pluperfect puts in the background yields to the
    other subjects of its sentence.
    """

    mentions: MentionSource = "parser"
    lookback: int = 20
    search: Search = hobbs_search
    selection: bool = False
    aspect: bool = False

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        def objection(pronoun: NounPhrase, candidate: NounPhrase) -> str:
            nonsense = selectional_clash(document, pronoun, candidate) if self.selection else ""
            return disagreement(pronoun, candidate) or nonsense

        forest = Forest(document, phrases)
        for pronoun in pronouns_among(phrases):
            node = forest.node_of(pronoun)
            found = self.search(node, forest.before(pronoun.sentence, self.lookback))
            proposals = forest.proposals(pronoun, found)
            if self.aspect:
                proposals = _foreground_first(document, proposals)
            yield first_that_agrees(pronoun, proposals, node, objection)


def hobbs_selectional() -> Hobbs:
    """Hobbs's search with selectional constraints."""
    return Hobbs(selection=True)


def _foreground_first(document: Document, proposals: Iterable[Proposal]) -> Iterator[Proposal]:
    """Within each sentence, reorder the subjects and leave every other proposal in its place."""
    for _, group in groupby(proposals, lambda proposal: proposal.phrase.sentence):
        in_sentence = list(group)
        subjects = [proposal for proposal in in_sentence if proposal.phrase.role == "subject"]
        subjects.sort(key=lambda proposal: is_backgrounded(document, proposal.phrase))
        for proposal in in_sentence:
            yield subjects.pop(0) if proposal.phrase.role == "subject" else proposal
