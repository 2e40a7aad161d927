"""Hobbs, Stickel, Martin & Edwards (1988), "Interpretation as Abduction", section 3.

To interpret a sentence, prove its logical form, and pay for whatever has to be assumed. An axiom
passes a goal's cost back to its conditions, times their weights. Goals that unify are paid for
once, at the lower cost. That makes it cheap to identify things, and so resolves pronouns.

>>> axioms = ["p1^0.6 & p2^0.6 -> q1", "p2^0.6 & p3^0.6 -> q2"]
>>> interpret("q1$10 & q2$10", axioms)
Cost 18: assuming p1, p2, p3

Logical forms and weighted Horn axioms are written like this:

    lube-oil(o)$5 & adequate(o)$3 & o != Pressure      a logical form, with costs
    car(x)^0.8 & no-top(x)^0.4 -> convertible(x)       an axiom, with weights
    lube-oil(O)                                        a fact

A term that starts with a small letter is a variable. Any other is a constant, and different
constants name different things. Among axioms, `#` starts a comment.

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

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from coreflib.errors import CoreflibError, CoreflibWarning, check_choice


def interpret(
    form: str, axioms: str | Iterable[str] = (), *, max_depth: int = 5, max_steps: int = 50_000
) -> Interpretation:
    """The cheapest proofs of a form like `p(x)$10 & x != A`, from axioms like `q(x)^1.2 -> p(x)`.

    At most `max_depth` axioms are chained, facts aside, and `max_steps` partial proofs are visited.
    If either bound cuts the search short, the result says so, and there is a warning.
    """
    if not all(isinstance(bound, int) and bound >= 0 for bound in (max_depth, max_steps)):
        raise CoreflibError("max_depth and max_steps must be whole numbers, 0 or more.")
    wanted, known = _read_problem(form, axioms)
    goals = tuple(Goal(literal, cost) for literal, cost in wanted.literals)
    terms = (term for goal in goals for term in goal.literal.terms)
    variables = list(dict.fromkeys(filter(_is_variable, terms)))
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


class _State(NamedTuple):
    """A proof in the making."""

    waiting: tuple[Goal, ...]
    done: tuple[Goal, ...]
    bindings: _Bindings
    unequal: tuple[tuple[str, str], ...]

    def current(self, literal: Literal) -> Literal:
        return literal.renamed(partial(_value, bindings=self.bindings))

    def is_consistent(self) -> bool:
        return all(_value(x, self.bindings) != _value(y, self.bindings) for x, y in self.unequal)


def _moves(state: _State, axioms: list[Axiom]) -> Iterator[_State]:
    """Every way to deal with the first waiting goal."""
    goal, rest = state.waiting[0], state.waiting[1:]
    # Assume it.
    assumed = state._replace(waiting=rest, done=(*state.done, goal))
    yield assumed
    # Backchain: swap it for the conditions of an axiom. A fact has none, so the goal is free.
    fresh = partial(_fresh, number=len(state.done) + 1)
    for axiom in axioms:
        bindings = _unify(axiom.head.renamed(fresh), goal.literal, state.bindings)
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
        bindings = _unify(goal.literal, earlier, state.bindings)
        if bindings is not None and bindings != state.bindings:
            yield assumed._replace(bindings=bindings)


def _fresh(term: str, number: int) -> str:
    """Each use of an axiom has variables of its own."""
    return f"{term}#{number}" if _is_variable(term) else term


def _proof(state: _State, variables: list[str]) -> Proof:
    """Draw up the bill: of assumptions that have become the same, the cheapest is paid."""
    equals = {_value(variable, state.bindings): variable for variable in reversed(variables)}

    def name(term: str) -> str:
        term = _value(term, state.bindings)
        return equals.get(term, term) if _is_variable(term) else term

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


# What the prover finds: proofs, their costs, and what they make of each variable


class Goal(NamedTuple):
    """A literal to explain, and the cost of assuming it."""

    literal: Literal
    cost: float
    depth: int = 0  # how many axioms lie between it and the logical form
    axiom: Axiom | None = None  # the axiom or fact that explains it
    merged_with: int | None = None  # the place in the proof of the assumption that pays for it


@dataclass(frozen=True)
class Proof:
    """One explanation. Each goal is followed by those that its axiom brought in."""

    goals: tuple[Goal, ...]
    assumptions: dict[str, float]
    bindings: dict[str, str]  # for each variable of the form: a constant, or its earliest equal

    @property
    def cost(self) -> float:
        """What the assumptions add up to, rounded so that equal sums are a tie."""
        return float(f"{sum(self.assumptions.values()):.12g}")

    @property
    def axioms(self) -> set[str]:
        """The axioms and facts that it uses."""
        return {goal.axiom.text for goal in self.goals if goal.axiom}

    def referent(self, variable: str) -> str | None:
        """The constant, or else the first other variable of the form, that this one is equal to."""
        check_choice("variable", variable, self.bindings)
        name = self.bindings[variable]
        equals = (
            other for other, its in self.bindings.items() if its == name and other != variable
        )
        return next(equals, None) if _is_variable(name) else name

    def __repr__(self) -> str:
        equalities = [f"{each} = {name}" for each, name in self.bindings.items() if each != name]
        assumed = f"assuming {', '.join(self.assumptions) or 'nothing'}"
        return f"Cost {self.cost:g}: {'; '.join([*equalities, assumed])}"


@dataclass(frozen=True)
class Interpretation:
    """The cheapest proof found for each way of identifying the form's variables, best first."""

    proofs: tuple[Proof, ...]
    steps: int
    bounds_reached: tuple[str, ...]  # if there are any, a cheaper proof may have been missed

    @property
    def best(self) -> Proof:
        return self.proofs[0]

    def readings(self, variable: str) -> dict[str | None, Proof]:
        """The cheapest proof for each referent of a variable. None leaves it unresolved."""
        readings: dict[str | None, Proof] = {}
        for proof in self.proofs:
            readings.setdefault(proof.referent(variable), proof)
        return readings

    def referent(self, variable: str) -> str | None:
        """The referent in the cheapest proof. None if it has none, or if two readings tie."""
        tied = {proof.referent(variable) for proof in self.proofs if proof.cost == self.best.cost}
        return tied.pop() if len(tied) == 1 else None

    @property
    def doubts(self) -> list[str]:
        """Reasons not to take the best proof at its word."""
        doubts = [
            f"The search reached {bound}, so a cheaper proof may exist."
            for bound in self.bounds_reached
        ]
        if len(self.proofs) > 1 and self.proofs[1].cost == self.best.cost:
            doubts.append("Another reading costs the same.")
        return doubts

    def __repr__(self) -> str:
        return "\n".join([repr(self.best), *self.doubts])


# Literals, axioms and unification

_Bindings = dict[str, str]


class Literal(NamedTuple):
    """A predicate and what it is said of."""

    predicate: str
    terms: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.predicate}({', '.join(self.terms)})" if self.terms else self.predicate

    def renamed(self, rename: Callable[[str], str]) -> Literal:
        return Literal(self.predicate, tuple(map(rename, self.terms)))


class _Conjunction(NamedTuple):
    """Literals, each with its cost or weight, and pairs of terms that must stay apart."""

    literals: tuple[tuple[Literal, float], ...] = ()
    unequal: tuple[tuple[str, str], ...] = ()


class Axiom(NamedTuple):
    """The body implies the head. A fact has an empty body."""

    text: str
    body: _Conjunction
    head: Literal


def _is_variable(term: str) -> bool:
    return term[0].islower()


def _value(term: str, bindings: _Bindings) -> str:
    """What a term stands for by now."""
    while term in bindings:
        term = bindings[term]
    return term


def _unify(one: Literal, other: Literal, bindings: _Bindings) -> _Bindings | None:
    """The bindings, with as few more as make the two literals the same. None if nothing does."""
    if one.predicate != other.predicate:
        return None
    for pair in zip(one.terms, other.terms, strict=True):
        left, right = (_value(term, bindings) for term in pair)
        if left != right:
            if not _is_variable(left) and not _is_variable(right):
                return None
            bindings = bindings | ({left: right} if _is_variable(left) else {right: left})
    return bindings


# Reading the notation

_NAME = r"[^\W_][\w'-]*"
_LITERAL = re.compile(rf"({_NAME})\s*(?:\(\s*({_NAME}(?:\s*,\s*{_NAME})*)\s*\))?")
_INEQUALITY = re.compile(rf"({_NAME})\s*!=\s*({_NAME})")
_NUMBER = re.compile(r"\d+\.?\d*|\.\d+")


def _read_problem(form: str, axioms: str | Iterable[str]) -> tuple[_Conjunction, list[Axiom]]:
    """A logical form, and axioms that come one to a line, in one string or in several."""
    texts = (
        list(axioms) if isinstance(axioms, Iterable) and not isinstance(axioms, str) else [axioms]
    )
    if not all(isinstance(text, str) for text in [form, *texts]):
        raise CoreflibError("Give the form as a string, and axioms as a string or a list of them.")
    goals = _conjunction(form, "$", "cost", f"In the logical form {form.strip()!r}")
    lines = (line.partition("#")[0].strip() for text in texts for line in text.splitlines())
    known = [_axiom(line) for line in dict.fromkeys(lines) if line]
    literals = [
        literal for part in [goals, *(a.body for a in known)] for literal, _ in part.literals
    ]
    first_uses: dict[str, Literal] = {}
    for literal in literals + [axiom.head for axiom in known]:
        first = first_uses.setdefault(literal.predicate, literal)
        if len(first.terms) != len(literal.terms):
            raise CoreflibError(f"Give {first} and {literal} the same number of arguments.")
    return goals, known


def _axiom(text: str) -> Axiom:
    where = f"In the axiom {text!r}"
    body, arrow, head = text.rpartition("->")
    if "->" in body or re.search(r"[&^$]", head):
        raise CoreflibError(
            f"{where}: an axiom concludes one literal, which has no weight or cost. "
            "Write 'p(x)^0.6 & q(x)^0.6 -> r(x)', or just 'r(A)' for a fact, one to a line."
        )
    conclusion = _literal(head, where)
    conditions = _conjunction(body, "^", "weight", where, conclusion) if arrow else _Conjunction()
    return Axiom(text, conditions, conclusion)


def _conjunction(text: str, sign: str, noun: str, where: str, *head: Literal) -> _Conjunction:
    literals, unequal = [], []
    for part in map(str.strip, text.split("&")):
        if match := _INEQUALITY.fullmatch(part):
            if match[1] == match[2]:
                raise CoreflibError(f"{where}: {part!r} can never hold. Name two different terms.")
            unequal.append((match[1], match[2]))
            continue
        written, *number = re.split(r"[$^]", part, maxsplit=1)
        literal = _literal(written, where)
        if not part.startswith(written + sign) or not _NUMBER.fullmatch(number[0].strip()):
            raise CoreflibError(
                f"{where}: {part!r} must end in one {noun} of 0 or more, as in "
                f"'{literal}{sign}1.5'. Put '&' between literals."
            )
        literals.append((literal, float(number[0])))
    used = {term for literal in [*head, *dict(literals)] for term in literal.terms}
    for term in (term for pair in unequal for term in pair):
        if _is_variable(term) and term not in used:
            raise CoreflibError(f"{where}: the variable {term!r} is in no literal. Is it misspelt?")
    return _Conjunction(tuple(literals), tuple(unequal))


def _literal(text: str, where: str) -> Literal:
    match = _LITERAL.fullmatch(text.strip())
    if not match:
        problem = f"{text.strip()!r} is not a literal" if text.strip() else "a literal is missing"
        raise CoreflibError(
            f"{where}: {problem}. Write one like 'in(x, Room)', with plain names as arguments."
        )
    return Literal(match[1], tuple(re.findall(_NAME, match[2] or "")))
