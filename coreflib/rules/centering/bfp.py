"""BFP (Brennan, Friedman & Pollard 1987): read an utterance so that it follows on most smoothly.

A *reading* gives each pronoun of the utterance an antecedent from the previous Cf. BFP constructs
the readings, filters out those that break contra-indexing or Rule 1, and ranks the rest by their
transition. From "A centering approach to pronouns", ACL 25. Departures:

- The paper pairs each reading with every Cb and filters out the wrong ones. We compute the Cb.
- After an utterance without a Cb, any Cb counts as unchanged. Readings that tie go to the higher
  entity of the previous Cf, pronoun by pronoun. Both choices are ours.
- The paper says little of antecedents outside the previous Cf. A pronoun that no reading resolves
  searches its own utterance from the left, as in Tetreault (2001), and then `lookback` Cf lists.
- Readings multiply with every pronoun. Pronouns that would take an utterance past `most_readings`
  are left to that search too.
- An utterance is a sentence, and what full noun phrases realise is guessed: see `discourse`.

>>> from coreflib.corpora import example
>>> BFP().predict(example("discount")).decisions[-1].reason
'the best reading is a continue, with Marta as Cb'
"""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

from coreflib.decisions import Candidate, Decision
from coreflib.document import Document
from coreflib.language import NounPhrase
from coreflib.resolver import MentionSource, Resolver
from coreflib.rules.centering.centers import (
    TRANSITIONS,
    Entity,
    Transition,
    backward_center,
    transition,
)
from coreflib.rules.centering.discourse import Discourse, with_places
from coreflib.rules.centering.lrc import lrc_search
from coreflib.rules.centering.rankings import Ranking, by_role
from coreflib.rules.pronouns import pronouns_among
from coreflib.settings import at_least

Options = Mapping[NounPhrase, Sequence[NounPhrase | None]]
"""For each pronoun, the phrases of the previous Cf that it could refer to, then None for none."""


class Context(NamedTuple):
    """The centres of the previous utterance."""

    cf: Sequence[NounPhrase]
    cb: Entity | None


class Reading(NamedTuple):
    """One way to resolve the pronouns of an utterance, and what follows from it."""

    antecedents: dict[NounPhrase, NounPhrase]
    cb: Entity | None
    transition: Transition
    ruled_out: str


def bfp_readings(
    ranked: Sequence[NounPhrase], options: Options, previous: Context, discourse: Discourse
) -> list[Reading]:
    """Every reading of an utterance whose phrases are `ranked` for its Cf, the best first."""
    previous_cf = [discourse.entity(phrase) for phrase in previous.cf]
    apart = [pair for pair in combinations(options, 2) if discourse.are_contraindexed(*pair)]
    readings = []
    for choices in product(*options.values()):  # 1. construct
        antecedents = {p: choice for p, choice in zip(options, choices, strict=True) if choice}
        entity = {p: discourse.entity(antecedents.get(p, p)) for p in ranked}
        cb, cp = backward_center(previous_cf, entity.values()), entity[ranked[0]]
        as_pronouns = {entity[p] for p in ranked if p.kind == "pronoun"}
        ruled_out = ""  # 2. filter
        if any(entity[one] is entity[other] for one, other in apart):
            ruled_out = "contra-indexing"
        elif as_pronouns.intersection(previous_cf) and cb not in as_pronouns:
            ruled_out = "Rule 1"
        move = transition(previous.cb or cb, cb, cp)
        readings.append(Reading(antecedents, cb, move, ruled_out))
    return sorted(readings, key=preference)  # 3. rank


def preference(reading: Reading) -> tuple[bool, int, int]:
    """First that it passes the filters, then that it resolves most pronouns, then Rule 2."""
    return bool(reading.ruled_out), -len(reading.antecedents), TRANSITIONS.index(reading.transition)


@dataclass(kw_only=True, eq=False, repr=False)
class BFP(Resolver):
    """Resolves an utterance's third-person pronouns together. `ranking` may be your own."""

    mentions: MentionSource = "parser"
    lookback: int = 20
    most_readings: int = 1000
    ranking: Ranking = by_role

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        discourse, previous = Discourse(document, phrases), Context((), None)
        earlier: deque[Sequence[NounPhrase]] = deque(maxlen=at_least(1, "lookback", self.lookback))
        for utterance in discourse.utterances:
            ranked = list(self.ranking(utterance, document))
            pronouns = pronouns_among(utterance)
            chosen = self._by_reading(pronouns, ranked, previous, discourse)
            for pronoun in pronouns:
                yield chosen.get(pronoun) or _by_search(pronoun, earlier, discourse)
            entities = [list(map(discourse.entity, each)) for each in (previous.cf, ranked)]
            previous = Context(discourse.distinct(ranked), backward_center(*entities))
            earlier.appendleft(previous.cf)

    def _by_reading(
        self,
        pronouns: Sequence[NounPhrase],
        ranked: Sequence[NounPhrase],
        previous: Context,
        discourse: Discourse,
    ) -> dict[NounPhrase, Decision]:
        """Link the pronouns that the best reading resolves."""
        options = self._options([p for p in pronouns if p in ranked], previous, discourse)
        readings = bfp_readings(ranked, options, previous, discourse) if options else []
        if not readings or readings[0].ruled_out:
            return {}
        best = readings[0]
        reason = f"the best reading is a {best.transition}, with {best.cb} as Cb"
        decisions = {}
        for pronoun, antecedent in best.antecedents.items():
            candidates = tuple(_candidate(pronoun, p, readings, discourse) for p in previous.cf)
            decisions[pronoun] = Decision(pronoun.mention, antecedent.mention, candidates, reason)
        for pronoun, antecedent in best.antecedents.items():
            discourse.link(pronoun, antecedent)
        return decisions

    def _options(
        self, pronouns: Sequence[NounPhrase], previous: Context, discourse: Discourse
    ) -> Options:
        options: dict[NounPhrase, Sequence[NounPhrase | None]] = {}
        room = at_least(1, "most_readings", self.most_readings)
        for pronoun in pronouns:
            fitting = [p for p in previous.cf if not discourse.objection(pronoun, p)]
            if 0 < len(fitting) < room:
                options[pronoun] = [*fitting, None]
                room //= len(fitting) + 1
        return options


def _by_search(
    pronoun: NounPhrase, earlier: Sequence[Sequence[NounPhrase]], discourse: Discourse
) -> Decision:
    found = lrc_search(pronoun, discourse.read_before(pronoun), earlier)
    return discourse.resolve(pronoun, with_places(found, pronoun), "when no reading resolves it")


def _candidate(
    pronoun: NounPhrase, phrase: NounPhrase, readings: Sequence[Reading], discourse: Discourse
) -> Candidate:
    """A member of the previous Cf, judged by the best reading in which the pronoun takes it."""
    reading = next((r for r in readings if r.antecedents.get(pronoun) is phrase), None)
    if reading is None:
        return Candidate(phrase.mention, ruled_out=discourse.objection(pronoun, phrase))
    links = (f"{p.text} = {discourse.entity(a)}" for p, a in reading.antecedents.items())
    note = f"{reading.transition}, with Cb {reading.cb} ({', '.join(links)})"
    return Candidate(phrase.mention, ruled_out=reading.ruled_out, note=note)
