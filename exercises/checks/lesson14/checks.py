"""Lesson 14's exercises: their checks, known mistakes and hints."""

import re
from collections.abc import Callable, Sequence
from itertools import product
from statistics import fmean
from typing import Any

from coreflib.course.exercises import Case, Construction, Function, Mistake, Value
from coreflib.experiments import evaluate

Counts = Sequence[tuple[int, int]]  # for each document: pronouns right, and pronouns in all

_DOCUMENTS = [(1, 2), (9, 10), (0, 4)]
_RESAMPLES = [
    ([(1, 2)], [0]),
    (_DOCUMENTS[:2], [0, 1]),
    (_DOCUMENTS[:2], [1, 1]),
    (_DOCUMENTS, [2, 0, 0]),
    (_DOCUMENTS, [1, 2, 1]),
]
_RIVALS = [([2], [1]), ([1], [1]), ([3, 4], [1, 3]), ([1, 3], [3, 4]), ([5, 2, 7, 4], [2, 3, 5, 3])]


class _ErrorTypes(Value):
    """Types of error, which a student may name in the singular or in the plural."""

    def _equal(self, answer: Any, target: Any) -> bool:
        if isinstance(answer, str) and isinstance(target, str):
            answer, target = (re.sub("(y|ies|s)$", "", x.strip().lower()) for x in (answer, target))
        return super()._equal(answer, target)

    def _pointer(self, answer: Any, target: Any) -> str:
        if not (isinstance(target, set) and isinstance(answer, set | list | tuple) and answer):
            return super()._pointer(answer, target)
        absent = [repr(kind) for kind in answer if not any(self._equal(kind, t) for t in target)]
        if absent:
            return f"Look again at {' and '.join(sorted(absent))}."
        return "Each of those is there. Name every type that the response has, once each."


def _accuracy(counts: Counts, drawn: Sequence[int]) -> float:
    return sum(counts[n][0] for n in drawn) / sum(counts[n][1] for n in drawn)


def _swap_test(is_extreme: Callable[[int, int], bool]) -> Callable[..., float]:
    def p_value(ours: Sequence[int], theirs: Sequence[int]) -> float:
        leads = [one - other for one, other in zip(ours, theirs, strict=True)]
        swapped = product(*((lead, -lead) for lead in leads))
        return fmean(is_extreme(sum(each), sum(leads)) for each in swapped)

    return p_value


_p_value = _swap_test(lambda gap, real: abs(gap) >= abs(real))


def _judge_reversal(answer: dict[str, Counts]) -> str:
    a, b = answer["A"], answer["B"]
    if len(a) == 0 or [total for _, total in a] != [total for _, total in b]:
        return "Both systems must face the same documents, so their totals must be the same."
    if not all(0 <= right <= total and total > 0 for right, total in [*a, *b]):
        return "Each document needs a pronoun, and the number right must lie between 0 and all."
    if fmean(right / total for right, total in a) <= fmean(right / total for right, total in b):
        return "A does not have the higher mean of the documents' accuracies."
    if _accuracy(a, range(len(a))) >= _accuracy(b, range(len(b))):
        return "B does not have more pronouns right in all."
    return ""


def _dearest_error() -> str:
    prices = evaluate("hobbs", "classroom").errors().prices
    return max(prices, key=lambda kind: prices[kind].gain)


EXERCISES = {
    "errors": _ErrorTypes(
        expected=lambda: {"span error", "extra mention", "missing entity"},
        form='a set of types, such as {"conflated entities", "extra entity"}',
        mistakes=[
            Mistake(
                {"extra mention", "missing mention", "missing entity"},
                "Two mentions with the same head are one mention with a wrong span.",
            ),
            Mistake(
                {"span error", "conflated entities", "missing entity"},
                "Only mentions of the key can be conflated. Is the harbour in the key?",
            ),
            Mistake(
                {"span error", "conflated entities", "extra mention", "missing entity"},
                "Only mentions of the key can be conflated. The harbour is just one error.",
            ),
            Mistake(
                {"span error", "extra entity", "missing entity"},
                "An extra entity is a whole chain. The harbour has only joined the pilot's.",
            ),
            Mistake(
                {"span error", "extra mention", "missing mention", "missing entity"},
                "Each slip is one error. A missing entity is not also missing mentions.",
            ),
            Mistake({"span error", "extra mention"}, "What became of the map?"),
            Mistake({"extra mention", "missing entity"}, "Compare the brackets around the pilot."),
            Mistake(
                {"span error", "extra mention", "missing mention"},
                "If no mention of a chain was found, the whole entity is missing.",
            ),
        ],
        hints=[
            "Mend the spans first. Then look for what only one side has.",
            "There are three errors: one about the pilot, one the harbour, and one the map.",
        ],
    ),
    "resample": Function(
        reference=_accuracy,
        cases=lambda: [Case(f"{c} with the draw {d}.", (c, d)) for c, d in _RESAMPLES],
        summary=float,
        form="an accuracy between 0 and 1",
        mistakes=[
            Mistake(
                lambda counts, drawn: fmean(counts[n][0] / counts[n][1] for n in drawn),
                "That is the mean of the documents' accuracies. Add the counts, and divide last.",
            ),
            Mistake(
                lambda counts, drawn: _accuracy(counts, list(set(drawn))),
                "A document that is drawn twice counts twice.",
            ),
            Mistake(
                lambda counts, drawn: _accuracy(counts, range(len(counts))),
                "That is the whole corpus. Use only the documents in `drawn`.",
            ),
            Mistake(
                lambda counts, drawn: sum(counts[n][0] for n in drawn) / sum(t for _, t in counts),
                "Divide by the pronouns of the drawn documents, and not of the whole corpus.",
            ),
            Mistake(lambda *given: 100 * _accuracy(*given), "Give a share, and not a percentage."),
        ],
        hints=[
            "`drawn` holds indices into `counts`, and may hold one several times.",
            "Make two sums over `drawn`: the pronouns right, and all the pronouns.",
        ],
    ),
    "swap-test": Function(
        reference=_p_value,
        cases=lambda: [Case(f"{a} against {b}.", (a, b)) for a, b in _RIVALS],
        summary=float,
        form="a share between 0 and 1",
        mistakes=[
            Mistake(
                _swap_test(lambda gap, real: gap >= real),
                "A gap in either system's favour counts. Compare absolute values.",
            ),
            Mistake(
                _swap_test(lambda gap, real: abs(gap) > abs(real)),
                "A gap that is just as wide counts too, so p is never 0.",
            ),
            Mistake(
                _swap_test(lambda gap, real: abs(gap) >= real),
                "The real gap may be negative. Take its absolute value as well.",
            ),
            Mistake(_swap_test(lambda gap, real: abs(gap) == abs(real)), "Wider gaps count too."),
            Mistake(
                lambda a, b: _p_value(list(map(max, a, b)), list(map(min, a, b))),
                "The real gap is between the two sums, so a lost document takes away from it.",
            ),
            Mistake(
                lambda a, b: _p_value(a, b) * 2 ** len(a),
                "That is the number of ways. Divide it by the number of all the ways.",
            ),
            Mistake(
                lambda a, b: _p_value(a, b) * 2 ** len(a) / (2 * len(a)),
                "Each document doubles the number of ways, so there are 2 ** len(ours) of them.",
            ),
            Mistake(
                lambda a, b: 2 * _swap_test(lambda gap, real: gap >= abs(real))(a, b),
                "Doubling one direction counts a gap of 0 twice. Compare absolute values.",
            ),
        ],
        hints=[
            "Swapping a document only changes the sign of its lead, `ours[n] - theirs[n]`.",
            "`itertools.product([1, -1], repeat=len(ours))` gives every choice of signs.",
        ],
    ),
    "reversal": Construction(
        judge=_judge_reversal,
        mistakes=[
            Mistake({"A": [(1, 1)], "B": [(5, 9)]}, "same documents"),
            Mistake({"A": [(0, 1), (5, 9)], "B": [(1, 1), (5, 9)]}, "higher mean"),
            Mistake({"A": [(1, 1), (5, 9)], "B": [(0, 1), (5, 9)]}, "more pronouns right"),
        ],
        hints=[
            "In a mean of accuracies, a tiny document weighs as much as a long one.",
            "Let A win a document with one pronoun, and B win a long one by a few.",
        ],
    ),
    "dearest": _ErrorTypes(
        expected=_dearest_error,
        form='the name of a type of error, such as "span error"',
        mistakes=[
            Mistake("conflated entities", "A wrong antecedent is not its dearest fault."),
            Mistake("divided entity", "That is the sieve's dearest type, but not Hobbs's."),
            Mistake("missing entity", "Close. Read “Gain alone”, and not the running total."),
        ],
        hints=[
            '`coreflib.evaluate("hobbs", "classroom").errors()` shows the table.',
            "A type's price is in the column “Gain alone”. Find the greatest.",
        ],
    ),
}
