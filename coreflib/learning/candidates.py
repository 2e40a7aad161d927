"""Which earlier phrases are worth scoring as a phrase's antecedent."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from coreflib.arrays import Array
from coreflib.language import NounPhrase

WINDOW = 50
_SAME_HEAD_LIMIT = 10


def candidate_pairs(
    phrases: Sequence[NounPhrase], window: int | None = WINDOW
) -> tuple[Array, Array]:
    """The antecedents and anaphors of the pairs that `Pairs.within` describes."""
    by_head: dict[str, list[int]] = defaultdict(list)
    antecedents: list[int] = []
    counts = []
    for anaphor, phrase in enumerate(phrases):
        first = 0 if window is None else max(0, anaphor - window)
        namesakes = by_head[phrase.head_lemma]
        distant = [index for index in namesakes[-_SAME_HEAD_LIMIT:] if index < first]
        antecedents += [*distant, *range(first, anaphor)]
        counts.append(len(distant) + anaphor - first)
        namesakes.append(anaphor)
    anaphors = np.repeat(np.arange(len(phrases)), np.array(counts, dtype=np.intp))
    return np.array(antecedents, dtype=np.intp), anaphors
