"""Where the two official scorers differ from each other, and from the textbook.

The papers assume that no mention is listed twice, but real files break that rule. We give what the
scorer for the key's format would give: ufal/corefud-scorer for CoNLL-U, and otherwise the reference
scorer of Pradhan et al. (2014). `docs/scoring.md` has the differences in a table.

On proper partitions they differ in one thing only: when BLANC leaves out a class of link.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass

from coreflib.document import chain_index
from coreflib.metrics.bcubed import b_cubed
from coreflib.metrics.blanc import Blanc, blanc
from coreflib.metrics.ceaf import overlaps
from coreflib.metrics.counts import Counts, Partition, Score, homes
from coreflib.metrics.muc import muc

Metric = Callable[[Partition, Partition], Score]

ADVICE = {  # by scorer, for the warning that lists repeated mentions
    "corefud": "As in the CorefUD scorer, a mention counts once in each chain that lists it.",
    "reference": "As in the reference scorer, a key mention stays only in the first response chain "
    "that lists it, and all other copies count.",
}


def own_metrics(scorer: str, has_repeats: bool) -> dict[str, Metric]:
    """The metrics that take the place of the textbook's, for "corefud" or "reference"."""
    if scorer == "corefud":
        return {"blanc": _blanc_counted_in_the_key} if has_repeats else {}
    if not has_repeats:
        return {"blanc": _blanc_of_the_keys_classes}
    return {
        "muc": _muc_counted_in_the_response,
        "bcub": _b_cubed_counted_in_the_response,
        "blanc": _blanc_of_distinct_links,
    }


def without_later_copies(key: Partition, response: Partition) -> list[list[Hashable]]:
    """The response as the reference scorer takes it, with each key mention at most once."""
    known, seen = chain_index(key), set()
    kept: list[list[Hashable]] = [[] for _ in response]
    for chain, mentions in zip(kept, response, strict=True):
        for mention in mentions:
            if mention not in seen or mention not in known:
                chain.append(mention)
            seen.add(mention)
    return [chain for chain in kept if chain]


@dataclass(frozen=True, repr=False)
class _ReferenceBlanc(Blanc):
    """It leaves out a class of link that the key lacks, even if the response has some."""

    def _counts(self, links: Score) -> bool:
        return bool(links.recall_counts.denominator)


def _blanc_of_the_keys_classes(key: Partition, response: Partition) -> Score:
    """Only the classes of link that the key has are averaged."""
    plain = blanc(key, response)
    return _ReferenceBlanc(plain.recall_counts, plain.precision_counts, plain.non_coreference)


def _blanc_counted_in_the_key(key: Partition, response: Partition) -> Score:
    """The numerators of recall serve for precision too."""
    plain = blanc(key, response)
    within, between = (
        _score(each.recall_counts.numerator, *_denominators(each))
        for each in (plain.coreference, plain.non_coreference)
    )
    return Blanc(within.recall_counts, within.precision_counts, between)


def _muc_counted_in_the_response(key: Partition, response: Partition) -> Score:
    """The numerator of precision serves for recall too."""
    plain = muc(key, response)
    recall = Counts(plain.precision_counts.numerator, plain.recall_counts.denominator)
    return Score(recall, plain.precision_counts)


def _b_cubed_counted_in_the_response(key: Partition, response: Partition) -> Score:
    """Each response mention is compared with the last key chain that lists it."""
    last, shared = chain_index(key), overlaps([set(chain) for chain in key], response)
    places = [(last[m], r) for r, chain in enumerate(response) for m in chain if m in last]
    in_key, in_response = _denominators(b_cubed(key, response))
    return Score(
        Counts(sum(shared[k, r] / len(key[k]) for k, r in places), in_key),
        Counts(sum(shared[k, r] / len(response[r]) for k, r in places), in_response),
    )


def _blanc_of_distinct_links(key: Partition, response: Partition) -> Score:
    """Links form sets, and two copies of a mention make a link from it to itself."""
    in_key = homes(key)
    common = sum(_pairs_together(in_key[m] for m in chain if m in in_key) for chain in response)
    within = _score(common, _distinct_links_within(key), _distinct_links_within(response))

    # A mention of several chains is apart from every mention, itself included.
    (key, key_loops), (response, response_loops) = _set_apart(key), _set_apart(response)
    apart = blanc(key, response).non_coreference
    between = Score(
        apart.recall_counts + Counts(0, key_loops),
        apart.precision_counts + Counts(0, response_loops),
    )
    return _ReferenceBlanc(within.recall_counts, within.precision_counts, between)


def _distinct_links_within(chains: Partition) -> int:
    doubled = {m for chain in chains for m, copies in Counter(chain).items() if copies > 1}
    return _pairs_together(homes(chains).values()) + len(doubled)


def _pairs_together(mentions: Iterable[Collection[int]]) -> int:
    """How many pairs share a chain, given the chains of each mention."""
    alike = Counter(map(frozenset, mentions))
    members = defaultdict(list)
    for chains in alike:
        for chain in chains:
            members[chain].append(chains)
    companions = (
        count * (sum(alike[other] for other in set().union(*map(members.__getitem__, chains))) - 1)
        for chains, count in alike.items()
    )
    return sum(companions) // 2


def _set_apart(chains: Partition) -> tuple[Partition, int]:
    """A proper partition with each mention of several chains alone, and how many those are."""
    shared = {mention for mention, found_in in homes(chains).items() if len(found_in) > 1}
    return [*(set(chain) - shared for chain in chains), *([m] for m in shared)], len(shared)


def _denominators(score: Score) -> tuple[float, float]:
    return score.recall_counts.denominator, score.precision_counts.denominator


def _score(common: float, in_key: float, in_response: float) -> Score:
    return Score(Counts(common, in_key), Counts(common, in_response))
