"""CEAF (Luo 2005) pairs key chains with response chains, one to one, as well as can be done.

>>> ceaf_e([{"a", "b", "c"}], [{"a", "b"}, {"c"}])
Score(recall=0.800, precision=0.400, f1=0.533)
>>> ceaf_m([{"a", "b", "c"}], [{"a", "b"}, {"c"}])
Score(recall=0.667, precision=0.667, f1=0.667)
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from math import prod
from types import MappingProxyType
from typing import Any

from coreflib.document import chain_index
from coreflib.errors import CoreflibError, unknown_name
from coreflib.metrics.counts import Counts, Partition, Score, Term, homes

Similarity = Callable[[int, int, int], float]  # from the overlap and the two chains' sizes
Partners = dict[int, tuple[Partition, float]]  # by chain: its partner, and what the pair is worth


def ceaf_e(key: Partition, response: Partition) -> Score:
    """Entity-based CEAF: a pair of chains is worth its Dice coefficient, so at most 1."""
    return ceaf(key, response, lambda overlap, size, other: 2 * overlap / (size + other))


def ceaf_m(key: Partition, response: Partition) -> Score:
    """Mention-based CEAF: a pair of chains is worth the number of mentions that they share."""
    return ceaf(key, response, lambda overlap, size, other: overlap)


def ceaf(key: Partition, response: Partition, similarity: Similarity) -> Score:
    """CEAF for any `similarity`, a function of two chains' overlap and their two sizes."""
    worth = {
        (k, r): similarity(overlap, len(key[k]), len(response[r]))
        for (k, r), overlap in overlaps(key, response).items()
    }
    pairs = best_alignment(worth)
    for_key: Partners = {k: ([response[r]], worth[k, r]) for k, r in pairs}
    for_response: Partners = {r: ([key[k]], worth[k, r]) for k, r in pairs}

    def terms(chains: Partition, partners: Partners) -> Iterator[Term]:
        for index, chain in enumerate(chains):
            partner, earned = partners.get(index, ([], 0))
            yield Term(chain, earned, similarity(len(chain), len(chain), len(chain)), partner)

    return Score(Counts.of(terms(key, for_key)), Counts.of(terms(response, for_response)))


def overlaps(key: Partition, response: Partition) -> Counter[tuple[int, int]]:
    """How many mentions each key chain shares with each response chain, by their indices."""
    found_in = homes(response)
    return Counter(
        (k, r) for k, chain in enumerate(key) for m in chain for r in found_in.get(m, ())
    )


# The best pairing

Pair = tuple[int, int]  # a row and a column, each counted from 0

_LARGEST_MATRIX = 4_000_000  # cells; past this, only the listed pairs are stored


def best_alignment(worth: Mapping[Pair, float], shape: Pair | None = None) -> list[Pair]:
    """The one-to-one pairs with the greatest total worth. One that is not listed is worth nothing.

    This is the assignment problem of Kuhn and Munkres, which SciPy solves. Its time grows with the
    square of the number of rows, so it gets only the pairs that have a rival. But given the `shape`
    of a matrix that is not too large, it gets all of that, and breaks ties as it does for others.

    >>> best_alignment({(0, 0): 3, (0, 1): 2, (1, 0): 2})
    [(0, 1), (1, 0)]
    """
    if shape and prod(shape) <= _LARGEST_MATRIX:
        return _assign(worth, *map(range, shape))
    rows, columns = Counter(row for row, _ in worth), Counter(column for _, column in worth)
    rivals = {(k, r): value for (k, r), value in worth.items() if rows[k] + columns[r] > 2}
    won = _assign(rivals, sorted({k for k, _ in rivals}), sorted({r for _, r in rivals}))
    return sorted([*won, *(worth.keys() - rivals.keys())])


def _assign(worth: Mapping[Pair, float], rows: Sequence[int], columns: Sequence[int]) -> list[Pair]:
    if not worth:
        return []
    import numpy as np  # with SciPy, it takes half a second to import
    from scipy.optimize import linear_sum_assignment
    from scipy.sparse import csgraph, csr_matrix, hstack, identity

    places = tuple(map(np.searchsorted, (rows, columns), zip(*worth, strict=True)))
    values, shape = np.array(list(worth.values()), float), (len(rows), len(columns))
    if prod(shape) <= _LARGEST_MATRIX:
        matrix = np.zeros(shape)
        matrix[places] = values
        matched = linear_sum_assignment(matrix, maximize=True)
    else:  # this solver must match every row, so each gets a spare column, and all entries gain 1
        matrix = hstack([csr_matrix((values + 1, places), shape), identity(len(rows))], "csr")
        matched = csgraph.min_weight_full_bipartite_matching(matrix, maximize=True)
    pairs = ((rows[i], columns[j]) for i, j in zip(*matched, strict=True) if j < len(columns))
    return [pair for pair in pairs if pair in worth]


# CEAF's forerunner

_WEIGHTS = MappingProxyType({"name": 1.0, "nominal": 0.5, "pronoun": 0.1})


def ace_value(
    key: Partition,
    response: Partition,
    kind_of: Callable[[Any], str | None],
    weights: Mapping[str, float] = _WEIGHTS,
    false_alarm: float = 0.75,
) -> Counts:
    """The ACE value: what a response is worth to a user, as a share of what the key is worth.

    It is 1 less the cost of the errors over the cost of answering nothing (Luo et al. 2004), so a
    perfect response gets 1, an empty one 0, and a harmful one less than 0. A chain is worth the
    weight of its best mention, and shares that worth among its mentions by their weights. Chains
    are paired one to one. A mention earns its share if it is in its chain's partner, and a response
    mention that is not costs `false_alarm` times its share. `kind_of` gives each mention's kind,
    which is a key of `weights`.

    This is not NIST's scorer, and its figures cannot be compared with published ones. The default
    weights are that tool's, but the way of sharing a chain's worth is our own. The tool also weighs
    entity types and classes, charges for wrong types, subtypes and roles, and matches mentions by
    the overlap of their heads. Here mentions must be equal, and only their kind has a weight.

    >>> kinds = {"Ada": "name", "she": "pronoun", "it": "pronoun"}
    >>> round(ace_value([["Ada", "she"], ["it"]], [["Ada", "she"]], kinds.get).value, 3)
    0.909
    """
    if min([false_alarm, *weights.values()]) < 0:
        raise CoreflibError("The weights of the ACE value cannot be negative.")
    earnings = [_shares(chain, kind_of, weights) for chain in key]
    stakes = [_shares(chain, kind_of, weights) for chain in response]
    index = chain_index(response)
    gain: dict[tuple[int, int], float] = defaultdict(float)
    for k, shares in enumerate(earnings):
        for mention, share in shares.items():
            if (r := index.get(mention)) is not None:
                gain[k, r] += share + false_alarm * stakes[r][mention]  # earned, and not charged
    partner_of = dict(best_alignment(gain))

    terms, right = [], set()
    for k, shares in enumerate(earnings):
        found = [m for m in shares if k in partner_of and index.get(m) == partner_of[k]]
        terms.append(Term(key[k], sum(shares[m] for m in found), sum(shares.values()), [found]))
        right.update(found)
    for chain, shares in zip(response, stakes, strict=True):
        if wrong := [mention for mention in shares if mention not in right]:
            terms.append(Term(chain, -false_alarm * sum(shares[m] for m in wrong), 0, [wrong]))
    return Counts.of(terms)


def _shares(
    chain: Any, kind_of: Callable[[Any], str | None], weights: Mapping[str, float]
) -> dict[Hashable, float]:
    """A chain's worth, shared among its mentions."""
    own = {}
    for mention in chain:
        if (kind := kind_of(mention)) is None or kind not in weights:
            raise unknown_name(f"kind of the mention {mention!r}:", str(kind), weights)
        own[mention] = weights[kind]
    total = sum(own.values())
    scale = max(own.values()) / total if total else 0
    return {mention: weight * scale for mention, weight in own.items()}
