"""LEA (Moosavi & Strube 2016) asks of each chain: what share of its links survived?

Here every pair of mentions in a chain is a link, and a chain counts as much as it has mentions.
A singleton has one link, to itself, which survives if it is a singleton on the other side too.

>>> lea([{"a", "b", "c"}], [{"a", "b"}, {"c"}])
Score(recall=0.333, precision=0.667, f1=0.444)
"""

from collections.abc import Iterator

from coreflib.document import chain_index
from coreflib.metrics.counts import Counts, Partition, Score, Term, pairs_in, twinned_pieces


def lea(key: Partition, response: Partition) -> Score:
    """Recall weighs the key's chains, and precision the response's."""

    def resolved(chains: Partition, other: Partition) -> Iterator[Term]:
        index = chain_index(other)
        for chain in chains:
            pieces = twinned_pieces(chain, index)
            if len(chain) == 1:
                share = float(any(len(other[index[mention]]) == 1 for [mention] in pieces))
            else:
                share = sum(map(pairs_in, pieces)) / pairs_in(chain)
            yield Term(chain, len(chain) * share, len(chain), pieces)

    return Score(Counts.of(resolved(key, response)), Counts.of(resolved(response, key)))
