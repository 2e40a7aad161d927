"""Where the two official scorers differ from each other, and from the textbook.

The papers assume that no mention is listed twice, but real files break that rule. We give what the
scorer for the key's format would give: ufal/corefud-scorer for CoNLL-U, and otherwise the reference
scorer of Pradhan et al. (2014). `docs/scoring.md` has the differences in a table.

On proper partitions they differ in one thing only: when BLANC leaves out a class of link.
"""

from collections.abc import Callable, Hashable, Mapping

from coreflib.metrics.counts import Partition, Score, chain_index
from coreflib.metrics.official import (
    b_cubed_counted_in_the_response,
    blanc_counted_in_the_key,
    blanc_of_distinct_links,
    blanc_of_the_keys_classes,
    muc_counted_in_the_response,
)

Metric = Callable[[Partition, Partition], Score]


class Conventions:
    """What a scorer does with repeated mentions. By itself, this class does nothing with them."""

    name = ""
    advice = ""  # for the warning that lists them

    def as_read(self, chains: Partition) -> Partition:
        """One side, before singletons are dropped."""
        return chains

    def as_matched(self, key: Partition, response: Partition) -> Partition:
        """The response, once its mentions have been matched with the key's."""
        return response

    def metrics(self, has_repeats: bool) -> Mapping[str, Metric]:
        """The metrics that take the place of the textbook's."""
        return {}


class CorefUD(Conventions):
    """The scorer of the CRAC shared tasks."""

    name = "corefud"
    advice = "As in the CorefUD scorer, a mention counts once in each chain that lists it."

    def as_read(self, chains: Partition) -> Partition:
        return [list(dict.fromkeys(chain)) for chain in chains]

    def metrics(self, has_repeats: bool) -> Mapping[str, Metric]:
        return {"blanc": blanc_counted_in_the_key} if has_repeats else {}


class Reference(Conventions):
    """The scorer of the CoNLL-2011 and 2012 shared tasks."""

    name = "reference"
    advice = (
        "As in the reference scorer, a key mention stays only in the first response chain that "
        "lists it, and all other copies count."
    )

    def as_matched(self, key: Partition, response: Partition) -> Partition:
        known, seen = chain_index(key), set()
        kept: list[list[Hashable]] = [[] for _ in response]
        for chain, mentions in zip(kept, response, strict=True):
            for mention in mentions:
                if mention not in seen or mention not in known:
                    chain.append(mention)
                seen.add(mention)
        return [chain for chain in kept if chain]

    def metrics(self, has_repeats: bool) -> Mapping[str, Metric]:
        if not has_repeats:
            return {"blanc": blanc_of_the_keys_classes}
        return {
            "muc": muc_counted_in_the_response,
            "bcub": b_cubed_counted_in_the_response,
            "blanc": blanc_of_distinct_links,
        }
