"""Lesson 04's inputs for grading, which no notebook shows."""

from collections.abc import Iterator
from random import Random

from coreflib.course.exercises import Case
from coreflib.document import Document
from coreflib.language import NounPhrase
from coreflib.rules.centering import LRC, by_role
from coreflib.rules.centering.centers import by_sentence

from ..inputs import NOUNS, Arguments, invented, some, unseen_documents


def _centers(random: Random) -> Arguments:
    entities = random.sample(NOUNS, 2)
    return *random.choices([*entities, *entities, None], k=2), random.choice(entities)


def _utterances(random: Random) -> tuple[Document, list[list[NounPhrase]]]:
    document = random.choice(unseen_documents())
    return document, [list(each) for each in by_sentence(document, LRC().phrases(document))]


def _searches(random: Random) -> Iterator[Case]:
    document, utterances = _utterances(random)
    for index, phrases in enumerate(utterances):
        earlier = [by_role(each, document) for each in utterances[:index][::-1][:2]]
        for place, phrase in enumerate(phrases):
            if phrase.kind == "pronoun":
                description = f"{phrase}, with read={phrases[:place]} and earlier={earlier}."
                yield Case(description, (phrase, phrases[:place], earlier))


def _rankings(random: Random) -> Iterator[Case]:
    document, utterances = _utterances(random)
    for sentence, phrases in random.sample(
        list(zip(document.sentences, utterances, strict=True)), 8
    ):
        yield Case(f"“{document.text_of(sentence)}”", (phrases, document))


GENERATORS = {
    "cb": invented(lambda r: (some(r, NOUNS, 0, 4), some(r, NOUNS, 1, 4))),
    "transition": invented(_centers),
    "search": _searches,
    "ranking": _rankings,
}
