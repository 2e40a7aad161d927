"""CEAF (Luo 2005) pairs key chains with response chains, one to one, as well as can be done.

>>> ceaf_e([{"a", "b", "c"}], [{"a", "b"}, {"c"}])
Score(recall=0.800, precision=0.400, f1=0.533)
>>> ceaf_m([{"a", "b", "c"}], [{"a", "b"}, {"c"}])
Score(recall=0.667, precision=0.667, f1=0.667)

The best one-to-one pairing of rows with columns, by the Hungarian method (Kuhn and Munkres).

Rows join one at a time. A newcomer may take a column from another row, which may take one from a
third, and so on. Dijkstra's search finds the series of swaps that loses least, and a price on each
contested column keeps the steps of later searches from being negative.

On real chains these searches end after a step or two, while SciPy's solvers take time that grows
with the square of the number of rows. Only in a dense tangle is SciPy the faster, so it gets those.

>>> best_alignment({(0, 0): 3, (0, 1): 2, (1, 0): 2})
[(0, 1), (1, 0)]

The ACE value: what a response is worth to a user, as a share of what the key is worth.

It is 1 less the cost of the errors over the cost of answering nothing (Luo et al. 2004), so a
perfect response gets 1, an empty one 0, and a harmful one less than 0. A chain is worth the weight
of its best mention, and shares that worth among its mentions by their weights. Chains are paired
one to one. A mention earns its share if it is in its chain's partner, and a response mention that
is not costs `false_alarm` times its share.

This is not NIST's scorer, and its figures cannot be compared with published ones. The default
weights are that tool's, but the way of sharing a chain's worth is our own. The tool also weighs
entity types and classes, charges for wrong types, subtypes and roles, and matches mentions by the
overlap of their heads. Here mentions must be equal, and only their kind has a weight.

>>> kinds = {"Ada": "name", "she": "pronoun", "it": "pronoun"}
>>> round(ace_value([["Ada", "she"], ["it"]], [["Ada", "she"]], kinds.get).value, 3)
0.909
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from heapq import heappop, heappush
from math import inf
from types import MappingProxyType
from typing import Any

from coreflib.document import chain_index, transitive_closure
from coreflib.errors import CoreflibError, unknown_name
from coreflib.metrics.counts import Counts, Partition, Score, Term, homes

# MERGED metrics.alignment

Pair = tuple[int, int]  # a row and a column, each counted from 0

_SMALL = 1000  # so many pairs take less time than importing SciPy


def best_alignment(worth: Mapping[Pair, float]) -> list[Pair]:
    """The pairs with the greatest total worth. A pair that is not listed is worth nothing."""
    if len(worth) <= _SMALL:
        return _hungarian(worth)
    parts = _independent_parts(worth)
    return [pair for part in parts for pair in (_scipy if _is_tangle(part) else _hungarian)(part)]


def _hungarian(worth: Mapping[Pair, float]) -> list[Pair]:
    options: dict[int, dict[int, float]] = defaultdict(dict)
    for (row, column), value in worth.items():
        options[row][column] = value
    market = _Market(options)
    for row in sorted(options, key=lambda row: -max(options[row].values())):  # fewer swaps
        options[row][-1 - row] = 0  # a column of its own, which stands for "no partner"
        market.admit(row)
    return sorted((row, column) for row, column in market.column_of.items() if column >= 0)


class _Market:
    """The best pairing of the rows so far, with prices at which none of them wants to change."""

    def __init__(self, options: dict[int, dict[int, float]]) -> None:
        self.options = options
        self.price: dict[int, float] = defaultdict(float)
        self.column_of: dict[int, int] = {}
        self.row_of: dict[int, int] = {}

    def admit(self, newcomer: int) -> None:
        column: int | None
        column, wanted_by = self._cheapest_swaps(newcomer)
        while column is not None:
            row = wanted_by[column]
            given_up = self.column_of.get(row)
            self.column_of[row], self.row_of[column] = column, row
            column = given_up

    def _cheapest_swaps(self, row: int) -> tuple[int, dict[int, int]]:
        """The free column at which the swaps end, and the row that would take each column."""
        price, row_of = self.price, self.row_of
        wanted_by: dict[int, int] = {}
        least: dict[int, float] = {}
        settled: dict[int, float] = {}
        queue: list[tuple[float, bool, int, int]] = []  # ties: free columns, then the nearest
        loss_so_far = 0.0
        while True:
            for column, value in self.options[row].items():
                loss = loss_so_far + price[column] - value
                if loss < least.get(column, inf) and column not in settled:
                    least[column], wanted_by[column] = loss, row
                    heappush(queue, (loss, column in row_of, len(settled), column))
            loss, is_taken, _, column = heappop(queue)
            while column in settled:
                loss, is_taken, _, column = heappop(queue)
            if not is_taken:
                break
            settled[column], row = loss, row_of[column]
            loss_so_far = loss + self.options[row][column] - price[column]
        for contested, earlier_loss in settled.items():
            price[contested] += loss - earlier_loss
        return column, wanted_by


def _independent_parts(worth: Mapping[Pair, float]) -> list[dict[Pair, float]]:
    """Groups of pairs that share no row and no column with one another."""
    by_row: dict[int, Pair] = {}
    by_column: dict[int, Pair] = {}
    rivals = [(pair, by_row.setdefault(pair[0], pair)) for pair in worth]
    rivals += [(pair, by_column.setdefault(pair[1], pair)) for pair in worth]
    return [{pair: worth[pair] for pair in part} for part in transitive_closure(worth, rivals)]


def _is_tangle(worth: Mapping[Pair, float]) -> bool:
    if len(worth) <= _SMALL:
        return False
    rows, columns = zip(*worth, strict=True)
    return len(worth) > 2 * (len(set(rows)) + len(set(columns)))


def _scipy(worth: Mapping[Pair, float]) -> list[Pair]:
    """The solver must match every row, so each gets a spare column, and all entries gain 1."""
    import numpy as np
    from scipy.sparse import csr_matrix, hstack, identity
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    rows, row_at = np.unique([row for row, _ in worth], return_inverse=True)
    columns, column_at = np.unique([column for _, column in worth], return_inverse=True)
    real = csr_matrix(([1.0 + value for value in worth.values()], (row_at, column_at)))
    matrix = hstack([real, identity(len(rows))], format="csr")
    matched = zip(*min_weight_full_bipartite_matching(matrix, maximize=True), strict=True)
    return [(int(rows[i]), int(columns[j])) for i, j in matched if j < len(columns)]


# MERGED metrics.ceaf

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


# MERGED metrics.ace

_WEIGHTS = MappingProxyType({"name": 1.0, "nominal": 0.5, "pronoun": 0.1})


def ace_value(
    key: Partition,
    response: Partition,
    kind_of: Callable[[Any], str | None],
    weights: Mapping[str, float] = _WEIGHTS,
    false_alarm: float = 0.75,
) -> Counts:
    """The value is `.value`. `kind_of` gives each mention's kind, which is a key of `weights`."""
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
