"""Bergsma & Lin (2006): learn from unlabelled text which dependency paths join coreferent words.

In *he lost his job* and *she lost her job* the two pronouns agree, and in *she needs his help* they
do not. So a path's share of agreeing pronouns also tells us about *Tom lost his job*.

Departures: the paper counts in 85 GB of news, and takes the plain share. We smooth a path's share
towards that of its relations alone, which the paper keeps as a separate feature. Its paths have up
to eight nodes, and names on them become their types. Its later steps are left out: learning the
gender of nouns from the most reliable paths, and then counting again from nouns to pronouns.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, groupby
from typing import Self

from coreflib.features.declaration import feature
from coreflib.features.pairs import Array, Pairs, each_pair
from coreflib.features.statistics import Statistic
from coreflib.heads import upwards
from coreflib.language import NounPhrase
from coreflib.language.dependencies import Dependencies
from coreflib.learning.texts import TrainingText

_LONGEST = 6  # relations in a path; a longer one hardly ever recurs


@dataclass(frozen=True, eq=False, repr=False)
class PathCounts(Statistic):
    """For each path between two pronouns, how often they agreed and how often it occurred."""

    counts: dict[str, list[int]]

    @classmethod
    def fit(cls, texts: Sequence[TrainingText]) -> Self:
        counts: dict[str, list[int]] = {}
        for text in texts:
            syntax = Dependencies(text.document)
            pronouns = (p for p in text.phrases if p.kind == "pronoun" and not p.non_referring)
            for _, in_sentence in groupby(pronouns, lambda pronoun: pronoun.sentence):
                for one, other in combinations(in_sentence, 2):
                    for path in paths(syntax, one, other):
                        agreed, seen = counts.get(path, (0, 0))
                        counts[path] = [agreed + (one.agreement == other.agreement), seen + 1]
        return cls(counts)

    def coreference(self, paths: Sequence[str]) -> float:
        """The share that agreed. Each vaguer path's estimate counts as one more occurrence."""
        estimate = 0.5
        for path in paths:
            agreed, seen = self.counts.get(path, (0, 0))
            estimate = (agreed + estimate) / (seen + 1)
        return estimate


@feature("syntactic", "Bergsma & Lin 2006", statistic=PathCounts)
def path_coreference(pairs: Pairs, counts: PathCounts) -> Array:
    """How often two pronouns agree at the ends of this pair's dependency path.

    It is 0 unless the anaphor is a pronoun in the candidate's sentence, and 0.5 for a new path.
    """
    syntax, phrases = Dependencies(pairs.document), pairs.phrases
    applies = pairs.same(
        lambda p: p.sentence, lambda p: p.sentence if p.kind == "pronoun" else None
    )
    return each_pair(
        pairs, applies, lambda i, j: counts.coreference(paths(syntax, phrases[i], phrases[j]))
    )


def paths(syntax: Dependencies, one: NounPhrase, pronoun: NounPhrase) -> list[str]:
    """The path without its words and with them, as in "nsubj< lose >obj job >nmod:poss"."""
    up, down = upwards(syntax.tokens, one.head), upwards(syntax.tokens, pronoun.head)
    top = next((at for at in up if at in down), None)
    if top is None or up.index(top) + down.index(top) > _LONGEST:
        return []
    up, down = up[: up.index(top)], down[: down.index(top)][::-1]
    steps = [f"{_relation(syntax, at)}<" for at in up]
    steps += [f">{_relation(syntax, at)}" for at in down]
    words = [syntax.tokens[at].lemma.lower() for at in [*up, top, *down][1:-1]]
    steps[-1:] = [step + " self" * pronoun.is_reflexive for step in steps[-1:]]
    worded = (part for pair in zip(steps, [*words, ""], strict=False) for part in pair)
    return list(dict.fromkeys([" ".join(steps), " ".join(filter(None, worded))]))


def _relation(syntax: Dependencies, position: int) -> str:
    """A word's relation with its preposition, which UD leaves off the path."""
    words = (syntax.tokens[at].word.lower() for at in syntax.prepositions(position))
    return ":".join([syntax.tokens[position].relation, *words])
