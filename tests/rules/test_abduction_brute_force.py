"""The prover against the paper's three rules, applied to any goals in any order."""

import random
from itertools import combinations

import pytest

from coreflib.rules.abduction import interpret

ARITY = {"p": 1, "q": 2, "r": 1, "s": 2}  # an axiom's conditions come later here than its head


def random_problem(rng):
    def literal(predicates, terms):
        predicate = rng.choice(predicates)
        return (predicate, *rng.choices(terms, k=ARITY[predicate]))

    def inequalities(literals):
        terms = sorted({term for each in literals for term in each[1:]} | {"A", "B"})
        return [tuple(rng.sample(terms, 2))] if rng.random() < 0.4 else []

    goals = [(literal("pqrs", "xxyyzAB"), rng.randint(1, 9)) for _ in range(3)]
    axioms = [(literal("qrs", "ABx"), [], []) for _ in range(rng.randint(0, 1))]
    for predicate in rng.choice(["pq", "pr", "qr", "qq", "pp", "qrr"]):
        head = literal(predicate, "xxyA")
        later = "pqrs".partition(head[0])[2]
        weights = [rng.randint(1, 6) / 4 for _ in range(rng.randint(1, 2))]  # exact as floats
        body = [(literal(later, "xxyzB"), weight) for weight in weights]
        axioms.append((head, body, inequalities([head, *dict(body)])))
    return goals, inequalities(dict(goals)), axioms


def written(literal):
    return f"{literal[0]}({','.join(literal[1:])})"


def conjunction(literals, sign, unequal):
    parts = [f"{written(literal)}{sign}{float(number)}" for literal, number in literals]
    return " & ".join(parts + [f"{x} != {y}" for x, y in unequal])


def equate(one, other):
    """A function that makes the two literals alike, by pooling their terms. None on a clash."""
    if one[0] != other[0]:
        return None
    pools = {}
    for pair in zip(one[1:], other[1:], strict=True):
        pool = set().union(*(pools.get(term, {term}) for term in pair))
        pools |= dict.fromkeys(pool, pool)
    if any({"A", "B"} <= pool for pool in pools.values()):
        return None
    return lambda terms: tuple(min(pools.get(term, {term})) for term in terms)


def moves(goals, axioms):
    """Each as: the literals to equate, the goals that go, those that come, and new inequalities."""
    for one, other in combinations(sorted(goals), 2):
        yield one[1], other[1], {one, other}, [(*one[:2], min(one[2], other[2]))], []
    for goal in goals:
        name, literal, cost = goal

        def fresh(terms, name=name):
            return tuple(term + name if term in "xyz" else term for term in terms)

        for head, body, apart in axioms:
            new = [(f"{name}{i}", fresh(each), w * cost) for i, (each, w) in enumerate(body)]
            yield literal, fresh(head), {goal}, new, [*map(fresh, apart)]


def brute_force(form, unequal, axioms):
    """The least cost for each referent of x. Every state is a proof, if its goals are assumed."""
    start = frozenset((str(i), *goal) for i, goal in enumerate(form)), frozenset(unequal), "x"
    states, seen, costs = [start], {start}, {}
    for goals, unequal, x in states:
        referent, cost = x if x in "AB" else None, sum(goal[2] for goal in goals)
        costs[referent] = min(cost, costs.get(referent, cost))
        for one, other, gone, new, apart in moves(goals, axioms):
            if alike := equate(one, other):
                after = frozenset((n, alike(each), c) for n, each, c in [*goals - gone, *new])
                pairs = frozenset(map(alike, [*unequal, *apart]))
                state = after, pairs, *alike([x])
                if state not in seen and all(left != right for left, right in pairs):
                    seen.add(state)
                    states.append(state)
    return costs


@pytest.mark.parametrize("seed", range(150))
def test_each_reading_costs_what_brute_force_finds(seed):
    goals, unequal, axioms = random_problem(random.Random(seed))
    goals.append((("t", "x"), 1))  # so that x is always in the form
    texts = [
        f"{conjunction(body, '^', apart)} -> {written(head)}" if body else written(head)
        for head, body, apart in axioms
    ]
    result = interpret(conjunction(goals, "$", unequal), texts)
    found = {}
    for proof in result.proofs:
        found.setdefault(proof.bindings["x"] if proof.bindings["x"] in "AB" else None, proof.cost)
    expected = brute_force(goals, unequal, axioms)
    assert result.best.cost == min(expected.values()) and not result.bounds_reached
    assert all(cost >= expected[referent] for referent, cost in found.items())
    for referent, cost in expected.items():
        if referent is None or cost < expected[None]:  # else the referent saves nothing
            assert found[referent] == cost
