"""What a linker may know of a document: its words, its syntax, and perhaps its identity chains."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile

from coreflib.document import Document, Mention
from coreflib.errors import CoreflibError
from coreflib.features.patterns.nouns import noun_of
from coreflib.language import describe
from coreflib.language.dependencies import Dependencies
from coreflib.language.parsing import ensure_parsed, one_or_many
from coreflib.metrics.counts import chain_index


class Text:
    """A document without links or labels. Its phrases are the chains' mentions and any `others`."""

    def __init__(
        self, parsed: Document, chains: Iterable[Iterable[Mention]], others: Iterable[Mention]
    ) -> None:
        self.document = parsed.with_chains(map(Mention.bare, chain) for chain in chains)
        self.syntax = Dependencies(self.document)
        described = describe(self.document, {*self.document.mentions, *map(Mention.bare, others)})
        self.phrases = {phrase.mention: phrase for phrase in described}
        self.entity = chain_index(self.document.chains)
        self.noun: dict[Mention, str] = {}  # a pronoun takes the latest noun of its chain
        self.count: dict[Mention, int] = {}  # of its entity's mentions, up to this one
        self.patterns: set[str] = set()
        for chain in [*self.document.chains, *([m] for m in self.phrases if m not in self.entity)]:
            noun = ""
            for count, mention in enumerate((m for m in chain if m in self.phrases), 1):
                noun = noun_of(self.phrases[mention]) or noun
                self.noun[mention], self.count[mention] = noun, count
        self.with_noun: dict[str, list[Mention]] = defaultdict(list)
        for mention in self.phrases:
            self.with_noun[self.noun[mention]].append(mention)
        self.nouns = [sorted({self.noun.get(m, "") for m in c}) for c in self.document.chains]
        self._order = list(self.phrases)

    def entities_before(self, anaphor: Mention) -> Iterator[Mention]:
        """The latest earlier mention of every other entity, nearest first."""
        seen = {self.entity.get(anaphor)}
        for mention in reversed(self._order[: bisect_left(self._order, anaphor)]):
            if mention in self.entity and self.entity[mention] not in seen:
                seen.add(self.entity[mention])
                yield mention

    def inside(self, mention: Mention) -> Iterator[Mention]:
        """The phrases within this one."""
        return takewhile(mention.contains, self._order[bisect_left(self._order, mention) + 1 :])

    def sentences_back(self, anaphor: Mention, earlier: Mention) -> int:
        """How many sentences before the anaphor's the earlier mention ends."""
        return self.document.sentence_of(anaphor.start) - self.document.sentence_of(earlier.end - 1)

    def content_words(self, mention: Mention) -> set[str]:
        """The lemmas of its nouns and adjectives."""
        tokens = self.document.tokens
        return {self.lemma(at) for at in mention.positions if tokens[at].tag[:2] in ("NN", "JJ")}

    def lemmas(self, head: int, *relations: str) -> list[str]:
        """The lemmas of the words that depend on this one by these relations."""
        return [self.lemma(at) for at in self.syntax.dependents(head, *relations)]

    def lemma(self, position: int | None) -> str:
        """A word's lemma in lower case, or the empty string for no word."""
        return "" if position is None else self.document.tokens[position].lemma.lower()


def parsed_keys(documents: Iterable[Document]) -> list[Document]:
    """The labelled documents to train or score on, each with a parse."""
    given = one_or_many(documents)
    if any(isinstance(each, str) for each in given):
        raise CoreflibError(
            'This needs labelled documents, not text or a name. Try coreflib.load("gum", "dev").'
        )
    return list(map(ensure_parsed, given))


def rounded(number: int) -> str:
    """A count as one of a few ranges, so that each is seen often enough to get a weight.

    >>> [rounded(number) for number in (2, 3, 7, 40)]
    ['2', '3-4', '5-8', '17+']
    """
    ranges = {2: str(number), 4: "3-4", 8: "5-8", 16: "9-16"}
    return next((name for most, name in ranges.items() if number <= most), "17+")
