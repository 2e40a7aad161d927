"""MUC (Vilain et al. 1995) counts links: how many must be added to mend each broken chain?

A chain of n mentions needs n - 1 links. If the other side cuts it into p pieces, n - p are left.

>>> muc([{"a", "b", "c"}], [{"a", "b"}, {"c"}])
Score(recall=0.500, precision=1.000, f1=0.667)
"""

from collections.abc import Iterator

from coreflib.document import chain_index
from coreflib.metrics.counts import Counts, Partition, Score, Term, cut


def muc(key: Partition, response: Partition) -> Score:
    """Recall cuts the key by the response, and precision cuts the response by the key."""

    def links_left(chains: Partition, other: Partition) -> Iterator[Term]:
        index = chain_index(other)
        for chain in chains:
            groups = cut(chain, index)
            twinless = groups.pop(None, [])  # each of these is a piece by itself
            pieces = [*groups.values(), *([mention] for mention in twinless)]
            yield Term(chain, len(chain) - len(pieces), len(chain) - 1, pieces)

    return Score(Counts.of(links_left(key, response)), Counts.of(links_left(response, key)))
