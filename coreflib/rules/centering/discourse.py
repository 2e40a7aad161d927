"""What this package's resolvers share: a record of which phrases realise the same entity.

The papers take it as given that the reader knows what every name and description refers to. We
must guess. A name continues an entity that had the same name or surname, a description with *the*
or a demonstrative continues one that had the same head, and *I* and *you* go by their speaker.
The guesses only feed the centres: the resolvers answer for third-person pronouns alone.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from coreflib.decisions import Candidate, Decision
from coreflib.document import Document, Mention
from coreflib.language import Constraints, NounPhrase
from coreflib.language.forms import DEFINITE_DETERMINERS, surname
from coreflib.rules.centering.centers import Entity, by_sentence
from coreflib.rules.pronouns import Proposal


class Discourse:
    """A document's utterances, and its entities as far as its pronouns have been resolved."""

    def __init__(self, document: Document, phrases: Sequence[NounPhrase]) -> None:
        referring = [phrase for phrase in phrases if not phrase.non_referring]
        self.document = document
        self.utterances = by_sentence(document, referring)
        self._constraints = Constraints(document)
        self._entities: dict[Mention, Entity] = {}
        self._mentions: dict[tuple[Entity, int], list[NounPhrase]] = defaultdict(list)
        self._repeats: set[Mention] = set()
        self._match_words(referring)

    def resolve(self, pronoun: NounPhrase, proposals: Iterable[Proposal], context: str) -> Decision:
        """Link a pronoun to the first proposal that no constraint rules out."""
        seen: dict[Mention, Candidate] = {}
        for phrase, note, _ in proposals:
            ruled_out = self.objection(pronoun, phrase)
            seen.setdefault(phrase.mention, Candidate(phrase.mention, None, ruled_out, note))
            if not ruled_out:
                self.link(pronoun, phrase)
                reason = f"the first that fits {context}"
                return Decision(pronoun.mention, phrase.mention, tuple(seen.values()), reason)
        return Decision(pronoun.mention, None, tuple(seen.values()), f"nothing fits {context}")

    def objection(self, pronoun: NounPhrase, candidate: NounPhrase) -> str:
        """The shared constraints, with binding applied to every mention of the candidate's entity.

        In *Al left. He blamed him*, once *He* is Al, *him* cannot be *Al* either.
        """
        if objection := self._constraints.objection(pronoun, candidate):
            return objection
        others = self._mentions.get((self.entity(candidate), pronoun.sentence), ())
        is_barred = any(self.are_contraindexed(pronoun, other) for other in others)
        return "contra-indexing" if is_barred else ""

    def are_contraindexed(self, one: NounPhrase, other: NounPhrase) -> bool:
        """Whether binding forbids two phrases of one sentence to realise the same entity."""
        return self._constraints.binding.violation(one, other) in ("principle B", "principle C")

    def entity(self, phrase: NounPhrase) -> Entity:
        """What a phrase realises. An unresolved pronoun has an entity to itself."""
        return self._entities[phrase.mention]

    def is_repeat(self, phrase: NounPhrase) -> bool:
        """Whether the entity of this phrase has been mentioned before it."""
        return phrase.mention in self._repeats

    def link(self, pronoun: NounPhrase, antecedent: NounPhrase) -> None:
        """Record that a pronoun realises its antecedent's entity."""
        self._realise(pronoun, self.entity(antecedent))
        self._repeats.add(pronoun.mention)

    def distinct(self, ranked: Iterable[NounPhrase]) -> list[NounPhrase]:
        """Only the first phrase for each entity."""
        first: dict[Entity, NounPhrase] = {}
        for phrase in ranked:
            first.setdefault(self.entity(phrase), phrase)
        return list(first.values())

    def read_before(self, pronoun: NounPhrase) -> list[NounPhrase]:
        """The phrases of a pronoun's own utterance that come before it, from left to right."""
        return [p for p in self.utterances[pronoun.sentence] if p.head < pronoun.head]

    def _realise(self, phrase: NounPhrase, entity: Entity) -> None:
        self._entities[phrase.mention] = entity
        self._mentions[entity, phrase.sentence].append(phrase)

    def _match_words(self, phrases: Sequence[NounPhrase]) -> None:
        latest: dict[Hashable, Entity] = {}
        for phrase in phrases:
            key = self._key(phrase)
            is_definite = phrase.kind != "nominal" or phrase.words[0] in DEFINITE_DETERMINERS
            if key is not None and is_definite and key in latest:
                self._repeats.add(phrase.mention)
            else:
                latest[key] = Entity(phrase.text)
            self._realise(phrase, latest[key])

    def _key(self, phrase: NounPhrase) -> Hashable | None:
        """What two mentions of one entity must have in common, if words can tell."""
        if phrase.is_coordination or phrase.is_third_person_pronoun:
            return None
        if phrase.kind == "pronoun":
            return "speaker", self._constraints.speakers.participant(phrase)
        if phrase.name:
            return "name", surname(phrase) or phrase.name, phrase.agreement.number
        return "head", phrase.head_lemma, phrase.agreement.number


def with_places(phrases: Iterable[NounPhrase], pronoun: NounPhrase) -> Iterator[Proposal]:
    """Proposals that say which utterance each phrase comes from."""
    for phrase in phrases:
        is_own = phrase.sentence == pronoun.sentence
        yield Proposal(phrase, "this utterance" if is_own else f"Cf of U{phrase.sentence + 1}")
