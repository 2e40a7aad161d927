"""Phrases whose heads are right and whose boundaries are not: labelling them, and mending them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from coreflib.decisions import Decision, Resolution
from coreflib.document import Document, Mention
from coreflib.language import NounPhrase, describe
from coreflib.spans import cross


def intended_spans(key: Document, phrases: Sequence[NounPhrase]) -> list[Mention | None]:
    """For each phrase, the key's mention with its span, or else a spare one with its head."""
    exact = {phrase.mention for phrase in phrases}.intersection(key.mentions)
    spare = describe(key, set(key.mentions) - exact)
    by_head = {(each.head, each.is_coordination): each.mention for each in spare}
    return [
        p.mention if p.mention in exact else by_head.get((p.head, p.is_coordination))
        for p in phrases
    ]


def with_spans(resolution: Resolution, wanted: Mapping[Mention, Mention]) -> Resolution:
    """The same chains and decisions, with the wanted span in place of each mention in a chain.

    A mention stays as it is if its new span is another phrase's, or crosses another mention.
    """
    document, moved = resolution.document, {}
    taken, neighbours = {decision.anaphor for decision in resolution.decisions}, defaultdict(set)
    for mention in document.mentions:
        neighbours[document.sentence_of(mention.start)].add(mention)
    for old, new in wanted.items():
        others = neighbours[document.sentence_of(old.start)]
        if new not in taken and not any(cross(new, other) for other in others - {old}):
            moved[old] = new
            taken.add(new)
            others.symmetric_difference_update({old, new})

    def mended(decision: Decision) -> Decision:
        return replace(
            decision,
            anaphor=moved.get(decision.anaphor, decision.anaphor),
            antecedent=decision.antecedent and moved.get(decision.antecedent, decision.antecedent),
            candidates=tuple(
                replace(c, mention=moved.get(c.mention, c.mention)) for c in decision.candidates
            ),
        )

    chains = ([moved.get(mention, mention) for mention in chain] for chain in document.chains)
    return Resolution(document.with_chains(chains), tuple(map(mended, resolution.decisions)))
