"""Ge, Hale & Charniak (1998): count how often each clue was right, and multiply.

Hobbs's search proposes candidates, with no test of agreement. Four factors, each estimated from a
labelled corpus and assumed independent of the others, then give a candidate its probability:

- *distance*: how often the antecedent is this far down Hobbs's list;
- *gender*: how often the candidate's word is taken up by *he*, *she*, *it* or *they*;
- *head*: how much likelier than usual that word is to stand where the pronoun stands;
- *mentions*: how often an entity that was mentioned this many times is the antecedent.

The paper is "A statistical approach to anaphora resolution" (W98-1119). The factors were checked
against its abstract, a quoted passage and two secondary accounts. The full text was not available,
so the limit of 15 candidates and the division by the word's overall frequency in *head* are
unchecked, and the smoothing and the bands of counts are ours. Departures:

- The paper resolves *he*, *she* and *it*. We add *they* as a fourth class.
- It picks a phrase's most telling word with Dunning's likelihood test. We take the head, and for a
  rare word lean on what followed other phrases with the same guessed agreement.
- Its *head* factor uses phrase labels. We use the governing word and the dependency relation.
- An entity's mentions are the phrases so far with its head, and the pronouns resolved to them.
  We do not condition their count on the place in the document.
- The paper's second experiment, which learns gender from unlabelled text, is left out.

>>> import coreflib
>>> from coreflib.corpora import example
>>> Ge().fit(coreflib.load("classroom", "train", sample=12)).predict(example("aunt"))
Marta = She
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from coreflib.decisions import Decision
from coreflib.document import Document, Mention
from coreflib.language import NounPhrase
from coreflib.language.dependencies import Dependencies
from coreflib.resolver import MentionSource, Resolver
from coreflib.rules.hobbs import hobbs_search
from coreflib.rules.hobbs_trees import Forest
from coreflib.rules.pronouns import pronouns_among
from coreflib.rules.salience.ge_tables import MOST_CANDIDATES, Clues, Tables, slot_of
from coreflib.rules.salience.scoring import by_product, highest_score
from coreflib.settings import check_names

_FACTORS = ("distance", "gender", "head", "mentions")
_LOOKBACK = 20


@dataclass(kw_only=True, eq=False, repr=False)
class Ge(Resolver):
    """Resolves third-person pronouns by probability. `factors` can be changed after training."""

    needs_training = True

    mentions: MentionSource = "parser"
    factors: Sequence[str] = _FACTORS

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        check_names("factor", self.factors, _FACTORS)
        reader = Reader(document, phrases)
        for pronoun, proposals in reader:
            factors = [self.tables_.factors(clues) for clues in proposals]
            candidates = by_product([clues.phrase for clues in proposals], factors, self.factors)
            decision = highest_score(pronoun, candidates, "the most probable")
            reader.link(pronoun, decision.antecedent)
            yield decision

    def learn(self, documents: Sequence[Document]) -> None:
        check_names("factor", self.factors, _FACTORS)
        self.tables_ = Tables()
        for document in documents:
            phrases, chain_at = self.phrases(document), _chains_by_head(document)
            self.tables_.count_slots(document, phrases)
            reader = Reader(document, phrases)
            for pronoun, proposals in reader:
                chain = chain_at.get(pronoun.head)
                right = [c for c in proposals if chain_at.get(c.phrase.head, -1) == chain]
                if right:
                    self.tables_.count_pronoun(proposals, right)
                    reader.link(pronoun, right[0].phrase.mention)

    def learned(self) -> dict[str, Any]:
        return self.tables_.as_data()

    def restore(self, learned: dict[str, Any]) -> None:
        check_names("factor", self.factors, _FACTORS)
        self.tables_ = Tables.from_data(learned)


class Reader:
    """Goes through a document's pronouns, and counts how often each entity has been mentioned."""

    def __init__(self, document: Document, phrases: Sequence[NounPhrase]) -> None:
        self.document, self.phrases = document, phrases
        self.forest = Forest(document, phrases)
        self.entity = {p.mention: _label(p) for p in phrases}
        self.counts: Counter[object] = Counter()

    def __iter__(self) -> Iterator[tuple[NounPhrase, list[Clues]]]:
        pronouns = {pronoun.mention for pronoun in pronouns_among(self.phrases)}
        for phrase in self.phrases:
            if phrase.mention in pronouns:
                yield phrase, list(self._proposals(phrase))
            self.counts[self.entity[phrase.mention]] += 1

    def link(self, pronoun: NounPhrase, antecedent: Mention | None) -> None:
        """Let a pronoun count as a mention of its antecedent's entity."""
        if antecedent is not None:
            self.entity[pronoun.mention] = self.entity[antecedent]

    def _proposals(self, pronoun: NounPhrase) -> Iterator[Clues]:
        earlier = self.forest.before(pronoun.sentence, _LOOKBACK)
        found = hobbs_search(self.forest.node_of(pronoun), earlier)
        phrases = (proposal.phrase for proposal in self.forest.proposals(pronoun, found))
        referring = islice((p for p in phrases if not p.non_referring), MOST_CANDIDATES)
        slot = slot_of(self.document, pronoun)
        for place, phrase in enumerate(referring, 1):
            yield Clues(pronoun, slot, phrase, place, self.counts[self.entity[phrase.mention]])


def _label(phrase: NounPhrase) -> object:
    """What tells entities apart: the head, except that two *they*s need not be the same."""
    stands_alone = phrase.kind == "pronoun" or phrase.is_coordination
    return phrase.mention if stands_alone else phrase.head_lemma


def _chains_by_head(document: Document) -> dict[int, int]:
    syntax = Dependencies(document)
    return {
        syntax.head(mention): index
        for index, chain in enumerate(document.chains)
        for mention in chain
        if mention.end > mention.start
    }
