"""BLANC (Recasens & Hovy 2011) scores the pairs that corefer, then those that do not, and averages.

This is Luo et al.'s (2014) version for predicted mentions: a link counts only if the other side
has both of its mentions. A class of link that neither side has is left out of the average. Like
the official scorers, we give 0 if there is no link of either class.

>>> blanc([{"a", "b"}, {"c", "d"}], [{"a", "b", "c"}, {"d"}])
Score(recall=0.500, precision=0.500, f1=0.486)
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from coreflib.document import chain_index
from coreflib.metrics.counts import Counts, Partition, Score, Term, pairs_in, twinned_pieces


def blanc(key: Partition, response: Partition) -> Blanc:
    """Links are counted chain by chain, as there are too many to list."""
    return Blanc(
        Counts.of(_links_within(key, response)),
        Counts.of(_links_within(response, key)),
        Score(Counts.of(_links_between(key, response)), Counts.of(_links_between(response, key))),
    )


def _links_within(chains: Partition, other: Partition) -> Iterator[Term]:
    """Each chain's own pairs, and how many of them the other side keeps together."""
    index = chain_index(other)
    for chain in chains:
        pieces = twinned_pieces(chain, index)
        yield Term(chain, sum(map(pairs_in, pieces)), pairs_in(chain), pieces)


def _links_between(chains: Partition, other: Partition) -> Iterator[Term]:
    """Each chain's pairs with earlier chains, and how many of them the other side keeps apart."""
    index = chain_index(other)
    earlier = twinned = 0
    twinned_in = [0] * len(other)  # the earlier mentions, by their chain on the other side
    for chain in chains:
        homes = [index[mention] for mention in chain if mention in index]
        apart = sum([twinned - twinned_in[home] for home in homes])
        yield Term(chain, apart, len(chain) * earlier)
        earlier, twinned = earlier + len(chain), twinned + len(homes)
        for home in homes:
            twinned_in[home] += 1


@dataclass(frozen=True, repr=False)
class Blanc(Score):
    """The means over two classes of link. The inherited counts are of the coreference links."""

    non_coreference: Score = field(default_factory=Score)

    @property
    def coreference(self) -> Score:
        """The score of the pairs that corefer."""
        return Score(self.recall_counts, self.precision_counts)

    @property
    def recall(self) -> float:
        """The mean of the two recalls."""
        return self._mean("recall")

    @property
    def precision(self) -> float:
        """The mean of the two precisions."""
        return self._mean("precision")

    @property
    def f1(self) -> float:
        """The mean of the two F1 scores, which need not lie between recall and precision."""
        return self._mean("f1")

    def _mean(self, measure: str) -> float:
        classes = filter(self._counts, (self.coreference, self.non_coreference))
        values = [getattr(links, measure) for links in classes]
        return sum(values) / len(values) if values else 0.0

    def _counts(self, links: Score) -> bool:
        return bool(links.recall_counts.denominator or links.precision_counts.denominator)

    def __add__(self, other: Score) -> Blanc:
        within = self.coreference + Score(other.recall_counts, other.precision_counts)
        between = self.non_coreference + getattr(other, "non_coreference", Score())
        return type(self)(within.recall_counts, within.precision_counts, between)

    __radd__ = __add__  # so that a sum may start from Score()
