"""Literals and weighted Horn axioms, and how they are written and unified.

    lube-oil(o)$5 & adequate(o)$3 & o != Pressure      a logical form, with costs
    car(x)^0.8 & no-top(x)^0.4 -> convertible(x)       an axiom, with weights
    lube-oil(O)                                        a fact

A term that starts with a small letter is a variable. Any other is a constant, and different
constants name different things. Among axioms, `#` starts a comment.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from coreflib.errors import CoreflibError

Bindings = dict[str, str]

_NAME = r"[^\W_][\w'-]*"
_LITERAL = re.compile(rf"({_NAME})\s*(?:\(\s*({_NAME}(?:\s*,\s*{_NAME})*)\s*\))?")
_INEQUALITY = re.compile(rf"({_NAME})\s*!=\s*({_NAME})")
_NUMBER = re.compile(r"\d+\.?\d*|\.\d+")


class Literal(NamedTuple):
    """A predicate and what it is said of."""

    predicate: str
    terms: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.predicate}({', '.join(self.terms)})" if self.terms else self.predicate

    def renamed(self, rename: Callable[[str], str]) -> "Literal":
        return Literal(self.predicate, tuple(map(rename, self.terms)))


class Conjunction(NamedTuple):
    """Literals, each with its cost or weight, and pairs of terms that must stay apart."""

    literals: tuple[tuple[Literal, float], ...] = ()
    unequal: tuple[tuple[str, str], ...] = ()


class Axiom(NamedTuple):
    """The body implies the head. A fact has an empty body."""

    text: str
    body: Conjunction
    head: Literal


def is_variable(term: str) -> bool:
    return term[0].islower()


def value(term: str, bindings: Bindings) -> str:
    """What a term stands for by now."""
    while term in bindings:
        term = bindings[term]
    return term


def unify(one: Literal, other: Literal, bindings: Bindings) -> Bindings | None:
    """The bindings, with as few more as make the two literals the same. None if nothing does."""
    if one.predicate != other.predicate:
        return None
    for pair in zip(one.terms, other.terms, strict=True):
        left, right = (value(term, bindings) for term in pair)
        if left != right:
            if not is_variable(left) and not is_variable(right):
                return None
            bindings = bindings | ({left: right} if is_variable(left) else {right: left})
    return bindings


def read_problem(form: str, axioms: str | Iterable[str]) -> tuple[Conjunction, list[Axiom]]:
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
    conditions = _conjunction(body, "^", "weight", where, conclusion) if arrow else Conjunction()
    return Axiom(text, conditions, conclusion)


def _conjunction(text: str, sign: str, noun: str, where: str, *head: Literal) -> Conjunction:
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
        if is_variable(term) and term not in used:
            raise CoreflibError(f"{where}: the variable {term!r} is in no literal. Is it misspelt?")
    return Conjunction(tuple(literals), tuple(unequal))


def _literal(text: str, where: str) -> Literal:
    match = _LITERAL.fullmatch(text.strip())
    if not match:
        problem = f"{text.strip()!r} is not a literal" if text.strip() else "a literal is missing"
        raise CoreflibError(
            f"{where}: {problem}. Write one like 'in(x, Room)', with plain names as arguments."
        )
    return Literal(match[1], tuple(re.findall(_NAME, match[2] or "")))
