"""The baseline: a pronoun refers to the nearest earlier phrase that agrees with it.

Nearness is measured between head words, and only `lookback` earlier sentences are searched.

>>> from coreflib.corpora import example
>>> Recency().predict(example("aunt"))
an aunt = She
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from coreflib.decisions import Decision
from coreflib.document import Document
from coreflib.language import Constraints, NounPhrase
from coreflib.language.constraints import disagreement
from coreflib.resolver import MentionSource, Resolver
from coreflib.rules.pronouns import Proposal, first_that_agrees, pronouns_among


@dataclass(kw_only=True, eq=False, repr=False)
class Recency(Resolver):
    """Links each third-person pronoun to the nearest earlier phrase that agrees.

    With `all_constraints`, the phrase must also pass binding, i-within-i and the speaker test.
    """

    mentions: MentionSource = "parser"
    lookback: int = 20
    all_constraints: bool = False

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        by_head = sorted(phrases, key=lambda phrase: phrase.head)
        place = {phrase.mention: index for index, phrase in enumerate(by_head)}
        objection = Constraints(document).objection if self.all_constraints else disagreement
        for pronoun in pronouns_among(phrases):
            proposals = self._before(place[pronoun.mention], by_head)
            yield first_that_agrees(pronoun, proposals, objection=objection)

    def _before(self, index: int, phrases: Sequence[NounPhrase]) -> Iterator[Proposal]:
        pronoun = phrases[index]
        for earlier in reversed(range(index)):
            if pronoun.sentence - phrases[earlier].sentence > self.lookback:
                return
            yield Proposal(phrases[earlier])
