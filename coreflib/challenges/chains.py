"""Putting a challenge to a resolver, which gets the bare text and answers with chains.

It is told neither the candidates nor which pronoun is asked about. Afterwards, we look for the
candidates in that pronoun's chain.
"""

from collections.abc import Sequence

from coreflib.challenges.measures import Answer
from coreflib.corpora.challenges import Item
from coreflib.document import Document
from coreflib.experiments.runs import Runner
from coreflib.language import NounPhrase, describe
from coreflib.language.dependencies import Dependencies
from coreflib.language.gender import name_positions
from coreflib.tokenizing import tokenize


def documents(items: Sequence[Item]) -> list[Document]:
    """The items' texts, parsed by spaCy, with nothing of the answer. They are cached on disk."""
    return Runner(jobs=None, cache=True).parsed([tokenize(i.puzzle.text) for i in items], None)


def read_answer(item: Item, response: Document) -> Answer:
    """Which of the candidates are in the pronoun's chain.

    A mention is a candidate if its head lies there, so its boundaries do not matter. If the chain
    has neither in that way, a name counts that is part of a candidate's, or has that as a part.
    """
    start, end = item.puzzle.span

    def is_at(span: tuple[int, int], position: int) -> bool:
        first, last = response.characters(position, position + 1)
        return first < span[1] and span[0] < last

    chain = [
        mention
        for chain in response.chains
        if any(m.end - m.start == 1 and is_at((start, end), m.start) for m in chain)
        for mention in chain
    ]
    phrases = [phrase for phrase in describe(response, chain) if not phrase.is_coordination]
    heads = [at for phrase in phrases for at in _head_words(response, phrase)]
    by_place = tuple(any(is_at(place, at) for at in heads) for place in item.places)
    names = [" ".join(phrase.name) for phrase in phrases if phrase.name]
    by_name = (any(_is_alias(name, each) for name in names) for each in item.puzzle.candidates)
    return by_place if any(by_place) else tuple(by_name)


def _head_words(document: Document, phrase: NounPhrase) -> list[int]:
    """The head, and the words of a name that stands for the same, as in *her coach, Ada Lund*."""
    syntax = Dependencies(document)
    heads = [phrase.head, *syntax.dependents(phrase.head, "appos")]
    named = [at for head in heads for at in name_positions(syntax, head)]
    inside = phrase.mention.positions
    return [
        phrase.head,
        *(at for at in named if at in inside and document.words[at] in phrase.name),
    ]


def _is_alias(name: str, candidate: str) -> bool:
    return f" {name} " in f" {candidate} " or f" {candidate} " in f" {name} "
