"""Lesson 03's exercises: their checks, known mistakes and hints."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from coreflib.corpora import example, load
from coreflib.course.exercises import Case, Function, Mistake, Value
from coreflib.experiments import evaluate
from coreflib.language.agreement import PRONOUNS
from coreflib.rules import Hobbs, hobbs, hobbs_search, hobbs_tree, is_np, is_s
from coreflib.trees import Phrase

Found = Iterator[tuple[int, Phrase]]

_PASSAGES = ["blamed", "captains-son", "aunt", "owner", "sailor", "cabin", "mechanic", "letter"]
_PASSAGES += ["bottle", "crew", "rumour", "three-days", "talked", "son-and-wife"]
_PASSAGES += ["after-the-storm", "the-weather"]


@cache
def _search_cases() -> list[Case]:
    """Every pronoun of the worked examples, the shortest passages first."""
    cases = []
    for document in sorted(map(example, _PASSAGES), key=lambda document: len(document.tokens)):
        trees = [hobbs_tree(sentence.tree) for sentence in document.sentences]
        for index, tree in enumerate(trees):
            for node in tree.subtrees(lambda node: is_np(node) and node.text.lower() in PRONOUNS):
                description = f"“{node.text}” in “{document.text.strip()}”"
                cases.append(Case(description, (node, trees[:index][::-1])))
    return cases


def _climb_cases() -> list[Case]:
    """From each pronoun, as in step 2, and then from each inner clause, as in step 5."""
    cases = [Case(case.description, case.arguments[:1]) for case in _search_cases()]
    for tree in (hobbs_tree(example(name).sentences[0].tree) for name in ("mechanic", "cabin")):
        clauses = filter(is_s, hobbs.breadth_first(tree))
        cases += [Case(f"the S “{s.text}” in “{tree.text}”", (s,)) for s in clauses]
    return cases


def _tree_cases() -> list[Case]:
    brackets = [
        "(NP (NNP Tom))",
        "(S (NP (NNP Tom)) (VP (VBD left)))",
        "(S (NP (DT The) (NN cook)) (VP (VBD saw) (NP (NNP Tom))))",
        "(S (NP (NP (NNP Tom) (POS 's)) (NN aunt)) (VP (VBD left)))",
        example("owner").sentences[0].parse,
    ]
    return [Case(f"the tree {text}.", (Phrase.read(text),)) for text in brackets]


def _nodes(nodes: Iterable[Phrase]) -> list[str]:
    return [f"{node.label()}: {node.text}" for node in nodes]


def _children_first(top: Phrase) -> list[Phrase]:
    return [*top.children, *(node for child in top.children for node in _children_first(child))]


def _proposals(found: Iterable[tuple[int, Phrase]]) -> list[tuple[int, str]]:
    return [(int(step), node.text) for step, node in found]


def _climb_to(is_stop: Callable[[Phrase], bool], node: Phrase) -> tuple[Phrase, list[Phrase]]:
    path = [node, node.parent()]
    while not is_stop(path[-1]):
        path.append(path[-1].parent())
    return path[-1], path


def _without(step: int) -> Callable[[Phrase, Sequence[Phrase]], Found]:
    def search(pronoun: Phrase, earlier: Sequence[Phrase]) -> Found:
        return (found for found in hobbs_search(pronoun, earlier) if found[0] != step)

    return search


def _shielding(passes: Callable[[Phrase, Phrase], bool]) -> Callable[..., Found]:
    """A search whose step 3 has another test for an NP and X."""

    def search(pronoun: Phrase, earlier: Sequence[Phrase]) -> Found:
        x, path = hobbs.climb(pronoun)
        yield from ((3, node) for node in hobbs.nps_left_of(path) if passes(node, x))
        yield from _without(3)(pronoun, earlier)

    return search


def _depth_first_in_earlier(pronoun: Phrase, earlier: Sequence[Phrase]) -> Found:
    yield from hobbs_search(pronoun, [])
    yield from ((4, node) for tree in earlier for node in tree.subtrees(is_np))


def _stopping_at_any_s(pronoun: Phrase, earlier: Sequence[Phrase]) -> Found:
    stops = is_s(hobbs.climb(pronoun)[0])
    return (found for found in hobbs_search(pronoun, earlier) if found[0] <= 4 or not stops)


def _looking_right_inside_nps(pronoun: Phrase, earlier: Sequence[Phrase]) -> Found:
    x = hobbs.climb(pronoun)[0]
    if x.parent() is not None and is_np(hobbs.climb(x)[0]):
        yield from ((8, node) for node in hobbs.nps_right_of(hobbs.climb(x)[1]))
    yield from hobbs_search(pronoun, earlier)


def _top_and_path(result: tuple[Phrase, list[Phrase]]) -> tuple[str, list[str]]:
    x, path = result
    if isinstance(path, Phrase):
        raise TypeError("this is a path of two nodes, and not a pair")
    return _nodes([x])[0], [node.label() for node in path]


def _climbing_only_once(pronoun: Phrase, earlier: Sequence[Phrase]) -> Found:
    x = hobbs.climb(pronoun)[0]
    top = x if x.parent() is None else hobbs.climb(x)[0]
    found = hobbs_search(pronoun, earlier)
    return ((step, n) for step, n in found if step == 4 or top.start <= n.start < top.end)


def _costliest_step() -> int:
    documents = load("classroom", "train")
    return min(
        (3, 4, 6, 7, 8),
        key=lambda s: evaluate(Hobbs(search=_without(s)), documents).pronoun_accuracy,
    )


def _answer_in(name: str) -> str:
    [decision] = Hobbs().predict(example(name)).decisions
    return example(name).text_of(decision.antecedent) if decision.antecedent else ""


EXERCISES = {
    "predict": Value(
        expected=lambda: _answer_in("letter"),
        form='the words of one noun phrase, such as "an aunt"',
        mistakes=[
            Mistake("Marta", "That is what a reader understands. What does the search meet first?"),
            Mistake("Anna", "Step 4 would propose Anna first. But does step 3 come up empty?"),
            Mistake("The sister of the mayor", "No NP or S lies between this phrase and X."),
            Mistake("The sister", "These words are part of an N-bar, and only NPs are proposed."),
            Mistake("mayor", "Right word. Give the whole noun phrase."),
        ],
        hints=[
            "Step 2 takes you to the S of the second sentence. Which NPs lie left of the path?",
            "Step 3 accepts an NP only if another NP or S lies between it and X.",
        ],
    ),
    "breadth-first": Function(
        reference=hobbs.breadth_first,
        cases=_tree_cases,
        summary=_nodes,
        form="nodes of the tree",
        mistakes=[
            Mistake(
                lambda top: list(top.subtrees())[1:],
                "This is depth first. Children should wait at the back of a queue.",
            ),
            Mistake(
                _children_first,
                "Recursion finishes one branch before the next. Use one queue for the whole tree.",
            ),
            Mistake(lambda top: [top, *hobbs.breadth_first(top)], "Leave out `top` itself."),
            Mistake(lambda top: top.children, "Go on below the children, to the parts of speech."),
        ],
        hints=[
            "Keep a queue of nodes to visit. At first it holds `top.children`.",
            "Take a node from the front, yield it, and add its children at the back.",
        ],
    ),
    "climb": Function(
        reference=hobbs.climb,
        cases=_climb_cases,
        summary=_top_and_path,
        form="a pair: X, and the list of nodes from the start up to X",
        mistakes=[
            Mistake(lambda node: (node, [node]), "The start is an NP itself. Go up at least once."),
            Mistake(lambda node: _climb_to(is_s, node), "Stop at an NP as well as at an S."),
            Mistake(
                lambda node: _climb_to(lambda n: is_np(n) or n.category.startswith("S"), node),
                "An SBAR is not an S, so climb on through it. Use `is_s`.",
            ),
            Mistake(
                lambda node: (hobbs.climb(node)[0], hobbs.climb(node)[1][::-1]),
                "The path should run upwards, with X last.",
            ),
            Mistake(
                lambda node: (hobbs.climb(node)[0], hobbs.climb(node)[1][:-1]),
                "The path should include X.",
            ),
            Mistake(
                lambda node: (hobbs.climb(node)[0], hobbs.climb(node)[1][1:]),
                "The path should include the node that you start from.",
            ),
        ],
        hints=[
            "Begin with `path = [node, node.parent()]`.",
            "While `path[-1]` is neither an NP nor an S, append its parent.",
        ],
    ),
    "search": Function(
        reference=hobbs_search,
        cases=_search_cases,
        summary=_proposals,
        form="pairs of a step number and an NP node",
        mistakes=[
            Mistake(
                _shielding(lambda node, x: True),
                "Step 3 may propose an NP only if another NP or S lies between it and X.",
            ),
            Mistake(
                _shielding(lambda node, x: node.parent() is not x),
                "Only an NP or an S shields. A VP or a PP does not.",
            ),
            Mistake(
                _shielding(lambda node, x: is_np(top := hobbs.climb(node)[0]) and top is not x),
                "An S between the NP and X shields it too.",
            ),
            Mistake(_depth_first_in_earlier, "Search the earlier sentences breadth first too."),
            Mistake(_stopping_at_any_s, "Only the highest S ends the climb. It has no parent."),
            Mistake(_looking_right_inside_nps, "Step 8 applies only when X is an S."),
            Mistake(_without(3), "Step 3 is missing, or its test lets nothing through."),
            Mistake(_without(4), "After the highest S, go on to the earlier sentences."),
            Mistake(_without(6), "Step 6 proposes X itself, if the path bypassed its N-bar."),
            Mistake(_without(7), "Step 7 proposes every NP left of the path, shielded or not."),
            Mistake(_without(8), "Step 8 looks to the right of the path, when X is an S."),
            Mistake(_climbing_only_once, "Step 9 is a loop: climb until X is the highest S."),
            Mistake(
                lambda pronoun, earlier: hobbs_search(pronoun, earlier[::-1]),
                "`earlier` already has the newest sentence first.",
            ),
            Mistake(
                lambda pronoun, earlier: hobbs_search(pronoun, earlier[:1]),
                "Go on through all the earlier sentences.",
            ),
        ],
        hints=[
            "Write steps 1 to 3 and check. Then add the earlier sentences, and the loop last.",
            "An NP passes step 3 if climbing from it does not lead straight to X.",
            "Steps 5 to 8 go inside `while x.parent() is not None`, starting with `climb(x)`.",
        ],
    ),
    "ablation": Value(
        expected=_costliest_step,
        form="one of the numbers 3, 4, 6, 7 and 8",
        mistakes=[
            Mistake(3, "Step 3 proposes little. You want the lowest accuracy, not the highest."),
            Mistake(6, "Step 6 proposes little. You want the lowest accuracy, not the highest."),
            Mistake(7, "A close second. What if a pronoun's own sentence has no candidate?"),
            Mistake(8, "Step 8 proposes little. You want the lowest accuracy, not the highest."),
        ],
        hints=[
            "For each step, evaluate `Hobbs(search=without(step))` on `classroom`.",
            "Compare the `.pronoun_accuracy` of the five evaluations.",
        ],
    ),
}
