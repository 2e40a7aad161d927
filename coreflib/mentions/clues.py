"""What a learned detector knows about each candidate span: some words, and some numbers.

In a corpus without singletons a phrase is a mention only if another one corefers with it. So
besides the span's own shape, the clues say whether something like it occurs elsewhere.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from coreflib.arrays import Array
from coreflib.document import Document, Token
from coreflib.language import NounPhrase, describe
from coreflib.language.agreement import PRONOUNS
from coreflib.language.dependencies import Dependencies
from coreflib.language.forms import DEFINITE_DETERMINERS, without_determiner
from coreflib.language.noun_phrases import KINDS
from coreflib.language.roles import ROLES
from coreflib.mentions.spans import candidate_spans

WORD_CLUES, NUMBER_CLUES = 17, 45  # a saved detector depends on these columns and their order

_REACH = 1000  # tokens; looking no further keeps a novel's clues like an article's
_LOOKAHEAD = 20  # phrases, within which a pronoun counts as the next
_DEFINITE = DEFINITE_DETERMINERS.union(PRONOUNS)


@dataclass(frozen=True, eq=False)
class Clues:
    """The candidate phrases of a document, with one row of `words` and of `numbers` for each."""

    phrases: list[NounPhrase]
    words: list[tuple[str, ...]]
    numbers: Array

    @classmethod
    def of(cls, document: Document) -> Self:
        """The clues of a parsed document."""
        spans, syntax = candidate_spans(document), Dependencies(document)
        phrases = describe(document, spans)
        words = [_words(syntax, phrase, spans[phrase.mention]) for phrase in phrases]
        shapes = [_shape(document, syntax, phrase) for phrase in phrases]
        numbers: list[Any] = [shapes, *_repetitions(document, phrases), _next_pronouns(phrases)]
        return cls(phrases, words, np.hstack(numbers) if phrases else np.empty((0, NUMBER_CLUES)))


def _words(syntax: Dependencies, phrase: NounPhrase, drawn: str) -> tuple[str, ...]:
    def token(position: int | None) -> Token:
        is_there = position is not None and 0 <= position < len(syntax.tokens)
        return syntax.tokens[position or 0] if is_there else Token("")

    head, governor = token(phrase.head), token(phrase.governor)
    first, last = token(phrase.mention.start), token(phrase.mention.end - 1)
    before, after = token(phrase.mention.start - 1), token(phrase.mention.end)
    opening = phrase.words[0] if first.tag in ("DT", "PRP", "PRP$") else first.tag
    inside = [c for c in syntax.children[phrase.head] if c in phrase.mention.positions]
    facts = [
        (phrase.head_lemma,),
        (phrase.head_lemma, opening),
        (phrase.head_lemma, phrase.relation),
        (phrase.head_lemma[-3:], head.tag),
        (opening, head.tag),
        (phrase.relation, head.tag, phrase.non_referring),
        (phrase.relation, governor.lemma),
        (phrase.relation, governor.tag, governor.relation),
        (before.word.lower(), phrase.kind),
        (after.word.lower(), phrase.kind),
        (before.word.lower(), phrase.words[0]),
        (phrase.words[-1], after.word.lower()),
        (drawn, phrase.kind, str(phrase.is_coordination)),
        (drawn, last.tag, after.tag),
        (drawn, before.tag, first.tag),
        sorted({token(child).relation for child in inside}),
        sorted({token(c).relation for c in syntax.children[phrase.head] if c not in inside}),
    ]
    return tuple(" ".join(fact) for fact in facts)


def _shape(document: Document, syntax: Dependencies, phrase: NounPhrase) -> list[float]:
    sentence, agreement = document.sentences[phrase.sentence], phrase.agreement
    return [
        phrase.head - phrase.mention.start,
        phrase.mention.end - phrase.head,
        phrase.mention.start - sentence.start,
        sentence.end - sentence.start,
        min(phrase.sentence, 10),
        min(len(document.sentences) - phrase.sentence, 10),
        syntax.depth(phrase.head),
        ROLES.index(phrase.role),
        KINDS.index(phrase.kind),
        agreement.number.value,
        agreement.gender.value,
        agreement.person,
        phrase.words[0] in _DEFINITE,
        bool(phrase.non_referring),
    ]


def _repetitions(document: Document, phrases: Sequence[NounPhrase]) -> list[list[list[int]]]:
    """For several senses of "the same": how often and how near it recurs, before and after."""

    def recurs(key: Callable[[NounPhrase], Hashable], among: Sequence[NounPhrase]) -> Any:
        places = defaultdict(set)
        for phrase in among:
            places[key(phrase)].add(phrase.head)
        ordered = {value: sorted(heads) for value, heads in places.items()}
        return [_neighbours(ordered.get(key(phrase), []), phrase.head) for phrase in phrases]

    def head(phrase: NounPhrase) -> Hashable:
        return phrase.head_lemma, phrase.agreement.number

    def up_to_head(phrase: NounPhrase) -> Hashable:
        words = phrase.words[: phrase.head - phrase.mention.start + 1]
        return tuple(word for word in words if word not in ("a", "an", *DEFINITE_DETERMINERS))

    anywhere = defaultdict(list)
    for position, token in enumerate(document.tokens):
        anywhere[token.lemma.lower()].append(position)
    return [
        recurs(head, phrases),
        recurs(head, [phrase for phrase in phrases if phrase.words[0] in _DEFINITE]),
        recurs(up_to_head, phrases),
        recurs(without_determiner, phrases),
        recurs(lambda phrase: phrase.words, phrases),
        recurs(lambda phrase: phrase.name[-1:] or phrase.head, phrases),
        [_neighbours(anywhere[phrase.head_lemma], phrase.head) for phrase in phrases],
    ]


def _neighbours(places: list[int], at: int) -> list[int]:
    earlier = places[bisect_left(places, at - _REACH) : bisect_left(places, at)]
    later = places[bisect_right(places, at) : bisect_right(places, at + _REACH)]
    gaps = [at - earlier[-1] if earlier else _REACH, later[0] - at if later else _REACH]
    return [len(earlier), len(later), *gaps]


def _next_pronouns(phrases: Sequence[NounPhrase]) -> list[list[int]]:
    """How many phrases, sentences and rival candidates lie before the next pronoun that agrees."""
    rows = [[_LOOKAHEAD] * 3 for _ in phrases]
    for index, pronoun in enumerate(phrases):
        if pronoun.is_third_person_pronoun and not pronoun.non_referring:
            rivals: set[int] = set()
            for earlier in reversed(range(max(0, index - _LOOKAHEAD), index)):
                phrase = phrases[earlier]
                if not phrase.agreement.clash(pronoun.agreement):
                    row = [index - earlier, pronoun.sentence - phrase.sentence]
                    rows[earlier] = min(rows[earlier], [*row, len(rivals - {phrase.head})])
                    rivals.add(phrase.head)
    return rows
