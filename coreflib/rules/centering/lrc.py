"""Left-Right Centering (Tetreault 2001): look in this utterance, then in the earlier Cf lists.

A listener resolves a pronoun on hearing it, so LRC does too. It keeps centering's Cf lists and has
no use for the Cb or the transitions. Its variants differ only in how a Cf list is ranked.

From Tetreault, "A corpus-based evaluation of centering and pronoun resolution", Computational
Linguistics 27(4). Departures:

- An utterance is a whole sentence. Tetreault split conjoined clauses, and left out quoted speech.
- The search stops after `lookback` earlier utterances.
- A mistake stays in the Cf lists. Tetreault's evaluation did not let mistakes propagate.

>>> from coreflib.corpora import example
>>> LRC().predict(example("aunt"))
Marta = She
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from coreflib.decisions import Decision
from coreflib.document import Document
from coreflib.language import NounPhrase
from coreflib.resolver import MentionSource, Resolver
from coreflib.rules.centering.discourse import Discourse, with_places
from coreflib.rules.centering.rankings import (
    Ranking,
    by_depth,
    by_position,
    fronted_last,
    pronouns_first,
)
from coreflib.rules.pronouns import pronouns_among
from coreflib.settings import at_least

Phrases = Sequence[NounPhrase]
Search = Callable[[NounPhrase, Phrases, Sequence[Phrases]], Iterable[NounPhrase]]


def lrc_search(
    pronoun: NounPhrase, read: Phrases, earlier: Sequence[Phrases]
) -> Iterator[NounPhrase]:
    """Propose what is `read` of this utterance, then the `earlier` Cf lists, newest first."""
    yield from reversed(read) if pronoun.is_reflexive else read
    for cf in earlier:
        yield from cf


@dataclass(kw_only=True, eq=False, repr=False)
class LRC(Resolver):
    """Resolves third-person pronouns from left to right. `ranking` and `search` may be your own."""

    mentions: MentionSource = "parser"
    lookback: int = 20
    ranking: Ranking = by_depth
    search: Search = lrc_search

    def decide(self, document: Document, phrases: Phrases, explain: bool) -> Iterator[Decision]:
        discourse = Discourse(document, phrases)
        earlier: deque[Phrases] = deque(maxlen=at_least(0, "lookback", self.lookback))
        for utterance in discourse.utterances:
            for pronoun in pronouns_among(utterance):
                found = self.search(pronoun, discourse.read_before(pronoun), list(earlier))
                yield discourse.resolve(pronoun, with_places(found, pronoun), "in LRC's search")
            earlier.appendleft(discourse.distinct(self.ranking(utterance, document)))


def lrc_surface() -> LRC:
    """LRCsurf, whose Cf lists are in surface order."""
    return LRC(ranking=by_position)


def lrc_f() -> LRC:
    """LRC-F, which ranks the entities of a fronted phrase last."""
    return LRC(ranking=fronted_last)


def lrc_p() -> LRC:
    """LRC-P, which is LRC-F with pronouns ranked first."""
    return LRC(ranking=pronouns_first)
