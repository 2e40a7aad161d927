"""Hobbs, Stickel, Martin & Edwards (1988), "Interpretation as Abduction", section 3.

To interpret a sentence, prove its logical form, and pay for whatever has to be assumed. An axiom
passes a goal's cost back to its conditions, times their weights. Goals that unify are paid for
once, at the lower cost. That makes it cheap to identify things, and so resolves pronouns.

>>> axioms = ["p1^0.6 & p2^0.6 -> q1", "p2^0.6 & p3^0.6 -> q2"]
>>> interpret("q1$10 & q2$10", axioms)
Cost 18: assuming p1, p2, p3

Departures from that paper. (The longer one of 1993, by Hobbs, Stickel, Appelt & Martin, was not
checked.)
- Terms are variables and constants. With no functions, an axiom cannot conclude that something
  new exists. A biconditional is written as the direction that is needed.
- No type hierarchy checks that assumptions are consistent. Only `x != y` and different constants
  keep things apart.
- Only assumptions are factored. The least cost is the same: instead of merging two goals and
  explaining the result, one can explain both alike and merge what they assume. But a reading whose
  identifications save nothing may be missed, or found only at a higher cost.
- Proof length and the salience of axioms cost nothing.
- The paper gives no order of search. Ours is exhaustive within its bounds, since a partial proof
  can still get cheaper by factoring, and since the losing readings are worth seeing.
"""

import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from coreflib.errors import CoreflibError, CoreflibWarning
from coreflib.rules.abduction.logic import (
    Axiom,
    Bindings,
    Literal,
    is_variable,
    read_problem,
    unify,
    value,
)
from coreflib.rules.abduction.proofs import Goal, Interpretation, Proof


class _State(NamedTuple):
    """A proof in the making."""

    waiting: tuple[Goal, ...]
    done: tuple[Goal, ...]
    bindings: Bindings
    unequal: tuple[tuple[str, str], ...]

    def current(self, literal: Literal) -> Literal:
        return literal.renamed(partial(value, bindings=self.bindings))

    def is_consistent(self) -> bool:
        return all(value(x, self.bindings) != value(y, self.bindings) for x, y in self.unequal)


def interpret(
    form: str, axioms: str | Iterable[str] = (), *, max_depth: int = 5, max_steps: int = 50_000
) -> Interpretation:
    """The cheapest proofs of a form like `p(x)$10 & x != A`, from axioms like `q(x)^1.2 -> p(x)`.

    At most `max_depth` axioms are chained, facts aside, and `max_steps` partial proofs are visited.
    If either bound cuts the search short, the result says so, and there is a warning.
    """
    if not all(isinstance(bound, int) and bound >= 0 for bound in (max_depth, max_steps)):
        raise CoreflibError("max_depth and max_steps must be whole numbers, 0 or more.")
    wanted, known = read_problem(form, axioms)
    goals = tuple(Goal(literal, cost) for literal, cost in wanted.literals)
    terms = (term for goal in goals for term in goal.literal.terms)
    variables = list(dict.fromkeys(filter(is_variable, terms)))
    # Assuming everything is always a proof, however early the search ends.
    cheapest = {tuple(variables): _proof(_State((), goals, {}, ()), variables)}
    stack, steps, reached = [_State(goals, (), {}, wanted.unequal)], 0, set()
    while stack and steps < max_steps:
        state, steps = stack.pop(), steps + 1
        if any(goal.depth > max_depth for goal in state.waiting):
            reached.add(f"max_depth={max_depth}")
        elif state.waiting:
            stack += filter(_State.is_consistent, _moves(state, known))
        else:
            proof = _proof(state, variables)
            reading = tuple(proof.bindings.values())
            cheapest[reading] = min(cheapest.get(reading, proof), proof, key=_rank)
    if stack:
        reached.add(f"max_steps={max_steps}")
    if reached:
        message = f"A cheaper proof may exist. To search on, raise {' and '.join(sorted(reached))}."
        warnings.warn(message, CoreflibWarning, stacklevel=2)
    return Interpretation(
        tuple(sorted(cheapest.values(), key=_rank)), steps, tuple(sorted(reached))
    )


def _moves(state: _State, axioms: list[Axiom]) -> Iterator[_State]:
    """Every way to deal with the first waiting goal."""
    goal, rest = state.waiting[0], state.waiting[1:]
    # Assume it.
    assumed = state._replace(waiting=rest, done=(*state.done, goal))
    yield assumed
    # Backchain: swap it for the conditions of an axiom. A fact has none, so the goal is free.
    fresh = partial(_fresh, number=len(state.done) + 1)
    for axiom in axioms:
        bindings = unify(axiom.head.renamed(fresh), goal.literal, state.bindings)
        if bindings is not None:
            conditions = tuple(
                Goal(literal.renamed(fresh), weight * goal.cost, goal.depth + 1)
                for literal, weight in axiom.body.literals
            )
            unequal = tuple((fresh(x), fresh(y)) for x, y in axiom.body.unequal)
            done = (*state.done, goal._replace(axiom=axiom))
            yield _State(conditions + rest, done, bindings, state.unequal + unequal)
    # Factor: make it the same as an earlier assumption, so that only one of them is paid for.
    for earlier in dict.fromkeys(state.current(g.literal) for g in state.done if not g.axiom):
        bindings = unify(goal.literal, earlier, state.bindings)
        if bindings is not None and bindings != state.bindings:
            yield assumed._replace(bindings=bindings)


def _fresh(term: str, number: int) -> str:
    """Each use of an axiom has variables of its own."""
    return f"{term}#{number}" if is_variable(term) else term


def _proof(state: _State, variables: list[str]) -> Proof:
    """Draw up the bill: of assumptions that have become the same, the cheapest is paid."""
    equals = {value(variable, state.bindings): variable for variable in reversed(variables)}

    def name(term: str) -> str:
        term = value(term, state.bindings)
        return equals.get(term, term) if is_variable(term) else term

    literals = [goal.literal.renamed(name) for goal in state.done]
    assumed = [place for place, goal in enumerate(state.done) if not goal.axiom]
    payers: dict[Literal, int] = {}
    for place in sorted(assumed, key=lambda place: state.done[place].cost):
        payers.setdefault(literals[place], place)
    goals, assumptions = [], {}
    for place, (goal, literal) in enumerate(zip(state.done, literals, strict=True)):
        if payers.get(literal) == place:
            assumptions[str(literal)] = goal.cost
        elif not goal.axiom:
            goal = goal._replace(merged_with=payers[literal])
        goals.append(goal._replace(literal=literal) if goal.depth else goal)  # the form as written
    return Proof(tuple(goals), assumptions, {variable: name(variable) for variable in variables})


def _rank(proof: Proof) -> tuple[float, int]:
    return proof.cost, len(proof.goals)
