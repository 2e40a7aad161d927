"""Split antecedents: in *Marta met Tom, and they sailed*, no one phrase says who *they* are.

This baseline is our own. It takes the members one at a time, and prefers those that resemble the
ones it has: people go with people, and nouns with equal nouns. It takes two unless told a number.
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice

from coreflib.beyond.linker import Answers, Linker, answers_of
from coreflib.beyond.text import Text, rounded
from coreflib.decisions import Resolution
from coreflib.document import Document, Mention
from coreflib.language import NounPhrase, Number
from coreflib.metrics import Score, mention_detection, split_antecedent_score
from coreflib.metrics.report import CONLL_METRICS

MOST_CANDIDATES = 40
_NUMBERS = {"three": 3, "four": 4, "five": 5}


class SplitAntecedents(Linker):
    """Links the first mention of a plural entity to its members. Identity chains are given."""

    kind = "split antecedent"
    reason = "as one of its members"
    least_probability = 0.1

    def suspects(self, text: Text) -> Iterator[Mention]:
        for mention, phrase in text.phrases.items():
            is_plural = phrase.agreement.number & Number.PLURAL
            if text.count[mention] == 1 and is_plural and not phrase.is_coordination:
                yield mention

    def signs(self, text: Text, anaphor: Mention) -> Iterator[str]:
        phrase = text.phrases[anaphor]
        yield _form(phrase)
        yield f"begins with “{phrase.words[0]}”"
        yield f"{_form(phrase)}, sentence {rounded(phrase.sentence)}"
        yield from (f"has “{w}”" for w in ("both", "these", "two", "all") if w in phrase.words)
        nearby = (text.phrases[m].agreement for m in islice(text.entities_before(anaphor), 8))
        if sum(bool(each.is_animate) for each in nearby if each.number is not Number.PLURAL) > 1:
            yield f"{_form(phrase)}, after several people"
            yield f"a {phrase.kind} after several people"
        namesakes = {text.entity[m] for m in text.with_noun[text.noun[anaphor]] if m < anaphor}
        if text.noun[anaphor] and len(namesakes) > 1:
            yield f"{_form(phrase)}, after several with its noun"

    def wanted(self, text: Text, anaphor: Mention) -> int:
        numerals = text.lemmas(text.phrases[anaphor].head, "nummod")
        return max((_NUMBERS.get(numeral, 2) for numeral in numerals), default=2)

    def candidates(self, text: Text, anaphor: Mention) -> Iterator[Mention]:
        outside = (m for m in text.entities_before(anaphor) if not m.contains(anaphor))
        return islice(outside, MOST_CANDIDATES)

    def clues(
        self, text: Text, anaphor: Mention, candidate: Mention, chosen: Sequence[Mention]
    ) -> Iterator[str]:
        ours, theirs = text.phrases[anaphor], text.phrases[candidate]
        sort = "pronoun" if ours.kind == "pronoun" else "noun"
        yield f"sentences back: {rounded(text.sentences_back(anaphor, candidate))}"
        yield f"mention {rounded(text.count[candidate])} of its entity, for a {sort}"
        yield theirs.role
        yield f"{_form(theirs)} for {_form(ours)}"
        if theirs.agreement.is_animate:
            yield f"a person, for a {sort}"
        if text.noun[anaphor] in {text.noun[candidate], *text.content_words(candidate)} - {""}:
            yield "has the anaphor's noun"
        for member in map(text.phrases.__getitem__, chosen):
            if member.mention.contains(candidate) or candidate.contains(member.mention):
                yield "overlaps a member"
            elif text.content_words(candidate) & text.content_words(member.mention):
                yield "shares a word with a member"
            for name in ("role", "kind", "sentence"):
                if getattr(member, name) == getattr(theirs, name):
                    yield f"same {name} as a member"
            if member.agreement.is_animate == theirs.agreement.is_animate:
                yield "same animacy as a member"

    def scores(self, key: Document, result: Resolution) -> dict[str, list[Score]]:
        """`exact` wants an anaphor with all its members. `sets` is CoNLL F1 on the sets alone."""
        sides = self.answers(key), answers_of(result.decisions)
        exact = ([{(a, frozenset(members)) for a, members in side.items()}] for side in sides)
        ours, theirs = (_chains_with_sets(key, side) for side in sides)
        sets = [split_antecedent_score(ours, theirs, m, only_sets=True) for m in CONLL_METRICS]
        return {
            "recognition": [mention_detection([sides[0]], [sides[1]])],
            "exact": [mention_detection(*exact)],
            "sets": sets,
        }


def _chains_with_sets(key: Document, answers: Answers) -> list[list[Hashable]]:
    return [[*c, *(frozenset(answers[m]) for m in c if m in answers)] for c in key.chains]


def _form(phrase: NounPhrase) -> str:
    if phrase.kind != "pronoun":
        return "plural noun" if phrase.agreement.number is Number.PLURAL else phrase.kind
    singular, plural = [("I", "we"), ("you", "you"), ("he, she, it", "they")][
        phrase.agreement.person - 1
    ]
    return f"“{plural if phrase.agreement.number is Number.PLURAL else singular}”"
