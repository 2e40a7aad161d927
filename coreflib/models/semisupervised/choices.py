"""Each pronoun with its candidates: all that a learner without labels has to go on."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from coreflib.decisions import Candidate
from coreflib.language import NounPhrase
from coreflib.rules.pronouns import pronouns_among
from coreflib.rules.salience.scoring import Window


class Choice(NamedTuple):
    """A pronoun, the phrases that it may refer to with the nearest first, and those it may not."""

    pronoun: NounPhrase
    allowed: list[NounPhrase]
    rejected: list[Candidate]


def choices(
    phrases: Sequence[NounPhrase], lookback: int, objection: Callable[[NounPhrase, NounPhrase], str]
) -> Iterator[Choice]:
    """The choice before each third-person pronoun, going back `lookback` sentences."""
    window = Window(phrases, lookback)
    for pronoun in pronouns_among(phrases):
        judged = [(phrase, objection(pronoun, phrase)) for phrase in window.before(pronoun)]
        rejected = [Candidate(phrase.mention, ruled_out=why) for phrase, why in judged if why]
        yield Choice(pronoun, [phrase for phrase, why in judged if not why], rejected)
