"""What CogNIAC knows when it reaches a pronoun: the entities in the text that it has read in."""

from collections import OrderedDict, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from heapq import merge

from coreflib.document import Document, Mention
from coreflib.language import Agreement, Constraints, NounPhrase


class ReadIn:
    """The phrases of the `current` sentence so far and of the `prior` one, and every entity."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.prior: list[NounPhrase] = []
        self.current: list[NounPhrase] = []
        self._constraints = Constraints(document)
        self._sentence = 0
        self._entity: dict[Mention, Hashable] = {}
        self._latest: dict[Hashable, NounPhrase] = {}
        # Shelving entities by agreement spares "she" a walk past every thing in the text.
        self._shelves: dict[Agreement, OrderedDict[Hashable, NounPhrase]] = defaultdict(OrderedDict)

    def move_to(self, sentence: int) -> None:
        """Go on to this sentence, if we are not there already."""
        if sentence != self._sentence:
            self.prior = self.current if sentence == self._sentence + 1 else []
            self.current, self._sentence = [], sentence

    def add(self, phrase: NounPhrase, antecedent: NounPhrase | None) -> None:
        """Read in a phrase, which becomes the latest mention of its entity."""
        if phrase.non_referring:
            return
        entity = self.entity(antecedent) if antecedent else phrase.name or phrase.mention
        if entity in self._latest:
            del self._shelves[self._latest[entity].agreement][entity]
        self._entity[phrase.mention] = entity
        self._latest[entity] = self._shelves[phrase.agreement][entity] = phrase
        self.current.append(phrase)

    def entity(self, phrase: NounPhrase) -> Hashable:
        """A label that the mentions of one entity share."""
        return self._entity[phrase.mention]

    def latest(self, phrases: Iterable[NounPhrase]) -> list[NounPhrase]:
        """The latest mention of each entity among these phrases, nearest first."""
        entities = dict.fromkeys(map(self.entity, phrases))
        return sorted((self._latest[entity] for entity in entities), key=_nearness)

    def objection(self, pronoun: NounPhrase, phrase: NounPhrase) -> str:
        """What rules a phrase out. CogNIAC does not follow speakers, so *he* is never an *I*."""
        clash = pronoun.agreement.clash(phrase.agreement)
        return clash or self._constraints.objection(pronoun, phrase)

    def possible(self, pronoun: NounPhrase, phrases: Iterable[NounPhrase]) -> list[NounPhrase]:
        """The entities among these phrases that no constraint rules out, nearest first."""
        return [phrase for phrase in self.latest(phrases) if not self.objection(pronoun, phrase)]

    def possible_anywhere(self, pronoun: NounPhrase) -> Iterator[NounPhrase]:
        """The same for all the text so far, one at a time."""
        if pronoun.is_reflexive:  # principle A rules out the earlier sentences
            return iter(self.possible(pronoun, self.current))
        agreeing = [s for kind, s in self._shelves.items() if not pronoun.agreement.clash(kind)]
        phrases = merge(*(reversed(shelf.values()) for shelf in agreeing), key=_nearness)
        return (phrase for phrase in phrases if not self.objection(pronoun, phrase))


def _nearness(phrase: NounPhrase) -> int:
    return -phrase.head
