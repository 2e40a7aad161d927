"""B³ (Bagga & Baldwin 1998) asks of each mention: how much of its chain is still with it?

A mention that the other side lacks earns nothing, as in the reference scorer (Pradhan et al. 2014).

>>> b_cubed([{"a", "b", "c"}], [{"a", "b"}, {"c"}])
Score(recall=0.556, precision=1.000, f1=0.714)
"""

from collections.abc import Iterator

from coreflib.document import chain_index
from coreflib.metrics.counts import Counts, Partition, Score, Term, cut


def b_cubed(key: Partition, response: Partition) -> Score:
    """Recall averages over the key's mentions, and precision over the response's."""

    def shares(chains: Partition, other: Partition) -> Iterator[Term]:
        index = chain_index(other)
        for chain in chains:
            for other_chain, piece in cut(chain, index).items():
                together = [] if other_chain is None else piece
                for mention in piece:
                    yield Term([mention], len(together) / len(chain), 1, (together, chain))

    return Score(Counts.of(shares(key, response)), Counts.of(shares(response, key)))


# B³ and CEAF were defined for a response with the key's own mentions. Before Pradhan et al., papers
# made their own choices for *twinless* mentions, which only one side has. Their scores can be
# compared only with scores that make the same choice.


def b_cubed_all(key: Partition, response: Partition) -> Score:
    """B³-all (Stoyanov et al. 2009): a twinless mention counts as alone on the other side.

    >>> b_cubed_all([{"a", "b", "c"}], [{"a", "b", "x"}, {"y"}])
    Score(recall=0.556, precision=0.667, f1=0.606)
    """
    plain = b_cubed(key, response)
    return Score(_with_itself(plain.recall_counts), _with_itself(plain.precision_counts))


def _with_itself(counts: Counts) -> Counts:
    def credited(term: Term) -> Term:
        together, chain = term.evidence
        return term if together else Term(term.subject, 1 / len(chain), 1, (term.subject, chain))

    return Counts.of(map(credited, counts.terms))


def b_cubed_zero(key: Partition, response: Partition) -> Score:
    """B³-0 (Stoyanov et al. 2009): the response loses all its twinless mentions.

    >>> b_cubed_zero([{"a", "b", "c"}], [{"a", "b", "x"}, {"y"}])
    Score(recall=0.444, precision=1.000, f1=0.615)
    """
    known = chain_index(key)
    trimmed = ([mention for mention in chain if mention in known] for chain in response)
    return b_cubed(key, [chain for chain in trimmed if chain])


def without_twinless_singletons(key: Partition, response: Partition) -> Partition:
    """Rahman & Ng (2009): the response, less the twinless mentions that it left unlinked."""
    known = chain_index(key)
    return [chain for chain in response if len(chain) > 1 or any(m in known for m in chain)]
