"""Joint resolution by weighted formulas, in the manner of Markov logic (Poon & Domingos 2008).

A partition's log probability is, up to a constant, the sum of each formula's weight times the
number of times that it holds. Hard formulas must hold: a cluster's members agree in type, gender
and number, and appositives and predicate nominals corefer. `WEIGHTS` are the paper's. Departures:

- Heads follow the paper's rule-based network (section 4.3). Its full network instead learns a
  weight for every cluster and head, and is 2.5 MUC points better on MUC-6.
- We learn the weight of each profile, shared by all clusters, and of each pronoun with each
  profile. They are log probabilities, found by EM on samples and not by conjugate gradients.
- In place of MC-SAT and MaxWalkSAT, we run Gibbs sampling over the blocks of mentions that hard
  formulas tie together, sharpen it, and keep the best partition seen. Profiles are summed out.
- A distance counts as 30 at most, as does having no antecedent, which is infinite in the paper.
- Our word lists know the profiles of more nouns than the paper's few cues. An appositive or
  predicate nominal that would break agreement is left free.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import comb
from typing import Any

import numpy as np

from coreflib.arrays import Array, checked
from coreflib.decisions import Candidate, Decision
from coreflib.document import Document
from coreflib.features import Pairs, get_features
from coreflib.features.pairs import index_pairs
from coreflib.language import NounPhrase
from coreflib.models.unsupervised import profiles
from coreflib.models.unsupervised.base import Unsupervised, draw, exponents, shares
from coreflib.resolver import MentionSource

Cluster = frozenset[int]

WEIGHTS = {"clusters": -1, "distance": -1, "same heads": 100, "different heads": -100}
FAR = 30


@dataclass(kw_only=True, eq=False, repr=False)
class PoonDomingos(Unsupervised):
    """A candidate's score is what the partition gains if the mention joins its cluster."""

    predicate_nominals: bool = True
    sweeps: int = 5
    iterations: int = 2
    max_documents: int = 30
    mentions: MentionSource = "parser"
    random_state: int | None = 0

    def learn(self, documents: Sequence[Document]) -> None:
        texts, random = self.texts(documents), np.random.default_rng(self.random_state)
        self.profiles_ = np.zeros(profiles.SHAPE)
        for _ in range(self.iterations):
            counts = np.zeros(profiles.SHAPE)
            for document, phrases in texts:
                network = MarkovNetwork(self, document, phrases)
                network.sweep(1, random)
                beliefs = [(each, shares(network.fit(each))) for each in network.clusters()]
                counts += profiles.count_profiles(phrases, beliefs)
            self.profiles_ = counts

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        if not phrases:
            return
        network = MarkovNetwork(self, document, phrases)
        random = np.random.default_rng(self.random_state)
        seen = [network.clusters()]
        for exponent in exponents(self.sweeps):
            network.sweep(exponent, random)
            seen.append(network.clusters())
        for cluster in max(seen, key=lambda partition: sum(map(network.score, partition))):
            network.place(cluster)
        for at, phrase in enumerate(phrases):
            earlier = [phrases[m].mention for m in sorted(network.cluster_of[at]) if m < at]
            listed = tuple(network.candidates(at)) if explain else ()
            reason = "in the best partition found"
            if min(network.block_of[at]) < at:
                reason = "an appositive or predicate nominal must corefer"
            yield Decision(phrase.mention, earlier[-1] if earlier else None, listed, reason)

    def learned(self) -> dict[str, Any]:
        return {"profiles": self.profiles_.tolist()}

    def restore(self, learned: dict[str, Any]) -> None:
        self.profiles_ = checked(learned["profiles"], profiles.SHAPE, least=0)


class MarkovNetwork:
    """The formulas on one document, and a partition, which starts as the greedy one."""

    def __init__(
        self, model: PoonDomingos, document: Document, phrases: Sequence[NounPhrase]
    ) -> None:
        self.phrases, self.heads = phrases, [profiles.head_word(phrase) for phrase in phrases]
        self.is_pronoun = [phrase.kind == "pronoun" for phrase in phrases]
        tables, possible = profiles.Profiles(model.profiles_), list(map(profiles.possible, phrases))
        self.prior = tables.prior
        self.evidence = np.where(possible, tables.evidence(phrases, clash=0), -np.inf)
        self.score = cache(lambda cluster: sum(self.terms(cluster).values()))
        self.block_of = self._blocks(document, model.predicate_nominals)
        self.neighbours = {block: self._neighbours(block) for block in self.block_of}
        self.cluster_of = [Cluster()] * len(phrases)
        for block in self.neighbours:
            options, gains = self.options(block)
            self.place(options[gains.argmax()] | block)

    def terms(self, cluster: Cluster) -> dict[str, float]:
        """What each formula adds to the score, within one cluster."""
        if not cluster:
            return {}
        agreement = float(np.logaddexp.reduce(self.fit(cluster)))
        if agreement == -np.inf:
            return {"agreement": agreement}
        members = sorted(cluster)
        steps = zip([-FAR, *members], members, strict=False)
        heads = Counter(self.heads[m] for m in members if not self.is_pronoun[m])
        same = sum(comb(count, 2) for count in heads.values())
        counts = {
            "clusters": 1,
            "distance": sum(min(m - before, FAR) for before, m in steps if self.is_pronoun[m]),
            "same heads": same,
            "different heads": comb(heads.total(), 2) - same,
        }
        return {name: WEIGHTS[name] * n for name, n in counts.items()} | {"agreement": agreement}

    def sweep(self, exponent: float, random: np.random.Generator) -> None:
        """Move each block in turn to a cluster that is drawn given all the others."""
        for block, neighbours in self.neighbours.items():
            rest = self.cluster_of[min(block)] - block
            if rest and rest.isdisjoint(neighbours):
                continue  # it could not come back, and a one-way move would bias the samples
            self.place(rest)
            options, gains = self.options(block)
            self.place(options[draw(gains, exponent, random)] | block)

    def options(self, block: Cluster) -> tuple[list[Cluster], Array]:
        """The clusters that a block may join, the empty one first, and the gain from each."""
        near = (self.cluster_of[m] for m in self.neighbours[block])
        options = [each - block for each in dict.fromkeys([Cluster(), *near])]
        return options, np.array([self.score(each | block) - self.score(each) for each in options])

    def candidates(self, at: int) -> Iterator[Candidate]:
        """The closest earlier member of each cluster, and what joining gains over staying out."""
        block = self.block_of[at]
        clusters = {self.cluster_of[m] for m in (at, *self.neighbours[block])}
        closest = {max((m for m in c if m < at), default=-1): c - block for c in clusters}
        for member in sorted(closest.keys() - {-1}, reverse=True):
            gains = Counter(self.terms(closest[member] | block))
            gains.subtract(self.terms(closest[member]))
            gains.subtract(self.terms(block))
            if gains["agreement"] == -np.inf:
                yield Candidate(self.phrases[member].mention, ruled_out="agreement")
            else:
                note = ", ".join(f"{name} {gain:+.3g}" for name, gain in gains.items() if gain)
                yield Candidate(self.phrases[member].mention, gains.total(), note=note)

    def fit(self, cluster: Cluster) -> Array:
        """The score of each profile for a cluster, which is minus infinity if a member clashes."""
        return self.prior + self.evidence[sorted(cluster)].sum(axis=0)

    def place(self, cluster: Cluster) -> None:
        """Make these mentions one cluster."""
        for member in cluster:
            self.cluster_of[member] = cluster

    def clusters(self) -> list[Cluster]:
        """The present partition."""
        return list(dict.fromkeys(self.cluster_of))

    def _blocks(self, document: Document, predicate_nominals: bool) -> list[Cluster]:
        pairs = Pairs.within(document, self.phrases, FAR)
        apposition, prednom = (each(pairs) for each in get_features("apposition", "prednom"))
        tied = pairs.subset(apposition | (prednom & predicate_nominals))
        blocks = [Cluster([at]) for at in range(len(self.phrases))]
        for one, other in index_pairs(tied):
            block = blocks[one] | blocks[other]
            for member in block if self.score(block) > -np.inf else ():
                blocks[member] = block
        return blocks

    def _neighbours(self, block: Cluster) -> list[int]:
        """The mentions worth joining: those with the same head, and nearby ones for a pronoun."""
        heads = {self.heads[m] for m in block}
        found = {m for m, head in enumerate(self.heads) if head in heads}
        for at in block:
            near = range(max(0, at - FAR), min(at + FAR + 1, len(self.phrases)))
            found.update(m for m in near if self.is_pronoun[at] or self.is_pronoun[m])
        return sorted(found - block)
