"""Scores for anaphora other than identity, after the Universal Anaphora scorer (Yu et al. 2022)."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from itertools import pairwise
from typing import Any

from coreflib.document import Document, Mention, chain_index, syntactic_head
from coreflib.errors import CoreflibError, check_choice
from coreflib.metrics.ceaf import Pair, best_alignment, overlaps
from coreflib.metrics.counts import Counts, Partition, Score, pairs_in
from coreflib.metrics.scoring import mention_detection

Anchors = Mapping[Any, Hashable]


def bridging_scores(key: Anchors, response: Anchors, chains: Partition) -> dict[str, Score]:
    """Three scores, by exact spans. A side gives its anaphors' anchors. `chains` are the key's.

    *Recognition* asks only for the anaphor. The *mention* score also wants the very anchor that the
    key names, and the *entity* score accepts any mention of that anchor's chain.

    >>> scores = bridging_scores({"the deck": "it"}, {"the deck": "a ferry"}, [{"a ferry", "it"}])
    >>> {name: score.f1 for name, score in scores.items()}
    {'recognition': 1.0, 'mention': 0.0, 'entity': 1.0}
    """
    first = {m: next(iter(chains[index])) for m, index in chain_index(chains).items()}

    def by_entity(side: Anchors) -> list[Hashable]:
        return [(anaphor, first.get(anchor, anchor)) for anaphor, anchor in side.items()]

    return {
        "recognition": mention_detection([key.keys()], [response.keys()]),
        "mention": mention_detection([key.items()], [response.items()]),
        "entity": mention_detection([by_entity(key)], [by_entity(response)]),
    }


def deixis_layer(document: Document) -> Document:
    """Each mention that comes next after a clause in a chain, with that clause, ready to `score`.

    The Universal Anaphora scorer keeps discourse deixis in a layer of its own, and gives that to
    the usual metrics. GUM has clauses in its ordinary chains, so we take the layer out of those.
    An antecedent is always one span here, where that scorer also allows a set of utterances.
    """
    if not document.has_dependencies:
        raise CoreflibError(f"{document.name} is not parsed. Call coreflib.parse() on it first.")
    return document.with_chains(
        (earlier.bare(), later.bare())
        for chain in document.chains
        for earlier, later in pairwise(chain)
        if later.positions and _is_clause(document, earlier) and not _is_clause(document, later)
    )


def _is_clause(document: Document, mention: Mention) -> bool:
    """Its head is a verb without an article, or else has a copula within the mention."""
    head = syntactic_head(document.tokens, mention)
    inside = (document.tokens[at] for at in mention.positions)
    relations = {token.relation for token in inside if token.governor == head}
    is_verb = head is not None and document.tokens[head].tag.startswith("VB")
    return "cop" in relations or (is_verb and "det" not in relations)


def split_antecedent_score(
    key: Partition, response: Partition, metric: str = "lea", *, only_sets: bool = False
) -> Score:
    """Score chains with split antecedents (Paun et al. 2022), by any metric but BLANC.

    The set that *they* refers to is one more element of its chain, and can be partly right. Its
    members are whole chains, so two sets are compared by the metric itself. The key's sets are
    paired with the response's, one to one, and a pair then counts as that fraction of a shared
    mention. `only_sets` asks nothing about whose antecedent each set is.

    Write a set as a frozenset with a mention of each member.

    >>> people = [{"Una"}, {"Tom"}, {"Ivo"}]
    >>> key = [*people, {"they", frozenset({"Una", "Tom"})}]
    >>> response = [*people, {"they", frozenset({"Una", "Ivo"})}]
    >>> split_antecedent_score(key, response, "ceafe", only_sets=True)
    Score(recall=0.500, precision=0.500, f1=0.500)
    >>> split_antecedent_score(key, response, "ceafe")
    Score(recall=0.938, precision=0.938, f1=0.938)
    """
    check_choice("metric", metric, ("muc", "bcub", "ceafm", "ceafe", "lea"))
    (key, key_sets), (response, response_sets) = _with_sets(key), _with_sets(response)
    compared = {
        (k, r): _score(key_set, response_set, metric, {}, within_sets=True)
        for k, key_set in key_sets.items()
        for r, response_set in response_sets.items()
    }
    pairs = best_alignment({pair: score.f1 for pair, score in compared.items() if score.f1})
    if not only_sets:
        return _score(key, response, metric, {pair: compared[pair] for pair in pairs})
    earned = sum((compared[pair] for pair in pairs), Score())
    key_size, response_size = (
        sum(_score(each, [], metric, {}, True).recall_counts.denominator for each in sets.values())
        for sets in (key_sets, response_sets)
    )
    return Score(
        Counts(earned.recall_counts.numerator, key_size),
        Counts(earned.precision_counts.numerator, response_size),
    )


def _with_sets(chains: Partition) -> tuple[Partition, dict[int, Partition]]:
    """The chains, merged where their sets are equal, and each set's members by its chain."""
    index = chain_index(chains)

    def members(at: int, within: tuple[int, ...] = ()) -> Iterator[int]:
        listed = [m for each in chains[at] if isinstance(each, frozenset) for m in each]
        if at in within or any(mention not in index for mention in listed):
            raise CoreflibError("Each member of a split antecedent must be in another chain.")
        for mention in listed:  # a member that is itself a set stands for its own members
            yield from list(members(index[mention], (*within, at))) or [index[mention]]

    merged: dict[Any, list[Hashable]] = defaultdict(list)
    for at, chain in enumerate(chains):
        merged[frozenset(members(at)) or at] += (m for m in chain if not isinstance(m, frozenset))
    sets: dict[int, Partition] = {}
    for at, (name, mentions) in enumerate(merged.items()):
        if isinstance(name, frozenset):
            sets[at] = [chains[member] for member in sorted(name)]
            mentions.append(object())  # the set's place, which equals nothing on the other side
    return list(merged.values()), sets


def _score(
    key: Partition,
    response: Partition,
    metric: str,
    paired: Mapping[Pair, Score],
    within_sets: bool = False,
) -> Score:
    """The usual metric, except that the chains in `paired` share a fraction of their sets too."""
    shared = overlaps(key, response)
    credit = {pair: paired.get(pair, Score()) for pair in [*shared, *paired]}

    if metric.startswith("ceaf"):
        worth = {pair: shared[pair] + score.f1 for pair, score in credit.items()}
        if metric == "ceafe":
            worth = {
                (k, r): 2 * w / (len(key[k]) + len(response[r])) for (k, r), w in worth.items()
            }
        best = sum(worth[pair] for pair in best_alignment(worth))
        sizes = (
            len(side) if metric == "ceafe" else sum(map(len, side)) for side in (key, response)
        )
        return Score(*(Counts(best, size) for size in sizes))

    def earned(chain: Any, other: Any, mentions: int, fraction: float) -> float:
        if metric == "bcub":
            return (mentions + fraction) ** 2 / len(chain)
        if len(chain) == 1:  # MUC too gives a singleton a link to itself, but only within a set
            return len(other) == 1 and (metric == "lea" or within_sets)
        if metric == "muc":
            return mentions - 1 + fraction if mentions else 0
        return len(chain) * (pairs_in(range(mentions)) + mentions * fraction) / pairs_in(chain)

    def size(side: Partition) -> int:
        return sum(max(len(c) - 1, within_sets) if metric == "muc" else len(c) for c in side)

    found = [(key[k], response[r], shared[k, r], score) for (k, r), score in credit.items()]
    return Score(
        Counts(sum(earned(k, r, n, score.recall) for k, r, n, score in found), size(key)),
        Counts(sum(earned(r, k, n, score.precision) for k, r, n, score in found), size(response)),
    )
