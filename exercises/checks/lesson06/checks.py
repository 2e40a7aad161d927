"""Lesson 06, precision first."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from coreflib.corpora import example, load
from coreflib.course.exercises import Case, Function, Mistake, Value
from coreflib.course.quizzes import Option, Question
from coreflib.decisions import Decision
from coreflib.document import Document
from coreflib.experiments import evaluate, judge_pronouns
from coreflib.language import NounPhrase, Number
from coreflib.metrics import score
from coreflib.rules.precision import STANFORD_PASSES, Clusters, CogNIAC, Sieve, VieiraPoesio
from coreflib.rules.precision.sieve import Pass, Proposals, exact_match

_DEV = {"corpus": "ontogum", "split": "dev"}


def _tally(marks: Iterable[tuple[str, bool]]) -> dict[str, dict[str, float]]:
    """For each label, how many answers bear it and what share of them is right."""
    groups = defaultdict(list)
    for label, is_right in marks:
        groups[label].append(is_right)
    return {
        label: {"answers": len(group), "precision": sum(group) / len(group)}
        for label, group in sorted(groups.items())
    }


def _judged(key: Document, decisions: Iterable[Decision]) -> Iterator[tuple[Decision, bool]]:
    """A link is right if the key has both ends in one chain, and no link if it has none either."""
    chain_of = {mention: chain for chain in key.chains for mention in chain}
    for decision in decisions:
        chain = chain_of.get(decision.anaphor, (decision.anaphor,))
        is_first = chain[0] == decision.anaphor
        yield decision, decision.antecedent in chain if decision.antecedent else is_first


def _cogniac_rules() -> dict[str, Any]:
    """How often each rule fires, and what forcing an answer does for the pronouns left over."""
    marks, left_over, count = [], [], 0
    for key in load("ontogum", "dev"):
        result = CogNIAC().predict(key)
        reasons = {decision.anaphor: decision.reason for decision in result.decisions}
        forced = judge_pronouns(key, CogNIAC(forced=True).predict(key))
        count += len(forced)
        for each, guess in zip(judge_pronouns(key, result), forced, strict=True):
            if each.answer:
                marks.append((reasons[each.pronoun], each.is_right))
            else:
                left_over.append(guess.is_right)
    return {
        "rules": _tally(marks),
        "coverage": len(marks) / count,
        "precision": sum(is_right for _, is_right in marks) / len(marks),
        "left_over": sum(left_over) / len(left_over),
        "settings": {"model": "cogniac", **_DEV},
    }


def _description_classes() -> dict[str, Any]:
    """The class that Vieira & Poesio's rules give each description, and how often it is right."""
    marks = [
        (decision.reason, is_right)
        for key in load("ontogum", "dev")
        for decision, is_right in _judged(key, VieiraPoesio(wordnet=True).predict(key).decisions)
    ]
    return {"classes": _tally(marks), "settings": {"model": "vieira-poesio", **_DEV}}


def _pass_by_pass() -> dict[str, Any]:
    """The links that each pass adds, and the scores when the sieve stops after it."""
    keys, passes = load("ontogum", "dev"), {}
    for count, last in enumerate(STANFORD_PASSES, 1):
        name = last.__name__.replace("_", " ")
        results = [Sieve(passes=STANFORD_PASSES[:count]).predict(k, explain=False) for k in keys]
        links = _tally(
            (decision.reason, is_right)
            for key, result in zip(keys, results, strict=True)
            for decision, is_right in _judged(key, result.decisions)
        )
        scores = score(keys, [result.document for result in results], singletons="drop").as_dict()
        passes[name] = links[name] | {metric: scores[metric] for metric in ("muc", "bcub", "conll")}
    return {"passes": passes, "settings": {"model": "sieve", **_DEV}}


@cache
def _cases(*names: str) -> list[Case]:
    """Every mention of some passages, before any pass has run."""
    cases = []
    for document in map(example, names):
        phrases = Sieve().phrases(document)
        clusters = Clusters(document, phrases)
        for phrase in phrases:
            place = f"sentence {phrase.sentence + 1} of “{document.text.strip()}”"
            cases.append(Case(f"“{phrase.text}” in {place}", (phrase, clusters)))
    return cases


def _choice(proposals: Iterable[tuple[NounPhrase, str]]) -> str:
    for candidate, objection in proposals:
        if not isinstance(objection, str):
            raise TypeError("an objection is a string")
        if objection == "":
            return f"a link to “{candidate.text}” in sentence {candidate.sentence + 1}"
    return "no link"


def _is_we(phrase: NounPhrase) -> bool:
    return phrase.agreement.person == 1 and phrase.agreement.number is Number.PLURAL


def _same_participant(mention: NounPhrase, clusters: Clusters) -> Proposals:
    return ((other, "") for other in clusters.matching(mention, clusters.participant))


def _same(key: Callable[[NounPhrase], Any]) -> Pass:
    return lambda mention, clusters: ((other, "") for other in clusters.matching(mention, key))


def _only(applies: Callable[[NounPhrase], bool], sieve_pass: Pass) -> Pass:
    return lambda mention, clusters: sieve_pass(mention, clusters) if applies(mention) else []


def _cogniac_choice() -> str:
    document = example("cogniac-regatta")
    result = CogNIAC().predict(document)
    [chain] = (chain for chain in result.chains if result.decisions[-1].anaphor in chain)
    return document.text_of(chain[0])


def _hand_scores(metric: str) -> dict[str, float]:
    found = score([set("abcd"), set("ef")], [set("ab"), set("c"), set("def")])[metric]
    return {"recall": found.recall, "precision": found.precision}


def _costliest_pass() -> str:
    documents = load("classroom", "train")

    def without(left_out: Pass) -> float:
        passes = [each for each in STANFORD_PASSES if each is not left_out]
        return evaluate(Sieve(passes=passes), documents).conll

    return min(STANFORD_PASSES[:9], key=without).__name__


_SWAPPED = "The two are swapped. Recall starts from the chains of the key."
_PAIRS = 'pairs of a candidate and an objection, as `yield candidate, ""` gives them, or []'

EXERCISES = {
    "predict": Value(
        expected=_cogniac_choice,
        form='"Anna", "Marta", "the judge" or "nobody"',
        mistakes=[
            Mistake("Marta", "That is what a reader understands. Is she ever the only candidate?"),
            Mistake("the judge", "Rule 6 is about the subject of the sentence before."),
            Mistake("nobody", "Rules 1 to 5 do not fire. What role does “she” play in its clause?"),
        ],
        hints=[
            "Count the possible entities in all the text, in two sentences, and in this one.",
            "“She” is the subject of “had won”, so rule 6 applies.",
        ],
    ),
    "muc": Value(
        expected=lambda: _hand_scores("muc"),
        form='two fractions between 0 and 1, under "recall" and "precision"',
        tolerance=0.006,
        mistakes=[
            Mistake(
                {"recall": 2 / 7, "precision": 2 / 4},
                "You counted every pair. A chain of four needs only three links.",
            ),
            Mistake(
                {"recall": 2 / 6, "precision": 2 / 6},
                "Divide by the links that are needed, not by the mentions.",
            ),
            Mistake({"recall": 2 / 3, "precision": 2 / 4}, _SWAPPED),
            Mistake(
                {"recall": 3 / 4, "precision": 2 / 3}, "The response cuts {a, b, c, d} in three."
            ),
        ],
        hints=[
            "The key needs 3 + 1 links. Into how many pieces does the response cut each chain?",
            "Each extra piece loses one link. For precision, let the key cut the response.",
        ],
    ),
    "b-cubed": Value(
        expected=lambda: _hand_scores("bcub"),
        form='two fractions between 0 and 1, under "recall" and "precision"',
        tolerance=0.006,
        mistakes=[
            Mistake(
                {"recall": 11 / 16, "precision": 23 / 27},
                "Average over the six mentions, not over the chains.",
            ),
            Mistake(
                {"recall": 1 / 4, "precision": 5 / 18},
                "A mention counts itself among those that are still with it.",
            ),
            Mistake({"recall": 7 / 9, "precision": 7 / 12}, _SWAPPED),
        ],
        hints=[
            "For recall, a has 2 of the 4 mentions of its key chain with it, and e has 2 of 2.",
            "For precision, ask how much of each mention's response chain belongs with it.",
        ],
    ),
    "we": Function(
        reference=_only(_is_we, _same_participant),
        cases=lambda: _cases("sieve-we"),
        summary=_choice,
        form=_PAIRS,
        mistakes=[
            Mistake(_same_participant, "Leave “I” and “you” alone: test person and number first."),
            Mistake(
                _only(_is_we, _same(lambda phrase: phrase.words)),
                "“Our” goes with “we”. Let every form through, and do not match on words.",
            ),
            Mistake(
                _only(_is_we, _same(lambda phrase: phrase.agreement)),
                "A “we” in a quotation is another speaker's. Match on `clusters.participant`.",
            ),
            Mistake(
                _only(_is_we, lambda *arguments: [*_same_participant(*arguments)][::-1]),
                "The first candidate that you yield wins, so yield the nearest first.",
            ),
        ],
        hints=[
            "A form of “we” has `agreement.person == 1` and `agreement.number is Number.PLURAL`.",
            "Loop over `clusters.matching(mention, clusters.participant)`.",
        ],
    ),
    "wary": Function(
        reference=_only(lambda phrase: phrase.words[0] not in ("a", "an"), exact_match),
        cases=lambda: _cases("sieve-a-storm", "sieve-otters", "sieve-owner"),
        summary=_choice,
        form=_PAIRS,
        mistakes=[
            Mistake(
                _only(lambda phrase: phrase.words[0] != "a", exact_match),
                "“An” is an indefinite article too.",
            ),
            Mistake(
                _only(lambda phrase: not {"a", "an"} & set(phrase.words), exact_match),
                "Only the first word decides whether a phrase is indefinite.",
            ),
            Mistake(exact_match, "It links an indefinite phrase. `mention.words` is lower case."),
            Mistake(
                _only(lambda phrase: phrase.words[0] == "the", exact_match),
                "A name like “Anna” should still be matched. Skip only the words “a” and “an”.",
            ),
            Mistake(
                lambda mention, clusters: [],
                "It links nothing. Hand on the candidates with `yield from`, not `return`.",
            ),
        ],
        hints=[
            "Look at `mention.words[0]`, and yield nothing if it is “a” or “an”.",
            "Otherwise, `yield from exact_match(mention, clusters)`.",
        ],
    ),
    "ablation": Value(
        expected=_costliest_pass,
        form='the name of a pass, such as "relaxed_match"',
        mistakes=[
            Mistake("exact_match", "It makes many links, but later passes can make them too."),
            Mistake("pronoun_match", "True, but the question is about the first nine."),
            *(
                Mistake(each.__name__, "Less is lost without it. You want the lowest score.")
                for each in STANFORD_PASSES[2:9]
            ),
        ],
        hints=[
            "Leave one out with `[each for each in STANFORD_PASSES if each is not left_out]`.",
            "Evaluate `Sieve(passes=...)` on `classroom`, and look for the lowest `.conll`.",
        ],
    ),
}

QUIZ = [
    Question(
        "A resolver answers 60 of 100 pronouns, and 54 of its answers are right. Its precision is",
        [
            Option("54%", "That is its accuracy, which counts no answer as wrong."),
            Option("60%", "That is its coverage."),
            Option("90%", "54 of the 60 answers that it gave.", True),
        ],
    ),
    Question(
        "Why does the sieve resolve pronouns last?",
        [
            Option("They are the rarest mentions.", "They are among the commonest."),
            Option(
                "By then the clusters know more about each candidate.",
                "A description may have learned its gender from a name.",
                True,
            ),
            Option("So that it can undo earlier mistakes.", "No pass ever undoes a link."),
        ],
    ),
    Question(
        "One wrong link joins two chains of twenty mentions each. Which precision falls further?",
        [
            Option("MUC's", "It sees one bad link among 39."),
            Option("B³'s", "For each of the 40 mentions, half its chain is now wrong.", True),
            Option("Neither falls.", "That is true of recall."),
        ],
    ),
]

RUNS = {
    "cogniac": lambda: evaluate("cogniac", "ontogum", "dev"),
    "cogniac-forced": lambda: evaluate(CogNIAC(forced=True), "ontogum", "dev"),
    "cogniac-test": lambda: evaluate("cogniac", "ontogum", "test"),
    "cogniac-rules": _cogniac_rules,
    "vieira-poesio": lambda: evaluate("vieira-poesio", "ontogum", "dev"),
    "vieira-poesio-test": lambda: evaluate("vieira-poesio", "ontogum", "test"),
    "vieira-poesio-classes": _description_classes,
    "sieve": lambda: evaluate("sieve", "ontogum", "dev"),
    "sieve-reversed": lambda: evaluate(Sieve(passes=STANFORD_PASSES[::-1]), "ontogum", "dev"),
    "sieve-spacy": lambda: evaluate("sieve", "ontogum", "dev", syntax="spacy"),
    "sieve-test": lambda: evaluate("sieve", "ontogum", "test"),
    "sieve-passes": _pass_by_pass,
}

SCOREBOARD = ("sieve",)
