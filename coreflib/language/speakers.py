"""Who is speaking, and to whom: what it takes to resolve *I* and *you*.

A transcript names its speakers. In prose, a quotation is credited to the subject of a verb of
saying beside it, and quotations in one paragraph are taken to have one speaker.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import groupby

from coreflib.document import Document, Sentence
from coreflib.language.agreement import Number, words
from coreflib.language.dependencies import Dependencies
from coreflib.language.noun_phrases import NounPhrase


@dataclass(frozen=True)
class Voice:
    """The speaker and addressee of some words. Each is only a label for comparing."""

    speaker: Hashable
    addressee: Hashable
    is_quoted: bool = False
    credited_to: int | None = None  # the head of the phrase that names a quotation's speaker


class Speakers:
    """The voice at every position of one document."""

    def __init__(self, document: Document) -> None:
        self._voices = list(_voices(document))

    def voice(self, phrase: NounPhrase) -> Voice:
        """The voice in which a phrase is said."""
        return self._voices[phrase.head]

    def participant(self, phrase: NounPhrase) -> Hashable | None:
        """A label for whom an *I*, *we* or *you* stands for, and None for any other phrase."""
        voice, agreement = self.voice(phrase), phrase.agreement
        if agreement.person == 3:
            return None
        if agreement.person == 2:
            return voice.addressee
        return voice.speaker if agreement.number is Number.SINGULAR else ("group of", voice.speaker)

    def speaks(self, speaker: NounPhrase, phrase: NounPhrase) -> bool:
        """Whether `phrase` is in a quotation that is credited to `speaker`."""
        return self.voice(phrase).credited_to == speaker.head and not speaker.is_coordination


def _voices(document: Document) -> Iterator[Voice]:
    syntax = Dependencies(document)
    speaker = previous_speaker = ""
    for paragraph, group in groupby(document.sentences, lambda sentence: sentence.paragraph):
        sentences = list(group)
        quoted = _quoted_positions(document, sentences)
        credited = _credited_speaker(syntax, sentences, quoted) if quoted else None
        quotation = Voice(("quoted", paragraph), ("hearer", paragraph), True, credited)
        for sentence in sentences:
            if sentence.speaker != speaker:
                speaker, previous_speaker = sentence.speaker, speaker
            plain = Voice(speaker, sentence.addressee or previous_speaker or ("hearer", speaker))
            yield from (
                quotation if at in quoted else plain for at in range(sentence.start, sentence.end)
            )


def _quoted_positions(document: Document, paragraph: list[Sentence]) -> set[int]:
    quoted, is_open = set(), False
    for position in range(paragraph[0].start, paragraph[-1].end):
        word = document.words[position]
        if word in ("“", "``", "”", "''", '"'):
            is_open = word in ("“", "``") or (word == '"' and not is_open)
        elif is_open:
            quoted.add(position)
    return quoted


def _credited_speaker(
    syntax: Dependencies, paragraph: list[Sentence], quoted: set[int]
) -> int | None:
    for sentence in paragraph:
        positions = range(sentence.start, sentence.end)
        if quoted.isdisjoint(positions):
            continue
        for verb in positions:
            if verb not in quoted and syntax.tokens[verb].lemma in words("speech-verbs"):
                for subject in set(syntax.dependents(verb, "nsubj")) - quoted:
                    return subject
    return None
