"""How the committee's scores become chains: votes are pooled over each chain, which has a veto."""

from collections import defaultdict
from collections.abc import Hashable

import numpy as np

from coreflib.arrays import Array
from coreflib.features import Pairs
from coreflib.features.speakers import speakers_in
from coreflib.language import Gender, NounPhrase, Number
from coreflib.language.speakers import Speakers
from coreflib.models.pair_constraints import clashes


class Chains:
    """The chains so far, each named by its first phrase, and what they would refuse.

    The judges see pairs, so they cannot know that *Jones* has been called *Mrs.*, or that *her* is
    about to join the subject of its own verb by way of a third phrase.
    """

    def __init__(self, pairs: Pairs) -> None:
        self.of = np.arange(len(pairs.phrases))
        self._rivals = defaultdict(list)
        for earlier, later in clashes(pairs.phrases):
            self._rivals[later].append(earlier)
        speakers = pairs.shared(speakers_in)
        codes: dict[Hashable, int] = {None: 0}
        facts = [(_sex(phrase), _speaker(phrase, speakers)) for phrase in pairs.phrases]
        coded = [codes.setdefault(fact, len(codes)) for own in facts for fact in own]
        self._facts = np.array(coded, dtype=int).reshape(-1, 2)  # 0 while unknown

    def admit(self, anaphor: int, chains: Array) -> Array:
        """Which of these chains the anaphor may join."""
        own, theirs = self._facts[anaphor], self._facts[chains]
        fits = ((own == theirs) | (own == 0) | (theirs == 0)).all(axis=1)
        return fits & (chains[:, None] != self.of[self._rivals[anaphor]]).all(axis=1)

    def join(self, anaphor: int, chain: int) -> None:
        """Put the anaphor in a chain, which learns its facts."""
        self.of[anaphor] = chain
        self._facts[chain] = np.maximum(self._facts[chain], self._facts[anaphor])


def pooled(
    pairs: Pairs, odds: Array, probabilities: Array, threshold: float
) -> tuple[dict[int, int], Array]:
    """Left to right, each anaphor's link, and for each pair the vote for its antecedent's chain.

    Half of a vote is the chain's share of the networks' odds, where "no antecedent" has odds of 1.
    The other half lies midway between the trees' best and mean probability for the chain's members.
    A chain that refuses the anaphor gets no vote.
    """
    so_far, links, votes = Chains(pairs), {}, np.zeros(len(pairs))
    bounds = np.searchsorted(pairs.anaphors, np.arange(len(pairs.phrases) + 1))
    for anaphor in np.flatnonzero(np.diff(bounds)).tolist():
        own = slice(bounds[anaphor], bounds[anaphor + 1])
        chains = so_far.of[pairs.antecedents[own]]
        together, allowed = chains[:, None] == chains, so_far.admit(anaphor, chains)
        share = together @ odds[own] / (odds[own] @ allowed + 1)
        members = together * probabilities[own]
        best, mean = members.max(axis=1), members.sum(axis=1) / together.sum(axis=1)
        votes[own] = allowed * (share / 2 + (best + mean) / 4)
        if votes[own].max() > threshold:
            winner = np.where(together[votes[own].argmax()], odds[own], -1).argmax()
            links[anaphor] = int(pairs.antecedents[own][winner])
            so_far.join(anaphor, chains[winner])
    return links, votes


def _sex(phrase: NounPhrase) -> Gender | None:
    gender = phrase.agreement.gender
    return gender if gender in (Gender.MASCULINE, Gender.FEMININE) else None


def _speaker(phrase: NounPhrase, speakers: Speakers) -> Hashable:
    """Whose *I* this is, if a transcript says so."""
    voice, agreement = speakers.voice(phrase), phrase.agreement
    is_me = agreement.person == 1 and agreement.number is Number.SINGULAR
    return voice.speaker if is_me and voice.speaker and not voice.is_quoted else None
