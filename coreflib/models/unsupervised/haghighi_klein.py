"""A generative story of a document's mentions, reversed by Gibbs sampling (Haghighi & Klein 2007).

For each mention: choose an entity by a Chinese restaurant process; choose pronoun, name or nominal
by that entity's salience; then draw a pronoun that suits its profile, or a head from its own words.
The salience ranks, the pronouns' prior and the 20 sharpening sweeps are the paper's. So is leaving
out a choice's effect on later salience, unless `lookahead=True`, which is exact and slow.
Time grows with the square of a document's length. Departures:

- Entities are not shared between documents (section 3.5, worth one point there). Instead we learn
  how common each profile is, and nouns reveal their gender and number through our word lists, much
  as Ng (2008) proposes. With `noun_agreement=False` only pronouns do, as in the paper.
- An entity has one profile, which is summed out, in place of three peaked distributions.
- The corpus-wide tables are counted again after each training sweep, and are then held fixed.
- The concentration is 0.1 of this document's mentions, not 0.4 of the average document's. Heads
  come from a vocabulary of 10,000, with a prior far below the paper's e⁻⁴, which lets our larger
  entities swallow unrelated nouns. We chose both on labelled dev data, as the paper chose its own.
- Sampling starts from head match and closest agreement. The paper does not say where it starts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from coreflib.arrays import Array, checked
from coreflib.clustering.components import clusters_of
from coreflib.decisions import Candidate, Decision
from coreflib.document import Document
from coreflib.errors import CoreflibError
from coreflib.language import NounPhrase
from coreflib.language.noun_phrases import KINDS
from coreflib.models.unsupervised import profiles
from coreflib.models.unsupervised.base import Unsupervised, draw, exponents, shares
from coreflib.resolver import MentionSource

RANKS = ("top", "high", "mid", "low", "none")
VOCABULARY = 10_000
_CLASH = -8  # the log probability that a noun shows a profile other than its entity's
_RANK_BY_RECENCY, _LOW, _NONE = (0, 1, 1, 2, 2, 2), 3, 4


@dataclass(kw_only=True, eq=False, repr=False)
class HaghighiKlein(Unsupervised):
    """A candidate's score is its entity's probability, given where all other mentions ended up."""

    concentration: float = 0.1
    head_prior: float = 1e-6
    noun_agreement: bool = True
    lookahead: bool = False
    sweeps: int = 20
    iterations: int = 5
    max_documents: int = 30
    mentions: MentionSource = "parser"
    random_state: int | None = 0

    def learn(self, documents: Sequence[Document]) -> None:
        random = np.random.default_rng(self.random_state)
        states = [(phrases, profiles.first_guess(phrases)) for _, phrases in self.texts(documents)]
        self.salience_, self.profiles_ = np.zeros((5, 3)), np.zeros(profiles.SHAPE)
        for iteration in range(self.iterations + 1):
            samplers = [EntitySampler(self, *state) for state in states]
            for sampler in samplers if iteration else ():
                sampler.sweep(1, random)
            self.salience_ = np.sum([each.salience_counts() for each in samplers], axis=0)
            self.profiles_ = np.sum([each.profile_counts() for each in samplers], axis=0)

    def decide(
        self, document: Document, phrases: Sequence[NounPhrase], explain: bool
    ) -> Iterator[Decision]:
        sampler = EntitySampler(self, phrases, profiles.first_guess(phrases))
        random = np.random.default_rng(self.random_state)
        for exponent in exponents(self.sweeps):
            sampler.sweep(exponent, random)
        latest: dict[int, NounPhrase] = {}  # each entity's last mention, the most recent last
        for at, (phrase, entity) in enumerate(zip(phrases, sampler.labels.tolist(), strict=True)):
            listed = tuple(sampler.candidates(at, latest)) if explain else ()
            antecedent = latest.pop(entity).mention if entity in latest else None
            reason = "the last sample has " + ("them in one entity" if antecedent else "it as new")
            yield Decision(phrase.mention, antecedent, listed, reason)
            latest[entity] = phrase

    def learned(self) -> dict[str, Any]:
        return {"salience": self.salience_.tolist(), "profiles": self.profiles_.tolist()}

    def restore(self, learned: dict[str, Any]) -> None:
        self.salience_ = checked(learned["salience"], (len(RANKS), len(KINDS)), least=0)
        self.profiles_ = checked(learned["profiles"], profiles.SHAPE, least=0)


def salience(earlier: Array, size: int) -> Array:
    """Each entity's rank, after mentions of the `earlier` entities.

    Activity halves at every mention, so the latest outweighs all before it: only recency counts.
    """
    ranks, recent = np.full(size, _NONE), list[int]()
    ranks[earlier] = _LOW
    for entity in earlier[::-1]:
        if entity not in recent:
            ranks[entity] = _RANK_BY_RECENCY[len(recent)]
            recent.append(entity)
            if len(recent) == len(_RANK_BY_RECENCY):
                break
    return ranks


class EntitySampler:
    """The Gibbs sampler for one document. It changes `labels`, each mention's entity, in place."""

    def __init__(self, model: HaghighiKlein, phrases: Sequence[NounPhrase], labels: Array) -> None:
        if not (0 < model.concentration < np.inf and 0 < model.head_prior < np.inf):
            raise CoreflibError("`concentration` and `head_prior` must be positive and finite.")
        self.model, self.phrases, self.labels, self.size = model, phrases, labels, len(phrases)
        self.kinds = np.array([KINDS.index(phrase.kind) for phrase in phrases], dtype=int)
        self.heads = np.unique([profiles.head_word(p) for p in phrases], return_inverse=True)[1]
        counts = model.salience_ + profiles.RARE
        self.kind_given_rank = counts / counts.sum(axis=1, keepdims=True)
        tables = profiles.Profiles(model.profiles_)
        self.evidence = tables.evidence(phrases, clash=_CLASH if model.noun_agreement else 0)
        self.totals = np.tile(tables.prior, (self.size, 1))  # of each entity's evidence
        self.beliefs = np.exp(self.totals)  # P(profile), for each entity
        self.sizes, self.nouns = np.zeros((2, self.size))
        for at in range(self.size):
            self._count(at, +1)

    def sweep(self, exponent: float, random: np.random.Generator) -> None:
        """Take each mention out in turn, and draw its entity again given all the others."""
        for at in range(self.size):
            self._count(at, -1)
            self.labels[at] = draw(_log_product(self.factors(at)), exponent, random)
            self._count(at, +1)

    def factors(self, at: int) -> dict[str, Array]:
        """For a mention that is taken out, the terms of each entity's probability."""
        size, prior = self.sizes.copy(), self.model.head_prior
        size[size.argmin()] = self.model.concentration * self.size  # an empty one is the new one
        terms = {"size": size, "profile": self.beliefs @ np.exp(self.evidence[at])}
        if self.model.lookahead:
            terms["salience"] = self._all_salience(at)
        else:
            ranks = salience(self.labels[:at], self.size)
            terms["salience"] = self.kind_given_rank[ranks, self.kinds[at]]
        if self.phrases[at].kind != "pronoun":
            alike = (self.heads == self.heads[at]) & (self.kinds > 0)
            alike[at] = False
            uses = np.bincount(self.labels[alike], minlength=self.size)
            terms["head"] = (uses + prior) / (self.nouns + VOCABULARY * prior)
        return terms

    def candidates(self, at: int, latest: dict[int, NounPhrase]) -> Iterator[Candidate]:
        """The latest mention of each earlier entity, unless its chance is next to none."""
        self._count(at, -1)
        terms = self.factors(at)
        self._count(at, +1)
        chances = shares(_log_product(terms))
        for z, phrase in reversed(latest.items()):
            if chances[z] > 0.001 or z == self.labels[at]:
                note = " × ".join(f"{name} {values[z]:.2g}" for name, values in terms.items())
                yield Candidate(phrase.mention, float(chances[z]), note=note)

    def salience_counts(self) -> Array:
        """How often an entity of each rank is mentioned by each kind of phrase."""
        counts = np.zeros((len(RANKS), len(KINDS)))
        np.add.at(counts, (np.array(self._ranks(self.labels, 0)), self.kinds), 1)
        return counts

    def profile_counts(self) -> Array:
        """How often each profile occurs, and with which pronouns."""
        entities = [(each, self.beliefs[self.labels[each[0]]]) for each in clusters_of(self.labels)]
        return profiles.count_profiles(self.phrases, entities)

    def _count(self, at: int, change: int) -> None:
        entity = self.labels[at]
        self.sizes[entity] += change
        self.nouns[entity] += change * (self.phrases[at].kind != "pronoun")
        self.totals[entity] += change * self.evidence[at]
        self.beliefs[entity] = shares(self.totals[entity])

    def _ranks(self, labels: Array, start: int) -> list[int]:
        return [salience(labels[:at], self.size)[labels[at]] for at in range(start, self.size)]

    def _all_salience(self, at: int) -> Array:
        """The paper's equation 2: a term for this mention, and one for each later mention."""
        labels, logs = self.labels.copy(), np.zeros(self.size)
        for entity in range(self.size):
            labels[at] = entity
            terms = self.kind_given_rank[self._ranks(labels, at), self.kinds[at:]]
            logs[entity] = np.log(terms).sum()
        return shares(logs)


def _log_product(terms: dict[str, Array]) -> Array:
    with np.errstate(divide="ignore"):  # an empty entity has no chance
        return np.log(reduce(np.multiply, terms.values()))
