"""The capstone. Its checks take any project, and are in `project_checks.py`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from coreflib.course.exercises import Construction, Mistake
from coreflib.course.quizzes import Option, Question
from coreflib.decisions import Decision
from coreflib.document import Document
from coreflib.language import NounPhrase, describe
from coreflib.models import MentionPair
from coreflib.resolver import Resolver
from coreflib.rules.precision import STANFORD_PASSES, Sieve

from . import project_checks as checks

Phrases = Sequence[NounPhrase]


class _Linker(Resolver):
    """Makes the links that a function of the phrases gives."""

    def __init__(self, links: Callable[[Any], Iterable[Any]]) -> None:
        super().__init__()
        self.links = links

    def decide(self, document: Document, phrases: Phrases, explain: bool) -> Iterator[Decision]:
        return (Decision(*link) for link in self.links(phrases))


class _OnlyWhenAsked(Sieve):
    def decide(self, document: Document, phrases: Phrases, explain: bool) -> Iterable[Decision]:
        return super().decide(document, phrases, explain) if explain else []


class _Peeping(Sieve):
    def phrases(self, document: Document) -> list[NounPhrase]:
        return describe(document, document.mentions)


class _Renamed(Sieve):
    pass


def _backwards(phrases: list[NounPhrase]) -> list[Any]:
    phrases.reverse()
    return []


def _all_in_one(phrases: Phrases) -> list[Any]:
    return [(later.mention, earlier.mention) for earlier, later in pairwise(phrases)]


def _figures(conll: float, lead: float) -> dict[str, Any]:
    return {"conll": conll, "lead": lead, "p": 0.5, "dearest": "span error"}


EXERCISES = {
    "resolver": Construction(
        judge=checks.judge_interface,
        mistakes=[
            Mistake(Sieve, "not its class"),
            Mistake(MentionPair(), "not trained"),
            Mistake(_Linker(pairwise), "must be `phrase.mention`"),
            Mistake(_Linker(lambda ps: [(p.mention, p.mention) for p in ps]), "own antecedent"),
            Mistake(_Linker(_backwards), "changes the list"),
            Mistake(_OnlyWhenAsked(), "other chains"),
            Mistake(_Linker(lambda ps: [(ps[-1].mention, ps[0].mention)]), "has no phrases"),
            Mistake(_Linker(lambda ps: ps[0].gender), "raises AttributeError"),
        ],
        hints=[
            "Start from one of the brief's four routes, and change a little at a time.",
            "To see a whole traceback, run `resolver.predict(train[0])`.",
        ],
    ),
    "blind": Construction(
        judge=checks.judge_blindness,
        mistakes=[
            Mistake(Sieve(mentions="gold"), "part of the answer"),
            Mistake(_Peeping(), "take away the document's key"),
        ],
        hints=[
            "`document.chains` and `document.mentions` are the key. Only `learn` may read them.",
            "`decide` never gets the key, but `phrases` and `predict` do, if you write your own.",
        ],
    ),
    "own": Construction(
        judge=checks.judge_ownership,
        mistakes=[
            Mistake(Sieve(passes=STANFORD_PASSES[::-1]), "comes from the library"),
            Mistake(_Renamed(), "the same chains as `Sieve`"),
        ],
        hints=[
            "New settings are not enough. Write a pass, a feature or a `decide`.",
            "Defining a pass does not use it: `Sieve(passes=[*STANFORD_PASSES, my_pass])` does.",
        ],
    ),
    "floor": Construction(
        judge=checks.judge_floor,
        mistakes=[
            Mistake(_Linker(lambda phrases: []), "far behind `recency` in CoNLL (0.0"),
            Mistake(_Linker(_all_in_one), "far behind `recency`"),
        ],
        hints=[
            "A score this low usually means a bug. Look at `resolver.predict(train[0])`.",
            "If your idea covers only a few phrases, let the sieve deal with the others.",
        ],
    ),
    "figures": Construction(
        judge=checks.judge_figures,
        mistakes=[
            Mistake((Sieve(), "hobbs", {"conll": 65.4}), "must be a dictionary"),
            Mistake((Sieve(), "hobbs", _figures(0.654, 0.217)), "in points"),
            Mistake((Sieve(), "hobbs", _figures(65.4, -21.7)), "wrong sign"),
            Mistake((Sieve(), "hobbs", _figures(65.4, 21.7)), "Measure 'p' and 'dearest' again"),
            Mistake((Sieve(), "hobbs", _figures(63.4, 36.8)), "Measure 'conll' and 'lead'"),
        ],
        hints=[
            'Use `coreflib.evaluate(…, "classroom")` for both systems, even if you have OntoGUM.',
            "`paired_test(yours, theirs)` prints the lead and p, and `yours.errors()` the prices.",
        ],
    ),
}

QUIZ = [
    Question(
        "You need an idea. Whose errors should you read?",
        [
            Option("The baseline's on train.", "Then dev can still judge the idea.", True),
            Option("The baseline's on dev.", "A rule that is made for dev's errors flatters dev."),
            Option("The baseline's on test.", "After that, no unseen text would be left."),
        ],
    ),
    Question(
        "Your resolver leads on dev, but trails in its one run on test. What now?",
        [
            Option("Adjust it, and run test again.", "That turns test into a second dev split."),
            Option("Report dev alone.", "Dev guided your choices, so it is the less sure figure."),
            Option(
                "Report both, with their intervals.",
                "The lead may have been luck, and a reader needs to know that.",
                True,
            ),
        ],
    ),
    Question(
        "You add a feature to `soon`, and also change its learner. The fair baseline for the "
        "feature is",
        [
            Option(
                "`soon` as it was", "The gap would mix the feature's effect with the learner's."
            ),
            Option(
                "the new learner, without the feature",
                "The two then differ in one thing, so the gap belongs to that thing.",
                True,
            ),
            Option("the top of the scoreboard", "That shows where you stand, but never why."),
        ],
    ),
    Question(
        "Your lead is 0.4 points, with an interval from −0.6 to 1.3. You may write that",
        [
            Option("the idea helps a little", "A loss fits these documents too."),
            Option("the idea makes no difference", "A gain of a point fits them too."),
            Option(
                "you could not show a gain, and that a large one is unlikely",
                "That is a finding, and it can earn full marks.",
                True,
            ),
        ],
    ),
]

RUNS: dict[str, Callable[[], Any]] = {}
