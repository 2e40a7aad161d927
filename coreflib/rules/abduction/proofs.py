"""What the prover finds: proofs, their costs, and what they make of each variable."""

from dataclasses import dataclass
from typing import NamedTuple

from coreflib.rules.abduction.logic import Axiom, Literal, is_variable
from coreflib.settings import check_choice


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
        return next(equals, None) if is_variable(name) else name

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
