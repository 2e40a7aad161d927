"""Lesson 05's exercises: their checks, known mistakes and hints."""

from functools import cache
from typing import Any

from coreflib.corpora import example, load
from coreflib.course.content.studies.lesson05 import latest_mention_only, without_halving
from coreflib.course.exercises import Case, Construction, Function, Mistake, Value
from coreflib.experiments import evaluate
from coreflib.rules.salience import Ge, LappinLeass, salience
from coreflib.rules.salience.lappin_leass import History, Weights


def _salience_cases() -> list[Case]:
    subject, thing = {"recency", "subject"}, {"recency", "object"}
    histories = [
        [(0, {"recency"})],
        [(0, subject)],
        [(1, subject)],
        [(3, thing)],
        [(0, thing), (1, subject)],
        [(0, thing), (0, subject)],
        [(0, {"subject"}), (0, {"object"}), (0, {"subject"})],
        [(1, subject), (2, thing), (2, subject), (4, subject)],
    ]
    tables = [
        {"recency": 100, "subject": 80, "object": 50},
        {"recency": 8, "subject": 8, "object": 0},
    ]
    return [
        Case(f"the history {[(age, sorted(f)) for age, f in h]}, with weights {w}.", (h, w))
        for w in tables
        for h in histories
    ]


def _each_factor_once(history: History, weights: Weights) -> float:
    newest = {factor: age for age, factors in reversed(history) for factor in factors}
    return salience([(age, frozenset([factor])) for factor, age in newest.items()], weights)


def _score_of_the_map() -> float | None:
    return LappinLeass().predict(example("sold-map")).decisions[-1].candidates[0].score


def _tipping_point() -> int:
    def chooses_the_girl(weight: int) -> bool:
        result = LappinLeass(weights={"parallel": weight}).predict(example("harbour-parcel"))
        return "A girl = She" in repr(result)

    return next(filter(chooses_the_girl, range(1000)))


def _right_in_classroom(weights: Weights | None) -> int:
    results = evaluate(LappinLeass(weights=weights), "classroom", "train").pronouns
    return sum(result.is_right for result in results)


@cache
def _right_as_published() -> int:
    return _right_in_classroom(None)


def _judge_weights(weights: Any) -> str:
    if not isinstance(weights, dict):
        return 'Give a dictionary of the weights that you change, such as {"subject": 60}.'
    gain = _right_in_classroom(weights) - _right_as_published()
    if gain < 0:
        return f"These weights do worse than the paper's. Pronouns lost: {-gain}."
    return "" if gain else "These weights do just as well as the paper's, and no better."


@cache
def _ge_factor_to_keep() -> str:
    model = Ge().fit(load("classroom", "train"))
    factors = model.factors

    def accuracy_without(left_out: str) -> float:
        model.set_params(factors=[name for name in factors if name != left_out])
        return evaluate(model, "classroom", "dev").pronoun_accuracy

    return min(factors, key=accuracy_without)


EXERCISES = {
    "predict": Value(
        expected=_score_of_the_map,
        form="a number: what both mentions are worth by now, and any bonus",
        mistakes=[
            Mistake(210, "That is the stored salience. The pronoun and the map share a role, too."),
            Mistake(
                175, "“It” in the second sentence joined the map's class, so both mentions count."
            ),
            Mistake(
                280, "That is one mention when it is new. The map has two, and both have faded."
            ),
            Mistake(420, "Halve once more for the third sentence, and then compare the roles."),
            Mistake(595, "Every new sentence halves all that was earned before."),
            Mistake(455, "The third sentence has begun, so everything has been halved once more."),
            Mistake(
                262.5, "The bonus for a parallel role is for one pronoun, and is never stored."
            ),
        ],
        hints=[
            "A direct object earns recency, object, head noun and non-adverbial: 280 in all.",
            "The map was an object two sentences back, and again one back. Then compare roles.",
        ],
    ),
    "tipping-point": Value(
        expected=_tipping_point,
        form="a whole number",
        mistakes=[
            Mistake(96, "At 96, Ingrid is still ahead by a quarter of a point."),
            Mistake(96.25, "That makes a tie. Which whole number puts her ahead?"),
            Mistake(62, "That closes today's gap, but the girl's score already includes 35."),
            Mistake(100, "That works, but so does a smaller one. The slider moves in fives."),
        ],
        hints=[
            "Only the girl gets the bonus, because Ingrid's latest mention is an indirect object.",
            "Ingrid has 251.25. The girl has 155, plus the weight.",
        ],
    ),
    "salience": Function(
        reference=salience,
        cases=_salience_cases,
        summary=float,
        form="a number",
        mistakes=[
            Mistake(without_halving, "A factor loses half its worth with every sentence of age."),
            Mistake(latest_mention_only, "Every mention counts, not only the newest."),
            Mistake(
                lambda history, w: sum(w[f] / 2**age for age, fs in history for f in fs),
                "Two mentions in one sentence do not earn the same factor twice.",
            ),
            Mistake(
                lambda history, w: sum(salience([(0, fs)], w) / (age + 1) for age, fs in history),
                "Halving three times divides by 8. Use `2**age`.",
            ),
            Mistake(
                lambda history, w: salience(history, w) // 1,
                "Keep the fractions: divide with `/`, not `//`.",
            ),
            Mistake(
                _each_factor_once,
                "A factor counts once in a sentence, but again in each other sentence.",
            ),
            Mistake(
                lambda history, w: salience(list(dict(history).items()), w),
                "Two mentions in one sentence pool their factors. One must not replace the other.",
            ),
            Mistake(
                lambda history, w: salience(history, LappinLeass().all_weights()),
                "Take the numbers from `weights`, so that they can be changed.",
            ),
        ],
        hints=[
            "First collect a set of pairs (age, factor). A set drops the duplicates for you.",
            "Each pair is worth `weights[factor] / 2**age`.",
        ],
    ),
    "weights": Construction(
        judge=_judge_weights,
        mistakes=[
            Mistake({"subject": 80}, "just as well as the paper's, and no better"),
            Mistake({"cataphora": 100}, "These weights do worse"),
            Mistake({"subjects": 60}, "Did you mean 'subject'?"),
        ],
        hints=[
            "Change one weight at a time, and keep a change only if the accuracy rises.",
            "Which weights were worth nothing in the lesson's ablation? Try them at 0 one by one: "
            "this is another corpus, so not all will help.",
        ],
    ),
    "ge-ablation": Value(
        expected=_ge_factor_to_keep,
        form='one of "distance", "gender", "head" and "mentions"',
        mistakes=[
            Mistake("head", "Little is lost without it. You want the lowest accuracy."),
            Mistake("mentions", "Little is lost without it. You want the lowest accuracy."),
            Mistake("distance", "That comes second. Which factor does the work of a filter?"),
        ],
        hints=[
            "Train once. After that, `model.set_params(factors=[...])` switches factors.",
            "For each factor, evaluate the model on `dev` with the other three.",
        ],
    ),
}
