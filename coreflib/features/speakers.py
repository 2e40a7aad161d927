"""Discourse features about who is speaking, without which *I* and *you* cannot be resolved."""

from coreflib.features.declaration import feature
from coreflib.features.pairs import Array, Pairs
from coreflib.language import NounPhrase
from coreflib.language.speakers import Speakers


def speakers_in(pairs: Pairs) -> Speakers:
    """Who speaks where, in the form that `Pairs.shared` takes."""
    return Speakers(pairs.document)


@feature("discourse", "Lee et al. 2013")
def same_speaker(pairs: Pairs) -> Array:
    """One person says both, by the transcript's speakers or by quotation marks."""
    speakers = pairs.shared(speakers_in)
    return pairs.same(lambda phrase: (speakers.voice(phrase).speaker,))


@feature("discourse", "Lee et al. 2013")
def same_participant(pairs: Pairs) -> Array:
    """Both are forms of *I*, *we* or *you* that stand for the same speaker or hearer."""
    speakers = pairs.shared(speakers_in)
    return pairs.same(lambda p: (speakers.participant(p),) if p.agreement.person != 3 else None)


@feature("discourse", "Lee et al. 2013")
def names_speaker(pairs: Pairs) -> Array:
    """One is inside a quotation that is credited to the other, as in *Al said, "I won"*."""
    speakers = pairs.shared(speakers_in)

    def credited(phrase: NounPhrase) -> int | None:
        return speakers.voice(phrase).credited_to

    def head(phrase: NounPhrase) -> int:
        return phrase.head

    return pairs.same(head, credited) | pairs.same(credited, head)
