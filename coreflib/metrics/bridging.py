"""The three bridging scores of the Universal Anaphora scorer (Yu et al. 2022), with exact spans.

*Recognition* asks only for the anaphor. The *mention* score also wants the very anchor that the key
names, and the *entity* score accepts any mention of that anchor's chain.

>>> scores = bridging_scores({"the deck": "it"}, {"the deck": "a ferry"}, [{"a ferry", "it"}])
>>> {name: score.f1 for name, score in scores.items()}
{'recognition': 1.0, 'mention': 0.0, 'entity': 1.0}
"""

from collections.abc import Hashable, Mapping
from typing import Any

from coreflib.metrics.counts import Partition, Score, chain_index
from coreflib.metrics.detection import mention_detection

Anchors = Mapping[Any, Hashable]


def bridging_scores(key: Anchors, response: Anchors, chains: Partition) -> dict[str, Score]:
    """Each side gives the anchor of each of its anaphors. `chains` are the key's."""
    first = {m: next(iter(chains[index])) for m, index in chain_index(chains).items()}

    def by_entity(side: Anchors) -> list[Hashable]:
        return [(anaphor, first.get(anchor, anchor)) for anaphor, anchor in side.items()]

    return {
        "recognition": mention_detection([key.keys()], [response.keys()]),
        "mention": mention_detection([key.items()], [response.items()]),
        "entity": mention_detection([by_entity(key)], [by_entity(response)]),
    }
